import type { Speak } from "../base/said.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import { askerIn } from "../record/people.ts";
import type { Offer } from "../record/publishing.ts";
import { APPROVABLE_STATES } from "../record/states.ts";
import { eventsOf, offersOf, viewOf } from "../record/view.ts";
import { section } from "./blocks.ts";
import { offerButtons } from "./buttons.ts";
import type { Message } from "./messages.ts";
import { firstLines, mention, toMrkdwn } from "./text.ts";

export interface Audience {
  run: string;
  /** The ids of the users and groups that may approve. */
  approvers: string[];
  /** The keys of the messages that Slack has. */
  posted: Set<string>;
  speak: Speak;
}

/** A notice as a message. A call for a decision that is no longer open, after an outage, is not made at all. */
export function renderNotice(
  notice: EventOf<"notice">,
  events: RunEvent[],
  { run, approvers, posted, speak }: Audience,
): Message[] {
  const { about, text, calls, offers } = notice.data;
  const key = `notice/${about}`;
  if (calls && !offers && !posted.has(key) && !isOpen(notice, events)) return [];
  const asker = askerIn(events);
  const called = calls ? [...new Set([...(asker?.via === "slack" ? [asker.id] : []), ...approvers])].map(mention) : [];
  const words = [...called, toMrkdwn(speak(text))].join(" ");
  const view = viewOf(events);
  // Only the latest notice with an offer keeps its button.
  const isLast = (offer: Offer): boolean =>
    eventsOf(events, "notice").findLast(({ data }) => data.offers?.includes(offer)) === notice;
  const elements = offerButtons(run, view, offersOf(view).filter(isLast), speak);
  const blocks = [section(words), ...(elements.length > 0 ? [{ type: "actions", elements } as const] : [])];
  return [{ key, text: firstLines(words, 1000), blocks, passing: false }];
}

function isOpen(notice: EventOf<"notice">, events: RunEvent[]): boolean {
  const { state, approval } = viewOf(events);
  const isLatest = eventsOf(events, "notice").findLast(({ data }) => data.calls) === notice;
  return isLatest && !approval && APPROVABLE_STATES.includes(state);
}
