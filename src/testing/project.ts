import { realpath } from "node:fs/promises";
import { posix, resolve } from "node:path";
import { decodeText } from "../base/decode.ts";
import { git } from "../base/git.ts";
import { listFiles, readFiles } from "../base/tree.ts";
import { emptyManifest, readManifest } from "../packages/manifest.ts";
import type { Dependency, Manifest } from "../packages/types.ts";
import { membersOf } from "../packages/workspace.ts";

/** As much of a commit as detection needs. Paths are relative to the repository's root. */
export interface Project {
  files: string[];
  manifests: Map<string, Manifest>;
}

const MANIFEST = /(^|\/)(package\.json|pnpm-workspace\.yaml|pyproject\.toml|Cargo\.toml|requirements[\w-]*\.txt)$/;
const MAX_MANIFESTS = 1000;

/** The top of the checkout, which Slipway may have been started below. A mirror is its own top. */
export const rootOf = async (dir: string): Promise<string> =>
  resolve(await realpath(dir), await git(dir, ["rev-parse", "--show-cdup"]));

export const filesAt = async (dir: string, commit: string): Promise<string[]> => (await listFiles(dir, commit)).paths;

/** The text of those of `paths` that the commit has. */
export const readTexts = async (dir: string, commit: string, paths: string[]): Promise<Map<string, string>> =>
  new Map((await readFiles(dir, commit, paths)).map(({ path, bytes }) => [path, decodeText(bytes)]));

export async function readProject(dir: string, commit: string): Promise<Project> {
  const files = await filesAt(dir, commit);
  const wanted = files
    .filter((file) => MANIFEST.test(file) && !/node_modules\/|\n/.test(file))
    .sort((a, b) => a.split("/").length - b.split("/").length)
    .slice(0, MAX_MANIFESTS);
  const read = await readFiles(dir, commit, wanted);
  const manifests = await Promise.all(read.map(({ path, bytes }) => readManifest(path, decodeText(bytes))));
  return { files, manifests: new Map(manifests.map((manifest) => [manifest.path, manifest])) };
}

/** One that is missing or broken says nothing: its own tool would refuse it, and it is often a fixture. */
export function manifestOf({ manifests }: Project, folder: string, name = "package.json"): Manifest {
  const path = posix.join(folder, name);
  const manifest = manifests.get(path);
  return manifest && !manifest.problem ? manifest : emptyManifest(path);
}

/** What the tests of a Node package cannot do without. */
export const installedBy = ({ dependencies }: Manifest): Dependency[] =>
  dependencies.filter(({ kind }) => kind === "runtime" || kind === "dev");

/** The folders of the npm, pnpm or Yarn workspace whose root is `folder`. */
export function workspacesOf(project: Project, folder: string): string[] {
  const roots = [manifestOf(project, folder), manifestOf(project, folder, "pnpm-workspace.yaml")];
  return membersOf(roots, "package.json", [...project.manifests.keys()]).map((file) => posix.dirname(file));
}

/** A folder and those above it, nearest first. The root is "". */
export const upFrom = (folder: string): string[] =>
  folder ? [folder, ...upFrom(posix.dirname(folder).replace(/^\.$/, ""))] : [""];

/** The file of the commit that a report means. Go and Java give only a base name, so the test's group breaks a tie. */
export function findFile(files: string[], folder: string, file: string, group: string | null): string {
  const direct = [posix.join(folder, file), posix.normalize(file)].find((path) => files.includes(path));
  const alike = files.filter((path) => `/${path}`.endsWith(`/${posix.normalize(file)}`));
  const parts = new Set(group?.split(/[./]/));
  const fit = (path: string): number => path.split("/").filter((part) => parts.has(part)).length;
  const [best, next] = alike.sort((a, b) => fit(b) - fit(a));
  if (best && (next ? fit(best) > fit(next) && !file.includes("/") : true)) return best;
  return direct ?? file;
}
