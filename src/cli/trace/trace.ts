// A run's log, arranged for reading. The timeline, the page and `--call` all start here, so their numbers agree.

import { type Logged, type Start, toolCallsOf } from "../../model/conversation.ts";
import type { LoggedCall } from "../../model/logged.ts";
import { callsIn, conversationsIn, wasSent } from "../../model/logged.ts";
import type { ToolResult } from "../../model/types.ts";
import type { EventOf, RunEvent } from "../../record/events.ts";
import type { Recording } from "../../record/format.ts";
import { eventsOf, inputNumberOf } from "../../record/view.ts";
import { agentIn } from "../../views/progress.ts";

export interface ToolUse {
  key: string;
  name: string;
  input: unknown;
  /** Missing when the tool never ran, as after a reply that was cut off. */
  result?: ToolResult<unknown>;
}

export interface Turn extends LoggedCall {
  /** Its place among the calls that were sent; null when Slipway held it back. */
  number: number | null;
  tools: ToolUse[];
}

export interface Conversation {
  path: string;
  agent: string;
  start: Start;
  turns: Turn[];
}

/** One input, and all that followed from it. */
export interface Episode {
  number: number;
  input: EventOf<"input">;
  events: RunEvent[];
  start: number;
  end: number;
}

export interface Trace extends Recording {
  logged: Logged;
  episodes: Episode[];
  conversations: Conversation[];
  turns: Turn[];
  /** In the order in which they ended, so a call keeps its number while the run goes on. */
  sent: Turn[];
}

/** Whatever no agent does: reading git, editing files, publishing. */
export const CODE = "Code";

export const agentOf = (event: RunEvent): string => agentIn(event) ?? CODE;

export const startOf = (event: RunEvent): number => (event.type === "step" ? event.data.startedAt : event.at);

export const rejectionOf = ({ result }: ToolUse): string[] => result?.submission?.problems ?? [];

export function traceOf(recording: Recording): Trace {
  const { events } = recording;
  const results = new Map(eventsOf(events, "step").map(({ key, data }) => [key, data.result]));
  const logged: Logged = (key) => results.get(key);

  let numbered = 0;
  const turns = callsIn(events).map((found): Turn => {
    const { call, conversation, turn } = found;
    const tools = ("content" in call ? toolCallsOf(call) : []).map(({ name, input }, index) => {
      const key = `${conversation}/turn-${turn}/tool-${index + 1}`;
      return { key, name, input, result: logged(key) as ToolUse["result"] };
    });
    return { ...found, tools, number: wasSent(call) ? ++numbered : null };
  });
  const conversations = conversationsIn(events).map(({ event, path, start }) => ({
    path,
    start,
    agent: agentOf(event),
    turns: turns.filter(({ conversation }) => conversation === path),
  }));
  const episodes = eventsOf(events, "input").map((input, index): Episode => {
    const own = events.filter((event) => inputNumberOf(event) === index + 1);
    const start = own.reduce((first, event) => Math.min(first, startOf(event)), own[0]?.at ?? input.at);
    const end = own.reduce((last, { at }) => Math.max(last, at), start);
    return { number: index + 1, input, events: own, start, end };
  });
  return { ...recording, logged, episodes, conversations, turns, sent: turns.filter(({ number }) => number) };
}
