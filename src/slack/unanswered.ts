// What the thread says about an input that has no reply of its own: that it waits, or that it came to nothing.

import { escapeMarkdown, fence } from "../base/markdown.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import type { Input, InputOf } from "../record/inputs.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import { explain } from "../views/markdown.ts";
import { joinNotes } from "../views/notes.ts";
import { section } from "./blocks.ts";
import type { Words } from "./messages.ts";
import { firstLines, mentioning, toMrkdwn } from "./text.ts";

export interface Asked {
  input: EventOf<"input">;
  /** What has followed from it. */
  own: RunEvent[];
  /** An earlier input of the run is unfinished. */
  behind: boolean;
  /** It is the same click as the input before it, whose message speaks for both. */
  repeated: boolean;
  /** The thread has a card already, which shows the work itself. */
  underCard: boolean;
  /** Slack has a message for it, which must not go stale. */
  posted: boolean;
}

// Most inputs reach a worker at once, and saying "queued" for a moment would waste a post.
const QUEUED_AFTER_MS = 700;
// A card shows that something is going on, and a cancel cuts the work before it short.
const PATIENTLY_AFTER_MS = 3000;
const WHOLE_EDIT_UP_TO = 2400;

const CLICKS: Partial<Record<Input["kind"], string>> = {
  approve: "approval",
  cancel: "cancellation",
  edit: "edit",
  refresh: "refresh",
  retry: "retry",
};

const saying = (text: string, passing: boolean): Words => ({ text, blocks: [section(text)], passing });

/** When it becomes news that an input has not begun. */
export const waitIsNewsAt = ({ input, behind, underCard }: Asked): number =>
  input.at + ((underCard && !behind) || input.data.kind === "cancel" ? PATIENTLY_AFTER_MS : QUEUED_AFTER_MS);

export function placeholder(asked: Asked, now: number): Words | null {
  const { input, own, behind, repeated, underCard, posted } = asked;
  const click = input.data.by.via === "slack" ? CLICKS[input.data.kind] : undefined;
  if (!click && input.data.kind !== "message") return null;

  if (eventsOf(own, "handled").length > 0) {
    if (click)
      return posted ? saying(`This ${click} no longer waits. The card shows where things stand.`, false) : null;
    const { failure } = viewOf(own);
    return saying(failure ? firstLines(toMrkdwn(explain(failure)), 2900) : "Cancelled.", false);
  }
  if (!posted && ((repeated && behind) || now < waitIsNewsAt(asked))) return null;
  if (own.length > 0) {
    if (underCard && !posted) return null;
    return saying(click ? `Working on this ${click}…` : "Reading your request…", true);
  }
  const what = click ? `take up this ${click}` : behind ? "read this" : "start";
  return saying(
    `Queued: I will ${what} ${behind ? "when the work above is done" : "as soon as a worker is free"}.`,
    true,
  );
}

/** As mrkdwn, the words that give an edit back to its author, if it ended with no revision for whatever reason. */
export function editReturned({ input: { data }, own }: Asked, events: RunEvent[]): string | null {
  const lost = eventsOf(own, "handled").length > 0 && eventsOf(own, "proposal").length === 0;
  if (data.kind !== "edit" || !lost) return null;
  const { failure } = viewOf(own);
  // A refusal has its reply, just above, and a failure is in the state. Only a cancel leaves neither.
  const cause = failure?.problem ?? (eventsOf(own, "reply").length > 0 ? null : "it was cancelled first.");
  const why = cause ? `: ${escapeMarkdown(cause)}` : ".";
  const told = toMrkdwn(`${escapeMarkdown(data.by.id)}, your edit of revision ${data.revision} was not applied${why}`);
  return `${mentioning([data.by.id], told)} ${toMrkdwn(textOf(data, events))}`;
}

function textOf({ notes, revision }: InputOf<"edit">, events: RunEvent[]): string {
  const opened = eventsOf(events, "proposal").find(({ data }) => data.revision === revision)?.data;
  if (!opened || notes.length <= WHOLE_EDIT_UP_TO) return `Here is your text:\n\n${fence(notes)}`;
  const known = new Set(joinNotes(opened.documents).split("\n"));
  const written = notes.split("\n").filter((line) => line.trim() && !known.has(line));
  return written.length > 0
    ? `Here are the lines that you wrote:\n\n${fence(written.join("\n"))}`
    : "It only moved or deleted lines.";
}
