import { english } from "../base/said.ts";
import { leadOf } from "../record/packages.ts";
import type { Proposal } from "../record/proposal.ts";
import type { RunView } from "../record/view.ts";

// What `--json` prints. Scripts rely on these names, so fields may be added but never changed.

/** The fields at the top describe the first package. */
export function proposalJson(proposal: Proposal): Record<string, unknown> {
  const { release, verdict, notes, changelog, tests, edits, warnings, usage, summary, revision } = proposal;
  const lead = leadOf(release);
  const reasons = new Map(proposal.leftOut.map(({ id, reason }) => [id, english(reason)]));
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
    packages: release.packages.map(({ name, path, version, tag, previous }) => ({
      name,
      path,
      version,
      tag,
      previousTag: previous?.tag ?? null,
    })),
    changes: release.changes.map(({ id, pr, commits, authors, title, scope, category, breaking }) => ({
      ...{ id, pr, commits, authors, title, scope, category, breaking },
      skipped: reasons.get(id) ?? null,
    })),
    notes: { markdown: notes.markdown, draftedBy: notes.draftedBy },
    changelog: { path: changelog.path, section: changelog.section, draftedBy: changelog.draftedBy },
    tests: {
      ...tests,
      failures: tests.failures.map((test) => ({ ...test, finding: english(test.finding) })),
      headline: english(tests.headline),
      warnings: tests.warnings.map(english),
    },
    files: edits.map(({ path, diff }) => ({ path, diff })),
    warnings: warnings.map(english),
    usage,
  };
}

export const publicationJson = ({ state, publication }: RunView): Record<string, unknown> | null =>
  publication && {
    state,
    ...publication,
    done: publication.done.map(english),
    notDone: publication.notDone.map(english),
  };
