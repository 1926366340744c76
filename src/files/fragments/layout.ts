import { commonest } from "../../base/groups.ts";
import { blanks } from "../changelog/body.ts";
import { nameOf } from "../changelog/categories.ts";
import { ADORNMENT, DEFINITION } from "../changelog/outline.ts";
import { blocksIn, type Precedent, UPDATED } from "./precedent.ts";

const ORDERS_READ = 5;

/** A heading and what stands under it. Each item is the lines of one entry. */
export interface Group {
  heading: string | null;
  depth: number;
  items: string[][];
}

/** Puts the groups in the order of the recent section that has most of them. The others keep their places. */
export function inLastOrder({ sections }: Precedent, groups: Group[]): Group[] {
  const orders = sections.slice(0, ORDERS_READ).map((blocks) => {
    const headings = blocks.filter(({ kind }) => kind === "heading");
    const names = headings.filter(({ level }) => level === headings[0]?.level).map(({ text }) => nameOf(text));
    return names.filter((name) => groups.some(({ heading }) => heading && nameOf(heading) === name));
  });
  const [names = []] = orders.sort((a, b) => b.length - a.length);
  const placeOf = ({ heading }: Group): number => (heading ? names.indexOf(nameOf(heading)) : -1);
  const known = groups.filter((group) => placeOf(group) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
  return groups.map((group) => (placeOf(group) < 0 ? group : (known.shift() ?? group)));
}

/** The lines below a release's heading. `spaced` sets entries apart where the changelog does not show how. */
export function layOut(precedent: Precedent, groups: Group[], spaced = false): string[] {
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
    const between = above?.kind === "entry" && kind === "entry" && pairOf(above.lines.join("\n"), lines.join("\n"));
    const usual = precedent.style.gap(above?.kind ?? written.at(-1)?.kind ?? "top", kind);
    const gap = between
      ? (gapBetween(precedent, between) ?? Math.max(usual, Number(spaced || between === "paragraphs")))
      : usual;
    // A link target must stand apart from the list around it.
    const standsApart = [above?.lines.at(-1), lines[0]].some(
      (line) => line?.startsWith(".. ") || DEFINITION.test(line ?? ""),
    );
    return [...blanks(Math.max(gap, Number(standsApart))), ...lines];
  });
}

/** Formatters and generators space entries by what they hold. */
function pairOf(above: string, below: string): "paragraphs" | "updates" | "more updates" | "plain" {
  if (above.includes("\n\n")) return "paragraphs";
  return !UPDATED.test(below) ? "plain" : UPDATED.test(above) ? "more updates" : "updates";
}

/** The blank lines between such a pair of entries in the last section that has one. */
function gapBetween({ sections }: Precedent, pair: ReturnType<typeof pairOf>): number | undefined {
  for (const blocks of sections) {
    const gaps = blocks.slice(0, 40).flatMap((block, i) => {
      const above = blocks[i - 1];
      const isSuch = above?.kind === "entry" && block.kind === "entry" && pairOf(above.text, block.text) === pair;
      return isSuch ? block.start - above.end : [];
    });
    if (gaps.length > 0) return commonest(gaps);
  }
  return undefined;
}

/** A heading in the markup of the last one at that depth. */
function headingLines(precedent: Precedent, title: string, depth: number): string[] {
  const { outline, level, marks, version } = precedent;
  const headings = blocksIn(precedent, "heading");
  const model = headings.find((block) => block.level === (headings[0]?.level ?? 0) + depth);
  if (!model) {
    if (outline.syntax === "markdown") return [`${"#".repeat(level + 1 + depth)} ${title}`];
    // In reStructuredText, a mark that the file has not used yet opens a deeper level.
    const used = [...outline.headings.values()].map(({ line }) => outline.lines[line + 1]?.charAt(0));
    const free = marks ?? [...(precedent.sections.length > 0 ? "-~^+" : "~^+")].filter((mark) => !used.includes(mark));
    return [title, (free[headings.length > 0 ? 0 : depth] ?? "'").repeat(title.length)];
  }
  const bare = (text: string): string => text.replace(/^[*_\s]+|(?<![*_:\s])[*_:\s]+$/g, "");
  const lines = outline.lines.slice(model.start, model.end);
  const old = lines.find((each) => !ADORNMENT.test(each)) ?? "";
  const line = old.replace(/(?<!\d)\d+\.\d\S{0,100}$/, version).replace(bare(model.text), () => bare(title));
  return lines.map((each) => (ADORNMENT.test(each) ? each.charAt(0).repeat(line.length) : line));
}
