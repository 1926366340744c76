import { escapeMarkdown } from "../base/markdown.ts";
import type { Said, Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { RunEvent } from "../record/events.ts";
import { WORKING_STATES } from "../record/states.ts";
import { viewOf } from "../record/view.ts";
import type { RunRow } from "../store/types.ts";
import { explain } from "./markdown.ts";
import { progressOf } from "./progress.ts";

export function linkToRun({ id, thread }: RunRow): Said {
  const [, channel, ts] = thread?.split(":") ?? [];
  return ts
    ? say("status.thread", { url: `https://slack.com/archives/${channel}/p${ts.replace(".", "")}` })
    : say("footer.run", { run: id });
}

const stateOf = ({ repo, tag, state }: RunRow): Said =>
  say("status.of", { name: escapeMarkdown([repo, tag].join(" ").trim()), state: say("word.state", { state }) });

export function describeStatus(run: RunRow, events: RunEvent[], speak: Speak): string {
  const { state, failure, proposal } = viewOf(events);
  const working = WORKING_STATES.includes(state);
  const details = working
    ? progressOf(events, speak).map(({ agent, text }) => `- ${agent}: ${escapeMarkdown(text)}`)
    : [];
  const { revision = null, verdict = "" } = (!working && proposal) || {};
  const status = say("status.run", { status: speak(stateOf(run)), run: run.id, revision, verdict });
  return [speak(status), ...(failure ? [explain(failure, speak)] : []), ...details].join("\n");
}

export const describeOpenRuns = (open: RunRow[]): Said =>
  say("status.open", { runs: open.map((run) => say("status.in", { status: stateOf(run), link: linkToRun(run) })) });
