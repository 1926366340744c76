import { english } from "../base/said.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import { APPROVABLE_STATES } from "../record/states.ts";
import { eventsOf, inputNumberOf, viewOf } from "../record/view.ts";
import { section } from "./blocks.ts";
import type { Message } from "./messages.ts";
import { firstLines, mention, toMrkdwn } from "./text.ts";

export interface Audience {
  /** The ids of the users and groups that may approve. */
  approvers: string[];
  /** The keys of the messages that Slack has. */
  posted: Set<string>;
}

/** A notice as a message. A call for a decision that is no longer open, after an outage, is not made at all. */
export function renderNotice(
  notice: EventOf<"notice">,
  events: RunEvent[],
  { approvers, posted }: Audience,
): Message[] {
  const { about, text, calls } = notice.data;
  const key = `notice/${about}`;
  if (calls && !posted.has(key) && !isOpen(notice, events)) return [];
  const called = calls ? [...new Set([...askersIn(events), ...approvers])].map(mention) : [];
  const words = [...called, toMrkdwn(english(text))].join(" ");
  return [{ key, text: firstLines(words, 1000), blocks: [section(words)], passing: false }];
}

function isOpen(notice: EventOf<"notice">, events: RunEvent[]): boolean {
  const { state, approval } = viewOf(events);
  const isLatest = eventsOf(events, "notice").findLast(({ data }) => data.calls) === notice;
  return isLatest && !approval && APPROVABLE_STATES.includes(state);
}

/** Whoever first asked for the release, if that was in Slack. */
function askersIn(events: RunEvent[]): string[] {
  const [request] = eventsOf(events, "request");
  const by = request && eventsOf(events, "input")[inputNumberOf(request) - 1]?.data.by;
  return by?.via === "slack" ? [by.id] : [];
}
