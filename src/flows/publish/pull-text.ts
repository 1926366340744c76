import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { shortenMarkdown } from "../../base/markdown.ts";
import type { Proposal } from "../../record/proposal.ts";
import { joinNotes } from "../../views/notes.ts";
import type { Run } from "../run.ts";
import { revisionOf } from "./job.ts";

// A description holds 65,536 characters, and people need room for their own.
const LONGEST_NOTES = 50_000;
const NOTES = /<!-- slipway:notes (\S+) (\d+) -->\n?([\s\S]*?)\n?<!-- slipway:end -->/;

const shown = ({ documents }: Proposal): string =>
  shortenMarkdown(joinNotes(documents), LONGEST_NOTES, "The rest is left out here, but not from the release.").trim();

/** The run whose notes a release pull request's description holds. */
export const runIn = (body: string): string | undefined => NOTES.exec(body)?.[1];

/** `notes`, with whatever people changed in the description since this run last wrote it. */
export function withEditsFrom(body: string, run: Run, notes: string): string {
  const [, id, revision, edited = ""] = NOTES.exec(body) ?? [];
  const written = id === run.id ? revisionOf(run, Number(revision)) : undefined;
  if (!written || edited.trim() === shown(written)) return notes;
  return keepEdits(`${shown(written)}\n`, `${edited.trim()}\n`, `${notes.trim()}\n`);
}

/** The description for a revision. Text outside the notes is people's own, and stays as it is. */
export function descriptionFor(run: Run, proposal: Proposal, body: string | null): string {
  const mark = `<!-- slipway:notes ${run.id} ${proposal.revision} -->`;
  if (body?.includes(mark)) return body;
  const block = `${mark}\n${withEditsFrom(body ?? "", run, shown(proposal)).trim()}\n<!-- slipway:end -->`;
  if (body !== null && NOTES.test(body)) return body.replace(NOTES, () => block);
  const intro =
    "Merging this makes the release, once it is approved. Edits to these notes and to the changelog are kept.";
  return `${body || intro}\n\n${block}`;
}
