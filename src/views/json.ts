import { english } from "../base/said.ts";
import { leadOf } from "../record/packages.ts";
import type { Documents, FileEdit, Proposal } from "../record/proposal.ts";
import type { Bumped } from "../record/release.ts";
import type { RunView } from "../record/view.ts";
import { apiJson } from "./api.ts";

// What `--json` prints. Scripts rely on these names, so fields may be added but never changed.

/** The fields at the top describe the first package. */
export function proposalJson(proposal: Proposal): Record<string, unknown> {
  const { release, verdict, documents, tests, edits, next, warnings, usage, summary, revision } = proposal;
  const lead = leadOf(release);
  const written = new Map(documents.map((each) => [each.path, documentsJson(each)]));
  const reasons = new Map(proposal.leftOut.map(({ id, reason }) => [id, english(reason)]));
  const readings = new Map(
    proposal.readings?.map(({ change, by, effect, migration, quotes }) => [change, { by, effect, migration, quotes }]),
  );
  return {
    version: lead.version,
    tag: lead.tag,
    previousTag: lead.previous?.tag ?? null,
    commit: release.commit,
    branch: release.branch,
    verdict,
    revision,
    versionReason: english(lead.why),
    summary: english(summary),
    packages: release.packages.map((bumped) => ({
      ...packageJson(bumped),
      ...(documents.length > 1 && written.get(bumped.path)),
    })),
    changes: release.changes.map(({ id, pr, commits, authors, title, scope, category, breaking }) => ({
      ...{ id, pr, commits, authors, title, scope, category, breaking },
      skipped: reasons.get(id) ?? null,
      reading: readings.get(id) ?? null,
    })),
    api: release.api && apiJson(release.api),
    ...documentsJson(documents[0]),
    tests: {
      ...tests,
      failures: tests.failures.map((test) => ({ ...test, finding: english(test.finding) })),
      headline: english(tests.headline),
      ...(tests.checks && { checks: tests.checks.map((check) => ({ ...check, why: english(check.why ?? "") })) }),
      warnings: tests.warnings.map(english),
    },
    files: edits.map(fileJson),
    ...(next && { next: { version: next.version, files: next.edits.map(fileJson) } }),
    warnings: warnings.map(english),
    usage,
  };
}

export const packageJson = ({ name, path, version, tag, previous }: Bumped): Record<string, string | null> => ({
  ...{ name, path, version, tag },
  previousTag: previous?.tag ?? null,
});

function documentsJson({ notes, changelog }: Documents): Record<string, unknown> {
  const { path = null, section = "", draftedBy = "rules", suggested = [] } = changelog ?? {};
  return {
    notes: { markdown: notes.markdown, draftedBy: notes.draftedBy },
    changelog: { path, section, draftedBy, ...(suggested.length > 0 && { suggested }) },
  };
}

const fileJson = ({ path, diff, why }: FileEdit): Record<string, string> => ({
  path,
  diff,
  ...(why && { why: english(why) }),
});

export const publicationJson = ({ state, publication }: RunView): Record<string, unknown> | null =>
  publication && {
    state,
    ...publication,
    done: publication.done.map(english),
    notDone: publication.notDone.map(english),
  };
