import Change from "keep-a-changelog/src/Change.ts";
import { splitAtCode } from "../../base/markdown.ts";
import type { Category } from "../../record/categories.ts";
import { CATEGORIES } from "../../record/categories.ts";
import type { ChangelogEntry } from "../types.ts";
import { headingOf, nameOf } from "./categories.ts";
import type { Block, Outline, Span } from "./outline.ts";
import { toRst } from "./rst.ts";
import { bulletOf, type Style } from "./style.ts";

/** A line of the new file: an old line by its number, so that it cannot change, or new text. */
export type Line = number | string;

/** A block of the new section. */
interface Part extends Pick<Block, "kind" | "text"> {
  lines: Line[];
  old?: Block;
}

interface Batch extends Pick<ChangelogEntry, "category" | "heading"> {
  breaking: boolean;
  batch: string[];
}

export const numbers = ({ start, end }: Span): number[] => Array.from({ length: end - start }, (_, i) => start + i);

export const blanks = (count: number): string[] => Array(count).fill("");

/** The lines below a release's heading: the blocks that people wrote, with the new entries merged in. */
export function renderBody(outline: Outline, style: Style, written: Block[], entries: ChangelogEntry[]): Line[] {
  let parts = written.map((old): Part => ({ ...old, old, lines: numbers(old) }));
  for (const { category, breaking, heading, batch } of batchesOf(entries, style)) {
    if (style.nested && !style.grouped) {
      const { bullet, opening } = style.nested;
      const nested = batch.map((markdown) => renderEntry(outline, markdown, bullet));
      addToList(parts, opening(category, breaking), nested);
      continue;
    }
    const hasOwnHeading = heading !== undefined && style.headingNamed(heading) !== undefined;
    const group = style.grouped || hasOwnHeading ? groupFor(parts, style, category, breaking, heading) : -1;
    const at = endOfGroup(parts, group);
    const above = parts[at - 1];
    const bullet = above?.kind === "entry" && style.bullet ? bulletOf(above.text) : style.bullet;
    const lines = breaking && hasOwnHeading ? batch.map((markdown) => markdown.replace("**Breaking:** ", "")) : batch;
    const rendered = lines.map((markdown) => renderEntry(outline, style.labelled(markdown, category), bullet));
    const added = rendered.map((text): Part => ({ kind: "entry", text, lines: [text] }));
    parts = [...parts.slice(0, at), ...added, ...parts.slice(at)];
  }
  return parts.flatMap((part, i) => {
    const above = parts[i - 1];
    const between = above?.old && part.old && numbers({ start: above.old.end, end: part.old.start });
    const wereNeighbours = between?.every((line) => !outline.lines[line]?.trim());
    return [
      ...(between && wereNeighbours ? between : blanks(style.gap(above?.kind ?? "top", part.kind))),
      ...part.lines,
    ];
  });
}

/** By category with the breaking ones first. The project's own headings follow in its order, but one for breaks leads. */
function batchesOf(entries: ChangelogEntry[], style: Style): Batch[] {
  const own = style.inOrder([...new Set(entries.flatMap(({ heading }) => heading ?? []))]);
  const leading = own.filter((heading) => /breaking/i.test(heading));
  const batches = [...new Set([...leading, undefined, ...own])].flatMap((heading) =>
    CATEGORIES.flatMap((category) => {
      const lines = entries
        .filter((entry) => entry.category === category && entry.heading === heading)
        .map(({ markdown }) => markdown);
      return [true, false].map((breaking) => ({
        category,
        breaking,
        heading,
        batch: lines.filter((line) => /^\W*breaking/i.test(line) === breaking),
      }));
    }),
  );
  return batches.filter(({ batch }) => batch.length > 0);
}

function addToList(parts: Part[], opening: string, lines: string[]): void {
  const list = parts.find(({ text }) => text.split("\n")[0] === opening);
  if (list) list.lines = [...list.lines, ...lines];
  else parts.splice(endOfGroup(parts, -1), 0, { kind: "entry", text: opening, lines: [opening, ...lines] });
}

/** The index of a category's heading, which is added if it is missing. */
function groupFor(parts: Part[], style: Style, category: Category, breaking: boolean, own?: string): number {
  const headings = parts.filter(({ kind }) => kind === "heading");
  const named = own === undefined ? undefined : style.headingNamed(own);
  const existing = named
    ? headings.find(({ text }) => nameOf(text) === nameOf(named.text))
    : headingOf(category, breaking, headings);
  if (existing) return parts.indexOf(existing);
  const at = parts.findLastIndex(({ kind }) => kind !== "definition") + 1;
  parts.splice(at, 0, { kind: "heading", ...(named ?? style.heading(category, breaking)) });
  return at;
}

/** Before the next heading, and before the link definitions that may close a group. */
function endOfGroup(parts: Part[], heading: number): number {
  const next = parts.findIndex(({ kind }, i) => i > heading && kind === "heading");
  return parts.slice(0, next < 0 ? undefined : next).findLastIndex(({ kind }) => kind !== "definition") + 1;
}

export const inSyntaxOf = ({ syntax, path }: Outline, markdown: string): string =>
  syntax === "rst" ? toRst(markdown) : /\.mdx$/i.test(path) ? toMdx(markdown) : markdown;

/** To MDX a brace opens an expression, and `<` a component even where Markdown would take it for text. */
const toMdx = (markdown: string): string =>
  splitAtCode(markdown)
    .map((part, place) =>
      place % 2 ? part : part.replace(/\\.|[{}]|<(?![ /a-z])/gi, (found) => (found[1] ? found : `\\${found}`)),
    )
    .join("");

function renderEntry(outline: Outline, markdown: string, bullet: string): string {
  const change = new Change("");
  // The constructor would turn #12 into a link that nothing defines, even in a code span.
  change.title = inSyntaxOf(outline, markdown).replace(/(?<!\s)[^\S\r\n]*[\r\n]\s*/g, " ");
  return change.toString().replace("- ", bullet);
}
