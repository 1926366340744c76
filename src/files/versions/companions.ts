// The files that repeat a manifest's version, and that its own tools would change with it.
import { posix } from "node:path";
import { versionAlone, versionInPython } from "../../packages/kinds/lines.ts";
import { inNpmLock, inTomlLock, type Locked } from "../../packages/locks.ts";
import { readManifest } from "../../packages/manifest.ts";
import type { Found, Manifest } from "../../packages/types.ts";

export interface Tree<File = { path: string; text: string }> {
  /** Every file of the commit, but no link. */
  paths: string[];
  read(paths: string[]): Promise<File[]>;
  /** Reports a file whose bad syntax may hide a version. */
  unreadable(path: string, problem: string): void;
}

export interface Place extends Found {
  path: string;
}

export const placesIn = (path: string, found: Found[]): Place[] => found.map((one) => ({ ...one, path }));

/** A lockfile lies beside the manifest, or at the root of its workspace. */
function upwards(manifest: string, ...names: string[]): string[] {
  const folders = manifest.split("/").map((_, i, steps) => steps.slice(0, i).join("/"));
  return folders.reverse().flatMap((folder) => names.map((name) => posix.join(folder, name)));
}

/** The places that change when `manifest` goes from one version to another. */
export async function companionsOf(tree: Tree, manifest: Manifest, from: string, to: string): Promise<Place[]> {
  const find = { "package.json": npm, "pyproject.toml": uv, "Cargo.toml": cargo, "pom.xml": maven }[
    posix.basename(manifest.path)
  ];
  return (await find?.(tree, manifest, from, to)) ?? [];
}

async function npm(tree: Tree, manifest: Manifest): Promise<Place[]> {
  const places: Place[] = [];
  for (const { path, text } of await tree.read(upwards(manifest.path, "package-lock.json", "npm-shrinkwrap.json"))) {
    const folder = posix.relative(posix.dirname(path), posix.dirname(manifest.path));
    places.push(...placesInLock(tree, path, await inNpmLock(text, folder)));
  }
  return places;
}

const uv = (tree: Tree, { path, name }: Manifest): Promise<Place[]> =>
  locked(tree, upwards(path, "uv.lock"), name ? [name.toLowerCase().replace(/[-_.]+/g, "-")] : []);

/** The crates that inherit the workspace's version take the new one too, and so do requirements on them by path. */
async function cargo(tree: Tree, manifest: Manifest, from: string, to: string): Promise<Place[]> {
  const isShared = manifest.workspace?.version?.value === from;
  const crates = await allLike(tree, manifest, from);
  const roots = crates.filter(({ workspace }) => workspace).map(({ path }) => path);
  const names = crates.flatMap(({ path, name, inheritsVersion }) => {
    const isMember = upwards(path, "Cargo.toml").find((above) => roots.includes(above)) === manifest.path;
    const isBumped = inheritsVersion ? isShared && isMember : path === manifest.path;
    return (isBumped && name) || [];
  });
  // Cargo refuses to build once a requirement no longer admits the crate at its path.
  const series = (version: string): string | undefined => /^(0\.)*\d+/.exec(version)?.[0];
  const isOutgrown = ({ value }: Found): boolean => value === from || series(value) !== series(to) || to.includes("-");
  const requirements = crates.flatMap(({ path, dependencies }) => {
    const versions = dependencies.flatMap(({ name, isLocal, requirement }) =>
      isLocal && requirement && names.includes(name) ? versionIn(requirement) : [],
    );
    return placesIn(path, versions.filter(isOutgrown));
  });
  return [...requirements, ...(await locked(tree, upwards(manifest.path, "Cargo.lock"), names))];
}

/** The version in a requirement such as `=1.2.0`. A range with two ends is somebody's choice, and stays. */
function versionIn({ at, value }: Found): Found[] {
  const version = /^[=^~]?(\d[^, ]*)$/.exec(value)?.[1];
  return version ? [{ at: at + value.length - version.length, value: version }] : [];
}

async function locked(tree: Tree, paths: string[], names: string[]): Promise<Place[]> {
  const [lock] = await tree.read(paths);
  return lock ? placesInLock(tree, lock.path, await inTomlLock(lock.text, names)) : [];
}

function placesInLock(tree: Tree, path: string, { versions, problem }: Locked): Place[] {
  if (problem) tree.unreadable(path, problem);
  return placesIn(path, versions);
}

/** A module names its parent's version, and the build fails if that is left behind. */
async function maven(tree: Tree, manifest: Manifest, version: string): Promise<Place[]> {
  const others = (await allLike(tree, manifest, version)).filter(({ path }) => path !== manifest.path);
  const places: Place[] = [];
  const parents = new Set([manifest.name]);
  for (const wanted of parents) {
    for (const { path, name, parent, versions } of others) {
      if (parent?.name !== wanted || parent.version?.value !== version) continue;
      places.push(...placesIn(path, [parent.version, ...versions.filter(({ value }) => value === version)]));
      if (versions.every(({ value }) => value === version)) parents.add(name);
    }
  }
  return places;
}

/** Every manifest of the same kind. Fixtures and templates are often broken, so few of those that are get reported. */
async function allLike(tree: Tree, manifest: Manifest, version: string): Promise<Manifest[]> {
  const kind = posix.basename(manifest.path);
  const all: Manifest[] = [];
  for (const { path, text } of await tree.read(tree.paths.filter((path) => posix.basename(path) === kind))) {
    const other = path === manifest.path ? manifest : await readManifest(path, text);
    all.push(other);
    if (other === manifest || !other.problem || other.parent?.version) continue;
    const { membersOf } = await import("../../packages/workspace.ts");
    if (text.includes(version) || membersOf([manifest], kind, [path]).length > 0) tree.unreadable(path, other.problem);
  }
  return all;
}

/** Where a Python build backend reads a dynamic version from. */
export async function dynamicVersionOf(tree: Tree, { path, python }: Manifest): Promise<Place[]> {
  if (!python?.versionSource) return [];
  const { files, holds } = python.versionSource;
  const [source] = await tree.read(files.map((file) => posix.join(posix.dirname(path), file)));
  return source ? placesIn(source.path, (holds === "code" ? versionInPython : versionAlone)(source.text)) : [];
}
