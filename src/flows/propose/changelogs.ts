import { changelogEntries } from "../../../agents/writing/index.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { amend } from "../../files/changelog/merged.ts";
import { planChangelog } from "../../files/changelog.ts";
import type { SharedEntry } from "../../files/member-changelogs.ts";
import type { ChangelogEntry, ChangelogPlan } from "../../files/types.ts";
import { partsIn } from "../../record/packages.ts";
import type { Documents, Entry } from "../../record/proposal.ts";
import type { Bumped, Change } from "../../record/release.ts";
import { revisionIn } from "../publish/pull-text.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";
import { asWritten, forEachPackage, keepsChangelog, type Written } from "./writers.ts";

/** A package's changelog, as the release commit leaves it. */
export type Planned = Written &
  Pick<ChangelogPlan, "edit" | "hasFragments" | "warnings"> &
  Pick<Documents, "changelog">;

/** Where people keep the changelog by hand, it gets only the entries for the changes in `added`. */
export async function planChangelogs(
  run: Run,
  facts: Facts,
  written: Written[],
  { added, dropped }: { added: string[]; dropped: string[] },
): Promise<Planned[]> {
  const { settings, today, merged, dir } = facts;
  const isLate = arrivedSinceMerge(run, facts);
  const planned = await forEachPackage(written, async (each): Promise<Planned> => {
    const { release, survey, draft, within } = each;
    if (!keepsChangelog(facts)) return { ...each, changelog: null, edit: null, warnings: [] };
    const lines = (entries: Entry[]): ChangelogEntry[] => changelogEntries({ ...draft, entries }, release);
    const goesIn = (entry: Entry): boolean =>
      !survey.byHand ||
      !!settings.addMissingEntries ||
      entry.changes.some((id) => added.includes(id)) ||
      (!!survey.finished && isLate(entry));
    const entries = draft.entries.filter(goesIn);
    const suggested = draft.entries
      .filter((entry) => !goesIn(entry))
      .flatMap((entry) => lines([entry]).map(({ markdown }) => ({ changes: entry.changes, markdown })));
    // Under the writer, because it follows from the writer's words.
    const step = within(run.step.under("commit").under("changelog", "changelog"));
    const { section, ...plan } = release.nothingToRelease
      ? { section: "", edit: null, warnings: [] }
      : await step("plan", async () => {
          const plan = await planChangelog(await dir(), asWritten(facts, release), settings, lines(entries), today);
          const isMerged = merged && survey.finished;
          return isMerged
            ? amend(await dir(), release, plan, { written: asWritten(facts, release).version, dropped })
            : plan;
        });
    const changelog = { path: survey.path, section, draftedBy: draft.draftedBy, draft, suggested };
    return { ...each, ...plan, changelog };
  });
  return withMembers(run, facts, planned);
}

/** Adds, after the others, the changelogs of the packages that only keep step. They have no documents of their own. */
async function withMembers(run: Run, facts: Facts, planned: Planned[]): Promise<Planned[]> {
  const { release, today, dir } = facts;
  const [lead, ...others] = planned;
  const members = release.packages.filter(({ lockstep, path }) => lockstep && path);
  if (!lead || members.length === 0 || !keepsChangelog(facts) || release.nothingToRelease) return planned;
  const plans = await run.step.under("commit").under("changelog", "changelog")("members", async () => {
    const { planMemberChangelogs } = await import("../../files/member-changelogs.ts");
    const partFor = partsIn(release);
    const parts = members.map((member) => partFor(underSharedTags(member, planned)));
    const taken = planned.map(({ survey }) => survey.path);
    return planMemberChangelogs(await dir(), parts, planned.flatMap(toShare), taken, today);
  });
  // A project that keeps its changelogs with its packages wants no other at the root.
  const isUnwanted = lead.edit?.action === "create" && !lead.hasFragments && !facts.settings.changelog;
  return [
    isUnwanted && plans.some(({ edit }) => edit) ? { ...lead, edit: null } : lead,
    ...others,
    ...plans.map(({ path, edit, warnings }) => ({
      ...lead,
      survey: { ...lead.survey, path },
      changelog: null,
      edit,
      warnings,
    })),
  ];
}

/** A member with no tag links to the tags that it shares, even if it sat out the last release. */
function underSharedTags(member: Bumped, planned: Planned[]): Bumped {
  const leader = planned.find(({ release }) => release.version === member.version)?.release;
  if (member.tag || !leader) return member;
  const previous = member.previous && { ...member.previous, tag: leader.previous?.tag ?? null };
  return { ...member, tag: leader.tag, previous };
}

/** A draft's entries, and the titles of the changes that it passed over because people had described them. */
function toShare({ release, draft, survey }: Written): SharedEntry[] {
  const byId = new Map(release.changes.map((change) => [change.id, change]));
  const changesOf = (ids: string[]): Change[] => ids.flatMap((id) => byId.get(id) ?? []);
  const drafted = new Set(draft.entries.flatMap(({ changes }) => changes));
  const described = changesOf(survey.described.filter((id) => !drafted.has(id)));
  return [
    ...draft.entries
      .toSorted((a, b) => Number(b.breaking) - Number(a.breaking))
      .flatMap((entry) =>
        changelogEntries({ ...draft, entries: [entry] }, { ...release, changes: changesOf(entry.changes) }).map(
          (line) => ({ ...line, changes: changesOf(entry.changes) }),
        ),
      ),
    ...described.map((change) => ({
      category: change.category,
      markdown: escapeMarkdown(change.title) + (change.pr === null ? "" : ` (#${change.pr})`),
      changes: [change],
    })),
  ];
}

/** The changelog as an earlier revision's commit has it. */
export const asCommitted = (each: Written): Planned => ({
  ...each,
  changelog: each.previous?.changelog ?? null,
  edit: null,
  warnings: [],
});

/** A release pull request that was merged but not tagged has left a section, which lacks such entries. */
function arrivedSinceMerge(run: Run, { merged, release }: Facts): (entry: Entry) => boolean {
  if (!merged) return () => false;
  const upToMerge = release.changes.findIndex(({ commits }) => commits.includes(merged.commit));
  // Only the run that opened it knows which of the changes before the merge it held.
  const written = revisionIn(merged.body, run)?.release.changes ?? release.changes.slice(0, upToMerge);
  return ({ changes }) => !written.some(({ id }) => changes.includes(id));
}
