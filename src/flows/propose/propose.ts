import type { Said } from "../../base/said.ts";
import { english } from "../../base/said.ts";
import { together } from "../../base/step.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { say } from "../../messages/say.ts";
import { usageIn } from "../../model/logged.ts";
import { leadOf } from "../../record/packages.ts";
import type { Briefs, Proposal, TestResult, Verdict } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { WORKING_STATES } from "../../record/states.ts";
import { viewOf } from "../../record/view.ts";
import { joinNotes, withNotes } from "../../views/notes.ts";
import { planAfter } from "../after/plan.ts";
import { withEditsFrom } from "../publish/pull-text.ts";
import { move, type Run, reply, under } from "../run.ts";
import { requireBranchTip } from "./branch-tip.ts";
import { draftRelease } from "./draft.ts";
import type { Facts } from "./facts.ts";
import { hasTurned } from "./facts.ts";
import { readDeeply } from "./reading.ts";
import { isRefusal } from "./review.ts";
import { summarise, whatChanged } from "./summary.ts";
import { testRelease } from "./tests.ts";

export interface Plan {
  briefs: Briefs;
  /** Why the main agent did not make it. */
  warning?: Said;
  /** What a person asked each writer to change. */
  instructions?: { notes?: string; changelog?: string };
  /** Without these, the last revision's hold. */
  dropped?: string[];
  added?: string[];
  /** The notes as someone edited them by hand. */
  editedNotes?: string;
  /** Keep the last revision's test result, which must be for the same commit. */
  keepTests?: boolean;
  /** Keep the last revision's release commit, which has landed, perhaps with people's edits. */
  keepCommit?: boolean;
  /** The release is the last revision's, as it was read then. */
  keepReadings?: boolean;
  /** Start from this earlier revision's words, and not from the last one's. */
  wordsOf?: Proposal;
  /** Let the model try again where rules stood in for it. */
  rewrite?: boolean;
}

export type FullPlan = Plan & Required<Pick<Plan, "dropped" | "added">>;

/** The person's own words, for the main agent. */
export const messageOf = ({ input }: Run): string => (input.kind === "message" ? input.text : "prepare");

/** Runs the three sub-agents at the same time, and gathers their results into the next revision. */
export async function propose(run: Run, given: Facts, planning: Plan | Promise<Plan>): Promise<void> {
  const { step, log } = run;
  const { request } = given;
  const previous = run.before.proposal?.repo === request.repo ? run.before.proposal : null;
  const known = planning instanceof Promise ? null : planning;
  const stillGood = known?.keepTests && previous && !(await hasTurned(run, previous));
  const keptTests = run.world.recorded?.(run.number)?.tests ?? (stillGood ? previous.tests : undefined);
  if (keptTests) await step.under("tests", "tests").note(say("progress.done"));
  const planned = Promise.resolve(planning).then((plan) => ({
    ...plan,
    dropped: plan.dropped ?? previous?.dropped ?? [],
    added: plan.added ?? previous?.added ?? [],
  }));
  const drafting = readDeeply(run, given, previous, known).then((facts) =>
    draftRelease(run, facts, planned, previous, known),
  );
  // What rules take for nothing to release may turn out to be something.
  const testable = given.release.nothingToRelease ? drafting : Promise.resolve({ facts: given });
  const testing = keptTests ?? testable.then(({ facts }) => testRelease(run, facts, planned));
  const [plan, tests, { facts, written, unchecked, commit, releases }] = await together([planned, testing, drafting]);
  const { release, readings } = facts;

  if (commit.edits.length > 0) await requireBranchTip(run, facts);

  const gathered: Omit<Proposal, "summary" | "revised" | "usage"> = {
    revision: (run.before.proposal?.revision ?? 0) + 1,
    repo: request.repo,
    release,
    readings,
    date: facts.today,
    verdict: verdictOf(release, tests, commit.broken),
    documents: withHandEdits(run, facts, written.documents, plan.editedNotes),
    tests,
    leftOut: written.leftOut,
    dropped: plan.dropped,
    added: plan.added,
    wordsOf: plan.wordsOf && (plan.wordsOf.wordsOf ?? plan.wordsOf.revision),
    unchecked: unchecked || undefined,
    briefs: plan.briefs,
    edits: commit.edits,
    next: commit.next,
    announced: releases.announced,
    workflows: commit.workflows,
    after: await planAfter(run, request.repo, release, {
      ...commit,
      changelogs: written.documents.flatMap(({ changelog }) => changelog?.path ?? []),
    }),
    warnings: [
      ...release.warnings,
      ...facts.warnings,
      ...written.disagreements,
      ...tests.warnings,
      ...commit.warnings,
      ...releases.warnings,
      ...written.warnings,
      ...(plan.warning ? [plan.warning] : []),
    ],
  };
  const { summary, warning } = await summarise(run, gathered, messageOf(run));
  const proposal: Proposal = {
    ...gathered,
    summary,
    warnings: distinct([...gathered.warnings, ...(warning ? [warning] : [])]),
    revised: previous ? whatChanged(previous, gathered) : [],
    usage: usageIn(eventsSoFar(run)),
  };
  await log.append(`${step.path}/proposal`, "proposal", proposal);
  await present(run, proposal);
}

function withHandEdits(
  run: Run,
  { merged }: Facts,
  documents: Proposal["documents"],
  edited?: string,
): Proposal["documents"] {
  const inPull = merged && !merged.known ? withEditsFrom(merged.body, run, joinNotes(documents)) : undefined;
  const notes = edited ?? inPull;
  return notes === undefined ? documents : withNotes(documents, notes);
}

/** By their words, because a warning kept from format 1 has no id. */
const distinct = (warnings: Said[]): Said[] => [...new Map(warnings.map((each) => [english(each), each])).values()];

/** Lets a revision that is in the log stand. */
export async function present(run: Run, { release, revision, warnings, dropped, withdrawal }: Proposal): Promise<void> {
  if (WORKING_STATES.includes(viewOf(run.log.events).state))
    await move(run, release.nothingToRelease ? "nothing_to_release" : "proposed", {
      // The reading may have changed the version since the run was labelled.
      labels: withdrawal ? {} : { tag: leadOf(release).tag },
    });
  const changes = dropped.filter((id) => !run.before.proposal?.dropped.includes(id));
  if (run.before.proposal && run.input.kind === "message")
    await reply(
      run,
      changes.length > 0 ? say("reply.still_ships", { revision, changes }) : say("reply.revised", { revision }),
    );
  const refusals = warnings.filter(isRefusal);
  if (refusals.length > 0) await reply(under(run, "not-done"), say("reply.not_done", { warnings: refusals }));
}

/** `broken` says that the release commit could not be made. */
function verdictOf(release: Release, tests: TestResult, broken: boolean): Verdict {
  if (release.nothingToRelease) return "nothing-to-release";
  if (broken || tests.status === "failed") return "blocked";
  return tests.status === "passed" ? "ready" : "unverified";
}
