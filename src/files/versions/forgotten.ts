import { git } from "../../base/git.ts";
import type { Said } from "../../base/said.ts";
import { listFiles } from "../../base/tree.ts";
import { say } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";

const MOST_ARGUMENTS = 1000;
const MODIFIED = ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", "--diff-merges=first-parent"];

async function modified(dir: string, args: string[], paths: string[], input?: string): Promise<string[]> {
  const pathspec = paths.slice(0, MOST_ARGUMENTS).map((file) => `:(top,literal)${file}`);
  const listed = await git(dir, [...MODIFIED, "--no-commit-id", ...args, "--", ...pathspec], { input });
  return listed.split("\0").filter(Boolean);
}

/** The files that the last two release commits both changed, and that are still there. */
export async function usualFiles(dir: string, release: PackageRelease): Promise<string[]> {
  const { previous, beforePrevious, commit, path } = release;
  if (release.tagged || !previous?.version || !beforePrevious || previous.commit === beforePrevious.commit) return [];
  const inEither = await modified(dir, ["--stdin"], [path], `${previous.commit}\n${beforePrevious.commit}\n`);
  const present = (await listFiles(dir, commit)).ids;
  const seen = new Set<string>();
  return inEither.filter((file) => (seen.has(file) || !seen.add(file)) && present.has(file));
}

/** Warns of `suspects`: those of the usual files that are not edited now. */
export async function forgottenFiles(dir: string, release: PackageRelease, suspects: string[]): Promise<Said[]> {
  const { previous, beforePrevious, commit, path } = release;
  if (suspects.length === 0 || !previous || !beforePrevious) return [];
  const [inLast, inBefore, ready] = await Promise.all([
    modified(dir, [`-S${previous.version}`, previous.commit], [path]),
    modified(dir, [`-S${beforePrevious.version}`, beforePrevious.commit], [path]),
    modified(dir, [`-S${release.version}`, previous.commit, commit], suspects),
  ]);
  const forgotten = suspects.filter((file) => !ready.includes(file));
  // A tag on an ordinary commit, which writes its version nowhere, says nothing of what a release changes.
  if (forgotten.length === 0 || inLast.length === 0 || inBefore.length === 0) return [];
  return [say("bump.forgotten", { tags: [beforePrevious.tag, previous.tag], paths: forgotten })];
}
