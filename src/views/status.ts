import { escapeMarkdown } from "../base/markdown.ts";
import type { RunEvent } from "../record/events.ts";
import { WORKING_STATES } from "../record/states.ts";
import { viewOf } from "../record/view.ts";
import type { RunRow } from "../store/types.ts";
import { bullets, explain, stateName } from "./markdown.ts";
import { progressOf } from "./progress.ts";

export function linkToRun({ id, thread }: RunRow): string {
  const [, channel, ts] = thread?.split(":") ?? [];
  return ts ? `[its thread](https://slack.com/archives/${channel}/p${ts.replace(".", "")})` : `run ${id}`;
}

const stateOf = ({ repo, tag, state }: RunRow): string =>
  escapeMarkdown(`${[repo, tag].join(" ").trim() || "This request"}: ${stateName(state)}`);

export function describeStatus(run: RunRow, events: RunEvent[]): string {
  const { state, failure, proposal } = viewOf(events);
  const working = WORKING_STATES.includes(state);
  const details = working ? progressOf(events).map(({ agent, text }) => `- ${agent}: ${escapeMarkdown(text)}`) : [];
  const revision = proposal && !working ? ` Revision ${proposal.revision} is ${proposal.verdict}.` : "";
  return [`${stateOf(run)} (run ${run.id}).${revision}`, ...(failure ? [explain(failure)] : []), ...details].join("\n");
}

export const describeOpenRuns = (open: RunRow[]): string =>
  open.length > 0
    ? `Under way:\n\n${bullets(open.map((run) => `${stateOf(run)}, in ${linkToRun(run)}`))}`
    : "No release is under way.";
