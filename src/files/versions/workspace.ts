import { posix } from "node:path";
import type { Said } from "../../base/said.ts";
import { readManifest } from "../../packages/manifest.ts";
import { dynamicVersionOf } from "../../packages/stated.ts";
import type { Found, Manifest } from "../../packages/types.ts";
import type { Release } from "../../record/release.ts";
import type { Replacement } from "../types.ts";
import type { Tree } from "./tree.ts";
import { placesIn } from "./tree.ts";
import type { Bumping, Follow, Move } from "./workspace/bumping.ts";

const ECOSYSTEMS = new Map<string, () => Promise<Follow>>([
  ["package.json", async () => (await import("./workspace/npm.ts")).followNpm],
  ["Cargo.toml", async () => (await import("./workspace/cargo.ts")).followCargo],
  ["pyproject.toml", async () => (await import("./workspace/python.ts")).followPython],
  ["pom.xml", async () => (await import("./workspace/maven.ts")).followMaven],
  ["go.mod", async () => (await import("./workspace/go.ts")).followGo],
]);

/**
 * What must follow when `edits` give packages new versions: ranges, pins on siblings, and lock files.
 * A place that one of `edits` touches is left to it.
 */
export async function workspaceReplacements(
  dir: string,
  tree: Tree,
  release: Release,
  edits: Replacement[],
): Promise<{ replacements: Replacement[]; warnings: Said[] }> {
  const byPath = new Map<string, Replacement[]>(edits.map(({ path }) => [path, []]));
  for (const edit of edits) byPath.get(edit.path)?.push(edit);
  const touching = (path: string, { at, value }: Found): Replacement[] =>
    (byPath.get(path) ?? []).filter((edit) => edit.at < at + value.length && at < edit.at + edit.value.length);
  const bumping: Bumping = {
    dir,
    tree,
    release,
    warnings: [],
    manifests: manifestReader(tree),
    edited: (path, found) => afterEdit(found, touching(path, found)[0]),
  };
  const moves = await movesIn(bumping, [...byPath.keys()]);
  const followers = [...ECOSYSTEMS].map(async ([name, load]) => {
    const own = moves.filter(({ manifest }) => posix.basename(manifest.path) === name);
    return own.length > 0 ? (await load())(bumping, own) : [];
  });
  const replacements = (await Promise.all(followers))
    .flat()
    .filter((each) => each.text !== each.value && touching(each.path, each).length === 0);
  return { replacements, warnings: bumping.warnings };
}

async function movesIn({ tree, release, manifests, edited }: Bumping, editedPaths: string[]): Promise<Move[]> {
  const inPackages = (name: string): string[] => release.packages.map(({ path }) => posix.join(path, name));
  const paths = [
    ...editedPaths.filter((path) => ECOSYSTEMS.has(posix.basename(path))),
    ...inPackages("pyproject.toml"),
  ];
  const moves: Move[] = [];
  for (const manifest of await manifests(paths)) {
    const stated = placesIn(manifest.path, [manifest.versions, manifest.workspace?.version ?? []].flat());
    const places = stated.length > 0 ? stated : await dynamicVersionOf(tree.read, manifest);
    const moved = places.find((place) => edited(place.path, place) !== null);
    if (moved) moves.push({ manifest, from: moved.value, to: edited(moved.path, moved) ?? moved.value });
  }
  // A Go module's version is in its tag alone.
  const packages = new Map(release.packages.map((each) => [posix.join(each.path, "go.mod"), each]));
  for (const manifest of await manifests(packages.size > 1 ? [...packages.keys()] : [])) {
    const { previous, version } = packages.get(manifest.path) ?? {};
    moves.push({ manifest, from: `v${previous?.version ?? version}`, to: `v${version}` });
  }
  return moves;
}

function afterEdit({ at, value }: Found, edit?: Replacement): string | null {
  if (!edit || edit.at < at) return null;
  return value.slice(0, edit.at - at) + edit.text + value.slice(edit.at - at + edit.value.length);
}

function manifestReader(tree: Tree): Bumping["manifests"] {
  const parsed = new Map<string, Manifest>();
  return async (paths) => {
    const wanted = [...new Set(paths)];
    for (const { path, text } of await tree.read(wanted.filter((path) => !parsed.has(path))))
      parsed.set(path, await readManifest(path, text));
    return wanted.flatMap((path) => parsed.get(path) ?? []);
  };
}
