import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { eventsSoFar, ownEvents } from "../../engine/drive.ts";
import { say } from "../../messages/say.ts";
import type { InputOf } from "../../record/inputs.ts";
import { folderOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import { APPROVABLE_STATES } from "../../record/states.ts";
import { eventsOf, inputNumberOf, type RunView, viewOf } from "../../record/view.ts";
import { releaseName } from "../../views/proposal.ts";
import { castVote } from "../policy/approvals.ts";
import { hasCommit } from "../propose/merged.ts";
import { refresh } from "../propose/revise.ts";
import { move, type Run, reply, under } from "../run.ts";
import { actionsOf, hasCommits, remaining } from "./actions.ts";
import { advance, end } from "./advance.ts";
import { cancel } from "./cancel.ts";
import { forget, openJob, record, revisionOf } from "./job.ts";
import { sameCommit } from "./merge.ts";
import { closePull, offerPull, readPull } from "./pull-request.ts";

export async function approve(run: Run, input: InputOf<"approve">): Promise<void> {
  const { proposal, publication } = run.before;
  const refusal = whyNot(run.before, input) ?? (await cameTooEarly(run, input));
  if (refusal || !proposal) return reply(run, refusal ?? say("reply.no_proposal"));

  const job = await openJob(run, proposal, publication);
  if (actionsOf(job).length === 0) return reply(run, say("reply.only_tag", { tag: releaseName(proposal.release) }));
  const override = proposal.verdict === "ready" ? null : (input.override?.trim() ?? null);
  job.approval = await castVote(run, proposal, { ...input, override });
  if (!job.approval) return;
  if (input.route) await record(job, "route", { route: input.route });
  await advance(job);
  if (run.before.approval) await sayIfStillWaiting(run);
}

/** A comment waits its turn, so one that names the next revision would approve words that nobody had read. */
async function cameTooEarly({ step, log, number }: Run, { revision, by }: InputOf<"approve">): Promise<Said | null> {
  if (by.via !== "github") return null;
  // A replay logs proposals in another order, so this is a step.
  return step("too-early", () => {
    const sent = eventsOf(log.events, "input")[number - 1];
    const proposed = eventsOf(log.events, "proposal").find(({ data }) => data.revision === revision);
    if (!sent || !proposed || proposed.seq < sent.seq) return null;
    return say("reply.too_early", { revision });
  });
}

async function sayIfStillWaiting(run: Run): Promise<void> {
  const { state, proposal, approval, publication } = viewOf(eventsSoFar(run));
  if (run.before.state !== "awaiting_merge" || state !== "awaiting_merge" || !proposal) return;
  const { revision } = proposal;
  const pr = approval && publication?.pr;
  await reply(run, pr ? say("reply.awaits_merge", { revision, pr }) : say("reply.awaits_approval", { revision }));
}

function whyNot({ state, proposal, approval, publication }: RunView, input: InputOf<"approve">): Said | null {
  if (!proposal) return null;
  const { revision, verdict, release } = proposal;
  if (state === "published")
    return say(proposal.withdrawal ? "reply.withdrawn_already" : "reply.published", { tag: releaseName(release) });
  if (input.revision !== revision) return say("reply.old_revision", { named: input.revision, revision });
  if (verdict === "nothing-to-release") return say("reply.nothing_to_release");
  if (!APPROVABLE_STATES.includes(state)) return say("reply.not_approvable", { state });
  if (verdict !== "ready" && !approval && !input.override?.trim())
    return say("reply.needs_override", { revision, verdict });
  if (input.route && input.route !== publication?.offer) return say("reply.offer_gone");
  return null;
}

/** The release pull request was merged. */
export async function merged(run: Run, input: InputOf<"merged">): Promise<void> {
  const { proposal, publication, approval, state } = run.before;
  if (closedWith(run)?.pr === input.pr) return takeUpAgain(run, input.pr);
  if (!proposal || publication?.pr !== input.pr || publication.landed) return;
  // A refresh that failed left the pull request open, and without a proposal that could be approved.
  if (state === "failed") return refresh(run);
  if (APPROVABLE_STATES.includes(state)) await advance(await openJob(run, proposal, publication, approval));
}

/** A cancelled run's last pull request, with the revision that it held, whatever was proposed after it was closed. */
export function closedWith(run: Run): { pr: number; revision?: number } | null {
  const { state, proposal, publication } = run.before;
  if (state !== "cancelled" || !proposal || publication?.pr) return null;
  const past = eventsOf(run.log.events, "publication").flatMap((event) =>
    inputNumberOf(event) < run.number ? event.data : [],
  );
  const at = past.findLastIndex(({ pr, closedPr }) => pr ?? closedPr);
  const [last, next] = [past[at], past[at + 1]];
  if (!last) return null;
  // One that a cancel found merged, or taken by another run, is not waiting to be reopened.
  const isForgotten = next?.done.length === 0 && !last.landed;
  const pr = isForgotten ? (last.pr ?? last.closedPr) : last.closedPr;
  const held = revisionOf(run, last.revision) ?? proposal;
  return pr && !isElsewhere(held, proposal) ? { pr, revision: last.revision } : null;
}

const isElsewhere = ({ release: one }: Proposal, { release: other }: Proposal): boolean =>
  one.branch !== other.branch || folderOf(one) !== folderOf(other);

/** The pull request that was closed with the run is open again, or merged. The old approval does not come back. */
export async function takeUpAgain(run: Run, pr: number): Promise<void> {
  await reply(under(run, "taken-up"), say("reply.taken_up", { pr }));
  await refresh(run);
  const { proposal } = viewOf(ownEvents(run));
  if (!proposal) return;
  const job = await openJob(run, proposal, null);
  await record(job, "taken-up", { pr, revision: closedWith(run)?.revision });
}

/** Resumes a release that stalled, or whose merge no webhook announced: the same version, the same commit and the same tag. */
export async function retryPublishing(run: Run): Promise<void> {
  const { proposal, publication, approval } = run.before;
  if (proposal) await advance(await openJob(run, proposal, publication, approval));
  await sayIfStillWaiting(run);
}

/** Keeps the release pull request current after a new revision, and drops what belonged to the old one. */
export async function afterProposal(outer: Run): Promise<void> {
  const { proposal, publication: latest } = viewOf(eventsSoFar(outer));
  if (!proposal || !latest) return;
  const run = under(outer, `after-revision-${proposal.revision}`);
  const job = await openJob(run, proposal, await run.step("publication", () => latest));
  const { pr, landed, revision } = job.publication;
  const earlier = revisionOf(run, revision);
  if (landed && sameCommit(earlier, proposal)) return record(job, "reworded", { revision: proposal.revision });
  if (pr === null || landed) return forget(job);
  if (!earlier || isElsewhere(earlier, proposal) || !hasCommits(proposal)) {
    await closePull(job, pr);
    return forget(job);
  }
  try {
    const { open, merge } = await readPull(job, pr);
    // A merge that this revision was made before is dealt with when its own input comes.
    const takenIn = hasCommit(proposal.release, merge?.commit);
    // Someone who asks for a new revision wants the release, whatever became of its pull request.
    if (!open && !merge && run.input.kind === "webhook")
      return await cancel({ ...run, before: { ...run.before, state: "proposed", proposal, publication: latest } });
    if (!open && (!merge || takenIn)) return await forget(job);
    if (open) await offerPull(job);
    await record(job, "current", { notDone: remaining(job) });
    await move(run, "awaiting_merge");
  } catch (error) {
    await end(job, "stalled", failureOf(error));
  }
}
