import { posix } from "node:path";
import validRange from "semver/ranges/valid.js";
import type { Dependency, Found, Manifest } from "../../../packages/types.ts";
import { membersOf } from "../../../packages/workspace.ts";
import type { Replacement } from "../../types.ts";
import { type Bumping, type Move, pathsNamed } from "./bumping.ts";
import { changesetsRule, type OnSibling } from "./changesets.ts";
import { followLinks } from "./habit.ts";
import { admits, withoutProtocol } from "./ranges.ts";

export interface RangeChange {
  manifest: Manifest;
  dependency: Dependency;
  replacement: Replacement;
}

/** The ranges that change between the members of the workspaces that `roots` declare. */
export async function rangeChanges(bumping: Bumping, roots: Manifest[], moves: Move[]): Promise<RangeChange[]> {
  const paths = pathsNamed(bumping.tree, "package.json");
  const changes = new Map<Dependency, RangeChange>();
  for (const folder of new Set(roots.map(({ path }) => posix.dirname(path)))) {
    const own = roots.filter(({ path }) => posix.dirname(path) === folder);
    const members = await bumping.manifests([
      posix.join(folder, "package.json"),
      ...membersOf(own, "package.json", paths),
    ]);
    for (const change of await changesAmong(bumping, folder, new Set(members), moves))
      changes.set(change.dependency, change);
  }
  return [...changes.values()];
}

async function changesAmong(
  bumping: Bumping,
  folder: string,
  members: Set<Manifest>,
  moves: Move[],
): Promise<RangeChange[]> {
  const moved = new Map(moves.flatMap((move) => (members.has(move.manifest) ? [[move.manifest.name, move]] : [])));
  const byChangesets = await changesetsRule(bumping, folder, moves);
  const linked = [...members].map((manifest) => ({
    manifest,
    siblings: manifest.dependencies.flatMap((dependency): OnSibling[] => {
      const [move, { requirement }] = [moved.get(dependency.name), dependency];
      return move && requirement && isLinked(requirement, move) ? [{ dependency, requirement, move }] : [];
    }),
  }));
  const links = (byChangesets ? [] : linked).flatMap(({ manifest: { path }, siblings }) =>
    siblings.flatMap(({ dependency, requirement, move }) =>
      isOpen(requirement) || bumping.edited(path, requirement) !== null ? [] : { path, dependency, move },
    ),
  );
  const usual = await followLinks(bumping, links, withoutProtocol);
  return linked.flatMap(({ manifest, siblings }) => {
    const { path } = manifest;
    const rule = byChangesets?.(manifest, siblings);
    return siblings.flatMap((sibling) => {
      const { dependency, requirement } = sibling;
      // The lock file must also follow a range that was edited for another reason.
      const text = bumping.edited(path, requirement) ?? rule?.(sibling) ?? usual.get(dependency)?.text;
      return text && text !== requirement.value
        ? { manifest, dependency, replacement: { ...requirement, path, text } }
        : [];
    });
  });
}

/** A range that did not admit the sibling asks for a published version of it on purpose. */
const isLinked = ({ value }: Found, { from }: Move): boolean =>
  value.startsWith("workspace:") || validRange(value) === "*" || admits(value, from);

/** Such as `*`, `workspace:^` or `workspace:../a`, which name no version. */
const isOpen = ({ value }: Found): boolean => (validRange(withoutProtocol(value)) ?? "*") === "*";
