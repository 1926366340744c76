import { listFiles, readFiles } from "../base/tree.ts";
import type { RepoSettings } from "./types.ts";

const FILES = [".github/slipway.yml", ".github/slipway.yaml"];

/** The settings file's path. Another letter case counts too, since its author's disk may not tell them apart. */
export async function findRepoSettings(dir: string, commit: string): Promise<string | undefined> {
  const { paths } = await listFiles(dir, commit);
  const candidates = paths.filter((path) => path[0] === "." && FILES.includes(path.toLowerCase()));
  return FILES.find((file) => candidates.includes(file)) ?? candidates[0];
}

export async function readRepoSettings(dir: string, commit: string): Promise<RepoSettings> {
  const path = await findRepoSettings(dir, commit);
  const [found] = await readFiles(dir, commit, path ? [path] : []);
  if (!found) return { tests: {}, version: {}, release: {} };
  // Few repositories have the file, and only they should wait for yaml and zod to load.
  const { parseRepoSettings } = await import("./repo-schema.ts");
  return parseRepoSettings(found.path, found.bytes);
}
