import type { Found, Manifest } from "../../../packages/types.ts";
import type { Replacement } from "../../types.ts";
import type { Place } from "../tree.ts";
import { allLike, type Bumping, type Move } from "./bumping.ts";

/** A module names the versions of its parent and of its siblings, and the build fails if one is left behind. */
export async function followMaven(bumping: Bumping, moves: Move[]): Promise<Replacement[]> {
  const modules = await allLike(bumping, "pom.xml", moves);
  const children = new Map<string | null | undefined, Manifest[]>(modules.map(({ parent }) => [parent?.name, []]));
  for (const module of modules) children.get(module.parent?.name)?.push(module);

  const replacements: Replacement[] = [];
  const replace = (path: string, found: Found, text: string) => replacements.push({ ...found, path, text });
  const moved = new Map(moves.map((move) => [move.manifest.name, move]));
  // A module that shares its parent's version moves too, and is visited in its turn.
  for (const [name, { from, to }] of moved) {
    for (const manifest of children.get(name) ?? []) {
      const { path, parent, versions } = manifest;
      if (parent?.version?.value !== from) continue;
      replace(path, parent.version, to);
      if (moved.has(manifest.name) || versions.some(({ value }) => value !== from)) continue;
      for (const version of versions) replace(path, version, to);
      moved.set(manifest.name, { manifest, from, to });
    }
  }

  const named = new Map(modules.map((module) => [module.name, module]));
  /** A requirement may stand for a property of its module, or of one above that. */
  function resolved(module: Manifest, requirement: Found): Place | undefined {
    const property = /^\$\{(.+)\}$/.exec(requirement.value)?.[1];
    if (!property) return { ...requirement, path: module.path };
    const lineage = new Set([module]);
    for (const { path, parent, properties } of lineage) {
      const found = properties?.get(property);
      if (found) return { ...found, path };
      lineage.add((parent && named.get(parent.name)) ?? module);
    }
  }

  for (const module of modules) {
    for (const { name, group, requirement } of module.dependencies) {
      const move = moved.get(name);
      // Another project may have an artifact of the same name, such as `core`.
      const isOurs = !group || group.startsWith("$") || group === move?.manifest.group;
      const place = move && isOurs && requirement && resolved(module, requirement);
      // `[1.2.0]` admits that version alone.
      if (place && [move.from, `[${move.from}]`].includes(place.value))
        replace(place.path, place, place.value.replace(move.from, move.to));
    }
  }
  return replacements;
}
