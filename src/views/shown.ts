import type { Documents, Proposal } from "../record/proposal.ts";
import type { RunView } from "../record/view.ts";

export function withSections(
  [first, ...others]: Proposal["documents"],
  sections: Record<string, string>,
): Proposal["documents"] {
  const edited = ({ changelog, ...rest }: Documents): Documents => ({
    ...rest,
    changelog: changelog && { ...changelog, section: sections[changelog.path] ?? changelog.section },
  });
  return [edited(first), ...others.map(edited)];
}

/** The proposal, with each changelog section as it now stands in the pull request. */
export function asShown({ proposal, publication }: RunView): Proposal | null {
  if (!proposal || !publication?.sections || publication.revision !== proposal.revision) return proposal;
  return { ...proposal, documents: withSections(proposal.documents, publication.sections) };
}
