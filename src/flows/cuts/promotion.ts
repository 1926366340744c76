import { findCandidate } from "../../history/candidate.ts";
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
    const {
      tag: { name: tag, commit },
      tags,
      branch,
      since,
    } = await findCandidate(repo, trunk.branch, wanted);
    if (await run.world.store?.isOwn(withdrawnRelease(name, tag))) throw errorFor("error.candidate_withdrawn", { tag });
    if (since > 0 && run.world.repository(name).config.finish === "commit")
      throw errorFor("error.ci_tags_tip", { tag, branch });
    const warnings = since > 0 ? [say("promotion.left_behind", { branch, tag, commits: since })] : [];
    return { cut: { kind: "promotion", tags, candidate: tag, warnings }, commit, branch };
  });
}
