import { failureOf } from "../../base/errors.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import type { InputOf } from "../../record/inputs.ts";
import { APPROVABLE_STATES } from "../../record/states.ts";
import { eventsOf, type RunView, viewOf } from "../../record/view.ts";
import { stateName } from "../../views/markdown.ts";
import { refresh } from "../propose/revise.ts";
import { move, type Run, reply } from "../run.ts";
import { advance, remaining, stall } from "./advance.ts";
import { endTurn, forget, openJob, record, revisionOf } from "./job.ts";
import { sameCommit } from "./merge.ts";
import { closePull, offerPull, readPull } from "./pull-request.ts";

export async function approve(run: Run, input: InputOf<"approve">): Promise<void> {
  const { proposal, publication } = run.before;
  const refusal = whyNot(run.before, input) ?? (await cameTooEarly(run, input));
  if (refusal || !proposal) return reply(run, escapeMarkdown(refusal ?? "There is no proposal to approve."));

  const job = await openJob(run, proposal, publication);
  if (proposal.release.tagged && !job.settings.onGitHub)
    return reply(
      run,
      escapeMarkdown(`${proposal.release.tag} is tagged already, and there is no GitHub release to make.`),
    );
  const override = proposal.verdict === "ready" ? null : (input.override?.trim() ?? null);
  const approval = run.before.approval ?? { revision: proposal.revision, by: input.by, override };
  const logged = run.before.approval || eventsOf(run.inherited, "approval").length > 0;
  if (!logged) await run.log.append(`${run.step.path}/approval`, "approval", approval);
  if (input.route) await record(job, "route", { route: input.route });
  await advance(job, approval);
  if (run.before.approval) await sayIfStillWaiting(run);
}

/** A comment waits its turn, so one that names the next revision would approve words that nobody had read. */
async function cameTooEarly({ step, log, number }: Run, { revision, by }: InputOf<"approve">): Promise<string | null> {
  if (by.via !== "github") return null;
  // A replay logs proposals in another order, so this is a step.
  return step("too-early", () => {
    const sent = eventsOf(log.events, "input")[number - 1];
    const proposed = eventsOf(log.events, "proposal").find(({ data }) => data.revision === revision);
    if (!sent || !proposed || proposed.seq < sent.seq) return null;
    return `That approval came before revision ${revision} was written, so nothing was published. Read it, and approve again.`;
  });
}

async function sayIfStillWaiting(run: Run): Promise<void> {
  const { state, proposal, approval, publication } = viewOf(eventsSoFar(run));
  if (run.before.state !== "awaiting_merge" || state !== "awaiting_merge") return;
  const news = approval
    ? `is approved already. Merge pull request #${publication?.pr} to release it.`
    : "still needs an approval.";
  await reply(run, `Revision ${proposal?.revision} ${news}`);
}

function whyNot({ state, proposal, approval, publication }: RunView, input: InputOf<"approve">): string | null {
  if (!proposal) return null;
  const { revision, verdict, release } = proposal;
  if (state === "published") return `${release.tag} is already published.`;
  if (input.revision !== revision)
    return `Revision ${input.revision} is not the current one, so nothing was published. Read revision ${revision}, and approve that.`;
  if (verdict === "nothing-to-release") return "There is nothing to release.";
  if (!APPROVABLE_STATES.includes(state))
    return `This release is ${stateName(state)}. Refresh it, then approve the new revision.`;
  if (verdict !== "ready" && !approval && !input.override?.trim())
    return `Revision ${revision} is ${verdict}, so approving it needs an override with a reason.`;
  if (input.route && input.route !== publication?.offer)
    return "That choice is no longer on offer, so nothing was published.";
  return null;
}

/** The release pull request was merged. */
export async function merged(run: Run, input: InputOf<"merged">): Promise<void> {
  const { proposal, publication, approval, state } = run.before;
  if (!proposal || publication?.pr !== input.pr || publication.landed) return;
  // A refresh that failed left the pull request open, and without a proposal that could be approved.
  if (state === "failed") return refresh(run);
  if (APPROVABLE_STATES.includes(state)) await advance(await openJob(run, proposal, publication), approval);
}

/** Resumes a release that stalled, or whose merge no webhook announced: the same version, the same commit and the same tag. */
export async function retryPublishing(run: Run): Promise<void> {
  const { proposal, publication, approval } = run.before;
  if (proposal) await advance(await openJob(run, proposal, publication), approval);
  await sayIfStillWaiting(run);
}

/** Keeps the release pull request current after a new revision, and drops what belonged to the old one. */
export async function afterProposal(outer: Run): Promise<void> {
  const { proposal, publication: latest } = viewOf(eventsSoFar(outer));
  if (!proposal || !latest) return;
  const run = { ...outer, step: outer.step.under(`after-revision-${proposal.revision}`) };
  const job = await openJob(run, proposal, await run.step("publication", () => latest));
  const { pr, landed, revision } = job.publication;
  const earlier = revisionOf(run, revision);
  if (landed && sameCommit(earlier, proposal)) return record(job, "reworded", { revision: proposal.revision });
  if (pr === null || landed) return forget(job);
  const elsewhere =
    earlier?.release.branch !== proposal.release.branch || earlier.release.path !== proposal.release.path;
  if (elsewhere || proposal.edits.length === 0) {
    await closePull(job, pr);
    return forget(job);
  }
  try {
    const { open, merge } = await readPull(job, pr);
    // A merge that this revision was made before is dealt with when its own input comes.
    const takenIn = proposal.release.changes.some(({ commits }) => commits.includes(merge?.commit ?? ""));
    if (!open && (!merge || takenIn)) return await forget(job);
    if (open) await offerPull(job);
    await record(job, "current", { notDone: remaining(job) });
    await move(run, "awaiting_merge");
  } catch (error) {
    await stall(job, error);
  }
}

/** On Cancel: closes the release pull request, and says what had already been done and stays done. */
export async function withdraw(outer: Run): Promise<void> {
  const { proposal, publication } = outer.before;
  if (!proposal || !publication) return;
  const job = await openJob({ ...outer, step: outer.step.under("withdraw") }, proposal, publication);
  await endTurn(job);
  const { pr, landed } = publication;
  const fate = pr === null || landed ? "left" : await closePull(job, pr).catch(failureOf);
  const done = fate === "closed" || fate === "merged" ? [`${fate} pull request #${pr}`] : [];
  await record(job, "withdrawn", { done, pr: landed ? pr : null, offer: null, arrived: [] });
  const said = [
    job.publication.done.length > 0 && `Already done, and not undone: ${job.publication.done.join(", ")}.`,
    typeof fate === "object" && `Close pull request #${pr} by hand. ${fate.problem}`,
  ].filter(Boolean);
  if (said.length > 0) await reply(job.run, escapeMarkdown(said.join(" ")));
}
