// Edits to a changelog after the release: its section is put on another branch, or is marked.

import { linesToDrop, rewritten } from "./merged.ts";
import { type Block, DEFINITION, type Outline, readOutline } from "./outline.ts";
import { withLines } from "./picked.ts";
import { compare, contentOf, isEntry, nearestTo, type Section, sectionOf, sectionsOf } from "./sections.ts";
import { placeOf } from "./splice.ts";
import { squeezed } from "./unreleased.ts";

interface Transplant {
  path: string;
  version: string;
  /** The ids of the changes that it has released. */
  changes: string[];
  /** What those changes wrote among the unreleased entries. */
  entries?: string[];
}

/**
 * `target` with the version's section from `source`, and without the unreleased entries that the section has released.
 * Null if `source` has no such section.
 */
export async function withSectionFrom(
  source: Buffer,
  target: Buffer,
  { path, version, changes, entries = [] }: Transplant,
): Promise<Buffer | null> {
  const [from, to] = [await readOutline(path, source), await readOutline(path, target)];
  const sections = sectionsOf(to);
  const section = sectionOf(sectionsOf(from), version);
  if (sectionOf(sections, version)) return target;
  if (!section) return null;

  const content = contentOf(from, section);
  const released = new Set([...entries, ...content.filter(isEntry).map(squeezed)]);
  const isReleased = (text: string): boolean => {
    const cited = text.match(/#\d+\b/g) ?? [];
    return released.has(text) || (cited.length > 0 && cited.every((id) => changes.includes(id)));
  };
  const dropped = sections
    .filter(({ unreleased }) => unreleased)
    .flatMap((open) => {
      const gone = contentOf(to, open).filter((block) => isEntry(block) && isReleased(squeezed(block)));
      const lines = linesToDrop(to, open, gone);
      // Where entries stand apart, each takes its blank line along.
      const isApart = ({ start, end }: Block): boolean =>
        !to.lines[start - 1]?.trim() && !to.lines[end]?.trim() && !lines.has(start - 1);
      return [...lines, ...gone.filter(isApart).map(({ start }) => start - 1)];
    });

  // What each old line, and the end of the file, becomes.
  const slots = [...to.lines.map((line, at) => (dropped.includes(at) ? [] : [line])), []];
  const nearest = nearestTo(sections, version);
  const { at, before, after } = placeOf({ outline: to, sections, marked: null }, nearest, version);
  const lines = from.lines.slice(section.start, content.at(-1)?.end ?? section.body);
  const isNewest = nearest.every((other) => compare(other.version, version) < 0);
  const link = definitionOf(from, version);
  const beside = nearest.map((other) => definitionOf(to, other.version)).find((line) => line >= 0);
  if (link >= 0 && !isWithin(section, link, lines)) {
    const gap = beside === undefined ? [""] : [];
    slots[beside ?? to.lines.length]?.unshift(...gap, from.lines[link] ?? "");
  }
  const [open, moved] = [definitionOf(to, "unreleased"), from.lines[definitionOf(from, "unreleased")]];
  if (isNewest && open >= 0 && moved) slots[open] = [moved];
  slots[at]?.unshift(...before, ...lines, ...after);
  return withLines(to, slots.flat());
}

const isWithin = ({ start }: Section, line: number, lines: string[]): boolean =>
  start <= line && line < start + lines.length;

/** The line that gives a heading its link, or -1. */
const definitionOf = ({ lines }: Outline, name: string): number =>
  lines.findIndex((line) => {
    const [, markdown, rst] = DEFINITION.exec(line) ?? [];
    return (markdown ?? rst)?.toLowerCase().replace(/^v(?=\d)/, "") === name.toLowerCase();
  });

/** The file with `mark` at the end of a version's heading. Null if it has no such section. */
export async function withMark(path: string, bytes: Buffer, version: string, mark: string): Promise<Buffer | null> {
  const outline = await readOutline(path, bytes);
  const heading = sectionOf(sectionsOf(outline), version)?.heading;
  const old = heading && outline.lines[heading.line];
  if (!heading || !old) return null;
  if (/\byanked\b/i.test(old)) return bytes;
  // Closing marks and attributes stay last.
  const title = old.replace(/(?: +[#=]+| +\{[^{}]*\})? *$/, (end) => ` ${mark}${end}`);
  return rewritten(outline, (line, at) => {
    if (at === heading.line) return line.replace(old, () => title);
    const isAdornment = heading.start <= at && at < heading.end;
    // reStructuredText rejects an underline that is shorter than its title.
    return isAdornment ? line.replace(/^\S+/, (marks) => marks.padEnd(title.length, marks.charAt(0))) : line;
  });
}
