import { posix } from "node:path";
import { versionAlone, versionInPython } from "../../packages/kinds/lines.ts";
import type { Manifest } from "../../packages/types.ts";
import { type Place, placesIn, type Tree } from "./tree.ts";

/** Where a Python build backend reads a dynamic version from. */
export async function dynamicVersionOf(tree: Tree, { path, python }: Manifest): Promise<Place[]> {
  if (!python?.versionSource) return [];
  const { files, holds } = python.versionSource;
  const [source] = await tree.read(files.map((file) => posix.join(posix.dirname(path), file)));
  return source ? placesIn(source.path, (holds === "code" ? versionInPython : versionAlone)(source.text)) : [];
}
