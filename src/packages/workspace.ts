import { posix } from "node:path";
import picomatch from "picomatch";
import type { Manifest } from "./types.ts";

/** Those of `paths` that are the manifests of a workspace's members. pnpm declares it in a second root file. */
export function membersOf(roots: Manifest[], name: string, paths: string[]): string[] {
  const globs = (negated: boolean): string[] =>
    roots.flatMap(({ path, workspace }) =>
      (workspace?.members ?? [])
        .filter((glob) => glob.startsWith("!") === negated)
        .map((glob) => posix.join(posix.dirname(path), glob.replace(/^!/, ""), name)),
    );
  const isMember = picomatch(globs(false), { ignore: globs(true) });
  return paths.filter((path) => isMember(path) && !roots.some((root) => root.path === path));
}
