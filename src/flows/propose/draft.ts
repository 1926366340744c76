import type { Said } from "../../base/said.ts";
import { together } from "../../base/step.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Run } from "../run.ts";
import { chooseReleases } from "./announce.ts";
import { asCommitted, planChangelogs } from "./changelogs.ts";
import { commitOf, planReleaseCommit, type ReleaseCommit } from "./commit.ts";
import { type Gathered, gatherDocuments } from "./documents.ts";
import type { FullPlan, Plan } from "./propose.ts";
import type { ReadFacts } from "./reading.ts";
import { reviewTexts } from "./review.ts";
import { type Start, writeTexts } from "./writers.ts";

export interface Drafted {
  /** As they stand after the review. */
  facts: ReadFacts;
  written: Gathered;
  unchecked: boolean;
  commit: ReleaseCommit;
  releases: { announced: string[]; warnings: Said[] };
}

/** All that follows from the readings: the notes, the changelog, their review, and the release commit. */
export async function draftRelease(
  run: Run,
  read: ReadFacts,
  planned: Promise<FullPlan>,
  previous: Proposal | null,
  known: Plan | null,
): Promise<Drafted> {
  const base = known?.wordsOf ?? previous;
  const starting = planned.then((plan) => startFrom(base, plan));
  const writing = writeTexts(run, read, starting, base?.documents).then(async (texts) =>
    reviewTexts(run, texts, await planned, base ? [base] : []),
  );
  // Only a review can change the version, so without one the commit need not wait for the words.
  const { facts } = run.model ? await writing : { facts: read };
  const committed = known?.keepCommit ? previous : null;
  const planningChangelogs = writing.then(async ({ changelog }) =>
    committed ? changelog.map(asCommitted) : planChangelogs(run, facts, changelog, await planned),
  );
  const [{ notes, warnings, unchecked }, changelogs, commit, releases] = await together([
    writing,
    planningChangelogs,
    committed ? commitOf(committed) : planReleaseCommit(run, facts, planningChangelogs),
    committed ? { announced: committed.announced, warnings: [] } : chooseReleases(run, facts),
  ]);
  const written = gatherDocuments(notes, changelogs);
  return { facts, written: { ...written, warnings: [...written.warnings, ...warnings] }, unchecked, commit, releases };
}

function startFrom(base: Proposal | null, plan: Plan): Start {
  const documents = base?.documents ?? [];
  const drafts = {
    notes: new Map(documents.map(({ path, notes }) => [path, notes.draft])),
    changelog: new Map(
      documents.flatMap(({ path, changelog }) => (changelog ? [[path, changelog.draft] as const] : [])),
    ),
  };
  return { plan, release: base?.release, drafts, doubts: [] };
}
