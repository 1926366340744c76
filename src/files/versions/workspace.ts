import type { Release } from "../../record/release.ts";
import type { Replacement } from "../types.ts";
import type { Tree } from "./companions.ts";

/** What must follow when packages of a workspace get new versions: ranges, pins on siblings, and lock files. */
export async function workspaceReplacements(_tree: Tree, _release: Release): Promise<Replacement[]> {
  return [];
}
