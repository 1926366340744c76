import type { Said } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import { say } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { nameOf } from "./categories.ts";
import { blocksOf, type Outline } from "./outline.ts";
import { compare, isOldestFirst, type Section, sectionsOf } from "./sections.ts";
import { isWriting, type Pending, pendingFor, sortPending, squeezed } from "./unreleased.ts";

/** A changelog as one release finds it. */
export interface Reading {
  /** Null when there is no file yet. */
  bytes: Buffer | null;
  outline: Outline;
  sections: Section[];
  pending: Pending | null;
  leaveAlone: boolean;
  warnings: Said[];
}

const CONVENTIONS = /https?:\/\/(www\.)?(keepachangelog|semver|calver|conventionalcommits|common-changelog)\.\S+/g;
const POINTER =
  /https?:|\]\(|\.(md|rst|txt)\b|\binclude::|--8<--|\b(moved|releases? (page|tab|section)|(github|gitlab) releases)\b/i;
const RETIRED =
  /\b(file|changelog|document|page)\b.{0,30}\b(no longer (being )?(updated|maintained|used)|has (been )?moved|is (deprecated|frozen|archived))/i;

/** `earlier` gives the changelog at the previous tag. It is asked for only when entries wait under Unreleased. */
export async function readFor(
  release: PackageRelease,
  bytes: Buffer | null,
  outline: Outline,
  earlier: () => Promise<Outline | null>,
): Promise<Reading> {
  const sections = sectionsOf(outline);
  const reading: Reading = { bytes, outline, sections, pending: null, leaveAlone: true, warnings: [] };
  if (release.tagged) return reading;
  const why = whyNot(outline, sections, release);
  if (why) return { ...reading, warnings: [say("untouched.file", { path: outline.path, why })] };
  const section = pendingFor(sections, release);
  const hasWriting = section && blocksOf(outline, { start: section.body, end: section.end }).some(isWriting);
  const pending = section ? sortPending(outline, section, hasWriting ? await earlier() : null, release) : null;
  const warnings = pending ? warningsAbout(pending, outline.path, release) : [];
  const previous = release.previous?.version;
  const hasGap =
    previous &&
    /^[\d.]+$/.test(previous) &&
    sections.some(({ unreleased }) => !unreleased) &&
    !sectionOf(sections, previous);
  if (hasGap) warnings.push(say("changelog.gap", { path: outline.path, previous }));
  return { ...reading, pending, leaveAlone: false, warnings };
}

export const sectionOf = (sections: Section[], version: string | null): Section | undefined =>
  sections.find((section) => !section.unreleased && version && compare(section.version ?? "", version) === 0);

function whyNot(outline: Outline, sections: Section[], release: PackageRelease): Said | null {
  const { version } = release;
  const [own, previous] = [sectionOf(sections, version), sectionOf(sections, release.previous?.version ?? null)];
  const opening = (section: Section): string => nameOf(section.heading.title.replace(/v?\d.*/, ""));
  // Far down, `Rust 0.11.0` may be a release of the project that this one grew out of.
  const isAncestor =
    own && previous && own.start > previous.start !== isOldestFirst(sections) && opening(own) !== opening(previous);
  if (own && !isAncestor) return say("untouched.has_section", { version });
  const preamble = blocksOf(outline, { start: 0, end: sections[0]?.start ?? outline.lines.length });
  const words = preamble
    .map(({ kind, text }) => (kind === "marker" ? "" : text))
    .join(" ")
    .replace(/\s+/g, " ");
  if (RETIRED.test(words) && !previous) return say("untouched.retired");
  if (sections.length > 0) return null;
  const kinds = preamble.map(({ kind }) => kind);
  if (words.length < 1000 && POINTER.test(words.replace(/\]\((?=http)/g, " ").replace(CONVENTIONS, "")))
    return say("untouched.pointer");
  const isTitleOnly =
    words.length < 600 &&
    !/\0|\d{4}-\d\d/.test(words) &&
    !kinds.includes("entry") &&
    kinds.lastIndexOf("heading") <= kinds.indexOf("heading");
  return isTitleOnly ? null : say("untouched.no_headings");
}

function warningsAbout({ section, held, becomesRelease }: Pending, path: string, release: PackageRelease): Said[] {
  const [first] = held;
  if (first) {
    const since = release.previous?.tag ?? null;
    return [say("changelog.held", { path, entries: held.length, since, example: clip(squeezed(first), 60) })];
  }
  const renamed =
    becomesRelease && compare(section.version?.replace(/[-.]?(dev|snapshot)$/i, "") ?? "", release.version) !== 0;
  return renamed ? [say("changelog.renamed", { path, from: section.version, to: release.version })] : [];
}
