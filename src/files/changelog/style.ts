import { commonest } from "../../base/groups.ts";
import { remembering } from "../../base/remember.ts";
import type { Category } from "../../record/categories.ts";
import { headingOf, isCategory, nameFor, nameOf, nestedBulletOf } from "./categories.ts";
import { labellerFor } from "./labels.ts";
import { ADORNMENT, type Block, BULLET, type Outline } from "./outline.ts";
import { contentOf, type Section } from "./sections.ts";

const SEARCHED_FOR_HEADINGS = 30;
const COPIED = 5;

/** How a changelog lays out what is under a release's heading. */
export interface Style {
  /** Entries stand under category headings. */
  grouped: boolean;
  bullet: string;
  /** Where the categories are bullets too: the bullet of an entry below one, and the line that opens each. */
  nested: { bullet: string; opening(category: Category, breaking: boolean): string } | null;
  /** The blank lines between two kinds of block; `top` is the release's heading. */
  gap(above: Block["kind"] | "top", below: Block["kind"]): number;
  /** An entry with its category in front, where the file writes that. */
  labelled(markdown: string, category: Category): string;
  heading(category: Category, breaking: boolean): { text: string; lines: string[] };
  /** A heading that an earlier release has, as it was written there. */
  headingNamed(name: string): { text: string; lines: string[] } | undefined;
  /** Headings in the order in which earlier releases have them. */
  inOrder(names: string[]): string[];
}

export const bulletOf = (entry: string): string => BULLET.exec(entry)?.[0].replace(/\d+/, "1") ?? "- ";

/** Learns the style from what is `written` for this release, and then from the `nearest` releases. */
export function styleOf(outline: Outline, nearest: Section[], written: Block[]): Style {
  const examples = nearest
    .slice(0, SEARCHED_FOR_HEADINGS)
    .map((section) => ({ top: section.body, blocks: contentOf(outline, section) }));
  const latest = examples.filter(({ blocks }) => blocks.length > 0).slice(0, COPIED);
  if (written.length === 0 && areBare(latest.flatMap(({ blocks }) => blocks))) return bareStyle(latest);
  const recent = examples.filter(({ blocks }) => blocks.some(({ kind }) => kind === "entry")).slice(0, COPIED);
  const known = [...written, ...examples.flatMap(({ blocks }) => blocks)];
  const isGrouped = (blocks: Block[]): boolean =>
    blocks.some(({ kind, text }) => kind === "heading" && isCategory(text) && !/breaking/i.test(text));
  const lately = recent.map(({ blocks }) => isGrouped(blocks));
  const gaps = recent.flatMap(({ top, blocks }) =>
    blocks.slice(0, 40).map(({ kind, start }, i) => ({
      pair: `${blocks[i - 1]?.kind ?? "top"} ${kind}`,
      size: start - (blocks[i - 1]?.end ?? top),
    })),
  );
  const usualGap = remembering((start) =>
    commonest(gaps.filter(({ pair }) => pair.startsWith(start)).map(({ size }) => size)),
  );
  const entries = known.filter(({ kind }) => kind === "entry").slice(0, 9);
  const headings = known.filter(({ kind }) => kind === "heading");
  const lists = known.filter(({ kind, text }) => kind === "entry" && nestedBulletOf(text));
  const openings = lists.map(({ text }) => ({ text: text.split("\n")[0] ?? "" }));
  const [list, opening] = [lists[0], openings[0]?.text ?? ""];
  const inner = list && entries.slice(0, 2).includes(list) && nestedBulletOf(list.text);
  const openingFor = (category: Category, breaking: boolean): string =>
    headingOf(category, breaking, openings)?.text ?? bulletOf(opening) + nameFor(category, breaking, opening);
  return {
    nested: inner ? { bullet: inner, opening: openingFor } : null,
    grouped: isGrouped(written) || lately.slice(0, 2).every(Boolean) || commonest(lately) === true,
    bullet: commonest(entries.map(({ text }) => bulletOf(text)).slice(0, 3)) ?? "- ",
    labelled: labellerFor(known),
    gap: (above, below) =>
      usualGap(`${above} ${below}`) ??
      (above === "top" ? usualGap(above) : undefined) ??
      Number(above !== "entry" || below !== "entry"),
    headingNamed(name) {
      const found = headings.find(({ text }) => nameOf(text) === nameOf(name));
      return found && { text: found.text, lines: outline.lines.slice(found.start, found.end) };
    },
    inOrder(names) {
      const orders = examples.map(({ blocks }) =>
        blocks.flatMap(({ kind, text }) => (kind === "heading" ? nameOf(text) : [])),
      );
      return names
        .map((name) => [name, nameOf(name)] as const)
        .sort(([, a], [, b]) => {
          const both = orders.find((order) => order.includes(a) && order.includes(b));
          return both ? both.indexOf(a) - both.indexOf(b) : 0;
        })
        .map(([name]) => name);
    },
    heading(category, breaking) {
      const like = headings.find(({ text }) => isCategory(text));
      const text = headingOf(category, breaking, headings)?.text ?? nameFor(category, breaking, like?.text ?? "");
      if (like) return { text, lines: renamed(outline.lines.slice(like.start, like.end), like.text, text) };
      const marks = "#".repeat(Math.min((nearest[0]?.heading.level ?? 2) + 1, 6));
      return { text, lines: outline.syntax === "rst" ? [text, "~".repeat(text.length)] : [`${marks} ${text}`] };
    },
  };
}

/** Entries without bullets, one on each line. A paragraph that is wrapped has lines that start in lower case. */
function areBare(blocks: Block[]): boolean {
  const lines = blocks.flatMap(({ text }) => text.split("\n"));
  const opening = lines.filter((line) => /^\p{Lu}/u.test(line));
  return (
    blocks.every(({ kind }) => kind === "text") && lines.length > blocks.length && opening.length >= 0.9 * lines.length
  );
}

const bareStyle = (latest: { top: number; blocks: Block[] }[]): Style => ({
  grouped: false,
  nested: null,
  bullet: "",
  labelled: (markdown) => markdown,
  gap: (above) =>
    above === "top" ? (commonest(latest.map(({ top, blocks }) => (blocks[0]?.start ?? top) - top)) ?? 0) : 0,
  heading: (text) => ({ text, lines: [text] }),
  headingNamed: () => undefined,
  inOrder: (names) => names,
});

/** A heading's lines with another name in the same markup. */
function renamed(lines: string[], oldTitle: string, newTitle: string): string[] {
  const [from = "", to = ""] = [oldTitle, newTitle].map((title) =>
    title.replace(/^[\s*_]+|(?<![\s*_:])[\s*_:]+$/g, ""),
  );
  const title = lines.find((line) => line.includes(from))?.replace(from, () => to) ?? to;
  return lines.map((line) => (ADORNMENT.test(line) ? line.charAt(0).repeat(title.length) : title));
}
