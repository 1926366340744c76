import type { Draft } from "../../src/record/proposal.ts";
import { writeDraft } from "./draft.ts";
import { CHANGELOG, NOTES } from "./forms.ts";
import type { WriterJob } from "./types.ts";

export { disagreements, leftOut } from "./compare.ts";
export { changelogEntries, renderNotes } from "./render.ts";

// The agents are loaded only when there is a model, since zod alone takes longer than a run without one.
export const writeNotes = (job: WriterJob): Promise<Draft> =>
  writeDraft(job, NOTES, async () => (await import("../release-notes.ts")).releaseNotesAgent);

export const writeChangelog = (job: WriterJob): Promise<Draft> =>
  writeDraft(job, CHANGELOG, async () => (await import("../changelog.ts")).changelogAgent);
