// What the rules of every ecosystem share.
import { posix } from "node:path";
import type { Said } from "../../../base/said.ts";
import { editTomlLock, type Locked } from "../../../packages/locks/toml.ts";
import type { LockEdits } from "../../../packages/locks/types.ts";
import type { Found, Manifest } from "../../../packages/types.ts";
import { membersOf } from "../../../packages/workspace.ts";
import type { Release } from "../../../record/release.ts";
import type { Replacement } from "../../types.ts";
import type { Tree } from "../tree.ts";

/** A package whose version changes, both versions spelled as its manifest has them. */
export interface Move {
  manifest: Manifest;
  from: string;
  to: string;
}

export interface Bumping {
  dir: string;
  tree: Tree;
  release: Release;
  warnings: Said[];
  /** Those of `paths` that exist, each parsed once. */
  manifests(paths: string[]): Promise<Manifest[]>;
  /** What the release's other edits make of a value, or null if they leave it. */
  edited(path: string, found: Found): string | null;
}

export type Follow = (bumping: Bumping, moves: Move[]) => Promise<Replacement[]>;

/** A lock file lies beside the manifest, or at the root of its workspace. The nearest comes first. */
export function upwards(manifest: string, ...names: string[]): string[] {
  const folders = manifest.split("/").map((_, i, steps) => steps.slice(0, i).join("/"));
  return folders.reverse().flatMap((folder) => names.map((name) => posix.join(folder, name)));
}

export const pathsNamed = ({ paths }: Tree, name: string): string[] =>
  paths.filter((path) => (path === name || path.endsWith(`/${name}`)) && !path.includes("node_modules/"));

/** Every manifest of a kind. Fixtures and templates are often broken, so few of those that are get reported. */
export async function allLike({ tree, manifests }: Bumping, name: string, moves: Move[]): Promise<Manifest[]> {
  const all = await manifests(pathsNamed(tree, name));
  const moved = new Set(moves.map(({ manifest }) => manifest));
  for (const other of all) {
    if (!other.problem || other.parent?.version || moved.has(other)) continue;
    const [file] = await tree.read([other.path]);
    if (moves.some(({ from }) => file?.text.includes(from)) || membersOf([...moved], name, [other.path]).length > 0)
      tree.unreadable(other.path, other.problem);
  }
  return all;
}

export function inLock(tree: Tree, path: string, { splices, problem }: LockEdits): Replacement[] {
  if (problem) tree.unreadable(path, problem);
  return splices.map((splice) => ({ ...splice, path }));
}

export type LockedPackage = Locked & { path: string; name: string };

/** Gives a package its new version in the Cargo.lock or uv.lock that is nearest to the manifest at `path`. */
export async function inTomlLocks(tree: Tree, lockName: string, packages: LockedPackage[]): Promise<Replacement[]> {
  const locks = new Map(pathsNamed(tree, lockName).map((path) => [path, new Map<string, Locked>()]));
  for (const { path, name, ...locked } of packages) {
    const nearest = upwards(path, lockName).find((lock) => locks.has(lock));
    if (nearest) locks.get(nearest)?.set(name, locked);
  }
  const replacements: Replacement[][] = [];
  for (const { path, text } of await tree.read([...locks].flatMap(([path, { size }]) => (size > 0 ? path : []))))
    replacements.push(inLock(tree, path, await editTomlLock(text, locks.get(path) ?? new Map())));
  return replacements.flat();
}
