// The notes in a release pull request's description, where people may edit them.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { shortenMarkdown } from "../../base/markdown.ts";
import type { Proposal } from "../../record/proposal.ts";
import { joinNotes } from "../../views/notes.ts";
import type { Run } from "../run.ts";
import { revisionOf } from "./job.ts";

// A description holds 65,536 characters. The notes are in it twice, and people need room for their own words.
const LONGEST_NOTES = 36_000;
const LONGEST_COPY = 24_000;
const START = /<!-- slipway:notes (\S{1,80}) (\d{1,9}) -->\n?/;
const CUT = "The rest is left out here, but not from the release.";
const END = "<!-- slipway:end -->";
const COPY = /^\n<!-- slipway:as-written ([\w+/=]+) -->/;

interface Marked {
  before: string;
  run: string;
  revision: number;
  notes: string;
  /** The notes before anyone's edits, compressed. A run that did not write them has nothing else to compare with. */
  copy: string | undefined;
  after: string;
}

/** The notes may quote the marks, so the first start and the last end count. */
function parse(body: string): Marked | null {
  const start = START.exec(body);
  if (!start) return null;
  const rest = body.slice(start.index + start[0].length);
  const end = rest.includes(END) ? rest.lastIndexOf(END) : rest.length;
  const after = rest.slice(end + END.length);
  return {
    before: body.slice(0, start.index),
    run: start[1] ?? "",
    revision: Number(start[2]),
    notes: rest.slice(0, end).trim(),
    copy: COPY.exec(after)?.[1],
    after: after.replace(COPY, ""),
  };
}

const shown = ({ documents }: Proposal): string => shortenMarkdown(joinNotes(documents), LONGEST_NOTES, CUT).trim();

/** The notes in a description, word for word, if it holds all of them. */
export function notesIn(body: string): string | undefined {
  const notes = parse(body)?.notes;
  return notes && !notes.includes(CUT) ? `${notes}\n` : undefined;
}

/** The run whose notes a description holds. */
export const runIn = (body: string): string | undefined => parse(body)?.run;

/** The revision of this run whose notes a description holds. */
export function revisionIn(body: string, run: Run): Proposal | undefined {
  const marked = parse(body);
  return marked?.run === run.id ? revisionOf(run, marked.revision) : undefined;
}

function unpack(copy: string | undefined): string | undefined {
  try {
    return copy && inflateRawSync(Buffer.from(copy, "base64"), { maxOutputLength: 4 * LONGEST_NOTES }).toString();
  } catch {
    // Someone's edit has damaged it.
    return undefined;
  }
}

/** `notes`, with whatever people changed in the description since Slipway last wrote it. */
export function withEditsFrom(body: string, run: Run, notes: string): string {
  const marked = parse(body);
  const own = revisionIn(body, run);
  const written = own ? shown(own) : unpack(marked?.copy);
  if (!marked || written === undefined || marked.notes === written) return notes;
  return keepEdits(`${written}\n`, `${marked.notes}\n`, `${notes.trim()}\n`);
}

/** The description for a revision. Text outside the notes is people's own, and stays as it is. */
export function descriptionFor(run: Run, proposal: Proposal, body: string | null): string {
  const marked = parse(body ?? "");
  if (body && marked?.run === run.id && marked.revision === proposal.revision) return body;
  const copy = deflateRawSync(shown(proposal)).toString("base64");
  const block = [
    `<!-- slipway:notes ${run.id} ${proposal.revision} -->`,
    withEditsFrom(body ?? "", run, shown(proposal)).trim(),
    END,
    ...(copy.length <= LONGEST_COPY ? [`<!-- slipway:as-written ${copy} -->`] : []),
  ].join("\n");
  if (marked) return marked.before + block + marked.after;
  const intro =
    "Merging this makes the release, once it is approved. Edits to these notes and to the changelog are kept.";
  return `${body || intro}\n\n${block}`;
}
