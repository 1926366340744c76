// Who did what in a run.

import type { RunEvent } from "./events.ts";
import type { Actor, Input } from "./inputs.ts";
import { eventsOf, inputNumberOf } from "./view.ts";

const causeOf = (events: RunEvent[], event: RunEvent | undefined): Input | undefined =>
  event && eventsOf(events, "input")[inputNumberOf(event) - 1]?.data;

export const askerIn = (events: RunEvent[]): Actor | undefined => causeOf(events, eventsOf(events, "request")[0])?.by;

/** Those whose words led to a later revision. A push, or a click on Refresh, is nobody's edit. */
export function editorsIn(events: RunEvent[]): Actor[] {
  const editors = eventsOf(events, "proposal").flatMap((event) => {
    const input = event.data.revision > 1 ? causeOf(events, event) : undefined;
    const isComment = input?.kind === "webhook" && input.trigger.kind === "comment";
    return input?.kind === "edit" || input?.kind === "message" || isComment ? input.by : [];
  });
  return [...new Map(editors.map((by) => [by.id, by])).values()];
}

/** Whoever cancelled it last, or closed its pull request. */
export function cancellerIn(events: RunEvent[]): Actor | undefined {
  const cancelled = eventsOf(events, "state").findLast(({ data }) => data.state === "cancelled");
  const input = causeOf(events, cancelled);
  const closed = input?.kind === "webhook" && input.trigger.kind === "pull";
  return input?.kind === "cancel" || closed ? input.by : undefined;
}
