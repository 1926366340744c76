import { git, tryGit } from "../base/git.ts";
import { addTo, keyedBy } from "../base/groups.ts";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { type Commit, PLAIN_DIFF } from "./commits.ts";
import { commitsIn, type Group, isMerge } from "./group.ts";
import { shareIn, stemsOf } from "./parts.ts";
import { touchesVersion } from "./paths.ts";
import type { Tag } from "./tags.ts";
import { parseTitle } from "./title.ts";

const MOST_PATCHES = 300;
const MOST_SQUASHES = 20;
const PICKED = "picked from";

/** The changes that users got from another branch, each with the first release that had it. */
export async function findShipped(
  dir: string,
  groups: Group[],
  theirs: Commit[],
  tags: Tag[],
  start: string,
): Promise<Map<Group, Said>> {
  const shipped = new Map<Group, Said>();
  if (theirs.length === 0) return shipped;
  const releaseOf = releasesOf(theirs, tags);
  const reverted = new Set(theirs.flatMap(({ prose }) => /^This reverts commit (\w+)/m.exec(prose)?.[1] ?? []));
  const kept = theirs.filter(({ sha }) => !reverted.has(sha));
  const copies = new Map(
    kept.flatMap((commit) => [...marksOf(commit), ...numbersOf(commit)].map((mark) => [mark, commit])),
  );
  const times = new Set(kept.map(({ written }) => written));
  const ours = commitsIn(groups);
  const squashOf = squashesAmong(kept, ours);
  const marked = new Map<Commit, Commit>();
  for (const commit of ours) {
    const mayBeCopy = times.has(commit.written) || copies.has(commit.sha) || commit.prose.includes(PICKED);
    const mark = mayBeCopy && marksOf(commit).find((each) => copies.has(each));
    const copy = mark ? copies.get(mark) : squashOf(commit);
    if (copy) marked.set(commit, copy);
  }
  const copyOf = (commit: Commit): Commit | undefined => marked.get(commit);
  const backportOf = (group: Group): Commit | undefined => {
    const copy = copies.get(group.id);
    return copy && isAkin(group, copy) ? copy : undefined;
  };
  const matched = new Set([...marked.values(), ...groups.map(backportOf)]);
  const [open, unmatched] = [ours.filter((commit) => !copyOf(commit)), kept.filter((commit) => !matched.has(commit))];
  const [twins, squashed] = await Promise.all([samePatches(dir, open, unmatched), sameFiles(dir, open, unmatched)]);
  for (const [commit, squash] of squashed) marked.set(commit, squash);
  for (const group of groups) {
    if (!copies.has(group.id) && !group.commits.some((commit) => marked.has(commit) || twins.has(commit))) continue;
    const found = group.commits
      .filter((commit) => !isMerge(commit))
      .map((commit) => copyOf(commit) ?? twins.get(commit));
    const wholly = backportOf(group) ?? group.commits.filter(isMerge).map(copyOf).find(Boolean);
    const copy = wholly ?? (found.every(Boolean) ? found.at(-1) : undefined);
    if (copy) shipped.set(group, say("skip.shipped", { release: releaseOf.get(copy.sha) ?? start }));
  }
  return shipped;
}

/** Gives the commit of `theirs` that one of ours was squashed into: it lists its title, or has a descendant's very files. */
function squashesAmong(theirs: Commit[], ours: Commit[]): (commit: Commit) => Commit | undefined {
  const byTitle = new Map(theirs.toReversed().flatMap((squash) => squash.listed.map(({ title }) => [title, squash])));
  const byTree = new Map(theirs.map((commit) => [commit.tree, commit]));
  const ends = ours
    .filter(({ tree, written }) => Number(written) <= Number(byTree.get(tree)?.written))
    .map(({ sha, tree }) => ({ commit: sha, name: byTree.get(tree) }));
  const holders = firstHolders(ours, ends);
  return ({ sha, subject, written }) => {
    const listing = byTitle.get(subject);
    return holders.get(sha) ?? (listing && Number(written) <= Number(listing.written) ? listing : undefined);
  };
}

/** What a commit and its cherry-pick have in common. */
const marksOf = ({ sha, email, written, subject, prose }: Commit): string[] => [
  sha,
  `${email} ${written} ${subject}`,
  ...(prose.includes(PICKED) ? (prose.match(/(?<=cherry.picked from commit )\w+/g) ?? []) : []),
];

