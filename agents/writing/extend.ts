import type { Step } from "../../src/base/step.ts";
import { together } from "../../src/base/step.ts";
import { say } from "../../src/messages/say.ts";
import { runAgent } from "../../src/model/loop.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { type Attempt, type Batch, inBatches, planBatches, reasonOf, type Scale } from "../batches.ts";
import { listChanges, writingTask } from "./briefing.ts";
import { byId, cited } from "./changes.ts";
import { evidenceFor, factsReader } from "./facts.ts";
import { asContent, checkSubmission, soundPart } from "./gate.ts";
import { writeByRules } from "./rules.ts";
import type { Content, Submission, Writer, WriterJob } from "./types.ts";

const SCALE: Scale = { size: 60, input: 3000, output: 2000, inputEach: 200, outputEach: 60 };
const MOST_HIGHLIGHTS = 5;

/** Adds the `due` changes to a draft. Whatever the model leaves unwritten, rules write. */
export async function extend(job: WriterJob, writer: Writer, draft: Content, due: Change[]): Promise<Content> {
  const { batches, beyond, shortfall } = planBatches(due, SCALE, writer.model.names.writer, job.allowanceUsd);
  const share = batches.length > 0 ? say("text.some", { of: writer.name }) : writer.name;
  if (beyond.length > 0) await job.step.note(say("progress.by_rules", { what: share, why: shortfall }));

  const results = await inBatches<Change, Content>(job.step, batches, {
    brief: async ({ due }) => listChanges(job, due, await evidenceFor(job).read(due.map(({ id }) => id))),
    attempt: (batch, listed, step) => attempt({ ...job, step }, writer, draft, batch, listed),
  });
  const parts = await together(results.map((result) => completed(job, writer, result)));
  const changes = byId(due);
  let highlights = draft.entries.filter(({ section }) => section === "highlights").length;
  // Batches cannot see each other, so each may have its own highlights.
  const written = joinTwins(parts.flatMap(({ entries }) => entries)).map((entry) => {
    const change = changes.get(entry.changes[0] ?? "");
    const surplus = change && entry.section === "highlights" && ++highlights > MOST_HIGHLIGHTS;
    return surplus ? { ...entry, section: writer.sectionOf({ ...change, breaking: false }) } : entry;
  });
  return {
    // Neither one batch of several nor a few changes that arrive later can speak for the release.
    intro: draft.entries.length > 0 || parts.length > 1 ? draft.intro : parts[0]?.intro,
    entries: [...draft.entries, ...written, ...(await writeByRules(job, writer, beyond, shortfall))],
    skipped: [draft, ...parts].flatMap(({ skipped }) => skipped),
    conversation: draft.conversation ?? (parts.length === 1 ? parts[0]?.conversation : undefined),
    instructions: job.instruction && !job.previous ? [job.instruction] : draft.instructions,
    cannot: parts.find(({ cannot }) => cannot)?.cannot,
  };
}

async function completed(
  job: WriterJob,
  writer: Writer,
  { value = { entries: [], skipped: [] }, setback, due, step }: Attempt<Content> & Batch<Change> & { step: Step },
): Promise<Content> {
  const settled = cited([...value.entries, ...value.skipped]);
  const lacking = due.filter(({ id }) => !settled.has(id));
  const byRules = await writeByRules({ ...job, step }, writer, lacking, setback && reasonOf(setback));
  return { ...value, entries: [...value.entries, ...byRules] };
}

/** One conversation. If its result is never accepted, what was sound in the last try is kept. */
async function attempt(
  job: WriterJob,
  writer: Writer,
  draft: Content,
  batch: Batch<Change>,
  listed: string,
): Promise<Attempt<Content>> {
  const { step } = job;
  const changes = byId(batch.due);
  const due = [...changes.keys()];
  const factsFor = factsReader(job, writer, changes);
  const check = async (submission: Submission): Promise<string[]> =>
    checkSubmission(submission, await factsFor(submission, due));
  const task = writingTask(job, writer, draft, batch, listed);
  const outcome = await runAgent({ step, model: writer.model }, writer.agent({ job, draft, check }), task);
  if (outcome.ending === "accepted")
    return { value: { ...asContent(outcome.value, changes), conversation: outcome.conversation } };
  const { lastRejected: last, ...setback } = outcome;
  if (!last) return { setback };
  const sound = await step("sound-part", async () => soundPart(last, await factsFor(last, due)));
  return { value: asContent(sound, changes), setback };
}

/** Entries that different batches worded alike become one. */
function joinTwins(entries: Entry[]): Entry[] {
  const joined = new Map<unknown, Entry>();
  for (const entry of entries) {
    const key = entry.by === "model" ? `${entry.section} ${entry.breaking} ${entry.text}` : entry;
    joined.set(key, { ...entry, changes: [...(joined.get(key)?.changes ?? []), ...entry.changes] });
  }
  return [...joined.values()];
}
