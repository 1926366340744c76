import type { PackageRelease } from "../../record/packages.ts";
import { nameOf } from "../changelog/categories.ts";
import type { Block, Outline } from "../changelog/outline.ts";
import type { Reading } from "../changelog/reading.ts";
import { contentOf, isPatch, nearestTo } from "../changelog/sections.ts";
import { type Style, styleOf } from "../changelog/style.ts";

/** The entry that lists the new versions of other packages. */
export const UPDATED = /^\W*(updated?|bump(ed)?) dependencies\b/i;

const SECTIONS_READ = 30;
const FEWEST_COPIED = 6;
const MOST_COPIED = 36;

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
  /** The underlines that the settings give to the headings below it. */
  marks?: string[];
  version: string;
}

export function precedentOf({ outline, sections, pending }: Reading, { version }: PackageRelease): Precedent {
  const nearest = nearestTo(sections, version).slice(0, SECTIONS_READ);
  const read = nearest.map((section) => ({
    ...section,
    blocks: contentOf(outline, section).map((block) => withoutVersion(block, section.version)),
  }));
  const listing = read.filter(({ blocks }) => blocks.some(({ kind }) => kind === "entry"));
  // Some projects give a patch release a bare list, and headings to the others.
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
    // One bare list, such as a first release's, is no habit.
    grouped: (models.length < 2 && !isBegun) || models.some(hasHeadings),
    level: nearest[0]?.heading.level ?? 2,
    version,
  };
}

/** `Bug fixes - 1.2.0` is the heading `Bug fixes`, with an anchor of its own in each release. */
const withoutVersion = (block: Block, version: string): Block =>
  block.kind === "heading" && block.text.endsWith(version)
    ? { ...block, text: block.text.slice(0, -version.length).replace(/(?<!\W)\W+v?$/, "") }
    : block;

export const blocksIn = ({ sections }: Precedent, wanted: Block["kind"]): Block[] =>
  sections.flat().filter(({ kind }) => kind === wanted);

/** The entries to copy the form from: the last section's, and earlier ones when it has few. */
export function latestEntries({ sections }: Precedent, isTypical: (entry: string) => boolean): string[] {
  let entries: string[] = [];
  for (const blocks of sections) {
    entries = entries.concat(blocks.flatMap(({ kind, text }) => (kind === "entry" && isTypical(text) ? text : [])));
    if (entries.length >= FEWEST_COPIED) break;
  }
  return entries.slice(0, MOST_COPIED);
}

/** A heading as the changelog last spelled it, emoji and capitals included. */
export const spelledHeading = (precedent: Precedent, heading: string): string | undefined =>
  blocksIn(precedent, "heading").find(({ text }) => nameOf(text) === nameOf(heading))?.text;
