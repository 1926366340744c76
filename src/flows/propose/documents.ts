// Gathers what the writers wrote for each package.

import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { disagreements, leftOut, renderNotes } from "../../../agents/writing/index.ts";
import type { Said } from "../../base/said.ts";
import { say, says } from "../../messages/say.ts";
import type { Documents, Proposal } from "../../record/proposal.ts";
import type { Planned } from "./changelogs.ts";
import type { Written } from "./writers.ts";

export type Gathered = Pick<Proposal, "documents" | "leftOut"> & { disagreements: Said[]; warnings: Said[] };

export function gatherDocuments(notes: Written[], changelogs: Planned[]): Gathered {
  const packages = notes.map((each, index) => ({ ...each, changelog: changelogs[index]?.changelog ?? null }));
  const [first, ...others] = packages.map(documentsOf);
  if (!first) throw new Error("A release has at least one package.");

  // A change that one package describes is not left out, whatever another makes of it.
  const omitted = new Map<string, Proposal["leftOut"][number]>();
  const described = new Set<string>();
  for (const { release, draft, changelog } of packages) {
    const own = new Map(leftOut(draft, changelog?.draft ?? draft, release).map((each) => [each.id, each]));
    for (const { id } of release.changes) if (!own.has(id)) described.add(id);
    for (const [id, omission] of own) omitted.set(id, omission);
  }
  return {
    documents: [first, ...others],
    leftOut: [...omitted.values()].filter(({ id }) => !described.has(id)),
    disagreements: packages.flatMap(({ tag, release, survey, draft, changelog }) =>
      tag ? disagreements(draft, changelog?.draft ?? draft, release, survey) : [],
    ),
    warnings: packages.flatMap((each) => [
      ...each.draft.warnings,
      ...(each.changelog?.draft.warnings ?? []),
      ...uncarried(each),
    ]),
  };
}

/** An entry that a shipped change did not write itself, or that was reworded since, goes into the changelog as it is. */
function uncarried({ release, survey }: Written): Said[] {
  const changes = release.changes.filter(
    ({ id, skipped }) => says(skipped, "skip.shipped") && survey.described.includes(id),
  );
  return changes.length > 0 && !release.tagged
    ? [say("hotfix.uncarried", { changes: changes.map(({ id }) => id) })]
    : [];
}

function documentsOf({ release, tag, draft, previous, changelog }: Written & Pick<Documents, "changelog">): Documents {
  const generated = release.nothingToRelease ? "" : renderNotes(draft, release);
  const markdown = previous ? keepEdits(previous.notes.generated, previous.notes.markdown, generated) : generated;
  return { path: release.path, tag, notes: { markdown, generated, draftedBy: draft.draftedBy, draft }, changelog };
}
