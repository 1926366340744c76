import type { Proposal } from "../record/proposal.ts";
import type { RunView } from "../record/view.ts";

/** What `--json` prints. Scripts rely on these names, so fields may be added but never changed. */
export function proposalJson(proposal: Proposal): Record<string, unknown> {
  const { release, verdict, notes, changelog, tests, edits, warnings, usage, summary, revision } = proposal;
  const { version, tag, previousTag, commit, branch, versionReason } = release;
  const reasons = new Map(proposal.leftOut.map(({ id, reason }) => [id, reason]));
  return {
    version,
    tag,
    previousTag,
    commit,
    branch,
    verdict,
    revision,
    versionReason,
    summary,
    changes: release.changes.map((change) => ({ ...change, skipped: reasons.get(change.id) ?? null })),
    notes: { markdown: notes.markdown, draftedBy: notes.draftedBy },
    changelog: { path: changelog.path, section: changelog.section, draftedBy: changelog.draftedBy },
    tests,
    files: edits.map(({ path, diff }) => ({ path, diff })),
    warnings,
    usage,
  };
}

export const publicationJson = ({ state, publication }: RunView): Record<string, unknown> | null =>
  publication && { state, ...publication };
