import { readEvidence } from "../../src/history/evidence.ts";
import type { Change } from "../../src/record/release.ts";
import { cited } from "./changes.ts";
import type { Facts } from "./gate.ts";
import { wordsAbout } from "./own-words.ts";
import type { Submission, WriterJob } from "./types.ts";

export type Evidence = Awaited<ReturnType<typeof readEvidence>>;

export interface EvidenceReader {
  read(ids: string[]): Promise<Evidence>;
  factsFor(submission: Submission, due: string[]): Promise<Facts>;
}

/** Reads each change once for one conversation. It reaches git, so call it only inside a step. */
export function evidenceReader(job: WriterJob, changes: Map<string, Change>): EvidenceReader {
  const { dir, release } = job;
  const known: Evidence = new Map();
  async function read(ids: string[]): Promise<Evidence> {
    const lacking = ids.filter((id) => changes.has(id) && !known.has(id));
    if (lacking.length > 0)
      for (const [id, found] of await readEvidence(await dir(), release, lacking)) known.set(id, found);
    return known;
  }
  return {
    read,
    async factsFor({ entries }, due) {
      const found = [...(await read([...cited(entries)]))];
      const evidence = new Map(
        found.map(([id, { messages, changedLines }]) => [
          id,
          [...wordsAbout(job, id), messages, changedLines].join("\n"),
        ]),
      );
      return { changes, due, evidence };
    },
  };
}
