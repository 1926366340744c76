import { persist } from "../../engine/persist.ts";
import { say } from "../../messages/say.ts";
import { releaseBranch } from "../../record/marks.ts";
import type { Result } from "../../record/publishing.ts";
import { releaseName } from "../../views/proposal.ts";
import { nextCommit, restoreNext } from "./commits.ts";
import { stopsShort } from "./github-release.ts";
import { did, githubOf, type Job } from "./job.ts";
import { openOnce } from "./pull-request.ts";
import { branchOf, openOrigin } from "./remote.ts";

/** The move to a development version. A direct release has pushed it already; otherwise it gets a pull request. */
export async function offerNextVersion(job: Job): Promise<Result> {
  const { run, proposal, publication, settings } = job;
  const { next } = proposal;
  const { landed, movedOn } = publication;
  // CI would tag the development version.
  if (settings.finish === "commit") return stopsShort(job);
  if (!next || !landed || movedOn) return { status: "done", said: [] };

  const base = await branchOf(job);
  const head = releaseBranch(base, next.version);
  const commit = await nextCommit(job, next, landed, async () => {
    const origin = await openOrigin(job);
    await origin.look(`refs/heads/${base}`);
    return origin.dir;
  });
  await persist(run, "push-next", `push ${head}`, async () => {
    const origin = await openOrigin(job);
    const [tip] = await origin.look(`refs/heads/${head}`, `refs/heads/${base}`);
    await restoreNext(origin.dir, next, landed, commit);
    if (tip && (await origin.contains(tip, commit.sha))) return;
    await origin.push([{ ref: `refs/heads/${head}`, to: commit.sha, lease: tip ?? "" }]);
  });
  const pr = await persist(run, "open-next", `open a pull request from ${head}`, async () => {
    const body = `${releaseName(proposal.release)} is released. Merging this moves on to ${next.version}.`;
    return (await openOnce(githubOf(job).pulls, { head, base, title: next.message, body })).number;
  });
  return did(job, "moved-on", [say("done.next_offered", { version: next.version, pr })], { movedOn: true });
}
