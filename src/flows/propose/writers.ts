// The two writers, each over all the packages of a release.

import pLimit from "p-limit";
import { writeChangelog, writeNotes } from "../../../agents/writing/index.ts";
import type { Step } from "../../base/step.ts";
import { together } from "../../base/step.ts";
import { surveyChangelog } from "../../files/changelog.ts";
import type { ChangelogSurvey } from "../../files/types.ts";
import { say } from "../../messages/say.ts";
import { usageIn } from "../../model/logged.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { documentedIn, partsIn } from "../../record/packages.ts";
import type { Documents, Draft } from "../../record/proposal.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";
import type { Plan } from "./propose.ts";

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

// The rest of the run's budget is for the main agent and the test analyst.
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

export function surveyPackages({ step }: Run, facts: Facts, previous: Documents[] = []): Promise<Subject[]> {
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

/** What each writer may spend. Call it inside a step. */
export async function allowance({ world, log }: Run): Promise<number> {
  const { runUsd, dayUsd } = world.limits;
  const left = Math.min(runUsd - usageIn(log.events).usd, dayUsd - ((await world.store?.spentToday()) ?? 0));
  return Math.max(0, left) * SHARE_OF_EACH_WRITER;
}

export async function write(
  run: Run,
  facts: Facts,
  name: "notes" | "changelog",
  { plan, subjects, allowanceUsd }: { plan: Plan; subjects: Subject[]; allowanceUsd: number },
): Promise<Written[]> {
  const step = run.step.under(name, name);
  const isRead = ({ tag }: Subject): boolean => (name === "notes" ? tag !== null : keepsChangelog(facts));
  const sizeOf = ({ release }: Subject): number => release.changes.filter(({ skipped }) => !skipped).length;
  const total = subjects.filter(isRead).reduce((sum, each) => sum + sizeOf(each), 0);
  await step.note(say("progress.writing"));
  const written = await forEachPackage(subjects, async (subject) => {
    const last = subject.previous?.[name]?.draft ?? null;
    const byModel = isRead(subject) && !facts.release.nothingToRelease;
    const draft = await (name === "notes" ? writeNotes : writeChangelog)({
      ...facts,
      release: subject.release,
      survey: subject.survey,
      step: subject.within(step),
      model: byModel ? run.model : null,
      brief: plan.briefs[name === "notes" ? "release-notes" : name],
      allowanceUsd: allowanceUsd * (total > 0 ? sizeOf(subject) / total : 1 / subjects.length),
      previous: last && plan.rewrite ? { ...last, entries: last.entries.filter((entry) => !entry.fallback) } : last,
      instruction: (isRead(subject) && plan.instructions?.[name]) || null,
      dropped: plan.dropped ?? [],
    });
    return { ...subject, draft };
  });
  await step.note(say("progress.done"));
  return written;
}
