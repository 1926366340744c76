import { posix } from "node:path";
import { say } from "../../../messages/say.ts";
import { editBunLock } from "../../../packages/locks/bun.ts";
import { editNpmLock } from "../../../packages/locks/npm.ts";
import { editPnpmLock } from "../../../packages/locks/pnpm.ts";
import type { LockEdits, NewRange } from "../../../packages/locks/types.ts";
import { editYarnLock } from "../../../packages/locks/yarn.ts";
import type { Replacement } from "../../types.ts";
import { type Bumping, inLock, type Move, upwards } from "./bumping.ts";
import type { RangeChange } from "./npm-ranges.ts";

const LOCKS = ["package-lock.json", "npm-shrinkwrap.json"];
// It has no version for a package that stands alone.
const BUN_LOCK = "bun.lock";
const LOCKS_OF_RANGES = ["pnpm-lock.yaml", "yarn.lock", BUN_LOCK];
const FIELDS: Record<string, string> = {
  dev: "devDependencies",
  peer: "peerDependencies",
  optional: "optionalDependencies",
};

export async function followNpm(bumping: Bumping, moves: Move[]): Promise<Replacement[]> {
  const { tree, manifests, warnings } = bumping;
  const above = await manifests(
    moves.flatMap(({ manifest }) => upwards(manifest.path, "package.json", "pnpm-workspace.yaml")),
  );
  const roots = above.filter(({ workspace }) => workspace);
  const changes = roots.length > 0 ? await (await import("./npm-ranges.ts")).rangeChanges(bumping, roots, moves) : [];

  const movesUnder = byLock(moves, roots.length > 0 ? [...LOCKS, BUN_LOCK] : LOCKS);
  const changesUnder = byLock(changes, [...LOCKS, ...LOCKS_OF_RANGES]);
  const replacements: Replacement[][] = [];
  const held = new Set<RangeChange>();
  for (const { path, text } of await tree.read([...new Set([...movesUnder.keys(), ...changesUnder.keys()])])) {
    const ranges = new Map((changesUnder.get(path) ?? []).map((change) => [asLocked(path, change), change]));
    const edits = await editLock(path, text, movesUnder.get(path) ?? [], [...ranges.keys()]);
    replacements.push(inLock(tree, path, edits));
    for (const change of (edits.fetched ?? []).flatMap((range) => ranges.get(range) ?? [])) {
      held.add(change);
      warnings.push(say("ranges.fetched", { path: change.manifest.path, name: change.dependency.name, lock: path }));
    }
  }
  return [...changes.flatMap((change) => (held.has(change) ? [] : change.replacement)), ...replacements.flat()];
}

function editLock(path: string, text: string, moves: Move[], ranges: NewRange[]): Promise<LockEdits> {
  if (path.endsWith(".yaml")) return editPnpmLock(text, ranges);
  if (path.endsWith("yarn.lock")) return editYarnLock(text, ranges);
  const versions = moves.map(({ manifest, to }) => ({ folder: folderFrom(path, manifest.path), to }));
  return (path.endsWith(BUN_LOCK) ? editBunLock : editNpmLock)(text, versions, ranges);
}

/** Each item under every path where a lock file may list its manifest. */
function byLock<Item extends Pick<Move, "manifest">>(items: Item[], names: string[]): Map<string, Item[]> {
  const under = new Map<string, Item[]>();
  for (const item of items) {
    for (const path of upwards(item.manifest.path, ...names)) {
      if (!under.has(path)) under.set(path, []);
      under.get(path)?.push(item);
    }
  }
  return under;
}

const folderFrom = (lock: string, manifest: string): string =>
  posix.relative(posix.dirname(lock), posix.dirname(manifest));

const asLocked = (lock: string, { manifest, dependency: { name, kind }, replacement }: RangeChange): NewRange => ({
  dependent: manifest.name,
  folder: folderFrom(lock, manifest.path),
  name,
  field: FIELDS[kind] ?? "dependencies",
  isInstalled: kind !== "peer" || manifest.dependencies.every((other) => other.name !== name || other.kind === "peer"),
  from: replacement.value,
  to: replacement.text,
});
