import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { disagreements, leftOut, renderNotes, writeChangelog, writeNotes } from "../../../agents/writing/index.ts";
import type { WriterJob } from "../../../agents/writing/types.ts";
import type { Said } from "../../base/said.ts";
import { english } from "../../base/said.ts";
import { together } from "../../base/step.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { surveyChangelog } from "../../files/changelog.ts";
import { say } from "../../messages/say.ts";
import { usageIn } from "../../model/logged.ts";
import type { Briefs, Draft, Proposal, TestResult, Verdict } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { WORKING_STATES } from "../../record/states.ts";
import { viewOf } from "../../record/view.ts";
import { move, type Run, reply } from "../run.ts";
import { commitOf, planReleaseCommit } from "./commit.ts";
import type { Facts } from "./facts.ts";
import { summarise, whatChanged } from "./summary.ts";
import { testRelease } from "./tests.ts";

export interface Plan {
  briefs: Briefs;
  /** Why the main agent did not make it. */
  warning?: Said;
  /** What a person asked each writer to change. */
  instructions?: { notes?: string; changelog?: string };
  dropped?: string[];
  /** The notes as someone edited them by hand. */
  editedNotes?: string;
  /** Keep the last revision's test result, which must be for the same commit. */
  keepTests?: boolean;
  /** Keep the last revision's release commit, which has landed, perhaps with people's edits. */
  keepCommit?: boolean;
  /** Let the model try again where rules stood in for it. */
  rewrite?: boolean;
}

// The rest of the run's budget is for the main agent and the test analyst.
const SHARE_OF_EACH_WRITER = 0.45;

/** The person's own words, for the main agent. */
export const messageOf = ({ input }: Run): string => (input.kind === "message" ? input.text : "prepare");

/** Runs the three sub-agents at the same time, and gathers their results into the next revision. */
export async function propose(run: Run, facts: Facts, planning: Plan | Promise<Plan>): Promise<void> {
  const { step, log } = run;
  const { request, release, lead, settings, dir } = facts;
  const previous = run.before.proposal?.repo === request.repo ? run.before.proposal : null;
  const known = planning instanceof Promise ? null : planning;
  const keptTests = run.world.recorded?.(run.number)?.tests ?? (known?.keepTests ? previous?.tests : undefined);
  if (keptTests) await step.under("tests", "tests").note(say("progress.done"));
  const planned = Promise.resolve(planning);
  const surveying = step("survey", async () => surveyChangelog(await dir(), lead, settings));
  const allowing = step.under("writers", "main")("allowance", () => allowance(run));

  const write = async (name: "notes" | "changelog", writer: (job: WriterJob) => Promise<Draft>): Promise<Draft> => {
    const [plan, survey, allowanceUsd] = await together([planned, surveying, allowing]);
    const own = step.under(name, name);
    await own.note(say("progress.writing"));
    const last = previous?.[name].draft ?? null;
    const draft = await writer({
      ...facts,
      release: lead,
      step: own,
      model: release.nothingToRelease ? null : run.model,
      brief: plan.briefs[name === "notes" ? "release-notes" : name],
      survey,
      allowanceUsd,
      previous: last && plan.rewrite ? { ...last, entries: last.entries.filter((entry) => !entry.fallback) } : last,
      instruction: plan.instructions?.[name] ?? null,
      dropped: plan.dropped ?? previous?.dropped ?? [],
    });
    await own.note(say("progress.done"));
    return draft;
  };
  const writingChangelog = write("changelog", writeChangelog);
  const [plan, survey, notes, changelog, commit, tests] = await together([
    planned,
    surveying,
    write("notes", writeNotes),
    writingChangelog,
    known?.keepCommit && previous ? commitOf(previous) : planReleaseCommit(run, facts, surveying, writingChangelog),
    keptTests ?? testRelease(run, facts, planned),
  ]);

  const generated = release.nothingToRelease ? "" : renderNotes(notes, lead);
  const kept = previous ? keepEdits(previous.notes.generated, previous.notes.markdown, generated) : generated;
  const gathered: Omit<Proposal, "summary" | "revised" | "usage"> = {
    revision: (run.before.proposal?.revision ?? 0) + 1,
    repo: request.repo,
    release,
    date: facts.today,
    verdict: verdictOf(release, tests, commit.broken),
    notes: { markdown: plan.editedNotes ?? kept, generated, draftedBy: notes.draftedBy, draft: notes },
    changelog: { path: survey.path, section: commit.section, draftedBy: changelog.draftedBy, draft: changelog },
    tests,
    leftOut: leftOut(notes, changelog, lead),
    dropped: plan.dropped ?? previous?.dropped ?? [],
    briefs: plan.briefs,
    edits: commit.edits,
    workflows: commit.workflows,
    warnings: [
      ...release.warnings,
      ...disagreements(notes, changelog, lead, survey),
      ...tests.warnings,
      ...commit.warnings,
      ...notes.warnings,
      ...changelog.warnings,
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

/** By their words, because a warning kept from format 1 has no id. */
const distinct = (warnings: Said[]): Said[] => [...new Map(warnings.map((each) => [english(each), each])).values()];

/** Lets a revision that is in the log stand. */
export async function present(run: Run, { release, revision }: Proposal): Promise<void> {
  if (WORKING_STATES.includes(viewOf(run.log.events).state))
    await move(run, release.nothingToRelease ? "nothing_to_release" : "proposed");
  if (run.before.proposal && run.input.kind === "message") await reply(run, say("reply.revised", { revision }));
}

async function allowance({ world, log }: Run): Promise<number> {
  const { runUsd, dayUsd } = world.limits;
  const left = Math.min(runUsd - usageIn(log.events).usd, dayUsd - ((await world.store?.spentToday()) ?? 0));
  return Math.max(0, left) * SHARE_OF_EACH_WRITER;
}

/** `broken` says that the release commit could not be made. */
function verdictOf(release: Release, tests: TestResult, broken: boolean): Verdict {
  if (release.nothingToRelease) return "nothing-to-release";
  if (broken || tests.status === "failed") return "blocked";
  return tests.status === "passed" ? "ready" : "unverified";
}
