import { normalisePythonName } from "../../../packages/kinds/python.ts";
import type { Replacement } from "../../types.ts";
import { type Bumping, inTomlLocks, type Move, upwards } from "./bumping.ts";

const MANIFEST = "pyproject.toml";

/** uv.lock has the members' versions, and none of their ranges on each other. */
export async function followPython(bumping: Bumping, moves: Move[]): Promise<Replacement[]> {
  const { tree, manifests } = bumping;
  const moved = new Map(
    moves.flatMap((move) => (move.manifest.name ? [[normalisePythonName(move.manifest.name), move]] : [])),
  );
  const above = await manifests(moves.flatMap(({ manifest }) => upwards(manifest.path, MANIFEST)));
  const roots = above.filter(({ workspace }) => workspace);
  const ranges = roots.length > 0 ? await (await import("./python-ranges.ts")).rangesAmong(bumping, roots, moved) : [];
  const locked = [...moved].map(([name, { manifest, to }]) => ({ path: manifest.path, name, to }));
  return [...ranges, ...(await inTomlLocks(tree, "uv.lock", locked))];
}
