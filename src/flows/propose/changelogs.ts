import { changelogEntries } from "../../../agents/writing/index.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { planChangelog } from "../../files/changelog.ts";
import type { ChangelogEntry, ChangelogPlan } from "../../files/types.ts";
import type { Documents, Entry } from "../../record/proposal.ts";
import { eventsOf } from "../../record/view.ts";
import type { Run } from "../run.ts";
import type { Facts } from "./facts.ts";
import { forEachPackage, keepsChangelog, type Written } from "./writers.ts";

/** A package's changelog, as the release commit leaves it. */
export type Planned = Written &
  Pick<ChangelogPlan, "edit" | "hasFragments" | "warnings"> &
  Pick<Documents, "changelog">;

/** Where people keep the changelog by hand, it gets only the entries for the changes in `added`. */
export function planChangelogs(run: Run, facts: Facts, written: Written[], added: string[]): Promise<Planned[]> {
  const { settings, today, dir } = facts;
  const isLate = arrivedSinceMerge(run);
  return forEachPackage(written, async (each): Promise<Planned> => {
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
      : await step("plan", async () => planChangelog(await dir(), release, settings, lines(entries), today));
    const changelog = { path: survey.path, section, draftedBy: draft.draftedBy, draft, suggested };
    return { ...each, ...plan, changelog };
  });
}

/** The changelog as an earlier revision's commit has it. */
export const asCommitted = (each: Written): Planned => ({
  ...each,
  changelog: each.previous?.changelog ?? null,
  edit: null,
  warnings: [],
});

/** A release pull request that was merged but not tagged has left a section, which lacks such entries. */
function arrivedSinceMerge(run: Run): (entry: Entry) => boolean {
  const events = eventsSoFar(run);
  const offered = eventsOf(events, "publication").findLast(({ data }) => data.pr !== null)?.data.revision;
  const written = eventsOf(events, "proposal").find(({ data }) => data.revision === offered)?.data.release.changes;
  return ({ changes }) => !!written && !written.some(({ id }) => changes.includes(id));
}
