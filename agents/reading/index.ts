import { addTo } from "../../src/base/groups.ts";
import type { Said } from "../../src/base/said.ts";
import type { Step } from "../../src/base/step.ts";
import { isVoid } from "../../src/history/insight.ts";
import { say } from "../../src/messages/say.ts";
import type { Model } from "../../src/model/types.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Sources } from "../evidence/dossier.ts";
import type { Doubt } from "../reviewing/doubts.ts";
import { readByRules } from "./rules.ts";

export interface ReaderJob extends Sources {
  step: Step;
  /** Null: rules read everything. */
  model: Model | null;
  /** What the reader may spend. Call it only inside a step. */
  allowance(): Promise<number>;
  /** The readings that stand. The model is not asked again about what it has read, or has failed to. */
  earlier: Reading[];
  /** What the reviewer held against the last reading of some changes. */
  doubts: Doubt[];
}

/** One reading for each change, in the release's order. */
export async function readChanges(job: ReaderJob): Promise<Reading[]> {
  const { changes } = job.release;
  const earlier = job.earlier.filter(({ by, fallback }) => by === "model" || fallback);
  const settled = new Set(earlier.map(({ change }) => change));
  const open = changes.filter((change) => !settled.has(change.id) && !isVoid(change));
  // Loaded only when there is a model, since zod alone takes longer than a run without one.
  const fresh =
    job.model && open.length > 0 && (await (await import("./by-model.ts")).readByModel(job, job.model, open));
  const { readings = [], unread = new Map<string, string>() } = fresh || {};
  const known = new Map([...earlier, ...readings].map((reading) => [reading.change, reading]));
  const byRules = await readByRules(
    job,
    changes.filter(({ id }) => !known.has(id)),
  );
  for (const reading of byRules)
    known.set(reading.change, Object.assign(reading, { fallback: unread.get(reading.change) }));
  return changes.flatMap(({ id }) => known.get(id) ?? []);
}

/** Says where rules stood in for the model. */
export function readingWarnings(readings: Reading[]): Said[] {
  const reasons = new Map<string, string[]>();
  for (const { change, fallback } of readings) if (fallback) addTo(reasons, fallback, change);
  return [...reasons].map(([why, changes]) => say("rules.read", { changes, why }));
}
