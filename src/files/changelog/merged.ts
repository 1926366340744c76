// A changelog whose section for the release is written already, in a release pull request.

import { readAt } from "../../base/tree.ts";
import { wholeVersion } from "../../history/version.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { applyEdit, editFromContents } from "../edit.ts";
import type { ChangelogPlan } from "../types.ts";
import { newestFirst } from "./abandoned.ts";
import { describedIn } from "./described.ts";
import { type Block, DEFINITION, type Outline, readOutline } from "./outline.ts";
import { contentOf, isEntry, type Section, sectionOf, sectionsOf } from "./sections.ts";

/** A version's section, with its heading. */
export async function sectionIn(path: string, bytes: Buffer | null, version: string): Promise<string | null> {
  const outline = await readOutline(path, bytes ?? Buffer.alloc(0));
  const section = sectionOf(sectionsOf(outline), version);
  const end = section && (contentOf(outline, section).at(-1)?.end ?? section.body);
  return section ? outline.lines.slice(section.start, end).join("\n") : null;
}

export const versionsIn = async (path: string, bytes: Buffer | null): Promise<string[]> =>
  newestFirst(sectionsOf(await readOutline(path, bytes ?? Buffer.alloc(0))));

export function rewritten({ text, encode }: Outline, rewrite: (line: string, at: number) => string): Buffer {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  return encode(lines.map(rewrite).join(""));
}

/** Gives a section's heading and links another version. An entry may mean another project's, so those stay. */
export async function renumber(path: string, bytes: Buffer, from: string, to: string): Promise<Buffer> {
  const outline = await readOutline(path, bytes);
  const sections = sectionsOf(outline);
  const section = sectionOf(sections, from);
  if (!section || sectionOf(sections, to)) return bytes;
  const old = wholeVersion(from);
  const namesIt = (line: string, at: number): boolean =>
    (section.start <= at && at < section.body) ||
    DEFINITION.test(line) ||
    (at < section.end && line.includes("/compare/"));
  return rewritten(outline, (line, at) => (namesIt(line, at) ? line.replace(old, to) : line));
}

/** The lines of `gone`, and of the headings that they leave with nothing below. */
export function linesToDrop(outline: Outline, section: Section, gone: Block[]): Set<number> {
  const blocks = contentOf(outline, section);
  const isGone = (block: Block): boolean => gone.some(({ start }) => start === block.start);
  const dropped = new Set<number>();
  for (const [at, block] of blocks.entries()) {
    const next = blocks.findIndex(({ kind }, other) => other > at && kind === "heading");
    const below = blocks.slice(at + 1, next < 0 ? undefined : next);
    const isEmptied = block.kind === "heading" && below.length > 0 && below.every(isGone);
    const from = isEmptied ? (blocks[at - 1]?.end ?? section.body) : block.start;
    const to = isEmptied ? (below.at(-1)?.end ?? block.end) : isGone(block) ? block.end : from;
    for (let line = from; line < to; line++) dropped.add(line);
  }
  return dropped;
}

async function without(
  dir: string,
  path: string,
  bytes: Buffer,
  release: PackageRelease,
  ids: string[],
): Promise<Buffer> {
  const outline = await readOutline(path, bytes);
  const section = sectionOf(sectionsOf(outline), release.version);
  if (!section || ids.length === 0) return bytes;
  const entries = contentOf(outline, section).filter(isEntry);
  const texts = entries.map(({ text }) => text);
  const { subjects } = await describedIn(texts, dir, path, release);
  const gone = entries.filter((_, at) => subjects[at]?.length && subjects[at].every((id) => ids.includes(id)));
  const dropped = linesToDrop(outline, section, gone);
  return rewritten(outline, (line, at) => (dropped.has(at) ? "" : line));
}

/** `plan` tops up the section of the version `written`. This also renumbers it, and takes out what was `dropped`. */
export async function amend(
  dir: string,
  release: PackageRelease,
  plan: ChangelogPlan,
  { written, dropped }: { written: string; dropped: string[] },
): Promise<ChangelogPlan> {
  const { path } = plan;
  const before = await readAt(dir, release.commit, path);
  const toppedUp = plan.edit ? applyEdit(before, plan.edit) : before;
  if (!toppedUp) return plan;
  const after = await without(dir, path, await renumber(path, toppedUp, written, release.version), release, dropped);
  const section = (await sectionIn(path, after, release.version)) ?? plan.section;
  return { ...plan, section, edit: before?.equals(after) ? null : editFromContents(path, before, after), warnings: [] };
}
