import type { Usage } from "../record/calls.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import type { Proposal } from "../record/proposal.ts";
import { placeOf } from "../record/transcript.ts";
import { eventsOf } from "../record/view.ts";
import type { Call, Start } from "./conversation.ts";
import type { Setback } from "./types.ts";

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

const NEVER_SENT: Setback[] = ["no_key", "out_of_money", "given_up"];

export const wasSent = (call: Call): boolean => !("ending" in call && NEVER_SENT.includes(call.ending));

/** Why the model was given up on, if it was. */
export const silenceIn = (events: RunEvent[]): string | undefined =>
  callsIn(events).flatMap(({ call }) => ("ending" in call && call.ending === "silent" ? call.reason : []))[0];

/** A call that failed counts too, although it is not known to have cost anything. */
export function usageIn(events: RunEvent[]): Proposal["usage"] {
  const sent = callsIn(events).filter(({ call }) => wasSent(call));
  const paid = sent.flatMap(({ call }) => ("usage" in call ? call.usage : []));
  const sum = (field: keyof Usage): number => paid.reduce((total, usage) => total + usage[field], 0);
  const usd = Number(sum("usd").toFixed(6));
  return { calls: sent.length, inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens"), usd };
}
