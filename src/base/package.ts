import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Where a file that ships with Slipway is. The bundle and the source lie at different depths below the package. */
export function packagedPath(path: string): string {
  let root = import.meta.dirname;
  while (!existsSync(join(root, "prompts")) && root !== dirname(root)) root = dirname(root);
  return join(root, path);
}

export const readPackaged = (path: string): string => readFileSync(packagedPath(path), "utf8");

declare const SLIPWAY_BUILD: string | undefined;

/** A hash of the bundle. Steps are a cache for the build that logged them. */
export const BUILD = typeof SLIPWAY_BUILD === "string" ? SLIPWAY_BUILD : "source";
