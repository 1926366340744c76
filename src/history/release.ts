import type { ReleaseQuery } from "../record/inputs.ts";
import type { Change, Release } from "../record/release.ts";
import { firstVersion, inferVersion } from "./bump.ts";
import type { FindPullRequests } from "./changes.ts";
import { readChanges } from "./changes.ts";
import { readPackage } from "./packages.ts";
import { findRange, type Range } from "./range.ts";
import { openRepository } from "./repository.ts";
import { overlookedTag } from "./tags.ts";
import { compareVersions, hidesBreakingChange, isStable, type Version } from "./version.ts";

/** The changes and the version of a release. It reads commits only, never the working tree. */
export async function readRelease(
  dir: string,
  query: ReleaseQuery,
  findPullRequests?: FindPullRequests,
): Promise<Release> {
  const repo = await openRepository(dir);
  const range = await findRange(repo, query);
  const { to, path, scheme, asked, existing, previous, start } = range;
  const { changes, descriptions, warnings } = await readChanges(dir, range, findPullRequests);

  const { version, reason } = await chooseVersion(dir, range, changes, query);
  const previousVersion = previous?.version.text ?? null;
  const breaking = changes.filter((change) => change.breaking).map(({ id }) => id);
  if (breaking.length > 0 && hidesBreakingChange(previousVersion, version.text)) {
    warnings.push(
      `${version.text} looks compatible with ${previousVersion}, but it has breaking changes: ${breaking.slice(0, 10).join(", ")}.`,
    );
  }
  if (changes.length === 0 && (asked || query.from)) warnings.push("There are no commits in this release's range.");
  const foreign = path === "" && overlookedTag(repo, scheme);
  if (foreign)
    warnings.push(
      `Tags such as ${foreign} were not counted as releases. If they are a package's, name it with --path; if not, start from one with --from.`,
    );
  const older = scheme.tags.find(
    (tag) =>
      previous &&
      compareVersions(tag.version, previous.version) < 0 &&
      (isStable(tag.version) || !isStable(previous.version)),
  );
  return {
    version: version.text,
    tag: existing?.name ?? scheme.prefix + version.text,
    versionReason: reason,
    prerelease: !isStable(version),
    backport: scheme.tags.some((tag) => isStable(tag.version) && compareVersions(tag.version, version) > 0),
    tagged: existing !== null,
    previousTag: start?.tag ?? previous?.name ?? null,
    previousVersion,
    previousCommit: start?.commit ?? null,
    beforePrevious: older ? { tag: older.name, version: older.version.text, commit: older.commit } : null,
    commit: to.commit,
    branch: to.branch,
    path,
    webUrl: repo.webUrl,
    changes,
    nothingToRelease: !asked && changes.every(({ skipped }) => skipped),
    descriptions,
    warnings,
  };
}

async function chooseVersion(
  dir: string,
  { asked, existing, previous, scheme, to, path }: Range,
  changes: Change[],
  query: ReleaseQuery,
): Promise<{ version: Version; reason: string }> {
  if (existing) return { version: existing.version, reason: `${existing.name} is already tagged at this commit.` };
  if (asked) return { version: asked, reason: `The request was for ${query.version?.trim()}.` };
  if (previous) return inferVersion(previous.version, changes, scheme, to.branch);
  return firstVersion((await readPackage(dir, to.commit, path)).version, scheme);
}