/** A backport names the original pull request, often beside its own. */
function numbersOf({ subject }: Commit): string[] {
  if (/^revert/i.test(subject)) return [];
  return subject.match(/(?<=^Merge pull request |\(|backport (?:of |PR )?)#\d+|(?<=backport )[0-9a-f]{7}\b/gi) ?? [];
}

/** A number may be an issue's, which other work cites too. A backport says so, or keeps most of the title. */
function isAkin({ title }: Group, copy: Commit): boolean {
  if (isMerge(copy) || /backport|cherry.pick/i.test(copy.subject)) return true;
  const stems = stemsOf(parseTitle(title).text);
  return stems.size === 0 || shareIn(stems, stemsOf(copy.title)) > 0.5;
}

/** The first version among `tags`, which come highest first, that has each commit. */
export const releasesOf = (commits: Commit[], tags: Tag[]): Map<string, string> =>
  firstHolders(
    commits,
    tags.toReversed().map(({ commit, version }) => ({ commit, name: version.text })),
  );

/** For each of `commits`, the name of the first of `tips` that has it. */
function firstHolders<Name>(commits: Commit[], tips: { commit: string; name: Name }[]): Map<string, Name> {
  const holders = new Map<string, Name>();
  if (tips.length === 0) return holders;
  const bySha = keyedBy(commits, ({ sha }) => sha);
  for (const { commit, name } of tips) {
    const pending = [commit];
    for (const sha of pending) {
      if (!bySha.has(sha) || holders.has(sha)) continue;
      holders.set(sha, name);
      pending.push(...(bySha.get(sha)?.parents ?? []));
    }
  }
  return holders;
}

/** Finds squashes onto a branch that had moved on. One touches the files of our oldest commits, and leaves them as they do. */
async function sameFiles(dir: string, ours: Commit[], theirs: Commit[]): Promise<Map<Commit, Commit>> {
  const squashed = new Map<Commit, Commit>();
  const bySize = new Map<number, Commit[]>();
  // A release's squash may set the version too.
  const workOf = ({ paths }: Commit): string[] => paths.filter((path) => !touchesVersion([path]));
  for (const commit of theirs) addTo(bySize, workOf(commit).length, commit);
  const largest = Math.max(...bySize.keys());
  const touched = new Set<string>();
  let [start, tries] = [0, 0];
  for (const [place, commit] of ours.entries()) {
    const paths = workOf(commit);
    for (const path of paths) touched.add(path);
    if (touched.size > largest) break;
    const squash =
      paths[0] && bySize.get(touched.size)?.findLast((other) => workOf(other).every((path) => touched.has(path)));
    if (!squash || place === start) continue;
    if (tries++ >= MOST_SQUASHES) break;
    const differing = await git(dir, ["diff-tree", "-r", "-z", "--name-only", ...PLAIN_DIFF, commit.sha, squash.sha]);
    if (differing.split("\0").some((path) => touched.has(path))) continue;
    for (const each of ours.slice(start, place + 1)) squashed.set(each, squash);
    start = place + 1;
    touched.clear();
  }
  return squashed;
}

/** Finds copies that were reworded. Only commits that touch the very same files are worth a diff. */
async function samePatches(dir: string, ours: Commit[], theirs: Commit[]): Promise<Map<Commit, Commit | undefined>> {
  const touching = (commits: Commit[], others: Commit[]): Commit[] => {
    const firsts = new Set(others.map(({ paths }) => paths[0]));
    const wanted = new Set(others.map(({ paths }) => paths.join("\0")));
    return commits.filter(({ paths }) => paths[0] && firsts.has(paths[0]) && wanted.has(paths.join("\0")));
  };
  const alike = touching(ours, theirs);
  if (alike.length === 0) return new Map();
  const [left, right] = [touching(theirs, alike).slice(-MOST_PATCHES), alike.slice(-MOST_PATCHES)];
  const input = [...left, ...right].map(({ sha }) => `${sha}\n`).join("");
  // A partial clone may lack some files. A copy that goes unnoticed is only listed again.
  const { stdout } = await tryGit(dir, ["diff-tree", "--stdin", "-p", "-U1", ...PLAIN_DIFF], { input });
  const lines = (await git(dir, ["patch-id", "--stable"], { input: stdout })).split("\n");
  const patchOf = new Map(lines.map((line) => [line.split(" ")[1], line.split(" ")[0]]));
  const byPatch = new Map(
    left.filter(({ sha }) => patchOf.has(sha)).map((commit) => [patchOf.get(commit.sha), commit]),
  );
  return new Map(right.map((commit) => [commit, byPatch.get(patchOf.get(commit.sha))]));
}
