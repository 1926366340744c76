import { commonest } from "../../base/groups.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { FileEdit } from "../../record/proposal.ts";
import { editFromContents, misfit } from "../edit.ts";
import type { FragmentSection } from "../fragments/section.ts";
import type { ChangelogEntry, ChangelogPlan } from "../types.ts";
import { blanks, inSyntaxOf, type Line, numbers, renderBody } from "./body.ts";
import { planDefinitions } from "./definitions.ts";
import { headingFor, lateDateFor } from "./heading.ts";
import { movedOn } from "./links.ts";
import { type Block, blocksOf, type Outline } from "./outline.ts";
import type { Reading } from "./reading.ts";
import { withRefrains } from "./refrain.ts";
import { compare, contentOf, isOldestFirst, nearestTo, type Released, type Section } from "./sections.ts";
import { type Style, styleOf } from "./style.ts";
import { isOpenComparison, type Pending } from "./unreleased.ts";

/** Writes a release into a changelog. `preamble` opens the file if it is empty. */
export function spliceRelease(
  reading: Reading,
  release: PackageRelease,
  entries: ChangelogEntry[],
  date: string,
  preamble: string[] = [],
  fragments: FragmentSection | null = null,
): ChangelogPlan {
  const { outline, sections, pending, warnings } = reading;
  const nearest = nearestTo(sections, release.version);
  const written = pending?.move ?? [];
  const style = withOwnGap(styleOf(outline, nearest, written), outline, pending);
  const body = [...renderBody(outline, style, written, fragments ? [] : entries), ...(fragments?.body ?? [])];
  const heading = fragments?.heading ?? headingFor(outline, nearest, pending?.section, release, date);
  const lateDate = lateDateFor(outline, nearest, heading, date);
  if (lateDate) body.splice(endOfProse(body, written), 0, "", lateDate);
  const section = [...heading, ...withRefrains(body, outline, nearest, written, release, date)];
  const plan = { path: outline.path, section: textOf(outline, section), warnings };
  if (reading.leaveAlone) return { ...plan, edit: null };

  const links = planDefinitions(outline, sections, nearest, pending, release, [...preamble, ...heading].join("\n"));
  if (links.own.length > 0 && written.at(-1)?.kind !== "definition") section.push("");
  section.push(...links.own);
  // What each old line, and the end of the file, becomes.
  const slots: Line[][] = [...outline.lines.map((_, line) => [line]), []];
  const replaced = new Map<number, string | null>(links.replaced);
  if (pending) {
    const { start, heading, body } = pending.section;
    const opening = numbers({ start, end: body });
    const end = contentOf(outline, pending.section).at(-1)?.end ?? body;
    slots.fill([], start, end);
    slots[start] = pending.becomesRelease
      ? section
      : [...opening, ...withGaps(outline, body, pending.stay), ...pending.restored];
    for (const line of pending.dropped.flatMap(numbers)) replaced.set(line, null);
    if (pending.becomesRelease) for (const line of opening) replaced.set(line, null);
    else replaced.set(heading.line, movedOn(outline.lines[heading.line] ?? "", release));
    for (const { start, text } of pending.stay.filter(isOpenComparison)) replaced.set(start, movedOn(text, release));
  }
  for (const [at, lines] of links.inserted) slots[at] = [...lines, ...(slots[at] ?? [])];
  if (!pending?.becomesRelease) {
    const { at, before, after } = placeOf(reading, nearest, release.version);
    slots[at] = [...preamble, ...before, ...section, ...after, ...(slots[at] ?? [])];
  }
  return { ...plan, edit: editOf(reading, slots.flat(), replaced) };
}

/** Adds what it lacks of `entries` to the section that this release already has. */
export function topUp(
  reading: Reading,
  own: Section,
  release: PackageRelease,
  entries: ChangelogEntry[],
): ChangelogPlan {
  const { outline, sections, written, warnings } = reading;
  const lacking = entries.filter(({ markdown }) => !outline.text.includes(inSyntaxOf(outline, markdown)));
  const body = renderBody(outline, styleOf(outline, nearestTo(sections, release.version), written), written, lacking);
  const section = [...numbers({ start: own.start, end: own.body }), ...body];
  const plan = { path: outline.path, section: textOf(outline, section) };
  if (lacking.length === 0) return { ...plan, edit: null, warnings };
  const after = numbers({ start: written.at(-1)?.end ?? own.body, end: outline.lines.length });
  const edit = editOf(reading, [...numbers({ start: 0, end: own.start }), ...section, ...after], new Map());
  return { ...plan, edit, warnings: [] };
}

