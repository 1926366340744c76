import { isDeepStrictEqual } from "node:util";
import { failureOf } from "../../base/errors.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import type { Said } from "../../base/said.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { pinned } from "../../engine/persist.ts";
import { speaking } from "../../messages/languages.ts";
import { say } from "../../messages/say.ts";
import { shownOn } from "../../record/marks.ts";
import { eventsOf, inputNumberOf, type RunView, viewOf } from "../../record/view.ts";
import { allOwners } from "../../settings/owners.ts";
import { describeRun } from "../../views/comment.ts";
import { languageOfRun } from "../../views/language.ts";
import { releaseName } from "../../views/proposal.ts";
import { reportOnPull } from "../review/report.ts";
import type { Run } from "../run.ts";
import { under } from "../run.ts";
import { keepComment } from "./comment.ts";

const MOST_REPLIES = 3;
const PUSHED = "was pushed. Slipway's proposal for its GitHub release follows.";
const DUE = "is due by the schedule. Slipway's proposal follows.";

/** Keeps one comment current on the issue that a run was asked from, and one on its release pull request. */
export async function reportToGitHub(outer: Run, instead?: Said): Promise<void> {
  const run = under(outer, "github-report");
  const events = eventsSoFar(run);
  const inputs = eventsOf(run.log.events, "input")
    .slice(0, run.number)
    .map(({ data }) => data);
  const hooks = inputs.filter((input) => input.kind === "webhook");
  const first = inputs[0]?.kind === "webhook" ? inputs[0] : null;
  if (first?.trigger.kind === "preview") return reportOnPull(run, first.repo, first.trigger.pull.number);
  if (first?.trigger.kind === "review") return reportOnPull(run, first.repo, first.trigger.pr);

  const view = viewOf(events);
  // Most looks after the tag find nothing new.
  if (run.input.kind === "look" && isDeepStrictEqual(shownOf(view), shownOf(run.before))) return;
  const repo = view.proposal?.repo ?? hooks[0]?.repo;
  const pr = eventsOf(events, "publication").findLast(({ data }) => data.pr !== null)?.data.pr;
  const asked = hooks.flatMap(({ trigger }) => (trigger.kind === "comment" ? trigger.issue : []));
  const byTag = first?.trigger.kind === "tag" ? first.trigger.tag : null;
  const bySchedule = inputs[0]?.kind === "scheduled" && view.proposal ? releaseName(view.proposal.release) : null;
  if (!repo || !(pr || byTag || bySchedule || asked.length > 0)) return;

  // What is said in Slack stays there: an issue may be public.
  const replies = eventsOf(events, "reply")
    .filter(
      (event) => inputs[inputNumberOf(event) - 1]?.by.via === "github" && inputNumberOf(event) >= lastProposal(run),
    )
    .map(({ data }) => data.text);
  const said = replies.slice(-MOST_REPLIES);
  try {
    const where = await run.step("where", () => {
      const { github, config } = run.world.repository(repo);
      return (
        github && {
          inSlack: allOwners(config, "channels").length > 0,
          commands: config.triggers.comment,
          language: config.language,
        }
      );
    });
    if (!where) return;
    // What is said in Slack may be in another language than the project's.
    const speak = speaking(first ? languageOfRun(run.log.events, where.language) : where.language);
    const unasked = byTag ?? bySchedule;
    if (unasked && !where.inSlack) asked.push(await issueFor(run, repo, unasked, byTag ? PUSHED : DUE));
    for (const issue of new Set([...asked, ...(pr ? [pr] : [])])) {
      const setting = { replies: said, commands: where.commands, onPull: issue === pr, speak };
      const text = instead ? speak(instead) : describeRun(view, setting);
      if (text) await keepComment(run, repo, issue, text);
    }
  } catch (error) {
    // A comment that is out of date must not undo the work that it describes. The next input tries again.
    await run.step.note(say("progress.no_comment", { problem: failureOf(error).problem }));
  }
}

/** Replies from before the latest revision or approval have been overtaken by it. */
function lastProposal(run: Run): number {
  const event = eventsSoFar(run).findLast(({ type }) => type === "proposal" || type === "approval");
  return event ? inputNumberOf(event) : 0;
}

const shownOf = ({ follow, publication }: RunView): unknown => [follow?.said, follow?.stage, publication];

/** Without Slack, a proposal that nobody asked for needs a place where it can be approved. */
const issueFor = (run: Run, repo: string, tag: string, why: string): Promise<number> =>
  pinned(run, { kind: "issue" }, `open an issue for ${tag}`, async () => {
    const text = `${escapeMarkdown(tag)} ${why}`;
    const issue =
      (await run.world.repository(repo).github?.comments.openIssue(`run ${run.id}`, `Release ${tag}`, text)) ?? 0;
    await run.world.store?.markOwn(shownOn(run.id, issue));
    return issue;
  });
