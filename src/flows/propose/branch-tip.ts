import { ReleaseError } from "../../base/errors.ts";
import { shortSha } from "../../base/text.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";

/** A pull request merges into a branch's tip, so it can never give the tree of an older commit. */
export async function requireBranchTip({ step, world, signal }: Run, { request, release, dir }: Facts): Promise<void> {
  if (release.branch !== null) return;
  await step("branch-tip", async () => {
    const { config, github, remote } = world.repository(request.repo);
    if (!world.publishes || !github || config.publish === "direct") return;
    const { askRemote } = await import("../../history/mirror.ts");
    const ref = config.branch ? `refs/heads/${config.branch}` : "HEAD";
    if ((await askRemote(await dir(), await remote(), ["ls-remote"], [ref], signal)).startsWith(release.commit)) return;
    throw new ReleaseError("not_branch_tip", {
      problem: `${request.to ?? shortSha(release.commit)} is not the tip of ${config.branch ?? "the default branch"}, so no pull request can release it as it is.`,
      fix: `Push a branch at ${shortSha(release.commit)}, and prepare the release from that branch.`,
    });
  });
}
