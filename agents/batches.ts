// A large release is cut into conversations of a bounded size, which run side by side within a budget.

import pLimit from "p-limit";
import { failureOf } from "../src/base/errors.ts";
import type { Said } from "../src/base/said.ts";
import { type Step, together } from "../src/base/step.ts";
import { count } from "../src/base/text.ts";
import { say } from "../src/messages/say.ts";
import { dollars, usageOf } from "../src/model/cost.ts";
import type { Stopped } from "../src/model/types.ts";
import type { Category } from "../src/record/categories.ts";
import type { Change } from "../src/record/release.ts";

const IMPORTANCE: Category[] = ["security", "removed", "added", "deprecated", "fixed", "changed"];
const ROOM_FOR_RETRIES = 1.25;
const BATCHES_AT_ONCE = 4;
// After this many, the model is taken to be down and the other batches do not wait for it.
const FAILURES_IN_A_ROW = 4;

/** The changes in one conversation, and the tokens for it and for each of them, thinking included. */
export interface Scale {
  size: number;
  input: number;
  output: number;
  inputEach: number;
  outputEach: number;
}

export interface Batch<T> {
  /** Such as "batch 2 of 9"; null when it is the only one. */
  name: Said | null;
  due: T[];
}

export interface BatchPlan {
  batches: Batch<Change>[];
  /** What the allowance does not reach: the least important changes. */
  beyond: Change[];
  /** Why, in words. */
  shortfall: string;
}

/** What one conversation gave, and why that is not all that was asked. */
export interface Attempt<R> {
  value?: R;
  setback?: Stopped;
}

/** Batches of nearly equal size. */
export function cut<T>(items: T[], size: number): Batch<T>[] {
  const number = Math.ceil(items.length / size);
  const edge = (at: number): number => Math.ceil((at * items.length) / number);
  return Array.from({ length: number }, (_, at) => ({
    name: number > 1 ? say("progress.batch", { number: at + 1, of: number }) : null,
    due: items.slice(edge(at), edge(at + 1)),
  }));
}

/** The most important changes go first. */
export function planBatches(changes: Change[], scale: Scale, model: string, allowanceUsd: number): BatchPlan {
  const rank = ({ breaking, breaksApi, skipped, category }: Change): number =>
    breaking || breaksApi ? -1 : skipped ? IMPORTANCE.length : IMPORTANCE.indexOf(category);
  const ranked = changes.toSorted((a, b) => rank(a) - rank(b));
  let covered = changes.length;
  while (covered > 0 && estimate(covered, scale, model) > allowanceUsd) covered--;
  // Batches that run together are cut by age, so that a change and its follow-up tend to share one.
  const waves = cut(ranked.slice(0, covered), scale.size * BATCHES_AT_ONCE).map(({ due }) => new Set(due));
  const inOrder = waves.flatMap((wave) => changes.filter((change) => wave.has(change)));
  return {
    batches: cut(inOrder, scale.size),
    beyond: ranked.slice(covered),
    shortfall:
      `the budget of ${dollars(allowanceUsd)} covers ${covered > 0 ? `the ${covered} most important` : "none"} of ` +
      `${count(changes.length, "change")}, and all would cost about ${dollars(estimate(changes.length, scale, model))}`,
  };
}

function estimate(changes: number, scale: Scale, model: string): number {
  const conversations = Math.ceil(changes / scale.size);
  const each = changes / conversations;
  const cacheWrite = scale.input + each * scale.inputEach;
  const output = scale.output + each * scale.outputEach;
  return conversations * usageOf(model, { input: 0, cacheWrite, output }).usd * ROOM_FOR_RETRIES;
}

interface Work<T, R> {
  /** Reads from git what the conversation is to be shown. */
  brief(batch: Batch<T>): Promise<string>;
  attempt(batch: Batch<T>, briefing: string, step: Step): Promise<Attempt<R>>;
}

export function inBatches<T, R>(
  outer: Step,
  batches: Batch<T>[],
  { brief, attempt }: Work<T, R>,
): Promise<(Attempt<R> & Batch<T> & { step: Step })[]> {
  let failures: Stopped[] = [];
  async function run(batch: Batch<T>, step: Step): Promise<Attempt<R>> {
    // Which batches have failed by now depends on timing, so the decision is logged.
    const givenUp = batch.name && (await step("given-up", () => failures[FAILURES_IN_A_ROW - 1] ?? null));
    if (givenUp) return { setback: givenUp };
    if (batch.name) await outer.note(batch.name);
    const briefing = await step("changes", () => brief(batch)).catch(failureOf);
    if (typeof briefing === "string") return attempt(batch, briefing, step);
    return { setback: { ending: "unavailable", reason: `the changes could not be read (${briefing.problem})` } };
  }
  const limit = pLimit(BATCHES_AT_ONCE);
  return together(
    batches.map((batch, at) =>
      limit(async () => {
        const step = outer.under(`batch-${at + 1}`);
        const result = await run(batch, step);
        failures = result.setback && result.setback.ending !== "rejected" ? [...failures, result.setback] : [];
        return { ...batch, ...result, step };
      }),
    ),
  );
}

/** Why a conversation gave no result. The gate's findings stay in the trace, since they quote what was invented. */
export const reasonOf = ({ ending, reason }: Stopped): string =>
  ending === "rejected" ? "the model's wording kept failing its check against the changes" : reason;
