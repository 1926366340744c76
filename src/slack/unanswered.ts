// What the thread says about an input that has no reply of its own: that it waits, or that it came to nothing.

import { escapeMarkdown, fence } from "../base/markdown.ts";
import type { Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import type { InputOf } from "../record/inputs.ts";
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
  speak: Speak;
}

// Most inputs reach a worker at once, and saying "queued" for a moment would waste a post.
const QUEUED_AFTER_MS = 700;
// A card shows that something is going on, and a cancel cuts the work before it short.
const PATIENTLY_AFTER_MS = 3000;
const WHOLE_EDIT_UP_TO = 2400;

const CLICKS = ["approve", "cancel", "edit", "refresh", "retry"] as const;

const saying = (text: string, passing: boolean): Words => ({ text, blocks: [section(text)], passing });

/** When it becomes news that an input has not begun. */
export const waitIsNewsAt = ({ input, behind, underCard }: Asked): number =>
  input.at + ((underCard && !behind) || input.data.kind === "cancel" ? PATIENTLY_AFTER_MS : QUEUED_AFTER_MS);

export function placeholder(asked: Asked, now: number): Words | null {
  const { input, own, behind, repeated, underCard, posted, speak } = asked;
  const kind = input.data.by.via === "slack" ? CLICKS.find((each) => each === input.data.kind) : undefined;
  const click = kind ? say(`click.${kind}`) : null;
  if (!click && input.data.kind !== "message") return null;

  if (eventsOf(own, "handled").length > 0) {
    if (click) return posted ? saying(speak(say("wait.over", { click })), false) : null;
    const { failure } = viewOf(own);
    return saying(failure ? firstLines(toMrkdwn(explain(failure, speak)), 2900) : speak(say("wait.cancelled")), false);
  }
  if (!posted && ((repeated && behind) || now < waitIsNewsAt(asked))) return null;
  if (own.length === 0) return saying(speak(say("wait.queued", { click, behind })), true);
  return underCard && !posted ? null : saying(speak(say("wait.working", { click })), true);
}

/** As mrkdwn, the words that give an edit back to its author, if it ended with no revision for whatever reason. */
export function editReturned({ input: { data }, own, speak }: Asked, events: RunEvent[]): string | null {
  const lost = eventsOf(own, "handled").length > 0 && eventsOf(own, "proposal").length === 0;
  if (data.kind !== "edit" || !lost) return null;
  const { failure } = viewOf(own);
  // A refusal has its reply, just above, and a failure is in the state. Only a cancel leaves neither.
  const cause = failure?.problem ?? (eventsOf(own, "reply").length > 0 ? null : say("edit.cancelled"));
  const told = escapeMarkdown(speak(say("edit.lost", { who: data.by.id, revision: data.revision, cause })));
  return `${mentioning([data.by.id], toMrkdwn(told))} ${toMrkdwn(textOf(data, events, speak))}`;
}

function textOf({ notes, revision }: InputOf<"edit">, events: RunEvent[], speak: Speak): string {
  const opened = eventsOf(events, "proposal").find(({ data }) => data.revision === revision)?.data;
  if (!opened || notes.length <= WHOLE_EDIT_UP_TO) return `${speak(say("edit.text"))}\n\n${fence(notes)}`;
  const known = new Set(joinNotes(opened.documents).split("\n"));
  const written = notes.split("\n").filter((line) => line.trim() && !known.has(line));
  return written.length > 0
    ? `${speak(say("edit.lines"))}\n\n${fence(written.join("\n"))}`
    : speak(say("edit.no_lines"));
}
