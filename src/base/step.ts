import type { Said } from "./said.ts";

/** Who does a step. `tests` is the test analyst's code, and `analyst` its model. */
export const AGENTS = ["main", "reader", "notes", "changelog", "tests", "analyst", "reviewer", "pull-review"] as const;
export type AgentName = (typeof AGENTS)[number];

/**
 * Runs `work` and logs its result under `key`, or returns what the log already holds. A `ReleaseError` is logged and
 * thrown again in the same way. Results are plain JSON. Code outside a step must depend on step results alone.
 */
export interface Step {
  <T>(key: string, work: () => T | Promise<T>): Promise<T>;
  /** The path that this step's keys are relative to, such as `1/notes/batch-2`. */
  readonly path: string;
  /** Steps below this one. They are the same agent's, unless another is named. */
  under(segment: string, agent?: AgentName): Step;
  /** The result logged under a full path, if there is one. */
  logged(path: string): unknown;
  /** Tells whoever is watching what is happening now. */
  note(said: Said): Promise<void>;
  /** Says what is about to be changed outside. A worker that has lost the run stops here. */
  intend(text: string): Promise<void>;
}

/** Like `Promise.all`, but it fails only once all have ended, so that no work outlives its run. */
export async function together<const T extends readonly unknown[]>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
