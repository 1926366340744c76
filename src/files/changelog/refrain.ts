// The line with which every release opens or closes, such as a link to its full list of commits.
import type { PackageRelease } from "../../record/packages.ts";
import { blanks, type Line } from "./body.ts";
import { DATE, formatDateLike } from "./dates.ts";
import { type Block, LONGEST_HEADING, type Outline } from "./outline.ts";
import { contentOf, isPatch, isStatus, type Released } from "./sections.ts";

const [OWN, PREVIOUS, DAY] = ["\ue000", "\ue001", "\ue002"];
const COMPARED_FROM = /\/compare\/\S*?(?<!%)(?:%40)?(\d+\.\d[\w.+-]*?)\.{2,3}\w/;
// A comparison is true of any release. Other words may be true of a few in a row by chance.
const ENOUGH_COMPARISONS = 2;
const ENOUGH_SENTENCES = 5;

interface Refrain {
  template: string;
  date: string | undefined;
  /** The blank lines on each side of it. */
  above: number;
  below: number;
}

/** `body` with the lines that the `nearest` releases share but for their versions, unless they are `written` already. */
export function withRefrains(
  body: Line[],
  outline: Outline,
  nearest: Released[],
  written: Block[],
  release: PackageRelease,
  date: string,
): Line[] {
  const [opening, closing] = [0, -1].map((side) => {
    const seen = nearest.slice(0, ENOUGH_SENTENCES).map((each, i) => refrainOf(outline, each, nearest[i + 1], side));
    const [last] = seen;
    const previous = release.previous?.version;
    if (!last || !previous) return undefined;
    const compares = last.template.includes("/compare/");
    const alike = nearest.filter((_, i) => seen[i]?.template === last.template);
    const isHabit = compares
      ? alike.length >= ENOUGH_COMPARISONS
      : alike.length >= ENOUGH_SENTENCES && alike.some(({ version }) => isPatch(version) === isPatch(release.version));
    const day = formatDateLike(
      seen.flatMap((each) => each?.date ?? []),
      date,
    );
    const line = last.template.replaceAll(OWN, release.version).replaceAll(PREVIOUS, previous).replace(DAY, day);
    const start = last.template.split(/[\ue000-\ue002]/).find((part) => /\p{L}/u.test(part)) ?? line;
    const isWritten = written.some(
      ({ kind, text }) => kind === "text" && text.includes(compares ? "/compare/" : start),
    );
    return isHabit && !isWritten ? { ...last, line } : undefined;
  });
  const first = body.findIndex((line) => line !== "");
  const rest = first < 0 ? [] : [...blanks(opening?.below ?? 0), ...body.slice(first)];
  return [
    ...(opening ? [...blanks(opening.above), opening.line, ...rest] : body),
    ...(closing && closing.line !== opening?.line ? [...blanks(closing.above), closing.line] : []),
  ];
}

/** A section's first or last line of prose, if it names that release or the one before. */
function refrainOf(outline: Outline, section: Released, older: Released | undefined, side: number): Refrain | null {
  const blocks = contentOf(outline, section).filter(({ kind }) => kind !== "definition");
  const block = blocks.at(side);
  if (block?.kind !== "text" || block.text.includes("\n") || isStatus(block)) return null;
  if (block.text.length > LONGEST_HEADING) return null;
  const previous = COMPARED_FROM.exec(block.text)?.[1] ?? older?.version;
  // The longer goes first, since 1.2.0 is also the start of 1.2.0-rc.1.
  const versions = [
    { version: section.version, slot: OWN },
    { version: previous ?? section.version, slot: PREVIOUS },
  ].sort((a, b) => b.version.length - a.version.length);
  const text = versions.reduce((text, { version, slot }) => withSlot(text, version, slot), block.text);
  if (text === block.text) return null;
  const at = blocks.indexOf(block);
  return {
    template: text.replace(DATE, DAY),
    date: DATE.exec(text)?.[0],
    above: block.start - (blocks[at - 1]?.end ?? section.body),
    below: (blocks[at + 1]?.start ?? block.end + 1) - block.end,
  };
}

const withSlot = (text: string, version: string, slot: string): string =>
  text.replace(new RegExp(`(?:(?<!\\d\\.?)|(?<=%40|\\.\\.))${version.replace(/[.+]/g, "\\$&")}(?!\\.?\\d)`, "g"), slot);
