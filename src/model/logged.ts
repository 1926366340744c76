import type { Usage } from "../record/calls.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import type { Proposal } from "../record/proposal.ts";
import { placeOf } from "../record/transcript.ts";
import { eventsOf } from "../record/view.ts";
import type { Call, Start } from "./conversation.ts";

export interface LoggedCall {
  event: EventOf<"step">;
  conversation: string;
  turn: number;
  call: Call;
}

/** The model calls of a run, in the order in which they ended. */
export const callsIn = (events: RunEvent[]): LoggedCall[] =>
  events.flatMap((event) => {
    const place = placeOf(event.key);
    if (event.type !== "step" || place?.part !== "call" || !event.data.result) return [];
    return { ...place, event, call: event.data.result as Call };
  });

export const conversationsIn = (events: RunEvent[]): { event: EventOf<"step">; path: string; start: Start }[] =>
  eventsOf(events, "step").flatMap((event) => {
    const place = placeOf(event.key);
    if (place?.part !== "start" || !event.data.result) return [];
    return { event, path: place.conversation, start: event.data.result as Start };
  });

export function usageIn(events: RunEvent[]): Proposal["usage"] {
  const paid = callsIn(events).flatMap(({ call }) => ("usage" in call ? call.usage : []));
  const sum = (field: keyof Usage): number => paid.reduce((total, usage) => total + usage[field], 0);
  const usd = Number(sum("usd").toFixed(6));
  return { calls: paid.length, inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens"), usd };
}
