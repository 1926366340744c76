import type { FileEdit, NextVersion } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import type { RepoSettings } from "../../settings/types.ts";

/** The commit that follows the release, where earlier releases had one. `edits` are the release commit's. */
export async function planNextVersion(
  _dir: string,
  _release: Release,
  _settings: RepoSettings,
  _edits: FileEdit[],
): Promise<NextVersion | null> {
  return null;
}
