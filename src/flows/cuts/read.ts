// How a hotfix or a promotion differs from any other release, once its commit is known.

import type { FindPullRequests } from "../../history/changes.ts";
import { say } from "../../messages/say.ts";
import type { ReleaseQuery, ReleaseRequest } from "../../record/inputs.ts";
import type { Cut, Release } from "../../record/release.ts";
import type { Run } from "../run.ts";
import type { CutPlan } from "./trunk.ts";

/** Null for a release of a branch as it is. Few are not, so the code is loaded when it is needed. */
export async function planCut(run: Run, { repo, hotfix, promote }: ReleaseRequest): Promise<CutPlan | null> {
  if (hotfix) return (await import("./hotfix.ts")).planHotfix(run, repo, hotfix);
  return promote ? (await import("./promotion.ts")).planPromotion(run, repo, promote.tag) : null;
}

export const numbered = (query: ReleaseQuery, { tags }: Cut): ReleaseQuery =>
  query.version || query.tags ? query : { ...query, ...(tags.length > 1 ? { tags } : { version: tags[0] }) };

/** A pick has the pull request of its source. */
export function throughPicks(find: FindPullRequests, cut: Cut | undefined): FindPullRequests {
  if (cut?.kind !== "hotfix") return find;
  const sourceOf = (sha: string): string => cut.picks.find(({ commit }) => commit === sha)?.source ?? sha;
  return async (commits) => {
    const pulls = await find(commits.map(sourceOf));
    return new Map(commits.flatMap((sha) => [pulls.get(sourceOf(sha)) ?? []].flat().map((pull) => [sha, pull])));
  };
}

export function asCut(release: Release, cut: Cut): Release {
  const [lead, ...others] = release.packages;
  const why =
    cut.kind === "hotfix"
      ? say("version.hotfix", { tag: cut.onto, changes: cut.changes })
      : say("version.promotion", { tag: cut.candidate });
  return {
    ...release,
    cut,
    packages: [{ ...lead, why }, ...others],
    warnings: [...cut.warnings, ...waitingOnBranch(release, cut), ...release.warnings],
  };
}

function waitingOnBranch({ changes, branch }: Release, cut: Cut): Release["warnings"] {
  if (cut.kind !== "hotfix" || !branch) return [];
  const picked = new Set(cut.picks.map(({ commit }) => commit));
  const others = changes.filter(
    ({ id, commits, skipped }) => !skipped && !cut.changes.includes(id) && !commits.some((sha) => picked.has(sha)),
  );
  return others.length > 0 ? [say("hotfix.waiting", { branch, changes: others.map(({ id }) => id) })] : [];
}
