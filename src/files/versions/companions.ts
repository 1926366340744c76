import { posix } from "node:path";
import { versionAlone, versionInPython } from "../../packages/kinds/lines.ts";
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

/** Where a Python build backend reads a dynamic version from. */
export async function dynamicVersionOf(tree: Tree, { path, python }: Manifest): Promise<Place[]> {
  if (!python?.versionSource) return [];
  const { files, holds } = python.versionSource;
  const [source] = await tree.read(files.map((file) => posix.join(posix.dirname(path), file)));
  return source ? placesIn(source.path, (holds === "code" ? versionInPython : versionAlone)(source.text)) : [];
}
