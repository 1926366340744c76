import type { Step } from "../../src/base/step.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Release } from "../../src/record/release.ts";
import { readByRules } from "./rules.ts";

export interface ReaderJob {
  step: Step;
  /** The git directory. Call it only inside a step. */
  dir(): Promise<string>;
  release: Release;
  /** The last revision's readings. */
  earlier: Reading[];
}

/** One reading for each change, in the release's order. */
export const readChanges = (job: ReaderJob): Promise<Reading[]> => readByRules(job, job.release.changes);
