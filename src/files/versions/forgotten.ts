import { git } from "../../base/git.ts";
import type { Said } from "../../base/said.ts";
import { listFiles } from "../../base/tree.ts";
import { say } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";

const MOST_ARGUMENTS = 1000;
const MODIFIED = ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", "--diff-merges=first-parent"];

/** Warns of the files that the last two release commits both changed, and that are not among those `edited` now. */
export async function forgottenFiles(dir: string, release: PackageRelease, edited: string[]): Promise<Said[]> {
  const { previous, beforePrevious, commit, path } = release;
  if (release.tagged || !previous?.version || !beforePrevious) return [];
  const changed = async (args: string[], paths: string[], input?: string): Promise<string[]> => {
    const pathspec = paths.slice(0, MOST_ARGUMENTS).map((file) => `:(top,literal)${file}`);
    return (await git(dir, [...MODIFIED, "--no-commit-id", ...args, "--", ...pathspec], { input }))
      .split("\0")
      .filter(Boolean);
  };
  const inEither = await changed(["--stdin"], [path], `${previous.commit}\n${beforePrevious.commit}\n`);
  const present = (await listFiles(dir, commit)).ids;
  const seen = new Set<string>();
  const suspects = inEither
    .filter((file) => seen.has(file) || !seen.add(file))
    .filter((file) => present.has(file) && !edited.includes(file));
  if (suspects.length === 0 || previous.commit === beforePrevious.commit) return [];

  const [inLast, inBefore, ready] = await Promise.all([
    changed([`-S${previous.version}`, previous.commit], [path]),
    changed([`-S${beforePrevious.version}`, beforePrevious.commit], [path]),
    changed([`-S${release.version}`, previous.commit, commit], suspects),
  ]);
  const forgotten = suspects.filter((file) => !ready.includes(file));
  // A tag on an ordinary commit, which writes its version nowhere, says nothing of what a release changes.
  if (forgotten.length === 0 || inLast.length === 0 || inBefore.length === 0) return [];
  return [say("bump.forgotten", { tags: [beforePrevious.tag, previous.tag], paths: forgotten })];
}
