// The notes of all packages as one text, which people read and edit as a whole.

import { ReleaseError } from "../base/errors.ts";
import { shortenMarkdown, withoutHtmlComments } from "../base/markdown.ts";
import type { Documents, Proposal } from "../record/proposal.ts";

type All = Proposal["documents"];

const headingOf = ({ tag }: Documents): string => `# ${tag}`;

export function joinNotes(documents: All, which: "markdown" | "generated" = "markdown"): string {
  const tagged = documents.filter(({ tag }) => tag);
  if (tagged.length === 1) return documents[0].notes[which];
  return tagged.map((each) => `${headingOf(each)}\n\n${each.notes[which]}`).join("\n");
}

/** Gives each package its part of an edited text. */
export function withNotes(documents: All, text: string): All {
  const tagged = documents.filter(({ tag }) => tag);
  const parts = tagged.length === 1 ? new Map([[headingOf(documents[0]), text]]) : split(text, tagged.map(headingOf));
  const edited = (each: Documents): Documents => ({
    ...each,
    notes: { ...each.notes, markdown: parts.get(headingOf(each)) ?? each.notes.markdown },
  });
  const [first, ...others] = documents;
  return [edited(first), ...others.map(edited)];
}

function split(text: string, headings: string[]): Map<string, string> {
  const parts = new Map<string, string[]>();
  // Words above the first heading are the first package's.
  let lines: string[] = [];
  for (const line of text.split(/\r?\n/)) {
    if (!headings.includes(line.trim()) || parts.has(line.trim())) lines.push(line);
    else {
      if (parts.size > 0) lines = [];
      parts.set(line.trim(), lines);
    }
  }
  const missing = headings.find((heading) => !parts.has(heading));
  if (missing)
    throw new ReleaseError("notes_heading", {
      problem: `The edited notes lack the line "${missing}", so it is unclear which of them are that package's.`,
      fix: "Put the line back above its notes, and try again.",
    });
  return new Map([...parts].map(([heading, own]) => [heading, `${own.join("\n").trim()}\n`]));
}

const HIGHLIGHTS = { entries: 5, length: 1500 };

/** The top of the notes as they were approved: their opening words and their first entries. */
export function highlightsOf(documents: All): string {
  const [notes = ""] = withoutHtmlComments(joinNotes(documents)).split(/^#+ (?:new )?contributors/im);
  const after = [...notes.matchAll(/^[-*+] /gm)][HIGHLIGHTS.entries];
  return shortenMarkdown(notes, Math.min(after ? after.index + 4 : notes.length, HIGHLIGHTS.length), "…").trim();
}
