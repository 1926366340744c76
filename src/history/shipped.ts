import { git, tryGit } from "../base/git.ts";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { type Commit, PLAIN_DIFF } from "./commits.ts";
import { type Group, isMerge } from "./group.ts";
import type { Tag } from "./tags.ts";

const MOST_PATCHES = 300;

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
  const reverted = new Set(theirs.flatMap(({ body }) => /^This reverts commit (\w+)/m.exec(body)?.[1] ?? []));
  const kept = theirs.filter(({ sha }) => !reverted.has(sha));
  const copies = new Map(
    kept.flatMap((commit) => [...marksOf(commit), ...numbersOf(commit)].map((mark) => [mark, commit])),
  );
  const ours = groups.flatMap(({ commits }) => commits);
  const marked = new Map(
    ours.map((commit) => [commit, copies.get(marksOf(commit).find((mark) => copies.has(mark)) ?? "")]),
  );
  const copyOf = (commit: Commit): Commit | undefined => marked.get(commit);
  const matched = new Set([...marked.values(), ...groups.map(({ id }) => copies.get(id))]);
  const twins = await samePatches(
    dir,
    ours.filter((commit) => !copyOf(commit)),
    kept.filter((commit) => !matched.has(commit)),
  );
  for (const group of groups) {
    const found = group.commits
      .filter((commit) => !isMerge(commit))
      .map((commit) => copyOf(commit) ?? twins.get(commit));
    const wholly = copies.get(group.id) ?? group.commits.filter(isMerge).map(copyOf).find(Boolean);
    const copy = wholly ?? (found.every(Boolean) ? found.at(-1) : undefined);
    if (copy) shipped.set(group, say("skip.shipped", { release: releaseOf.get(copy.sha) ?? start }));
  }
  return shipped;
}

/** What a commit and its cherry-pick have in common. */
const marksOf = ({ sha, email, written, subject, body }: Commit): string[] => [
  sha,
  `${email} ${written} ${subject}`,
  ...(body.includes("picked from") ? (body.match(/(?<=cherry.picked from commit )\w+/g) ?? []) : []),
];

/** A backport names the original pull request, often beside its own. */
function numbersOf({ subject }: Commit): string[] {
  if (/^revert/i.test(subject)) return [];
  return subject.match(/(?<=^Merge pull request |\(|backport (?:of |PR )?)#\d+/gi) ?? [];
}

function releasesOf(commits: Commit[], tags: Tag[]): Map<string, string> {
  const parents = new Map(commits.map((commit) => [commit.sha, commit.parents]));
  const releases = new Map<string, string>();
  for (const { commit, version } of tags.toReversed()) {
    const pending = [commit];
    for (const sha of pending) {
      if (!parents.has(sha) || releases.has(sha)) continue;
      releases.set(sha, version.text);
      pending.push(...(parents.get(sha) ?? []));
    }
  }
  return releases;
}

/** Finds copies that were reworded. Only commits that touch the very same files are worth a diff. */
async function samePatches(dir: string, ours: Commit[], theirs: Commit[]): Promise<Map<Commit, Commit | undefined>> {
  const touching = (commits: Commit[], others: Commit[]): Commit[] => {
    const wanted = new Set(others.map(({ paths }) => paths.join("\0")));
    return commits.filter(({ paths }) => paths.length > 0 && wanted.has(paths.join("\0"))).slice(-MOST_PATCHES);
  };
  const [left, right] = [touching(theirs, ours), touching(ours, theirs)];
  if (right.length === 0) return new Map();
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