/** A section that only gets its date keeps the spacing below its heading. */
function withOwnGap(style: Style, { lines }: Outline, pending: Pending | null): Style {
  const between =
    pending?.becomesRelease &&
    pending.section.heading.title !== "" &&
    pending.move[0] &&
    lines.slice(pending.section.body, pending.move[0].start);
  if (!between || between.some((line) => line.trim())) return style;
  return { ...style, gap: (above, below) => (above === "top" ? between.length : style.gap(above, below)) };
}

/** The place in `body` after the paragraphs that open it. */
function endOfProse(body: Line[], written: Block[]): number {
  const other = written.findIndex(({ kind }) => kind !== "text");
  const last = written.slice(0, other < 0 ? undefined : other).at(-1);
  return last ? body.indexOf(last.end - 1) + 1 : 0;
}

const textOf = (outline: Outline, lines: Line[]): string =>
  lines.map((line) => (typeof line === "string" ? line : outline.lines[line])).join("\n");

/** Blocks that stay behind. One that moves up takes the spacing of the place that it moves to. */
function withGaps({ lines }: Outline, top: number, blocks: Block[]): Line[] {
  const blankRun = (from: number, step: number): number => {
    let length = 0;
    while (lines[from + length * step]?.trim() === "") length++;
    return length;
  };
  return blocks.flatMap((block, i) => {
    const { end = top, kind } = blocks[i - 1] ?? {};
    const own = blankRun(block.start - 1, -1);
    if (block.start - own === end) return numbers({ start: end, end: block.end });
    return [
      ...blanks(block.kind === "entry" && kind !== "text" ? blankRun(end, 1) : Math.max(own, 1)),
      ...numbers(block),
    ];
  });
}

/** The line that the section goes before, and the spacing on each side. */
export function placeOf(
  { outline, sections, marked }: Pick<Reading, "outline" | "sections" | "marked">,
  nearest: Released[],
  version: string,
): { at: number; before: string[]; after: string[] } {
  const endOf = (section: Section): number => contentOf(outline, section).at(-1)?.end ?? section.body;
  const followed = nearest.slice(0, 5).filter(({ end }) => end < outline.lines.length);
  const gaps = followed.map((section) => outline.lines.slice(endOf(section), section.end));
  const gap = gaps.find((lines) => /^[-*_ ]*$/.test(lines.join(""))) ?? [""];
  const neighbour = nearest[0];
  const isNewer = neighbour && compare(version, neighbour.version) > 0;
  // A backport keeps to version order, and a marker among the releases is no longer in use.
  const next = sections.find(({ start }) => start >= (marked ?? 0));
  const isOnTop = marked !== null && next === neighbour && nearest.every(({ start }) => start >= marked);
  if (isOnTop && (!neighbour || (isNewer && outline.lines.slice(marked, neighbour.start).join("").trim())))
    return { at: marked, before: [""], after: outline.lines[marked]?.trim() ? [""] : [] };
  if (neighbour && isNewer !== isOldestFirst(sections)) return { at: neighbour.start, before: [], after: gap };
  const last = neighbour ?? sections.at(-1);
  const preamble = (): Block[] => blocksOf(outline, { start: 0, end: outline.lines.length });
  const at = last ? endOf(last) : (preamble().findLast(({ kind }) => kind !== "definition")?.end ?? 0);
  return { at, before: at === 0 ? [] : gap, after: outline.lines[at]?.trim() ? [""] : [] };
}

/** Refuses a result that lacks an old line, other than the headings and links that are `replaced`. */
function editOf({ outline, bytes }: Reading, lines: Line[], replaced: Map<number, string | null>): FileEdit {
  const kept = new Set(lines);
  const isLost = (text: string, line: number): boolean => !kept.has(line) && !replaced.has(line) && text.trim() !== "";
  if (outline.lines.some(isLost)) throw misfit(outline.path);
  const endings = outline.text.match(/\r\n?|\n/g) ?? [];
  const usual = commonest(endings) ?? "\n";
  const withEnding = (line: Line): string =>
    typeof line === "string" ? line + usual : `${replaced.get(line) ?? outline.lines[line]}${endings[line] ?? usual}`;
  const text = lines
    .filter((line) => typeof line === "string" || replaced.get(line) !== null)
    .map(withEnding)
    .join("");
  const endsOpen = endings.length < outline.lines.length;
  return editFromContents(outline.path, bytes, outline.encode(endsOpen ? text.replace(/(\r\n?|\n)$/, "") : text));
}
