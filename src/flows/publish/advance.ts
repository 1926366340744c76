import { failureOf } from "../../base/errors.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { hasLogin } from "../../github/host.ts";
import type { Approval } from "../../record/publishing.ts";
import { refresh } from "../propose/revise.ts";
import { move, type Run, reply } from "../run.ts";
import { makeRelease } from "./github-release.ts";
import { endTurn, forget, type Job, record, takeTurn } from "./job.ts";
import { land } from "./land.ts";
import { acceptMerge } from "./merge.ts";
import { offerPull, readPull } from "./pull-request.ts";

type Ending = "published" | "awaiting_merge" | { proposeAgain: string };

/** Takes a proposal as far as it may go: the one path behind Approve, Retry and a merge. */
export async function advance(job: Job, approval: Approval | null): Promise<void> {
  const { run } = job;
  if (approval) await move(run, "publishing");
  let ending: Ending;
  try {
    ending = await goOn(job, approval);
  } catch (error) {
    return stall(job, error);
  }
  await endTurn(job);
  if (typeof ending === "string") {
    await record(job, "ended", { notDone: remaining(job) });
    return move(run, ending);
  }
  await reply(run, escapeMarkdown(ending.proposeAgain));
  await forget(job);
  await proposeAgain(run);
}

/** After a merge that cannot be tagged. */
export async function proposeAgain(run: Run): Promise<void> {
  // If proposing fails, Retry must propose again, and not publish what was approved before.
  await move(run, "preparing");
  await refresh({ ...run, step: run.step.under("again"), before: { ...run.before, state: "preparing" } });
}

export async function stall(job: Job, error: unknown): Promise<void> {
  const failure = failureOf(error);
  await endTurn(job);
  await record(job, "stalled", { notDone: remaining(job) });
  await move(job.run, "stalled", { failure });
}

async function goOn(job: Job, given: Approval | null): Promise<Ending> {
  const { run, settings } = job;
  const { pr, landed } = job.publication;
  let approval = given;
  if (job.publication.offer || job.publication.arrived.length > 0)
    await record(job, "resumed", { offer: null, arrived: [] });

  // GitHub never sends a lost webhook again, so the pull request itself is asked.
  const pull = pr === null || landed ? null : await readPull(job, pr);
  if (pull?.merge) {
    const seen = job.publication.revision === job.proposal.revision;
    const objection = await acceptMerge(job, pull, pull.merge.commit);
    if (objection)
      return { proposeAgain: `Pull request #${pr} is merged but not tagged: ${objection}. Proposing again.` };
    const { revision, verdict } = job.proposal;
    if (approval?.revision !== revision) approval = null;
    if (!approval && seen && verdict === "ready" && hasLogin(settings.githubApprovers, pull.merge.by)) {
      approval = { revision, by: { via: "github", id: pull.merge.by }, override: null };
      await run.log.append(`${run.step.path}/approval-by-merge`, "approval", approval);
    }
    const needs = verdict === "ready" ? "an approval" : `an override, since it is ${verdict}`;
    if (!approval) await reply(run, `Pull request #${pr} is merged. Revision ${revision} still needs ${needs}.`);
  }

  if (!job.publication.landed && (usesPull(job) || !approval)) {
    if (!pull?.open || job.publication.revision !== job.proposal.revision) await offerPull(job);
    return "awaiting_merge";
  }
  if (!approval) return "awaiting_merge";
  await move(run, "publishing");
  await takeTurn(job);
  if (!job.proposal.release.tagged) await land(job);
  if (job.proposal.release.tagged || (settings.onGitHub && ["draft", "release"].includes(settings.finish)))
    await makeRelease(job);
  return "published";
}

function usesPull({ proposal, publication, settings }: Job): boolean {
  if (proposal.release.tagged || proposal.edits.length === 0) return false;
  const chosen = settings.publish ?? (settings.onGitHub ? "pull-request" : "direct");
  return chosen === "pull-request" || publication.route === "pull-request" || publication.pr !== null;
}

/** What a whole release still lacks. */
export function remaining(job: Job): string[] {
  const { release, edits } = job.proposal;
  const { landed, pr, tagPushed, release: stage } = job.publication;
  const { finish, onGitHub } = job.settings;
  const leftToCi = (stops: string[]): string =>
    stops.includes(finish) ? `, which \`finish: ${finish}\` leaves to you` : "";
  const lacks = {
    [pr === null ? "the release commit" : `the merge of pull request #${pr}`]:
      !landed && !release.tagged && edits.length > 0,
    [`the tag ${release.tag}${leftToCi(["commit"])}`]: !release.tagged && !tagPushed,
    [`${stage ? "publishing " : ""}the GitHub release${leftToCi(["commit", "tag", "draft"])}`]:
      onGitHub && stage !== "published",
  };
  return Object.keys(lacks).filter((what) => lacks[what]);
}
