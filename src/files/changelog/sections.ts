import { compareVersions, parseVersion } from "../../history/version.ts";
import { isCategory, nameOf } from "./categories.ts";
import { DATE } from "./dates.ts";
import { type Block, blocksOf, type Heading, LONGEST_HEADING, type Outline, type Span } from "./outline.ts";

/** A release's lines, from the anchor above its heading to whatever comes next. */
export interface Section extends Span {
  heading: Heading;
  /** The first line after the heading, and after the date where that has its own line. */
  body: number;
  /** Null for a plain Unreleased heading. One that is unreleased may name a series, such as `8.3.x`. */
  version: string | null;
  unreleased: boolean;
}

export type Released = Section & { version: string };

const SUFFIX =
  /-(?!unreleased)[a-z][a-z\d]*(?:[.-][a-z\d]+)*|-\d(?![\d-])|\.?(?:alpha|beta|preview|pre|rc|dev|post|(?:[abm]|cr)(?=\d))(?:\.?\d+)*/;
const VERSION = new RegExp(
  `(?<![\\d.])\\d+(?:\\.\\d+)+(?:${SUFFIX.source})?(?:\\+[\\w.]+)?(?![a-z\\d]|\\.[x\\d*])`,
  "gi",
);
const UNRELEASED =
  /\bun-?released?\b|\bnot (yet )?released\b|\bin[ -](progress|development)\b|\bdevelopment version\b|\b(tb[ad]|upcoming|unpublished|date (goes )?here)\b|[([-] ?(next|pending|wip|dev|future|draft)[)\]]?\s*$|xx-xx-xxxx|\bdd,? yyyy|\bv?x\.[xy]\.[xz]\b|(yyyy|xxxx|\?{4}|\d{4})-(mm|xx|\?\?|\d\d)-(dd|xx|\?\?)|未发布/i;
const UNRELEASED_NAME =
  /^(dev(el(op(ment)?)?)?|v? ?next|main|master|head|trunk|pending|current|latest|wip|future|git|ongoing|staged|edge|nightly|v?x [xy] [xz])( (release|version|changes|branch))?$/;
const SINCE = /^\W*((new|changes) )?(in \w+ )?since (the )?((last|latest|previous) (release|version)|v?\d[\w.-]*)\W*$/i;
/** R gives `1.2.0.9000` to the work that follows 1.2.0. */
export const IN_DEVELOPMENT = /[-.]?(dev|snapshot|wip)$|(?<=\d\.\d+\.\d+)\.9\d{3}$/i;
const SERIES = /(?<![\d.])\d+(?:\.\d+)*(?:\.x)+\b/i;

/** A title without its addresses, tags and attributes. */
const wordsOf = (title: string): string => title.replace(/\]\([^)]*\)|<[^<>]*>|\{[^}$]*\}|https?:\S+/g, " ");

/** The version that a heading names. A date with dots counts only when there is nothing else. */
function versionIn(title: string): string | null {
  const found = wordsOf(title).match(VERSION) ?? [];
  if (/\b(between|from)\b.+\b(and|to)\b/.test(title) && found[1]) return found[1];
  return (found.length > 1 && found.find((text) => !DATE.test(text))) || (found[0] ?? null);
}

export function compare(a: string, b: string): number {
  const [first, second] = [parseVersion(a), parseVersion(b)];
  return first && second ? compareVersions(first, second) : a.localeCompare(b, "en", { numeric: true });
}

export function sectionsOf(outline: Outline): Section[] {
  const headings = [...outline.headings.values()].sort((a, b) => a.start - b.start);
  const versions = releaseHeadings(headings);
  const [first] = versions.keys();
  const sections: Section[] = [];
  for (const heading of headings) {
    const version = versions.get(heading) ?? openSeries(outline, heading, first);
    const last = sections.at(-1);
    const isSection = version !== null || isUnreleasedHeading(heading, first);
    const start = version ? anchorAbove(outline, heading, version) : heading.start;
    const isPart = last && (heading.level > last.heading.level || isCategory(heading.title));
    if (last && (isSection || !isPart)) last.end = Math.min(last.end, start);
    if (!isSection) continue;
    const status = version ? statusLine(outline, heading) : undefined;
    const unreleased =
      !version ||
      SERIES.test(version) ||
      UNRELEASED.test(`${wordsOf(heading.title)} ${status?.text ?? ""}`) ||
      IN_DEVELOPMENT.test(version);
    sections.push({ start, end: outline.lines.length, heading, body: (status ?? heading).end, version, unreleased });
  }
  return sections;
}

/** Tells `Rails 7.1` from `Upgrading to 7.1`: a release's heading has the same words before its version as most do. */
function releaseHeadings(headings: Heading[]): Map<Heading, string> {
  // Unless each release is headed so, `Changes since 1.2.0` is of the next one.
  const since = headings.filter(({ title }) => SINCE.test(title));
  const candidates = headings.flatMap((heading) => {
    const version = versionIn(heading.title);
    if (!version || (heading === since[0] && since.length === 1)) return [];
    const words = wordsOf(heading.title);
    const [before = "", after = ""] = words.split(version).map((text) => text.replace(DATE, "").toLowerCase());
    const prefix = before.replace(/\b(v|ver|version|released?|unreleased|patch|minor|major)\b|:\w+:|\P{L}/gu, "");
    return [{ heading, version, prefix, prose: /^ +[a-z]/.test(after) && !DATE.test(words) }];
  });
  const counts = new Map<string, number>();
  for (const { prefix } of candidates) counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
  const [usual] = [...counts].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)[0] ?? [];
  const level = candidates.find(({ prefix, prose }) => prefix === usual && !prose)?.heading.level ?? 6;
  const releases = candidates.filter(({ heading, version, prefix, prose }, i) => {
    const next = candidates[i + 1];
    const isSeries =
      next && next.heading.level > heading.level && next.version.startsWith(`${version}.`) && !next.prose;
    if (isSeries || /upgrad|migrat/.test(prefix)) return false;
    if (prefix === usual || prefix === "") return !prose || heading.level <= level;
    return heading.level === level && (DATE.test(heading.title) || (counts.get(prefix) ?? 0) > 1);
  });
  return new Map(releases.map(({ heading, version }) => [heading, version]));
}

