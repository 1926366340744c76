import type { Change } from "../../src/record/release.ts";
import { type Evidence, evidenceFrom } from "../evidence/grounds.ts";
import { type Facts, statementsIn } from "./gate.ts";
import { alreadyWritten } from "./own-words.ts";
import type { Form, Submission, WriterJob } from "./types.ts";

export const evidenceFor = ({ dir, release, survey }: WriterJob): Evidence =>
  evidenceFrom({ dir, release, written: survey.written });

/** What one conversation's submissions are held to. The result reaches git, so call it only inside a step. */
export function factsReader(
  job: WriterJob,
  form: Form,
  changes: Map<string, Change>,
): (submission: Submission, due: string[]) => Promise<Facts> {
  const { groundsFor } = evidenceFor(job);
  // What people ask for outranks a reading, but for a break or a security fix.
  const isAsked = job.instruction !== null || job.rules.length > 0 || !!job.previous?.instructions?.length;
  const read = [...changes.values()].filter(({ id }) => !isAsked && job.readings.get(id)?.by === "model");
  const sections = new Map(read.map((change) => [change.id, [change, ...(change.parts ?? [])].map(form.sectionOf)]));
  const mayRepeat = alreadyWritten(job, form).length > 0;
  return async (submission, due) => ({
    ...{ changes, due, sections, mayRepeat },
    grounds: await groundsFor(statementsIn(submission)),
  });
}
