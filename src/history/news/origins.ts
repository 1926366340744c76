import { posix } from "node:path";
import { git } from "../../base/git.ts";
import type { Change, Fragment } from "../../record/release.ts";

type Origin = Pick<Fragment, "commit" | "change">;

/**
 * Gives each file at `commit` the commit that added it, and that commit's change if it is among `changes`.
 * `since` is where they were most likely added after: older history is read only for those that were not.
 */
export async function withOrigins<File extends { path: string }>(
  dir: string,
  commit: string,
  files: File[],
  changes: Change[],
  since: string | null = null,
): Promise<(File & Origin)[]> {
  const paths = files.map(({ path }) => path);
  const recent = await findAdders(dir, since ? `${since}..${commit}` : commit, paths);
  const older = await findAdders(dir, commit, since ? paths.filter((path) => !recent.has(path)) : []);
  const changeOf = new Map(changes.flatMap(({ id, commits }) => commits.map((sha) => [sha, id])));
  return files.map((file) => {
    const adder = recent.get(file.path) ?? older.get(file.path) ?? null;
    return { ...file, commit: adder, change: changeOf.get(adder ?? "") ?? null };
  });
}

/** The latest commit that added each path. A file that was only moved is followed to its first name. */
async function findAdders(dir: string, revisions: string, paths: string[]): Promise<Map<string, string>> {
  const adders = new Map<string, string>();
  if (paths.length === 0) return adders;
  const folders = new Set(paths.map((path) => posix.dirname(path).replace(/(?<=^|\/)\.changeset\/pre$/, ".changeset")));
  const options = ["-z", "--format=%H", "--name-status", "--diff-filter=AR", "-M100%", "--root", "--no-relative"];
  const pathspec = [...folders].map((folder) => `:(top,literal)${folder}`);
  const fields = (await git(dir, ["log", ...options, "--no-follow", revisions, "--", ...pathspec])).split("\0");
  // Each path that is still sought, by the name that it had at this point of history.
  const sought = new Map(paths.map((path) => [path, path]));
  for (let at = 0, sha = ""; at < fields.length; ) {
    const field = fields[at++]?.trim() ?? "";
    if (field !== "A" && field !== "R100") {
      sha = field;
      continue;
    }
    const earlierName = field === "A" ? undefined : fields[at++];
    const name = fields[at++] ?? "";
    const path = sought.get(name);
    if (path === undefined) continue;
    sought.delete(name);
    if (earlierName) sought.set(earlierName, path);
    else adders.set(path, sha);
  }
  return adders;
}