/** The series whose next release a heading waits for. One that stands over the releases of its series does not. */
function openSeries(outline: Outline, heading: Heading, first: Heading | undefined): string | null {
  const words = wordsOf(heading.title);
  const series = SERIES.exec(words)?.[0];
  if (!series || (first && (heading.start > first.start || heading.level < first.level))) return null;
  const isBare = /^\W*(v|version)?\W*$/i.test(words.replace(series, ""));
  const hasEntries = first && blocksOf(outline, { start: heading.end, end: first.start }).some(isEntry);
  const isMarked = UNRELEASED.test(`${words} ${statusLine(outline, heading)?.text ?? ""}`.trim());
  return isMarked || (isBare && hasEntries) ? series : null;
}

export const isReleased = (section: Section): section is Released => !section.unreleased;

export const isPatch = (version: string): boolean => /^\d+\.\d+\.[1-9]/.test(version);

export const isEntry = ({ kind }: Block): boolean => kind === "entry";

export const isInSeries = (version: string, series: string | null): boolean =>
  series !== null && SERIES.test(series) && version.startsWith(series.replace(/x.*/i, ""));

function isUnreleasedHeading({ title, start, level }: Heading, first: Heading | undefined): boolean {
  if (first && start > first.start && level > first.level) return false;
  const words = nameOf(wordsOf(title));
  // `HEAD (1.3.0)` is pending, and `Latest (1.2.0)` is not.
  const name = nameOf(wordsOf(title).replace(/(?<=^(head|main|master|next))\W+v?\d[\w.-]*\W*$/i, ""));
  return (
    (UNRELEASED.test(wordsOf(title)) && words.split(" ").length <= 6) ||
    ((UNRELEASED_NAME.test(name) || SINCE.test(title)) && start < (first?.start ?? Infinity))
  );
}

/** Where a release starts when `<a name="1.2.0">` or `.. _v1-2-0:` stands above its heading. */
function anchorAbove({ lines }: Outline, { start }: Heading, version: string): number {
  const at = lines[start - 1]?.trim() ? start - 1 : start - 2;
  const line = lines[at] ?? "";
  const isAnchor = /^(<a [^>]*>(\s*<\/a>)?|\.\. _\S+:|\(\S+\)=|\[\[\S+\]\]|<!--.*-->)\s*$/.test(line);
  return isAnchor && line.replace(/\D/g, "").includes(version.replace(/\D/g, "")) ? at : start;
}

/** A short line below the heading that gives the date, or says that there is none yet. */
function statusLine(outline: Outline, { end }: Heading): Block | undefined {
  const [block] = blocksOf(outline, { start: end, end: Math.min(end + 4, outline.lines.length) });
  return block && isStatus(block) ? block : undefined;
}

export function isStatus({ kind, text }: Pick<Block, "kind" | "text">): boolean {
  if (kind !== "text" || text.length > LONGEST_HEADING) return false;
  const rest = text.replace(DATE, "").replace(UNRELEASED, "");
  return rest !== text && /^[\W_]*((released?|date|on|published|work|currently)[\W_]*)*$/i.test(rest);
}

/** A section's blocks, without the comments, rules and footer that follow its last words. */
export function contentOf(outline: Outline, { body, end }: Section): Block[] {
  const blocks = blocksOf(outline, { start: body, end });
  const isFooter = (block: Block): boolean => block.kind === "definition" && end === outline.lines.length;
  return blocks.slice(0, blocks.findLastIndex((block) => block.kind !== "marker" && !isFooter(block)) + 1);
}

export const sectionOf = (sections: Section[], version: string | null): Section | undefined =>
  sections.find((section) => !section.unreleased && version && compare(section.version ?? "", version) === 0);

/** The releases, nearest to `version` first: the older ones downwards, then the newer ones upwards. */
export function nearestTo(sections: Section[], version: string): Released[] {
  const released = sections.filter(isReleased);
  const inOrder = isOldestFirst(sections) ? released.toReversed() : released;
  const firstOlder = inOrder.findIndex((section) => compare(section.version, version) < 0);
  const at = firstOlder < 0 ? inOrder.length : firstOlder;
  return [...inOrder.slice(at), ...inOrder.slice(0, at).reverse()];
}

export function isOldestFirst(sections: Section[]): boolean {
  const order = (a: Section, b: Section): number =>
    a.version && b.version ? Math.sign(compare(b.version, a.version)) : Number(!b.version) / 2 - Number(!a.version) / 2;
  return sections.slice(1, 50).reduce((sum, section, i) => sum + order(sections[i] ?? section, section), 0) > 0;
}
