// The changes that a hotfix takes from the trunk, and what one of them lacks when it does not apply.

import { git, tryGit } from "../base/git.ts";
import type { FindPullRequests } from "./changes.ts";
import { type Commit, PLAIN_DIFF, readCommits } from "./commits.ts";
import { type Group, groupCommits, isMerge } from "./group.ts";
import type { Line } from "./maintenance.ts";
import { findShipped } from "./shipped.ts";

const MOST_LOOKUPS = 1000;

/** What the trunk has and a release has not, oldest first. */
export interface Unshipped {
  groups: Group[];
  /** Those of them that the release has after all, as copies. */
  shipped: Set<Group>;
  /** Those that its branch has, released or not. */
  onBranch: Set<Group>;
}

export const isNamed = ({ id, commits }: Group, name: string): boolean =>
  id === name || (!name.startsWith("#") && commits.some(({ sha }) => sha.startsWith(name)));

export async function readUnshipped(
  dir: string,
  { onto, base, scheme }: Pick<Line, "onto" | "base" | "scheme">,
  trunk: string,
  findPullRequests?: FindPullRequests,
): Promise<Unshipped> {
  const [sinceTag, sinceBase] = await Promise.all([
    readCommits(dir, onto.commit, trunk),
    readCommits(dir, base, trunk),
  ]);
  // Only GitHub knows which commits a rebased pull request had.
  const unnumbered = sinceTag.ours.filter(({ pull }) => !pull).slice(0, MOST_LOOKUPS);
  const pulls = unnumbered.length > 0 ? await findPullRequests?.(unnumbered.map(({ sha }) => sha)) : undefined;
  const groups = groupCommits(sinceTag.ours, trunk, pulls ?? new Map());
  const copiedIn = async (theirs: Commit[]): Promise<Group[]> => [
    ...(await findShipped(dir, groups, theirs, scheme.tags, onto.name)).keys(),
  ];
  const lacking = new Set(sinceBase.ours.map(({ sha }) => sha));
  const merged = groups.filter(({ commits }) => !commits.some(({ sha }) => lacking.has(sha)));
  return {
    groups,
    shipped: new Set(await copiedIn(sinceTag.theirs)),
    onBranch: new Set([...merged, ...(await copiedIn(sinceBase.theirs))]),
  };
}

/** The commits to pick: a merged branch is taken as its merge, since it may have merged the trunk on its way. */
export function sourcesOf({ commits }: Group): Commit[] {
  const last = commits.at(-1);
  return last && isMerge(last) ? [last] : commits.filter((commit) => !isMerge(commit));
}

/** Of `others`, those that last wrote the lines that `source` changes in `paths`, or else the last to touch those files. */
export async function probablyMissing(dir: string, source: string, paths: string[], others: Group[]): Promise<Group[]> {
  const blamed = new Set<string>();
  for (const path of paths.slice(0, 20)) {
    const diff = await git(dir, [
      "--literal-pathspecs",
      "diff",
      "-U1",
      ...PLAIN_DIFF.slice(1),
      `${source}^`,
      source,
      "--",
      path,
    ]);
    const ranges = [...diff.matchAll(/^@@ -([1-9]\d*)(?:,(\d+))?/gm)].map(
      ([, start, lines = "1"]) => `-L${start},+${lines}`,
    );
    if (ranges.length === 0) continue;
    const { stdout } = await tryGit(dir, ["blame", "--porcelain", ...ranges, `${source}^`, "--", path]);
    for (const [sha] of stdout.toString().matchAll(/^[0-9a-f]{40,64}(?= )/gm)) blamed.add(sha);
  }
  const writers = others.filter(({ commits }) => commits.some(({ sha }) => blamed.has(sha)));
  return writers.length > 0
    ? writers
    : others.filter((group) => paths.some((path) => group.paths.includes(path))).slice(-1);
}
