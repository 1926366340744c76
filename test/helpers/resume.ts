import { expect } from "vitest";
import { memoryLog } from "../../src/engine/log.ts";
import { driveRun } from "../../src/flows/drive.ts";
import { reportToGitHub as report } from "../../src/flows/follow/report.ts";
import { handle } from "../../src/flows/handle.ts";
import { inputNumberOf } from "../../src/record/view.ts";

const isDerived = (event) => inputNumberOf(event) > 0 && !["build", "step", "note", "intent"].includes(event.type);
const derived = (events) => events.filter(isDerived).map(({ key, data }) => ({ key, data }));

/**
 * Cuts a finished log off after each thing that a handler logged, as a kill would, and resumes it with the same step
 * results. Each time it must end as it did. The first cut keeps nothing, which is a replay.
 */
export async function expectSameAfterAnyKill(id, events) {
  const build = events.find(({ type }) => type === "build")?.data.hash;
  for (const { seq, key } of [{ seq: 0, key: "nothing" }, ...events.filter(isDerived)]) {
    const kept = events.filter((event) => event.seq <= seq || ["input", "build", "step"].includes(event.type));
    const log = { ...memoryLog(kept), replaying: true };
    const world = { limits: {}, model: null, store: null };
    await driveRun({ id, log, build, worldFor: () => world, signal: new AbortController().signal, handle, report });
    expect(derived(log.events), `killed after ${key}`).toEqual(derived(events));
  }
}
