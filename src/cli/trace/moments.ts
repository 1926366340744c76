import { english } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import type { EventOf, RunEvent } from "../../record/events.ts";
import { eventsOf } from "../../record/view.ts";
import { spelledOut, stepName } from "./steps.ts";
import { agentOf, type Episode, rejectionOf, startOf, type ToolUse, type Trace } from "./trace.ts";
import { callName, callOutcome, describeEvent, duration } from "./words.ts";

/** A line of the timeline. Those that are not `said` are also bars on the page. */
export interface Moment {
  key: string;
  agent: string;
  start: number;
  end: number;
  kind: "call" | "work" | "rejected" | "failed" | "said";
  text: string;
  /** What a gate found. */
  problems?: string[];
  /** What its bar says. */
  label?: string;
}

const QUICK_MS = 50;
export const LEFT_OUT = `Steps of code quicker than ${QUICK_MS} ms are left out; \`slipway runs export\` prints them all.`;

type Line = Pick<Moment, "kind" | "text" | "problems" | "label">;

export function momentsOf({ turns, events: all }: Trace, { events }: Episode): Moment[] {
  const known = new Map<string, Line>();
  for (const turn of turns) {
    const kind = "ending" in turn.call ? "failed" : "call";
    const label = [callName(turn), ...turn.tools.slice(0, 1).map(({ name }) => spelledOut(name))].join(": ");
    known.set(turn.event.key, { kind, label, text: `${callName(turn)}: ${callOutcome(turn)}` });
    for (const use of turn.tools) known.set(use.key, describeUse(use));
  }
  const states = eventsOf(events, "state");
  const texts = states.map((event) => describeEvent(event));
  const repeated = new Set<RunEvent>(states.filter((_, index) => texts[index] === texts[index - 1]));
  const publications = eventsOf(all, "publication");
  const doneBefore = ({ seq }: RunEvent): string[] =>
    publications.findLast((earlier) => earlier.seq < seq)?.data.done.map(english) ?? [];
  return events
    .filter((event) => !repeated.has(event))
    .flatMap((event): Moment[] => {
      const text = describeEvent(event, doneBefore(event));
      const said = event.type === "step" ? (known.get(event.key) ?? describeStep(event)) : text && { text };
      const { key, at } = event;
      return said ? [{ key, agent: agentOf(event), start: startOf(event), end: at, kind: "said", ...said }] : [];
    })
    .sort((a, b) => a.start - b.start);
}

function describeUse(use: ToolUse): Line {
  const { name, input, result } = use;
  const problems = rejectionOf(use);
  if (problems.length > 0) return { kind: "rejected", text: `The gate rejected ${name}`, problems, label: "sent back" };
  if (result?.submission) return { kind: "said", text: `The gate accepted ${name}` };
  const text = `${name} ${clip(JSON.stringify(input) ?? "", 80)}`;
  const label = spelledOut(name);
  return result?.isError
    ? { kind: "failed", text: `${text} was refused`, label: `${label}: refused` }
    : { kind: "work", text, label };
}

function describeStep({ key, at, data }: EventOf<"step">): Line | null {
  const name = stepName(key);
  if (data.failure)
    return { kind: "failed", text: `${name} failed: ${data.failure.problem}`, label: `${name}: failed` };
  const ms = at - data.startedAt;
  return ms < QUICK_MS ? null : { kind: "work", text: `${name}: ${duration(ms)}`, label: name };
}
