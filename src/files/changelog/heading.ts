import type { PackageRelease } from "../../record/packages.ts";
import { DATE, formatDateLike } from "./dates.ts";
import { linkLike, swapVersion, URL } from "./links.ts";
import { ADORNMENT, LONGEST_HEADING, type Outline } from "./outline.ts";
import { contentOf, isPatch, isStatus, type Released, type Section } from "./sections.ts";

const NEIGHBOURS = 6;

/** The lines that open the new release. With no release to copy, they follow Keep a Changelog. */
export function headingFor(
  outline: Outline,
  nearest: Released[],
  pending: Section | undefined,
  release: PackageRelease,
  date: string,
): string[] {
  const isShort = ({ start, body }: Released): boolean =>
    outline.lines.slice(start, body).every((line) => line.length <= LONGEST_HEADING);
  const model = modelAmong(outline, nearest.filter(isShort), release.version);
  if (model) return headingLike(outline, model, nearest, release, date);
  const title = `${release.version} - ${date}`;
  const underline = pending ? outline.lines[pending.heading.line + 1] : outline.syntax === "rst" ? "--" : "";
  if (underline && ADORNMENT.test(underline)) return [title, underline.charAt(0).repeat(title.length)];
  return [`${"#".repeat(pending?.heading.level ?? 2)} [${release.version}] - ${date}`];
}

/** The nearest release that is dated as most are, or the nearest of its kind where patches have their own markup. */
function modelAmong(outline: Outline, nearest: Released[], version: string): Released | undefined {
  const isDated = (section: Released): boolean => dateOf(outline, section) !== undefined;
  const dated = nearest.slice(0, 3).filter(isDated).length * 2 >= Math.min(nearest.length, 3);
  const usual = nearest.slice(0, 100).filter((section) => isDated(section) === dated);
  const at = usual.findIndex((section) => isPatch(section.version) === isPatch(version));
  const [first, ofKind, beyond] = [
    usual[0],
    usual[at],
    usual.slice(at).find((s) => isPatch(s.version) !== isPatch(version)),
  ];
  if (!first || !ofKind) return first ?? nearest[0];
  // Markup that differs by kind comes back further down. Markup that merely changed one day does not.
  const markup = ({ heading }: Released): string => `${heading.level} ${heading.title.startsWith("<")}`;
  const byKind = beyond
    ? markup(beyond) === markup(first)
    : ofKind.heading.level > first.heading.level === isPatch(version);
  return byKind && markup(ofKind) !== markup(first) ? ofKind : first;
}

const dateOf = ({ lines }: Outline, { heading, body, version }: Section): string | undefined =>
  DATE.exec(
    lines
      .slice(heading.line, body)
      .join("\n")
      .replace(URL, "")
      .replace(version ?? "", ""),
  )?.[0];

/** The line with the date, where that stands in or after the prose that opens a section. */
const lateDateOf = (outline: Outline, section: Section): string | undefined =>
  contentOf(outline, section)
    .slice(0, 3)
    // What follows "Released on 2025-01-31." is said of that release alone.
    .map(({ kind, text }) => ({ kind, text: text.split(/(?<=\d\.) /)[0] ?? "" }))
    .find((block) => isStatus(block) && DATE.test(block.text))?.text;

export const isDatedAnywhere = (outline: Outline, section: Section): boolean =>
  (dateOf(outline, section) ?? lateDateOf(outline, section)) !== undefined;

/** The new release's date as such a line, if its heading has none and the nearest release has one. */
export function lateDateFor(outline: Outline, nearest: Released[], heading: string[], date: string): string | null {
  const lines = nearest.slice(0, NEIGHBOURS).map((section) => lateDateOf(outline, section));
  if (!lines[0] || DATE.test(heading.join("\n"))) return null;
  const dates = lines.flatMap((line) => DATE.exec(line ?? "") ?? []);
  return lines[0].replace(DATE, () => formatDateLike(dates, date));
}

/** Everything from the anchor above the heading to the date below it, written as `model` writes it. */
function headingLike(
  outline: Outline,
  model: Released,
  nearest: Released[],
  release: PackageRelease,
  date: string,
): string[] {
  const { lines } = outline;
  const dates = [model, ...nearest].flatMap((section) => dateOf(outline, section) ?? []);
  const fill = (text: string): string => {
    // The version is set aside first, since 2026.01.05 looks like a date.
    const dated = text.replace(model.version, "\0").replace(DATE, () => formatDateLike(dates, date));
    return swapVersion(dated, model.version, release.version)
      .replace(/(?<=\b(?:between|from) \D*)\d[\w.*]*(?=.*\0)/, release.previous?.version ?? model.version)
      .replace("\0", release.version);
  };
  const others = nearest.filter((section) => section !== model).slice(0, NEIGHBOURS);
  const old = lines[model.heading.line] ?? "";
  const otherTitles = others.map(({ heading }) => lines[heading.line] ?? "");
  const title = withoutOwnWords(old, model.version, otherTitles)
    .replace(/\[([^\]]*)\]\((\S+)\)/g, (link, text, url) => (linkLike(url, model, release) ? link : text))
    .split(new RegExp(`(${URL.source})`))
    .map((part, i) => (i % 2 === 1 ? (linkLike(part, model, release) ?? part) : fill(part)))
    .join("");
  return lines.slice(model.start, model.body).map((line, i) => {
    if (model.start + i === model.heading.line) return title;
    if (!ADORNMENT.test(line)) return fill(line);
    // reStructuredText rejects an underline that is shorter than its title.
    const fitted = line.length === old.length || (outline.syntax !== "markdown" && line.length < title.length);
    return fitted ? line.charAt(0).repeat(title.length) : line;
  });
}

/** Drops what is said of that release alone, such as a code name or [YANKED]. Words that others share are style. */
function withoutOwnWords(line: string, version: string, others: string[]): string {
  const known = [version, ...(DATE.exec(line.replace(URL, "").replace(version, "")) ?? [])];
  const fact = new RegExp(`(${URL.source}|${known.map((text) => text.replace(/[.+]/g, "\\$&")).join("|")})`);
  const parts = line
    .replace(/\W*\b(yanked|retracted|withdrawn)\b[\])*]*/i, (found) => /^[\])`*_]*/.exec(found)?.[0] ?? "")
    .split(fact);
  const kept = parts.map((part, i) => {
    const isShared = others.length > 0 && others.filter((other) => other.includes(part)).length * 2 > others.length;
    const isPlain = !/[a-z\d]|[^ -~–—（）]/i.test(part.replace(/released?|on|date|version|v|<\/\w+>/gi, ""));
    if (i === 0 || i % 2 === 1 || isShared || isPlain) return part;
    const closing = /^(?:[\])`*_）]|<\/\w+>|>`_+)+/.exec(part)?.[0] ?? (/^[^[]*\]/.test(part) ? "]" : "");
    const opening = /(?: +[-–—/|] +| *[([]|, | )[*_`]*$/.exec(part)?.[0] ?? " ";
    return i === parts.length - 1 ? closing : closing + opening;
  });
  const title = kept.join("").trimEnd();
  const lost = (mark: string): boolean => (line.split(mark).length - title.split(mark).length) % 2 === 1;
  return title + (lost(")") && !lost("(") ? ")" : "") + (lost("**") ? "**" : "");
}
