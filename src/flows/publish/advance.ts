import type { Failure } from "../../base/errors.ts";
import { failureOf } from "../../base/errors.ts";
import { say } from "../../messages/say.ts";
import type { Action, Result } from "../../record/publishing.ts";
import type { State } from "../../record/states.ts";
import { refresh } from "../propose/revise.ts";
import { move, type Run, reply, under } from "../run.ts";
import { actionsOf, remaining } from "./actions.ts";
import { cancel } from "./cancel.ts";
import { EVIDENCE_TURNED } from "./gate.ts";
import { draftRelease, publishRelease } from "./github-release.ts";
import { endTurn, forget, type Job, record, takeTurn } from "./job.ts";
import { land } from "./land.ts";
import { MERGE_REFUSED, PULL_CLOSED, throughPull } from "./merge.ts";
import { offerNextVersion } from "./next-version.ts";

/** Takes a proposal as far as it may go: the one path behind Approve, Retry, a merge and a take-over. */
export async function advance(job: Job): Promise<void> {
  const { run, publication } = job;
  if (job.approval) await move(run, "publishing");
  if (publication.offer || publication.arrived.length > 0) await record(job, "resumed", { offer: null, arrived: [] });

  for (const [index, action] of actionsOf(job).entries()) {
    const result = await perform(job, action).catch(
      (error: unknown): Result => ({ status: "failed", failure: failureOf(error) }),
    );
    await run.log.append(`${run.step.path}/result-${index + 1}`, "result", { action, result });
    if (result.status === "waiting") return end(job, "awaiting_merge");
    if (result.status !== "failed") continue;
    const { failure } = result;
    if (failure.code === PULL_CLOSED) return followClosing(job);
    return [MERGE_REFUSED, EVIDENCE_TURNED].includes(failure.code)
      ? giveUp(job, failure)
      : end(job, "stalled", failure);
  }
  await end(job, "published");
}

async function perform(job: Job, action: Action): Promise<Result> {
  // The pull request may be kept current, and merged, before its revision is approved.
  if (action.kind === "pull-request") return throughPull(job);
  const { revision } = job.proposal;
  if (job.approval?.revision !== revision) return { status: "waiting", for: say("lacks.approval", { revision }) };
  await move(job.run, "publishing");
  await takeTurn(job);
  switch (action.kind) {
    case "land":
      return land(job);
    case "draft":
      return draftRelease(job, action.tag);
    case "release":
      return publishRelease(job, action.tag);
    case "next-version":
      return offerNextVersion(job);
    default:
      return (await import("./withdraw.ts")).withdraw(job, action.kind);
  }
}

export async function end(job: Job, state: State, failure?: Failure): Promise<void> {
  await endTurn(job);
  await record(job, "ended", { notDone: remaining(job) });
  await move(job.run, state, { failure });
}

async function followClosing(job: Job): Promise<void> {
  await end(job, "awaiting_merge");
  await cancel(asOf(job, "awaiting_merge"));
}

/** What was approved cannot go out. A merge stays where it is, and the next revision starts from it. */
async function giveUp(job: Job, failure: Failure): Promise<void> {
  await endTurn(job);
  await reply(under(job.run, "given-up"), say("reply.failure", failure));
  await forget(job);
  await proposeAgain(asOf(job, "preparing"));
}

/** The run, for a flow that goes on from where this job has left it. */
const asOf = ({ run, proposal, publication }: Job, state: State): Run => ({
  ...run,
  before: { ...run.before, state, proposal, publication },
});

export async function proposeAgain(run: Run): Promise<void> {
  // If proposing fails, Retry must propose again, and not publish what was approved before.
  await move(run, "preparing");
  await refresh({ ...run, step: run.step.under("again"), before: { ...run.before, state: "preparing" } });
}
