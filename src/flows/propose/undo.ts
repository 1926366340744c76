import { isDeepStrictEqual } from "node:util";
import type { Proposal } from "../../record/proposal.ts";
import { eventsOf } from "../../record/view.ts";
import type { Run } from "../run.ts";

/** What a revision writes into the repository's files, whatever its version. */
export const wordsInFiles = ({ documents, dropped, added }: Proposal): unknown => [
  documents.map(({ changelog }) => changelog?.draft.entries),
  dropped,
  added,
];

const wordsIn = (proposal: Proposal): unknown => [
  wordsInFiles(proposal),
  proposal.documents.map(({ notes }) => [notes.draft.entries, notes.markdown !== notes.generated && notes.markdown]),
];

/** The revision that `undo` returns to: the latest with other words. Each further `undo` goes further back. */
export const earlierWords = ({ log }: Run, proposal: Proposal): Proposal | undefined =>
  eventsOf(log.events, "proposal")
    .map(({ data }) => data)
    .filter(({ repo, revision }) => repo === proposal.repo && revision < (proposal.wordsOf ?? proposal.revision))
    .findLast((earlier) => !isDeepStrictEqual(wordsIn(earlier), wordsIn(proposal)));
