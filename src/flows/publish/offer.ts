import { failureOf } from "../../base/errors.ts";
import { ownEvents } from "../../engine/drive.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { viewOf } from "../../record/view.ts";
import { prepare } from "../propose/prepare.ts";
import { type Run, under } from "../run.ts";
import { end } from "./advance.ts";
import { openJob } from "./job.ts";
import { offerPull } from "./pull-request.ts";

/**
 * Proposes, and keeps the release pull request current with no approval: in a workflow, merging it is the approval.
 * So even a release that edits no file gets one, with an empty commit.
 */
export async function prepareAndOffer(run: Run, request: ReleaseRequest): Promise<void> {
  await prepare(run, request);
  const { proposal } = viewOf(ownEvents(run));
  if (!proposal || proposal.release.nothingToRelease) return;
  const job = await openJob(under(run, "offer"), proposal, null);
  await offerPull(job).then(
    () => end(job, "awaiting_merge"),
    (error: unknown) => end(job, "stalled", failureOf(error)),
  );
}
