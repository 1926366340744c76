// A long-lived branch that was squashed into the last release still has its commits, and brings them again.
import { type Commit, readLatest } from "./commits.ts";
import { isMerge } from "./group.ts";

// The commit that sets the version, and a merge of that, may stand between the squash and its tag.
const NEAREST = 3;
const DEVELOP = /\b(dev|develop|development|next|staging)\b/i;
const GATHERING = /^(\w+: )?(release|merge|sync|promote|dev(elop(ment)?)?|staging|v?\d+\.\d+)\b/i;

const bringsBranch = (commit: Commit): boolean =>
  isMerge(commit)
    ? DEVELOP.test(commit.branch ?? "") || GATHERING.test(commit.title)
    : commit.listed.length > 1 && (commit.isBundle || GATHERING.test(commit.title));

/** The commits that may be that squash, if any of `ours` brings such a branch. */
export async function readLastSquashes(
  dir: string,
  start: string,
  ours: Commit[],
  theirs: Commit[],
): Promise<Commit[]> {
  if (!ours.some(bringsBranch)) return [];
  // A release from a side branch has been read already.
  const nearest = theirs.length >= NEAREST ? theirs.slice(0, NEAREST) : await readLatest(dir, start, NEAREST);
  return nearest.filter((commit) => !isMerge(commit));
}

/** A second squash of the branch lists all that the first did, and then what is new. */
export function withoutRepeated(commit: Commit, squashes: Commit[]): Commit {
  const isRepeated = ({ listed }: Commit): boolean =>
    listed.length > 0 && listed.every(({ title }, place) => title === commit.listed[place]?.title);
  const earlier = squashes.find(isRepeated);
  return earlier ? { ...commit, listed: commit.listed.slice(earlier.listed.length) } : commit;
}
