import { changelogEntries } from "../../../agents/writing/index.ts";
import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { together } from "../../base/step.ts";
import { readAt } from "../../base/tree.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { planChangelog } from "../../files/changelog.ts";
import { editFromContents } from "../../files/edit.ts";
import type { ChangelogSurvey } from "../../files/types.ts";
import { forgottenFiles } from "../../files/versions/forgotten.ts";
import { planVersionFiles } from "../../files/versions.ts";
import { say } from "../../messages/say.ts";
import type { Draft, Entry, FileEdit, Proposal } from "../../record/proposal.ts";
import { eventsOf } from "../../record/view.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";

interface Edits {
  edits: FileEdit[];
  warnings: Said[];
  /** The repository's own version command failed, which blocks the release. */
  broken?: boolean;
}

export interface ReleaseCommit extends Required<Edits> {
  /** The changelog's new section. */
  section: string;
  workflows: Said[];
}

/** The release commit of an earlier revision, as it stands. */
export const commitOf = ({ changelog: { section }, edits, workflows, verdict, tests }: Proposal): ReleaseCommit => ({
  section,
  edits,
  workflows,
  warnings: [],
  broken: verdict === "blocked" && tests.status !== "failed",
});

/** What the release commit will change, and what pushing it will set off. */
export async function planReleaseCommit(
  run: Run,
  facts: Facts,
  surveying: Promise<ChangelogSurvey>,
  writing: Promise<Draft>,
): Promise<ReleaseCommit> {
  const { lead: release, settings, today, dir } = facts;
  const step = run.step.under("commit");
  if (release.nothingToRelease) return { section: "", edits: [], warnings: [], workflows: [], broken: false };
  const bumping = step("versions", () => bumpVersions(run, facts));
  const [changelog, versions, forgotten] = await together([
    writing.then((draft) => {
      const [entries, late] = [changelogEntries(draft, release), changelogEntries(sinceMerged(run, draft), release)];
      // Under the writer, because it follows from the writer's words.
      return step.under("changelog", "changelog")("plan", async () =>
        planChangelog(await dir(), release, settings, entries, today, late),
      );
    }),
    bumping,
    together([surveying, bumping]).then(([survey, { edits }]) => {
      const edited = [survey, ...edits].map(({ path }) => path);
      return step("forgotten", async () => forgottenFiles(await dir(), release, edited));
    }),
  ]);
  const clash = changelog.edit && versions.edits.some(({ path }) => path === changelog.path);
  const edits = [
    ...(changelog.edit ? [changelog.edit] : []),
    ...versions.edits.filter(({ path }) => !clash || path !== changelog.path),
  ];
  const paths = edits.map(({ path }) => path);
  const automation = await step("automation", () => surveyWorkflows(run, facts, paths));
  return {
    section: changelog.section,
    edits,
    workflows: automation.workflows,
    broken: versions.broken ?? false,
    warnings: [
      ...changelog.warnings,
      ...versions.warnings,
      ...(clash ? [say("bump.clash", { path: changelog.path })] : []),
      ...forgotten,
      ...automation.warnings,
    ],
  };
}

/** A release pull request that was merged but not tagged has left a section, which lacks the entries given here. */
function sinceMerged(run: Run, draft: Draft): Draft {
  const events = eventsSoFar(run);
  const offered = eventsOf(events, "publication").findLast(({ data }) => data.pr !== null)?.data.revision;
  const written = eventsOf(events, "proposal").find(({ data }) => data.revision === offered)?.data.release.changes;
  const isLate = ({ changes }: Entry): boolean => !!written && !written.some(({ id }) => changes.includes(id));
  return { ...draft, entries: draft.entries.filter(isLate) };
}

async function bumpVersions(
  { world, signal }: Run,
  { request, lead: release, settings, ...facts }: Facts,
): Promise<Edits> {
  if (release.tagged) return { edits: [], warnings: [] };
  const dir = await facts.dir();
  const { command } = settings.version;
  if (!command) return planVersionFiles(dir, facts.release, settings);

  const { runOnCopy } = await import("../../testing/command.ts");
  const { commit, path, version, tag } = release;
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
    const files = await world.testSlot(() => runOnCopy(job));
    const edits: FileEdit[] = [];
    for (const file of files)
      edits.push(editFromContents(file.path, await readAt(dir, commit, file.path), file.content));
    return { edits, warnings: edits.length > 0 ? [] : [say("bump.no_change")] };
  } catch (error) {
    const { problem, fix } = failureOf(error);
    return { edits: [], warnings: [say("bump.failed", { problem, fix })], broken: true };
  }
}

async function surveyWorkflows(
  { world }: Run,
  { request, lead: release, dir }: Facts,
  paths: string[],
): Promise<{ workflows: Said[]; warnings: Said[] }> {
  if (!world.publishes) return { workflows: [], warnings: [] };
  const { config, github } = world.repository(request.repo);
  const { surveyAutomation } = await import("../../github/workflows.ts");
  return surveyAutomation(await dir(), release, {
    config,
    paths,
    onGitHub: github !== null,
    signs: world.committer.signingKey !== null,
  });
}
