// Finds a line again in another revision of its file.
import type { Found } from "../../../packages/types.ts";
import { DATE } from "../../changelog/dates.ts";
import { DOTTED } from "./slots.ts";

const CONTEXT = 4;
/** A longer line is minified code or data. In prose it may be a row of badges. */
export const LONGEST_LINE = { code: 1000, prose: 4000 };
/** What stands for a tag between releases, as in Maven's `<tag>HEAD</tag>`. */
export const BRANCH = /\b(?:HEAD|main|master|trunk|develop|dev|snapshot)(?:-snapshot)?\b/i;
const NUMBER = `(?:${DOTTED.source}|\\d+(?![.]?\\d))`;
const SPACE = "\\s*";
const LOOSE = new RegExp(`(${NUMBER})|(\\s+)|(["'])|[^\\w]`, "gi");

export interface Line {
  at: number;
  text: string;
}

export interface Sighting extends Found {
  /** The index of its line. */
  row: number;
  /** How many lines of this shape hold the same value. */
  copies: number;
}

export interface Trail {
  /** The lines of the same shape in the revision that the trail starts from. */
  alike: Sighting[];
  find(lines: Line[]): Sighting | undefined;
}

export const linesIn = (text: string): Line[] =>
  Array.from(text.matchAll(/\S(?:.*\S)?/g), ({ index, 0: line }) => ({ at: index, text: line }));

/** Other numbers and dates may change, and so may spacing and quotes. */
const loosely = (text: string): string =>
  text
    .split(DATE)
    .map((piece) =>
      piece.replace(LOOSE, (other, number, space, quote) =>
        number ? NUMBER : space ? SPACE : SPACE + (quote ? `["']` : `\\${other}`) + SPACE,
      ),
    )
    .join(`(?:${DATE.source})`)
    .replace(/(\\s\*)+/g, SPACE);

/** `slot` is a place on the line `row`. `prefix` is what precedes it there that makes it a tag's name. */
export function trailOf(lines: Line[], row: number, slot: Found & { pattern: RegExp }, prefix = ""): Trail {
  const text = lines[row]?.text ?? "";
  const [head, tail] = [text.slice(0, slot.at - prefix.length), text.slice(slot.at + slot.value.length)];
  const branch = slot.pattern === DOTTED ? `|(${BRANCH.source})` : "";
  const middle = `(?:${loosely(prefix)}(${slot.pattern.source})${branch})`;
  const shape = new RegExp(`^${loosely(head)}${middle}${loosely(tail.replace(/[,;]$/, ""))}[,;]?$`, "id");
  const alike = sightingsOf(shape, lines);
  const rank = alike.findIndex((each) => each.row === row);
  const find = (others: Line[]): Sighting | undefined => {
    const found = sightingsOf(shape, others);
    if (found.length === 1 && alike.length === 1) return found[0];
    // `<version>` is a dependency's or the project's only by the lines around it, and most of all by those above.
    const shared = (each: Sighting, step: number): number => sharedLines(lines, row, others, each.row, step);
    const scores = found.map((each) => 2 * shared(each, -1) + shared(each, 1));
    const highest = scores.reduce((a, b) => Math.max(a, b), 0);
    if (found.length === alike.length && scores[rank] === highest) return found[rank];
    const [best, ...tied] = found.filter((_, index) => scores[index] === highest);
    return best && tied.length === 0 && shared(best, -1) > 0 ? best : undefined;
  };
  return { alike, find };
}

function sightingsOf(shape: RegExp, lines: Line[]): Sighting[] {
  const counts = new Map<string, number>();
  const found: Omit<Sighting, "copies">[] = [];
  lines.forEach(({ at, text }, row) => {
    const indices = text.length > LONGEST_LINE.prose ? undefined : shape.exec(text)?.indices;
    const span = indices?.[1] ?? indices?.[2];
    if (span) found.push({ at: at + span[0], value: text.slice(...span), row });
  });
  for (const { value } of found) counts.set(value, (counts.get(value) ?? 0) + 1);
  return found.map((each) => ({ ...each, copies: counts.get(each.value) ?? 0 }));
}

function sharedLines(lines: Line[], row: number, others: Line[], otherRow: number, step: number): number {
  const wording = (line: Line | undefined): string | undefined => line?.text.replace(/\d[\w.-]*/g, "");
  for (let distance = 1; distance <= CONTEXT; distance++)
    if (wording(lines[row + step * distance]) !== wording(others[otherRow + step * distance])) return distance - 1;
  return CONTEXT;
}
