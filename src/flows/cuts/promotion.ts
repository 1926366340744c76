import { findCandidate, fixesLacking } from "../../history/candidate.ts";
import { errorFor, say } from "../../messages/say.ts";
import { withdrawnRelease } from "../../record/marks.ts";
import type { Run } from "../run.ts";
import { type CutPlan, openTrunk } from "./trunk.ts";

/** A candidate stays the one that was first proposed, whatever is tagged meanwhile. */
export function planPromotion(run: Run, name: string, named: string | undefined): Promise<CutPlan> {
  const earlier = run.before.proposal?.release.cut;
  return run.step("candidate", async (): Promise<CutPlan> => {
    const [repo, trunk] = await openTrunk(run, name);
    const wanted = named ?? (earlier?.kind === "promotion" ? earlier.candidate : undefined);
    const candidate = await findCandidate(repo, trunk.branch, wanted);
    const { tags, branch, since } = candidate;
    const { name: tag, commit } = candidate.tag;
    if (await run.world.store?.isOwn(withdrawnRelease(name, tag))) throw errorFor("error.candidate_withdrawn", { tag });
    if (since > 0 && run.world.repository(name).config.finish === "commit")
      throw errorFor("error.ci_tags_tip", { tag, branch });
    const lost =
      since > 0 && (await fixesLacking(repo, candidate, run.world.repository(name).github?.findPullRequests));
    const warnings = [
      ...(lost ? [say("promotion.lacks_fixes", lost)] : []),
      ...(since > 0 ? [say("promotion.left_behind", { branch, tag, commits: since })] : []),
    ];
    return { cut: { kind: "promotion", tags, candidate: tag, warnings }, commit, branch };
  });
}
