// The releases that a repository has made, and the commits that made them.

import { git } from "../../base/git.ts";
import { addTo } from "../../base/groups.ts";
import { PLAIN_DIFF } from "../../history/commits.ts";
import type { Repository } from "../../history/repository.ts";
import { NOT_RELEASES, ownerOf, type Tag, versionTags } from "../../history/tags.ts";
import { wholeVersion } from "../../history/version.ts";

// The commit that sets the version may be followed by a few mends before the tag.
const MOST_COMMITS = 10;
const LONGEST_LINE = 2000;
/** A line that names a version before it is released. */
const FORETELLS = /\d\.dev|\b(TBD|unreleased)\W*$|version(added|changed)::|deprecated::|@since\b/i;

export interface PastRelease {
  /** Those of one commit. */
  tags: [Tag, ...Tag[]];
  /** The tags that there were before it. */
  earlier: Tag[];
}

/** The last `most` releases that `commit` contains, newest first. */
export async function pastReleases(repo: Repository, commit: string, most: number): Promise<PastRelease[]> {
  const all = versionTags(repo);
  const byCommit = new Map<string, Tag[]>();
  for (const tag of all.filter(({ prefix }) => !NOT_RELEASES.test(prefix))) addTo(byCommit, tag.commit, tag);
  const input = all.map((tag) => `${tag.commit}\n`).join("");
  const [dated, history] = await Promise.all([
    git(repo.dir, ["rev-list", "--no-walk", "--timestamp", "--stdin"], { input }),
    git(repo.dir, ["rev-list", "--date-order", commit]),
  ]);
  const times = new Map(dated.split("\n").map((line) => [line.split(" ")[1], Number.parseInt(line, 10)]));
  const released = history.split("\n").filter((sha) => byCommit.has(sha));
  return released.slice(0, most).flatMap((sha, place): PastRelease[] => {
    const [first, ...rest] = withoutAliases(byCommit.get(sha) ?? []);
    const later = released.slice(0, place + 1);
    const earlier = all.filter(
      (tag) => !later.includes(tag.commit) && (times.get(tag.commit) ?? 0) <= (times.get(sha) ?? 0),
    );
    return first ? [{ tags: [first, ...rest], earlier }] : [];
  });
}

/** Beside `v2.3.0`, a commit may have `v2.3` or its last release candidate. The highest comes first. */
const withoutAliases = (tags: Tag[]): Tag[] =>
  tags.filter((tag, place) => tags.findIndex(({ prefix }) => ownerOf(prefix) === ownerOf(tag.prefix)) === place);

/**
 * The release was made between `before` and `after`: by the last run of commits that write its version. Where there is
 * none, it was only a tag, and both are the tagged commit.
 */
export async function releaseCommits(
  dir: string,
  { tags, earlier }: PastRelease,
): Promise<{ before: string; after: string }> {
  const { commit } = tags[0];
  const line = await git(dir, ["rev-list", "--first-parent", `--max-count=${MOST_COMMITS + 1}`, commit]);
  const commits = line.split("\n");
  let found: { before: string; after: string } | undefined;
  for (const [place, sha] of commits.entries()) {
    const parent = commits[place + 1];
    if (!parent || earlier.some((tag) => tag.commit === sha)) break;
    if (await writesVersion(dir, parent, sha, tags)) found = { before: parent, after: found?.after ?? sha };
    else if (found) break;
  }
  return found ?? { before: commit, after: commit };
}

export const namesVersion = (line: string, tags: Tag[]): boolean =>
  line.length < LONGEST_LINE && tags.some(({ version }) => wholeVersion(version.text).test(line));

async function writesVersion(dir: string, parent: string, commit: string, tags: Tag[]): Promise<boolean> {
  // A lock file names the versions of countless other packages.
  const paths = [":/", ":(top,exclude)*lock*", ":(top,exclude)*.sum"];
  const patch = await git(dir, ["diff-tree", "-r", "-p", "-U0", ...PLAIN_DIFF, parent, commit, "--", ...paths]);
  // A range is a dependency's, which may happen to have the same number.
  const lines = patch.replace(/(\^|~|[>=]=) ?(?=\d)/g, "0.").split("\n");
  const count = (sign: string): number =>
    lines.filter((line) => line.startsWith(sign) && namesVersion(line, tags) && !FORETELLS.test(line)).length;
  return count("+") > count("-");
}
