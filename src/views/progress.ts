import type { Said, Speak } from "../base/said.ts";
import { english } from "../base/said.ts";
import { AGENTS, type AgentName } from "../base/step.ts";
import { say, says } from "../messages/say.ts";
import type { RunEvent } from "../record/events.ts";
import { eventsOf, inputNumberOf } from "../record/view.ts";

export interface Progress {
  agent: string;
  text: string;
  done: boolean;
}

/** The test analyst's code and its model go by one name. */
const nameOf = (agent: AgentName): Said => say(`agent.${agent === "analyst" ? "tests" : agent}`);

export const AGENT_NAMES = AGENTS.map((agent) => english(nameOf(agent)));

// The others need a model, and are shown once they speak.
const ALWAYS_AT_WORK: AgentName[] = ["main", "notes", "tests", "changelog"];

/** The name of the agent that an event is from, if any. */
export const agentIn = ({ type, data }: RunEvent): string | undefined =>
  (type === "step" || type === "note") && data.agent ? english(nameOf(data.agent)) : undefined;

/** What each agent last said that it is doing, for the latest input. */
export function progressOf(events: RunEvent[], speak: Speak = english): Progress[] {
  const current = events.map(inputNumberOf).findLast((number) => number > 0);
  const said = new Map<string, Said>(ALWAYS_AT_WORK.map((agent) => [speak(nameOf(agent)), say("progress.waiting")]));
  said.set(speak(nameOf("main")), say("progress.history"));
  for (const event of eventsOf(events, "note")) {
    const { agent, text } = event.data;
    if (!agent || inputNumberOf(event) !== current) continue;
    // The writers start when the plan is made, and end before the summary.
    if (agent === "notes") said.set(speak(nameOf("main")), say("progress.done"));
    said.set(speak(nameOf(agent)), text);
  }
  return [...said].map(([agent, text]) => ({ agent, text: speak(text), done: says(text, "progress.done") }));
}
