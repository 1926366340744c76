// The two writers, each over all the packages of a release.

import pLimit from "p-limit";
import type { Doubt } from "../../../agents/reviewing/doubts.ts";
import { writeChangelog, writeNotes } from "../../../agents/writing/index.ts";
import { standingIn } from "../../../agents/writing/standing.ts";
import type { Step } from "../../base/step.ts";
import { together } from "../../base/step.ts";
import { surveyChangelog } from "../../files/changelog.ts";
import type { ChangelogSurvey } from "../../files/types.ts";
import { say } from "../../messages/say.ts";
import { usageIn } from "../../model/logged.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { documentedIn, partsIn } from "../../record/packages.ts";
import type { Documents, Draft } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";
import type { Plan } from "./propose.ts";
import type { ReadFacts } from "./reading.ts";

/** A package to be written about. */
export interface Subject {
  release: PackageRelease;
  tag: string | null;
  survey: ChangelogSurvey;
  /** What the last revision had for it. */
  previous?: Documents;
  /** Keeps its steps apart from those of the other packages. */
  within(step: Step): Step;
}

export type Written = Subject & { draft: Draft };

export type Document = "notes" | "changelog";

/** What the writers start from. */
export interface Start {
  plan: Plan;
  /** The release that the drafts are about, and each document's drafts by package. */
  release?: Release;
  drafts: Record<Document, Map<string, Draft>>;
  doubts: Doubt[];
}

export interface Texts extends Record<Document, Written[]> {
  facts: ReadFacts;
}

// Of what the reader has left. The rest is for the reviewer, the main agent and the test analyst.
const SHARE_OF_EACH_WRITER = 0.45;
const PACKAGES_AT_ONCE = 4;
const NO_CHANGELOG: ChangelogSurvey = { path: "", recentEntries: [], described: [], byHand: false };

export function forEachPackage<T, R>(packages: T[], work: (each: T) => Promise<R>): Promise<R[]> {
  const limit = pLimit(PACKAGES_AT_ONCE);
  return together(packages.map((each) => limit(work, each)));
}

export const keepsChangelog = ({ request, settings }: Facts): boolean =>
  !request.noChangelog && settings.changelog !== false;

/** The release as its changelog knows it: a merged pull request may have left a section under another version. */
export const asWritten = ({ merged }: Facts, release: PackageRelease): PackageRelease =>
  merged?.written ? { ...release, version: merged.written } : release;

function surveyPackages({ step }: Run, facts: Facts, previous: Documents[] = []): Promise<Subject[]> {
  const packages = documentedIn(facts.release);
  const partFor = partsIn(facts.release);
  const earlier = new Map(previous.map((each) => [each.path, each]));
  return forEachPackage([...packages.entries()], async ([index, bumped]) => {
    const release = partFor(bumped);
    const within = (outer: Step): Step => (packages.length > 1 ? outer.under(`package-${index + 1}`) : outer);
    const found = keepsChangelog(facts)
      ? await within(step)("survey", async () =>
          surveyChangelog(await facts.dir(), asWritten(facts, release), facts.settings),
        )
      : NO_CHANGELOG;
    // Where any package has fragments, one that has none was meant to get no entry.
    const survey = { ...found, byHand: found.byHand || facts.release.fragments.length > 0 };
    return { release, tag: bumped.tag, survey, previous: earlier.get(bumped.path), within };
  });
}

/** A share of what the run may still spend. Call it inside a step. */
export async function allowance({ world, log }: Run, share: number): Promise<number> {
  const { runUsd, dayUsd } = world.limits;
  const left = Math.min(runUsd - usageIn(log.events).usd, dayUsd - ((await world.store?.spentToday()) ?? 0));
  return Math.max(0, left) * share;
}

/** Runs the two writers at the same time. `previous` has the hand edits that are to be kept. */
export async function writeTexts(
  run: Run,
  facts: ReadFacts,
  starting: Start | Promise<Start>,
  previous?: Documents[],
): Promise<Texts> {
  const [start, subjects, allowanceUsd] = await together([
    starting,
    surveyPackages(run, facts, previous),
    run.step.under("writers", "main")("allowance", () => allowance(run, SHARE_OF_EACH_WRITER)),
  ]);
  const [notes, changelog] = await together([
    write(run, facts, "notes", { ...start, subjects, allowanceUsd }),
    write(run, facts, "changelog", { ...start, subjects, allowanceUsd }),
  ]);
  return { facts, notes, changelog };
}

async function write(
  run: Run,
  facts: ReadFacts,
  name: Document,
  { plan, subjects, allowanceUsd, ...start }: Start & { subjects: Subject[]; allowanceUsd: number },
): Promise<Written[]> {
  const readings = new Map(facts.readings.map((reading) => [reading.change, reading]));
  const doubts = start.doubts.filter(({ item }) => item.of === name || item.of === "reading");
  const since = { before: start.release?.changes ?? [], now: facts.release.changes, doubts, rewrite: !!plan.rewrite };
  const step = run.step.under(name, name);
  const isRead = ({ tag }: Subject): boolean => (name === "notes" ? tag !== null : keepsChangelog(facts));
  const sizeOf = ({ release }: Subject): number => release.changes.filter(({ skipped }) => !skipped).length;
  const total = subjects.filter(isRead).reduce((sum, each) => sum + sizeOf(each), 0);
  await step.note(say("progress.writing"));
  const written = await forEachPackage(subjects, async (subject) => {
    const last = start.drafts[name].get(subject.release.path);
    const byModel = isRead(subject) && !facts.release.nothingToRelease;
    const draft = await (name === "notes" ? writeNotes : writeChangelog)({
      ...facts,
      readings,
      doubts,
      release: subject.release,
      survey: subject.survey,
      step: subject.within(step),
      model: byModel ? run.model : null,
      brief: plan.briefs[name === "notes" ? "release-notes" : name],
      allowanceUsd: allowanceUsd * (total > 0 ? sizeOf(subject) / total : 1 / subjects.length),
      previous: last ? standingIn(last, since) : null,
      instruction: (isRead(subject) && plan.instructions?.[name]) || null,
      dropped: plan.dropped ?? [],
    });
    return { ...subject, draft };
  });
  await step.note(say("progress.done"));
  return written;
}
