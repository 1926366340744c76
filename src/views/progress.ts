import type { Said } from "../base/said.ts";
import { english } from "../base/said.ts";
import type { AgentName } from "../base/step.ts";
import { say, says } from "../messages/say.ts";
import type { RunEvent } from "../record/events.ts";
import { eventsOf, inputNumberOf } from "../record/view.ts";

export interface Progress {
  agent: string;
  text: string;
  done: boolean;
}

const MAIN_AGENT = "Main agent";

export const AGENT_NAMES: Record<AgentName, string> = {
  main: MAIN_AGENT,
  reader: "Reader",
  notes: "Release notes",
  tests: "Test analysis",
  analyst: "Test analysis",
  changelog: "CHANGELOG",
  reviewer: "Reviewer",
  "pull-review": "Pull request review",
};

// The others need a model, and are shown once they speak.
const ALWAYS_AT_WORK: AgentName[] = ["main", "notes", "tests", "changelog"];

/** The name of the agent that an event is from, if any. */
export const agentIn = ({ type, data }: RunEvent): string | undefined =>
  (type === "step" || type === "note") && data.agent ? AGENT_NAMES[data.agent] : undefined;

/** What each agent last said that it is doing, for the latest input. */
export function progressOf(events: RunEvent[]): Progress[] {
  const current = events.map(inputNumberOf).findLast((number) => number > 0);
  const said = new Map<string, Said>(ALWAYS_AT_WORK.map((agent) => [AGENT_NAMES[agent], say("progress.waiting")]));
  said.set(MAIN_AGENT, say("progress.history"));
  for (const event of eventsOf(events, "note")) {
    const { agent, text } = event.data;
    if (!agent || inputNumberOf(event) !== current) continue;
    // The writers start when the plan is made, and end before the summary.
    if (agent === "notes") said.set(MAIN_AGENT, say("progress.done"));
    said.set(AGENT_NAMES[agent], text);
  }
  return [...said].map(([agent, text]) => ({ agent, text: english(text), done: says(text, "progress.done") }));
}
