import { say } from "../messages/say.ts";
import type { ReleaseQuery } from "../record/inputs.ts";
import type { Change, Release, Tagged } from "../record/release.ts";
import type { Inferred } from "./bump.ts";
import { firstVersion, inferVersion } from "./bump.ts";
import type { FindPullRequests } from "./changes.ts";
import { readChanges } from "./changes.ts";
import { readNews } from "./news.ts";
import type { Package } from "./packages.ts";
import { readPackage } from "./packages.ts";
import { findRange, type Range } from "./range.ts";
import { openRepository } from "./repository.ts";
import { overlookedTag } from "./tags.ts";
import { compareVersions, hidesBreakingChange, isStable } from "./version.ts";

/** The changes and the version of a release. It reads commits only, never the working tree. */
export async function readRelease(
  dir: string,
  query: ReleaseQuery,
  findPullRequests?: FindPullRequests,
): Promise<Release> {
  const repo = await openRepository(dir);
  const range = await findRange(repo, query);
  const { to, path, scheme, asked, existing, previous, start } = range;
  const [read, manifest] = await Promise.all([
    readChanges(dir, range, findPullRequests),
    readPackage(dir, to.commit, path),
  ]);

  const { fragments, changes, ...news } = await readNews(dir, range, read.changes);
  const warnings = [...read.warnings, ...news.warnings];

  const { version, why } = chooseVersion(range, manifest, changes, query);
  const previousVersion = previous?.version.text ?? null;
  const breaking = changes.filter((change) => change.breaking).map(({ id }) => id);
  if (breaking.length > 0 && hidesBreakingChange(previousVersion, version.text)) {
    warnings.push(
      say("history.hidden_break", { version: version.text, previous: previousVersion, changes: breaking.slice(0, 10) }),
    );
  }
  if (changes.length === 0 && (asked || query.from)) warnings.push(say("history.no_commits"));
  const foreign = path === "" && overlookedTag(repo, scheme);
  if (foreign) warnings.push(say("history.foreign_tags", { tag: foreign }));
  const older = scheme.tags.find(
    (tag) =>
      previous &&
      compareVersions(tag.version, previous.version) < 0 &&
      (isStable(tag.version) || !isStable(previous.version)),
  );
  const bumped: Tagged = {
    name: manifest.name,
    path,
    version: version.text,
    tag: existing?.name ?? scheme.prefix + version.text,
    why,
    prerelease: !isStable(version),
    backport: scheme.tags.some((tag) => isStable(tag.version) && compareVersions(tag.version, version) > 0),
    tagged: existing !== null,
    previous: start && { version: previousVersion, tag: start.tag ?? previous?.name ?? null, commit: start.commit },
    beforePrevious: older ? { version: older.version.text, tag: older.name, commit: older.commit } : null,
    changes: changes.map(({ id }) => id),
    fragments: fragments.map(({ path }) => path),
    updates: [],
    lockstep: false,
  };
  return {
    packages: [bumped],
    commit: to.commit,
    branch: to.branch,
    webUrl: repo.webUrl,
    changes,
    nothingToRelease: !asked && changes.every(({ skipped }) => skipped),
    fragments,
    descriptions: read.descriptions,
    warnings,
  };
}

function chooseVersion(
  { asked, existing, previous, scheme, to }: Range,
  manifest: Package,
  changes: Change[],
  query: ReleaseQuery,
): Inferred {
  if (existing) return { version: existing.version, why: say("version.tagged", { tag: existing.name }) };
  if (asked) return { version: asked, why: say("version.asked", { asked: query.version?.trim() ?? "" }) };
  return previous ? inferVersion(previous.version, changes, scheme, to.branch) : firstVersion(manifest.version, scheme);
}
