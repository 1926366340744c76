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
import { allowance, surveyPackages, write } from "./writers.ts";

interface Drafted {
  written: Gathered;
  commit: ReleaseCommit;
  releases: { announced: string[]; warnings: Said[] };
}

/** All that follows from the readings: the notes, the changelog and the release commit. */
export async function draftRelease(
  run: Run,
  facts: ReadFacts,
  planned: Promise<FullPlan>,
  previous: Proposal | null,
  known: Plan | null,
): Promise<Drafted> {
  const briefing = together([
    planned,
    surveyPackages(run, facts, (known?.wordsOf ?? previous)?.documents),
    run.step.under("writers", "main")("allowance", () => allowance(run)),
  ]).then(([plan, subjects, allowanceUsd]) => ({ plan, subjects, allowanceUsd }));
  const committed = known?.keepCommit ? previous : null;
  const planningChangelogs = briefing.then(async (brief) => {
    const written = await write(run, facts, "changelog", brief);
    return committed ? written.map(asCommitted) : planChangelogs(run, facts, written, brief.plan);
  });
  const [notes, changelogs, commit, releases] = await together([
    briefing.then((brief) => write(run, facts, "notes", brief)),
    planningChangelogs,
    committed ? commitOf(committed) : planReleaseCommit(run, facts, planningChangelogs),
    committed ? { announced: committed.announced, warnings: [] } : chooseReleases(run, facts),
  ]);
  return { written: gatherDocuments(notes, changelogs), commit, releases };
}
