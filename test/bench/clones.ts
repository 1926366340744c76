import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

/** The git directory of `owner/name`, in a folder of clones that are named owner+name. */
export function cloneOf(clones: string, repo: string): string {
  const base = resolve(clones, repo.replace("/", "+"));
  const dir = [join(base, ".git"), join(base, "repo/.git"), join(base, "repo"), base].find((at) =>
    existsSync(join(at, "objects")),
  );
  if (!dir) throw new Error(`${clones} has no clone of ${repo}.`);
  return dir;
}
