import pLimit from "p-limit";
import { failureOf } from "../../src/base/errors.ts";
import { together } from "../../src/base/step.ts";
import { count } from "../../src/base/text.ts";
import { say } from "../../src/messages/say.ts";
import { dollars } from "../../src/model/cost.ts";
import { runAgent } from "../../src/model/loop.ts";
import type { Stopped } from "../../src/model/types.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { type Batch, planBatches } from "./batches.ts";
import { listChanges, writingTask } from "./briefing.ts";
import { byId, cited } from "./changes.ts";
import { evidenceReader } from "./evidence.ts";
import { asContent, checkSubmission, reasonOf, soundPart } from "./gate.ts";
import { writeByRules } from "./rules.ts";
import type { Content, Submission, Writer, WriterJob } from "./types.ts";

const BATCHES_AT_ONCE = 4;
// After this many, the model is taken to be down and the other batches do not wait for it.
const FAILURES_IN_A_ROW = 4;
const MOST_HIGHLIGHTS = 5;

type Attempt = Content & { setback?: Stopped };

const failed = (setback: Stopped): Attempt => ({ entries: [], skipped: [], setback });

/** Adds the `open` changes to a draft. Whatever the model leaves unwritten, rules write. */
export async function extend(job: WriterJob, writer: Writer, draft: Content, open: Change[]): Promise<Content> {
  const { batches, beyond, neededUsd } = planBatches(open, writer.model.names.writer, job.allowanceUsd);
  const covered = batches.flatMap(({ due }) => due).length;
  const shortfall =
    `the budget of ${dollars(job.allowanceUsd)} covers ${covered > 0 ? `the ${covered} most important` : "none"} of ` +
    `${count(covered + beyond.length, "change")}, and all would cost about ${dollars(neededUsd)}`;
  const share = covered > 0 ? say("text.some", { of: writer.name }) : writer.name;
  if (beyond.length > 0) await job.step.note(say("progress.by_rules", { what: share, why: shortfall }));

  const parts = await writeBatches(job, writer, draft, batches);
  const changes = byId(open);
  let highlights = draft.entries.filter(({ section }) => section === "highlights").length;
  // Batches cannot see each other, so each may have its own highlights.
  const written = joinTwins(parts.flatMap(({ entries }) => entries)).map((entry) => {
    const change = changes.get(entry.changes[0] ?? "");
    const surplus = change && entry.section === "highlights" && ++highlights > MOST_HIGHLIGHTS;
    return surplus ? { ...entry, section: writer.sectionOf({ ...change, breaking: false }) } : entry;
  });
  return {
    entries: [...draft.entries, ...written, ...(await writeByRules(job, writer, beyond, shortfall))],
    skipped: [draft, ...parts].flatMap(({ skipped }) => skipped),
    conversation: draft.conversation ?? (parts.length === 1 ? parts[0]?.conversation : undefined),
    instructions: job.instruction && !job.previous ? [job.instruction] : draft.instructions,
  };
}

function writeBatches(job: WriterJob, writer: Writer, draft: Content, batches: Batch[]): Promise<Content[]> {
  let failures: Stopped[] = [];
  async function write(batch: Batch, at: number): Promise<Content> {
    const here = { ...job, step: job.step.under(`batch-${at + 1}`) };
    // Which batches have failed by now depends on timing, so the decision is logged.
    const givenUp = batch.name ? await here.step("given-up", () => failures[FAILURES_IN_A_ROW - 1] ?? null) : null;
    if (batch.name && !givenUp) await job.step.note(batch.name);
    const { setback, ...part } = givenUp ? failed(givenUp) : await attempt(here, writer, draft, batch);
    failures = setback && setback.ending !== "rejected" ? [...failures, setback] : [];
    const settled = cited([...part.entries, ...part.skipped]);
    const lacking = batch.due.filter(({ id }) => !settled.has(id));
    const byRules = await writeByRules(here, writer, lacking, setback && reasonOf(setback));
    return { ...part, entries: [...part.entries, ...byRules] };
  }
  const limit = pLimit(BATCHES_AT_ONCE);
  return together(batches.map((batch, at) => limit(write, batch, at)));
}

/** One conversation. If its result is never accepted, what was sound in the last try is kept. */
async function attempt(job: WriterJob, writer: Writer, draft: Content, batch: Batch): Promise<Attempt> {
  const { step } = job;
  const { model, agent } = writer;
  const changes = byId([...batch.due, ...batch.optional]);
  const due = batch.due.map(({ id }) => id);
  const { read, factsFor } = evidenceReader(job, changes);
  const check = async (submission: Submission): Promise<string[]> =>
    checkSubmission(submission, await factsFor(submission, due));

  const listed = await step("changes", async () => listChanges(job, batch.due, await read(due))).catch(failureOf);
  if (typeof listed !== "string") {
    return failed({ ending: "unavailable", reason: `the changes could not be read (${listed.problem})` });
  }
  const outcome = await runAgent(
    { step, model },
    agent({ job, draft, check }),
    writingTask(job, writer, draft, batch, listed),
  );
  if (outcome.ending === "accepted")
    return { ...asContent(outcome.value, changes), conversation: outcome.conversation };
  const { lastRejected: last, ...setback } = outcome;
  if (!last) return failed(setback);
  const sound = await step("sound-part", async () => soundPart(last, await factsFor(last, due)));
  return { ...asContent(sound, changes), setback };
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
