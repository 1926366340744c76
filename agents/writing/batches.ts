import type { Said } from "../../src/base/said.ts";
import { isCancelled } from "../../src/history/insight.ts";
import { say } from "../../src/messages/say.ts";
import { usageOf } from "../../src/model/cost.ts";
import type { Category } from "../../src/record/categories.ts";
import type { Change } from "../../src/record/release.ts";

const BATCH_SIZE = 60;
const MOST_SKIPPED_SHOWN = 100;
const IMPORTANCE: Category[] = ["security", "removed", "added", "deprecated", "fixed", "changed"];
// Tokens for a conversation and for each change in it, thinking included.
const TOKENS = { input: 3000, output: 2000, inputEach: 200, outputEach: 60 };
const ROOM_FOR_RETRIES = 1.25;

export interface Batch {
  /** Such as "batch 2 of 9"; null when it is the only one. */
  name: Said | null;
  due: Change[];
  /** Changes that rules skipped, which the writer may bring back. */
  optional: Change[];
}

export interface BatchPlan {
  batches: Batch[];
  /** What the allowance does not reach: the least important changes. */
  beyond: Change[];
  /** The estimate for all of them. */
  neededUsd: number;
}

/** Cuts the work into conversations of a bounded size, the most important changes first. */
export function planBatches(open: Change[], model: string, allowanceUsd: number): BatchPlan {
  const rank = ({ breaking, category }: Change): number => (breaking ? -1 : IMPORTANCE.indexOf(category));
  const due = open.filter(({ skipped }) => !skipped);
  const ranked = due.toSorted((a, b) => rank(a) - rank(b));
  let affordable = due.length;
  while (affordable > 0 && estimate(affordable, model) > allowanceUsd) affordable--;

  const number = Math.ceil(affordable / BATCH_SIZE);
  const share = (changes: Change[], at: number): Change[] =>
    changes.slice(Math.ceil((at * changes.length) / number), Math.ceil(((at + 1) * changes.length) / number));
  const optional = open.filter((change) => change.skipped && !isCancelled(change));
  const batches = Array.from({ length: number }, (_, at) => {
    const mine = new Set(share(ranked.slice(0, affordable), at));
    // Oldest first again, so that a follow-up comes after the change that it mends.
    return {
      name: number > 1 ? say("progress.batch", { number: at + 1, of: number }) : null,
      due: due.filter((change) => mine.has(change)),
      optional: share(optional, at).slice(0, MOST_SKIPPED_SHOWN),
    };
  });
  return { batches, beyond: ranked.slice(affordable), neededUsd: estimate(due.length, model) };
}

function estimate(changes: number, model: string): number {
  const conversations = Math.ceil(changes / BATCH_SIZE);
  const each = changes / conversations;
  const cacheWrite = TOKENS.input + each * TOKENS.inputEach;
  const output = TOKENS.output + each * TOKENS.outputEach;
  return conversations * usageOf(model, { input: 0, cacheWrite, output }).usd * ROOM_FOR_RETRIES;
}
