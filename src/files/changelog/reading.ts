import type { Said } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import { say } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { nameOf } from "./categories.ts";
import { headlessIn } from "./headless.ts";
import { belowMarker } from "./marker.ts";
import { type Block, blocksOf, type Outline } from "./outline.ts";
import {
  compare,
  contentOf,
  IN_DEVELOPMENT,
  isInSeries,
  isOldestFirst,
  type Section,
  sectionOf,
  sectionsOf,
} from "./sections.ts";
import { type Pending, pendingFor, sortPending, squeezed, withUndated } from "./unreleased.ts";

/** A changelog as one release finds it. */
export interface Reading {
  /** Null when there is no file yet. */
  bytes: Buffer | null;
  outline: Outline;
  sections: Section[];
  pending: Pending | null;
  /** What people have written for this release: in the pending section, or in its own if it has that already. */
  written: Block[];
  /** The section that this release has already. */
  own: Section | null;
  /** The first line after the marker at which a tool writes releases. */
  marked: number | null;
  leaveAlone: boolean;
  warnings: Said[];
}

const CONVENTIONS = /https?:\/\/(www\.)?(keepachangelog|semver|calver|conventionalcommits|common-changelog)\.\S+/g;
const POINTER =
  /https?:|\]\(|\.(md|rst|txt)\b|\binclude::|--8<--|\b(moved|releases? (page|tab|section)|(github|gitlab) releases)\b/i;
const RETIRED =
  /\b(file|changelog|document|page)\b.{0,30}\b(no longer (being )?(updated|maintained|used)|has (been )?moved|is (deprecated|frozen|archived))/i;

/** `earlier` gives the changelog at the previous tag. It is asked for only when something may be pending. */
export async function readFor(
  release: PackageRelease,
  bytes: Buffer | null,
  outline: Outline,
  earlier: () => Promise<Outline | null>,
  listed: Section[] = sectionsOf(outline),
  marker?: string | null,
): Promise<Reading> {
  const sections = release.tagged ? listed : withUndated(outline, listed, release);
  const own = ownSection(sections, release);
  const written = own ? contentOf(outline, own) : [];
  const marked = belowMarker(outline, marker);
  const reading: Reading = {
    bytes,
    outline,
    sections,
    pending: null,
    written,
    own,
    marked,
    leaveAlone: true,
    warnings: [],
  };
  if (release.tagged) return reading;
  const why = own ? say("untouched.has_section", { version: release.version }) : whyNot(reading, release);
  if (why) return leftAlone(reading, why);
  const section = pendingFor(sections, release);
  const pending = section
    ? sortPending(outline, section, await earlier(), release)
    : await headlessIn(outline, sections, earlier);
  const warnings = pending ? warningsAbout(pending, outline.path, release) : [];
  const previous = release.previous?.version;
  const hasGap =
    previous &&
    /^[\d.]+$/.test(previous) &&
    sections.some(({ unreleased }) => !unreleased) &&
    !sectionOf(sections, previous);
  if (hasGap) warnings.push(say("changelog.gap", { path: outline.path, previous }));
  return { ...reading, pending, written: pending?.move ?? [], leaveAlone: false, warnings };
}

export const leftAlone = (reading: Reading, why: Said): Reading => ({
  ...reading,
  pending: null,
  leaveAlone: true,
  warnings: [say("untouched.file", { path: reading.outline.path, why })],
});

function ownSection(sections: Section[], release: PackageRelease): Section | null {
  const { version } = release;
  const [own, previous] = [sectionOf(sections, version), sectionOf(sections, release.previous?.version ?? null)];
  const opening = (section: Section): string => nameOf(section.heading.title.replace(/v?\d.*/, ""));
  // Far down, `Rust 0.11.0` may be a release of the project that this one grew out of.
  const isAncestor =
    own && previous && own.start > previous.start !== isOldestFirst(sections) && opening(own) !== opening(previous);
  return own && !isAncestor ? own : null;
}

function whyNot({ outline, sections, marked }: Reading, release: PackageRelease): Said | null {
  const preamble = blocksOf(outline, { start: 0, end: sections[0]?.start ?? outline.lines.length });
  const words = preamble
    .map(({ kind, text }) => (kind === "marker" ? "" : text))
    .join(" ")
    .replace(/\s+/g, " ");
  if (RETIRED.test(words) && !sectionOf(sections, release.previous?.version ?? null)) return say("untouched.retired");
  if (sections.length > 0 || marked !== null) return null;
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
  const named = section.version?.replace(IN_DEVELOPMENT, "");
  const renamed =
    becomesRelease &&
    named !== release.previous?.version &&
    named &&
    compare(named, release.version) !== 0 &&
    !isInSeries(release.version, named);
  return renamed ? [say("changelog.renamed", { path, from: section.version, to: release.version })] : [];
}
