import { failureOf } from "../../base/errors.ts";
import { say } from "../../messages/say.ts";
import { canMove } from "../../record/states.ts";
import { move, type Run, reply, under } from "../run.ts";
import { endTurn, openJob, record } from "./job.ts";
import { closePull } from "./pull-request.ts";

export async function cancel(run: Run): Promise<void> {
  const { state, publication } = run.before;
  if (state === "published") return reply(run, say("reply.cancel_published"));
  if (!canMove(state, "cancelled")) return reply(run, say("reply.cancel_nothing"));
  if (publication) await abandon(run);
  await move(run, "cancelled");
}

/** Closes the release pull request, and says what had already been done and stays done. */
async function abandon(outer: Run): Promise<void> {
  const { proposal, publication } = outer.before;
  if (!proposal || !publication) return;
  const job = await openJob(under(outer, "withdraw"), proposal, publication);
  await endTurn(job);
  const { pr, landed } = publication;
  const fate = pr === null || landed ? "left" : await closePull(job, pr).catch(failureOf);
  const ended = pr !== null && (fate === "closed" || fate === "merged") ? [say(`done.pull_${fate}`, { pr })] : [];
  const closedPr = pr !== null && fate !== "left" && fate !== "merged" ? pr : undefined;
  await record(job, "withdrawn", { done: ended, closedPr, pr: landed ? pr : null, offer: null, arrived: [] });
  const { done } = job.publication;
  const unclosed = pr !== null && typeof fate === "object" ? { pr, problem: fate.problem } : null;
  if (done.length > 0 || unclosed) await reply(job.run, say("reply.withdrawn", { done, unclosed }));
}
