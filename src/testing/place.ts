import type { Said } from "../base/said.ts";
import type { Site } from "./site.ts";

/**
 * What this place lacks that the repository's CI has, each as a sentence: a service, or a runtime that is new enough.
 * It runs commands, so it belongs inside a step.
 */
export async function lacksOf(_site: Site): Promise<Said[]> {
  return [];
}
