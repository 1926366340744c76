import type { PackageRelease } from "../../record/packages.ts";
import { blanks } from "../changelog/body.ts";
import { nameOf } from "../changelog/categories.ts";
import { ADORNMENT, type Block, type Outline } from "../changelog/outline.ts";
import type { Reading } from "../changelog/reading.ts";
import { contentOf, nearestTo } from "../changelog/sections.ts";
import { type Style, styleOf } from "../changelog/style.ts";

const SECTIONS_READ = 30;
const ENTRIES_COPIED = 12;

/** What the latest sections of a changelog look like. */
export interface Precedent {
  outline: Outline;
  style: Style;
  /** The blocks of each section, the nearest first. */
  sections: Block[][];
  /** What people have written for this release, which the fragments follow. */
  written: Block[];
  /** Entries stand under headings. */
  grouped: boolean;
  /** The level of a release's own heading. */
  level: number;
}

/** A heading and what stands under it. Each item is the lines of one entry. */
export interface Group {
  heading: string | null;
  depth: number;
  items: string[][];
}

export function precedentOf({ outline, sections, pending }: Reading, { version }: PackageRelease): Precedent {
  const nearest = nearestTo(sections, version).slice(0, SECTIONS_READ);
  const read = nearest.map((section) => ({ ...section, blocks: contentOf(outline, section) }));
  const listing = read.filter(({ blocks }) => blocks.some(({ kind }) => kind === "entry"));
  // Some projects give a patch release a bare list, and headings to the others.
  const isPatch = (text: string): boolean => /^\d+\.\d+\.[1-9]/.test(text);
  const alike = listing.filter((section) => isPatch(section.version) === isPatch(version));
  const hasHeadings = ({ blocks }: { blocks: Block[] }): boolean => blocks.some(({ kind }) => kind === "heading");
  const written = pending?.move ?? [];
  const isBegun = written.some(({ kind }) => kind === "entry");
  const models = isBegun ? [{ blocks: written }] : (alike.length > 1 ? alike : listing).slice(0, 2);
  return {
    outline,
    style: styleOf(outline, nearest, []),
    sections: read.map(({ blocks }) => blocks),
    written,
    grouped: models.length === 0 || models.some(hasHeadings),
    level: nearest[0]?.heading.level ?? 2,
  };
}

export const blocksIn = ({ sections }: Precedent, wanted: Block["kind"]): Block[] =>
  sections.flat().filter(({ kind }) => kind === wanted);

/** The entries to copy the form from: the last section's, and earlier ones when it has few. */
export function latestEntries({ sections }: Precedent, isTypical: (entry: string) => boolean): string[] {
  const entries: string[] = [];
  for (const blocks of sections) {
    entries.push(...blocks.flatMap(({ kind, text }) => (kind === "entry" && isTypical(text) ? text : [])));
    if (entries.length >= ENTRIES_COPIED / 2) break;
  }
  return entries.slice(0, ENTRIES_COPIED * 3);
}

/** A heading as the changelog last spelled it, emoji and capitals included. */
export const spelledHeading = (precedent: Precedent, heading: string): string | undefined =>
  blocksIn(precedent, "heading").find(({ text }) => nameOf(text) === nameOf(heading))?.text;

/** Puts the groups that the last section also has in its order. The others keep their places. */
export function inLastOrder({ sections }: Precedent, groups: Group[]): Group[] {
  const headings = sections[0]?.filter(({ kind }) => kind === "heading") ?? [];
  const names = headings.filter(({ level }) => level === headings[0]?.level).map(({ text }) => nameOf(text));
  const placeOf = ({ heading }: Group): number => (heading ? names.indexOf(nameOf(heading)) : -1);
  const known = groups.filter((group) => placeOf(group) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
  return groups.map((group) => (placeOf(group) < 0 ? group : (known.shift() ?? group)));
}

/** The lines below a release's heading. */
export function layOut(precedent: Precedent, groups: Group[]): string[] {
  const { written } = precedent;
  const open = nameOf(written.findLast(({ kind }) => kind === "heading")?.text ?? "");
  const continued = groups.find(
    ({ heading, depth, items }) => depth === 0 && items[0] && heading && nameOf(heading) === open,
  );
  const ordered = continued
    ? [{ ...continued, heading: null }, ...groups.filter((each) => each !== continued)]
    : groups;
  const parts = ordered.flatMap(({ heading, depth, items }) => [
    ...(heading ? [{ kind: "heading" as const, lines: headingLines(precedent, heading, depth) }] : []),
    ...items.map((lines) => ({ kind: "entry" as const, lines })),
  ]);
  return parts.flatMap(({ kind, lines }, i) => {
    const above = parts[i - 1];
    // A link target or a paragraph must stand apart from the list around it.
    const standsApart = [above?.lines.at(-1), lines[0]].some((line) => /^\.\. /.test(line ?? ""));
    return [
      ...blanks(Math.max(precedent.style.gap(above?.kind ?? written.at(-1)?.kind ?? "top", kind), Number(standsApart))),
      ...lines,
    ];
  });
}

function headingLines(precedent: Precedent, title: string, depth: number): string[] {
  const { outline, level } = precedent;
  const headings = blocksIn(precedent, "heading");
  const [first] = precedent.sections
    .map((blocks) => blocks.filter(({ kind }) => kind === "heading"))
    .filter((some) => some.length > 0);
  const top = Math.min(...(first ?? []).map((block) => block.level));
  const model = headings.find((block) => block.level === top + depth);
  if (!model) {
    if (outline.syntax === "markdown") return [`${"#".repeat(level + 1 + depth)} ${title}`];
    const used = [...outline.headings.values()].map(({ line }) => outline.lines[line + 1]?.charAt(0));
    const free = [..."-~^\"'"].filter((mark) => !used.includes(mark) && (used.length > 0 || mark !== "="));
    return [title, (free[Number.isFinite(top) ? 0 : depth] ?? "+").repeat(title.length)];
  }
  const bare = (text: string): string => text.replace(/^[*_\s]+|[*_:\s]+$/g, "");
  const lines = outline.lines.slice(model.start, model.end);
  const line = lines.find((each) => !ADORNMENT.test(each))?.replace(bare(model.text), () => bare(title)) ?? title;
  return lines.map((each) => (ADORNMENT.test(each) ? each.charAt(0).repeat(line.length) : line));
}
