import { openRepository, type Repository, resolve } from "../../history/repository.ts";
import type { Cut } from "../../record/release.ts";
import type { Run } from "../run.ts";

/** Where a hotfix or a promotion is released from. The rest is read as for any release. */
export interface CutPlan {
  cut: Cut;
  commit: string;
  branch: string;
}

/** A repository with the branch that it is usually released from. Call it inside a step. */
export async function openTrunk(
  { world }: Run,
  name: string,
): Promise<[Repository, { commit: string; branch: string }]> {
  const { config, dir } = world.repository(name);
  const repo = await openRepository(await dir());
  const { commit, branch } = await resolve(repo, config.branch ?? "HEAD");
  return [repo, { commit, branch: branch ?? "HEAD" }];
}
