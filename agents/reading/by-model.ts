import { english } from "../../src/base/said.ts";
import { count } from "../../src/base/text.ts";
import { say } from "../../src/messages/say.ts";
import { within } from "../../src/model/cost.ts";
import { runAgent } from "../../src/model/loop.ts";
import type { Model, Task } from "../../src/model/types.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Change } from "../../src/record/release.ts";
import { type Batch, inBatches, planBatches, reasonOf, type Scale } from "../batches.ts";
import { type Dossiers, excerpt, heading, under } from "../evidence/dossier.ts";
import { evidenceFrom } from "../evidence/grounds.ts";
import { readerAgent, type Submitted } from "../reader.ts";
import { doubtsAbout } from "../reviewing/doubts.ts";
import { mustBeDescribed } from "../writing/changes.ts";
import { asReading, checkReadings } from "./gate.ts";
import type { ReaderJob } from "./index.ts";

const SCALE: Scale = { size: 20, input: 2000, output: 1000, inputEach: 350, outputEach: 80 };
// Characters. The changes of a batch share one allowance, so a small release is read in more detail.
const ROOM = { batch: 20_000, grave: 2500, most: 6000, skipped: 500 };

/** The model's readings, and for each change that has none, why. */
export async function readByModel(
  job: ReaderJob,
  given: Model,
  changes: Change[],
): Promise<{ readings: Reading[]; unread: Map<string, string> }> {
  await job.step.note(say("progress.reading"));
  const allowanceUsd = await job.step("allowance", job.allowance);
  const model = within(given, allowanceUsd, english(say("text.reading")));
  const { batches, beyond, shortfall } = planBatches(changes, SCALE, model.names.writer, allowanceUsd);
  const results = await inBatches<Change, Reading[]>(job.step, batches, {
    brief: async ({ due }) => listChanges(due, await evidenceFrom(job).read(due.map(({ id }) => id))),
    async attempt(batch, listed, step) {
      const evidence = evidenceFrom(job);
      const check = (readings: Submitted[]): ReturnType<typeof checkReadings> =>
        checkReadings(readings, batch.due, evidence);
      const agent = readerAgent(job, async (readings) => (await check(readings)).problems);
      const outcome = await runAgent({ step, model }, agent, taskFor(job, batch, listed));
      if (outcome.ending === "accepted") return { value: outcome.value.readings.map(asReading) };
      const { lastRejected: last, ...setback } = outcome;
      return { setback, value: last ? await step("sound-part", async () => (await check(last.readings)).sound) : [] };
    },
  });
  await job.step.note(say("progress.done"));
  const setbacks = results.flatMap(({ due, setback }) =>
    setback ? due.map(({ id }) => [id, reasonOf(setback)] as const) : [],
  );
  return {
    readings: results.flatMap(({ value }) => value ?? []),
    unread: new Map([...setbacks, ...beyond.map(({ id }) => [id, shortfall] as const)]),
  };
}

function taskFor({ release, doubts }: ReaderJob, { due }: Batch<Change>, listed: string): Task {
  const doubted = doubtsAbout(doubts, due);
  const start = release.previous
    ? `The last release was ${release.previous.tag ?? "not tagged"}.`
    : "This is the first release.";
  return {
    text: `Read each of the ${count(due.length, "change")} in the document "Changes". ${start}`,
    data: { Changes: listed, ...(doubted && { Doubts: doubted }) },
  };
}

function listChanges(changes: Change[], dossiers: Dossiers): string {
  const skipped = changes.filter((change) => change.skipped).length;
  const room = Math.min(Math.floor((ROOM.batch - skipped * ROOM.skipped) / (changes.length - skipped)), ROOM.most);
  const roomFor = (change: Change): number =>
    change.skipped ? ROOM.skipped : mustBeDescribed(change) ? Math.max(room, ROOM.grave) : room;
  return changes
    .map((change) => {
      const dossier = dossiers.get(change.id);
      return under(heading(change), dossier ? excerpt(change, dossier, roomFor(change)) : []);
    })
    .join("\n\n");
}
