// How the timeline and the page say things.

import { english } from "../../base/said.ts";
import { count } from "../../base/text.ts";
import { dollars } from "../../model/cost.ts";
import { usageIn } from "../../model/logged.ts";
import type { Usage } from "../../record/calls.ts";
import type { RunEvent } from "../../record/events.ts";
import type { Actor, Input } from "../../record/inputs.ts";
import { viewOf } from "../../record/view.ts";
import { stateName } from "../../views/markdown.ts";
import { headline, subjectOf } from "../../views/proposal.ts";
import { plainText } from "../terminal.ts";
import type { Trace, Turn } from "./trace.ts";

export const SCRIPTED = "The model's replies in this recording are scripted: no model wrote them.";

export function duration(ms: number): string {
  const [size, unit] =
    ms < 1000 ? [1, "ms"] : ms < 60_000 ? [1000, "s"] : ms < 3_600_000 ? [60_000, "min"] : [3_600_000, "h"];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

export const timeOf = (at: number): string => `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;

export const tokens = ({ inputTokens, outputTokens }: Usage): string =>
  `${inputTokens.toLocaleString("en")} in, ${outputTokens.toLocaleString("en")} out`;

export function titleOf({ events, run }: Trace): string {
  const { proposal, request, state } = viewOf(events);
  if (!proposal) return request?.repo ?? `Run ${run}`;
  const isOpen = state === "proposed" || state === "nothing_to_release";
  return isOpen ? headline(proposal) : `${subjectOf(proposal)}: ${stateName(state)}`;
}

export function totalOf({ events, sent }: Trace): string {
  const usage = usageIn(events);
  if (sent.length === 0) return "no model call";
  return `${count(sent.length, "model call")} · tokens ${tokens(usage)} · ${dollars(usage.usd)}`;
}

export const callName = ({ number }: Turn): string => (number ? `Call ${number}` : "Not sent");

export const callOutcome = ({ call }: Turn): string =>
  "ending" in call ? call.reason : `${duration(call.ms)} · tokens ${tokens(call.usage)} · ${dollars(call.usage.usd)}`;

export function describeInput(input: Input): string {
  switch (input.kind) {
    case "message":
      return `“${input.text}”`;
    case "prepare":
    case "scheduled":
      return ["prepare", input.request.repo, input.request.version].filter(Boolean).join(" ");
    case "approve":
    case "edit":
      return `${input.kind} revision ${input.revision}`;
    case "merged":
      return `pull request #${input.pr} merged`;
    case "webhook":
      return `${input.trigger.kind} webhook`;
    default:
      return input.kind;
  }
}

export const personOf = ({ id, via }: Actor): string =>
  `${id} ${{ slack: "in Slack", github: "on GitHub", cli: "in a terminal", timer: "by the clock" }[via]}`;

export const senderOf = ({ by }: Input): string => personOf(by);

/** What an event other than a step says; null for bookkeeping. `told` is what earlier lines have reported as done. */
export function describeEvent({ type, data }: RunEvent, told: string[] = []): string | null {
  switch (type) {
    case "note":
      return english(data.text);
    case "intent":
      return `About to ${data.text}`;
    case "build":
      return data.take > 1 ? "Another build of Slipway took over" : null;
    case "state":
      return `State: ${stateName(data.state)}${data.failure ? `. ${data.failure.problem} ${data.failure.fix}` : ""}`;
    case "proposal":
      return `Revision ${data.revision} of ${headline(data)}`;
    case "vote":
    case "approval":
      return `${data.by.id} approved revision ${data.revision}${data.override ? `, overriding: ${data.override}` : ""}${data.freeze ? `. ${data.freeze.by.id} overrode the freeze: ${data.freeze.reason}` : ""}`;
    case "publication": {
      const done = data.done.map(english).filter((each) => !told.includes(each));
      return done.length > 0 ? `Done: ${done.join(", ")}` : null;
    }
    case "notice":
      return `Told: ${plainText(english(data.text))}`;
    case "reply":
      return `Replied: ${english(data.text)}`;
    default:
      return null;
  }
}
