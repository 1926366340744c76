// Entries that wait above the last release, with no heading of their own.
import { isCategory } from "./categories.ts";
import { type Block, blocksOf, type Outline } from "./outline.ts";
import { isEntry, isOldestFirst, type Section, sectionsOf } from "./sections.ts";
import { isWriting, type Pending } from "./unreleased.ts";

const preambleOf = (outline: Outline, [first]: Section[]): Block[] =>
  first ? blocksOf(outline, { start: 0, end: first.start }) : [];

/** Null unless the changelog at the previous tag shows that they are new: a list there may be of contents or of rules. */
export async function headlessIn(
  outline: Outline,
  sections: Section[],
  earlier: () => Promise<Outline | null>,
): Promise<Pending | null> {
  const [first] = sections;
  if (!first || first.unreleased || isOldestFirst(sections)) return null;
  const preamble = preambleOf(outline, sections);
  const isListed = (block: Block): boolean =>
    isEntry(block) || (block.kind === "heading" && block.level > first.heading.level && isCategory(block.text));
  const at = preamble.findLastIndex((block) => !isListed(block));
  const [above, move] = [preamble[at], preamble.slice(at + 1)];
  const before = move.some(isWriting) ? await earlier() : null;
  if (!before || !move[0]) return null;
  const then = preambleOf(before, sectionsOf(before));
  const isNew = before.lines.includes(outline.lines[first.heading.line] ?? "") && !then.some(isEntry);
  // New words above a new list introduce it.
  if (!isNew || (above && !then.some(({ text }) => text === above.text))) return null;
  const { start } = move[0];
  const heading = { start, end: start, line: start, level: first.heading.level, title: "" };
  const section = { start, end: first.start, body: start, heading, version: null, unreleased: true };
  return { section, becomesRelease: true, move, stay: [], held: [], dropped: [], restored: [], keepsLink: true };
}
