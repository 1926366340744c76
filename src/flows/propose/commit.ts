import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { pathIn } from "../../base/said.ts";
import type { Step } from "../../base/step.ts";
import { together } from "../../base/step.ts";
import { readAt } from "../../base/tree.ts";
import { editFromContents } from "../../files/edit.ts";
import { forgottenFiles, usualFiles } from "../../files/versions/forgotten.ts";
import { planNextVersion } from "../../files/versions/next.ts";
import { planVersionFiles } from "../../files/versions.ts";
import type { Automation } from "../../github/workflows.ts";
import { say } from "../../messages/say.ts";
import { folderOf, tagsOf } from "../../record/packages.ts";
import type { FileEdit, Proposal } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import type { Run } from "../run.ts";
import type { Planned } from "./changelogs.ts";
import type { Facts } from "./facts.ts";

interface Edits {
  edits: FileEdit[];
  warnings: Said[];
  /** The repository's own version command failed, which blocks the release. */
  broken?: boolean;
}

export type ReleaseCommit = Required<Edits> & Pick<Proposal, "next" | "workflows"> & Pick<Automation, "watched">;

/** The release commit of an earlier revision, as it stands. */
export const commitOf = ({ edits, next, workflows, after, verdict, tests }: Proposal): ReleaseCommit => ({
  edits,
  next,
  workflows,
  watched: after?.workflows ?? [],
  warnings: [],
  broken: verdict === "blocked" && tests.status !== "failed",
});

/** What the release commit will change, and what pushing it will set off. */
export async function planReleaseCommit(run: Run, facts: Facts, planning: Promise<Planned[]>): Promise<ReleaseCommit> {
  const { release, lead, settings, dir } = facts;
  const step = run.step.under("commit");
  if (release.nothingToRelease)
    return { edits: [], next: null, warnings: [], workflows: [], watched: [], broken: false };
  const [changelogs, versions, usual] = await together([
    planning,
    step("versions", () => bumpVersions(run, facts)),
    step("usual", async () => usualFiles(await dir(), lead)),
  ]);
  const fragments = await consumeFragments(step, facts, changelogs);
  const proposed = [...changelogs.flatMap(({ edit }) => edit ?? []), ...versions.edits, ...fragments.edits];
  const [edits, clashes] = onePerFile(proposed);
  const paths = edits.map(({ path }) => path);
  const warnedOf = versions.warnings.flatMap((said) => pathIn(said) ?? []);
  const dealtWith = new Set([...changelogs.map(({ survey }) => survey.path), ...paths, ...warnedOf]);
  const suspects = usual.filter((path) => !dealtWith.has(path));
  const [forgotten, next, automation] = await together([
    step("forgotten", async () => forgottenFiles(await dir(), lead, suspects)),
    lead.tagged || edits.length === 0
      ? null
      : step("next", async () => planNextVersion(await dir(), release, settings, edits)),
    step("automation", () => surveyWorkflows(run, facts, paths)),
  ]);
  return {
    edits,
    next,
    workflows: automation.workflows,
    watched: automation.watched,
    broken: versions.broken ?? false,
    warnings: [
      ...changelogs.flatMap(({ warnings }) => warnings),
      ...versions.warnings,
      ...fragments.warnings,
      ...clashes,
      ...forgotten,
      ...automation.warnings,
    ],
  };
}

/** Fragments stay unless their words have gone into a changelog, or none is wanted. */
async function consumeFragments(step: Step, { release, lead, dir }: Facts, changelogs: Planned[]): Promise<Edits> {
  if (release.fragments.length === 0 || lead.tagged) return { edits: [], warnings: [] };
  const unwritten = changelogs.find(
    (each) => each.release.fragments.length > 0 && each.changelog && !each.hasFragments,
  );
  if (unwritten) return { edits: [], warnings: [say("changelog.fragments_stay", { path: unwritten.survey.path })] };
  const section = changelogs[0]?.changelog?.section;
  const { fragmentEdits } = await import("../../files/fragments/edits.ts");
  return { edits: await step("fragments", async () => fragmentEdits(await dir(), release, section)), warnings: [] };
}

/** The first edit of a file wins. */
function onePerFile(edits: FileEdit[]): [FileEdit[], Said[]] {
  const kept = new Map<string, FileEdit>();
  const clashes: Said[] = [];
  for (const edit of edits) {
    const first = kept.get(edit.path);
    if (!first) kept.set(edit.path, edit);
    else if (first.diff !== edit.diff) clashes.push(say("bump.clash", { path: edit.path }));
  }
  return [[...kept.values()], clashes];
}

async function bumpVersions(
  { world, signal, step }: Run,
  { request, lead: release, settings, ...facts }: Facts,
): Promise<Edits> {
  if (release.tagged) return { edits: [], warnings: [] };
  const dir = await facts.dir();
  const { command } = settings.version;
  if (!command) return planVersionFiles(dir, overMerged(facts), settings, facts.today);

  const { runOnCopy } = await import("../../testing/command.ts");
  const { commit, version, tag } = release;
  const path = folderOf(facts.release);
  const { sandbox } = world.repository(request.repo);
  const job = {
    dir,
    commit,
    path,
    command,
    env: { VERSION: version, TAG: tag },
    setup: settings.tests.setup,
    sandbox,
    signal,
  };
  try {
    const files = await world.testSlot(
      () => runOnCopy(job),
      () => step.under("commit", "main").note(say("progress.queued")),
    );
    const edits: FileEdit[] = [];
    for (const file of files)
      edits.push(editFromContents(file.path, await readAt(dir, commit, file.path), file.content));
    return { edits, warnings: edits.length > 0 ? [] : [say("bump.no_change")] };
  } catch (error) {
    const { problem, fix } = failureOf(error);
    return { edits: [], warnings: [say("bump.failed", { problem, fix })], broken: true };
  }
}

function overMerged({ release, merged }: Pick<Facts, "release" | "merged">): Release {
  if (!merged) return release;
  const replaces = [merged.offered, merged.chosen].filter((version) => version !== undefined);
  const [lead, ...others] = release.packages;
  const followers = others.map((each) => (each.lockstep ? { ...each, replaces } : each));
  return { ...release, packages: [{ ...lead, replaces }, ...followers] };
}

async function surveyWorkflows(
  { world }: Run,
  { request, release, lead, dir }: Facts,
  paths: string[],
): Promise<Automation> {
  if (!world.publishes) return { workflows: [], watched: [], warnings: [] };
  const { config, github } = world.repository(request.repo);
  const { surveyAutomation } = await import("../../github/workflows.ts");
  return surveyAutomation(await dir(), lead, {
    config,
    tags: tagsOf(release),
    paths,
    onGitHub: github !== null,
    signs: world.committer.signingKey !== null,
    hasJobToken: world.hasJobToken,
  });
}
