import type { Manifest } from "../../../packages/types.ts";
import type { Replacement } from "../../types.ts";
import { allLike, type Bumping, inTomlLocks, type LockedPackage, type Move, upwards } from "./bumping.ts";
import { followLinks, type Link } from "./habit.ts";
import { admits } from "./ranges.ts";

/** To Cargo a bare version is a caret range. */
const toSemver = (requirement: string): string =>
  requirement
    .split(",")
    .map((part) => part.trim().replace(/^(?=\d[^*]*$)/, "^"))
    .join(" ");

export async function followCargo(bumping: Bumping, moves: Move[]): Promise<Replacement[]> {
  const crates = await allLike(bumping, "Cargo.toml", moves);
  const moved = movedCrates(bumping, crates, moves);
  const links: Link[] = [];
  const locked: LockedPackage[] = [];
  for (const { path, dependencies } of crates) {
    for (const dependency of dependencies) {
      const { name, isLocal, requirement } = dependency;
      const move = moved.get(name);
      // A path that was not held to the old version leads to another crate of that name, such as a fixture.
      if (!move || !isLocal || (requirement && !admits(toSemver(requirement.value), move.from))) continue;
      links.push({ path, dependency, move });
      // A crate outside the workspace, such as a fuzzer, has a lock file of its own, which may be long out of date.
      locked.push({ path, name, from: move.from, to: move.to });
    }
  }
  for (const [name, { manifest, to }] of moved) locked.push({ path: manifest.path, name, to });
  const requirements = await followLinks(bumping, links, toSemver);
  return [...requirements.values(), ...(await inTomlLocks(bumping.tree, "Cargo.lock", locked))];
}

/** By name, with those that inherit the version of a workspace that moves. */
function movedCrates({ edited }: Bumping, crates: Manifest[], moves: Move[]): Map<string, Move> {
  const roots = new Map(crates.flatMap(({ path, workspace }) => (workspace ? [[path, workspace]] : [])));
  const paths = new Set(moves.map(({ manifest }) => manifest.path));
  const moved = new Map<string, Move>();
  for (const manifest of crates) {
    const { name, inheritsVersion, versions } = manifest;
    const path = inheritsVersion
      ? upwards(manifest.path, "Cargo.toml").find((above) => roots.has(above))
      : manifest.path;
    if (!name || !path || !paths.has(path)) continue;
    const version = inheritsVersion ? roots.get(path)?.version : versions[0];
    const to = version && edited(path, version);
    if (version && to) moved.set(name, { manifest, from: version.value, to });
  }
  return moved;
}
