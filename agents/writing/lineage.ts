import { diffArrays } from "diff";

export const HEADING = /^#{1,6} /;
export const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) /;
const LEAST_LIKENESS = 0.5;
// Past this many pairs, reworded lines are known by their references alone.
const MOST_COMPARISONS = 50_000;

/** A line that is not blank. */
export interface Line {
  text: string;
  /** The line ending and blank lines before it. */
  gap: string;
  /** The line of the base text that it is a version of. */
  origin?: Line;
  /** If it is new or has moved: the base line before which it now stands. */
  before?: Line | "end";
}

export function linesOf(text: string): Line[] {
  const parts = text.replace(/^\ufeff/, "").split(/((?:\r?\n(?:[ \t]+(?=\r?\n|$))?)+)/);
  return parts.flatMap((part, at) => (at % 2 === 0 && part.trim() ? [{ text: part, gap: parts[at - 1] ?? "" }] : []));
}

/** Fills in where each of `lines` came from, and returns each base line's version among them. */
export function trace(base: Line[], lines: Line[]): Map<Line, Line> {
  const versions = new Map<Line, Line>();
  const pair = (origin?: Line, line?: Line): void => {
    if (!origin || !line || versions.has(origin) || line.origin) return;
    versions.set(origin, line);
    line.origin = origin;
  };
  const lost = (): Line[] => base.filter((line) => !versions.has(line));
  const found = (): Line[] => lines.filter(({ origin }) => !origin);

  for (const [origin, line] of inCommon(base, lines, ({ text }) => text)) pair(origin, line);
  for (const keyOf of [(text: string) => text.trim(), identityOf]) {
    const free = groupBy(lost(), ({ text }) => keyOf(text));
    for (const line of found()) pair(free.get(keyOf(line.text))?.shift(), line);
  }
  for (const { origin, line } of alike(lost(), found())) pair(origin, line);

  place(base, lines);
  return versions;
}

/** The longest run of lines that kept their order has stayed. Each other line is placed among the base lines. */
function place(base: Line[], lines: Line[]): void {
  const stayed = new Map(inCommon(lines, base, (line) => line.origin ?? line));
  let next = 0;
  for (const [at, line] of lines.entries()) {
    const origin = stayed.get(line);
    if (origin) {
      next = base.indexOf(origin, next) + 1;
      continue;
    }
    // A new section goes after the lines that it replaces, so that it takes in nothing that belongs with them.
    if (HEADING.test(line.text) && !stayed.has(lines[at + 1] ?? line)) {
      const following = lines.slice(at).find((later) => stayed.has(later))?.origin;
      next = following ? base.indexOf(following, next) : base.length;
    }
    line.before = base[next] ?? "end";
  }
}

/** An entry is the same entry, however it is worded, while it cites the same changes. */
export const identityOf = (text: string): string => (LIST_ITEM.test(text) && referencesOf(text).join(" ")) || text;

export function groupBy<K>(lines: Line[], keyOf: (line: Line) => K): Map<K, Line[]> {
  const groups = new Map<K, Line[]>();
  for (const line of lines) {
    const group = groups.get(keyOf(line)) ?? [];
    group.push(line);
    groups.set(keyOf(line), group);
  }
  return groups;
}

/** The longest common subsequence, as pairs. */
function inCommon<K>(a: Line[], b: Line[], keyOf: (line: Line) => K): [Line, Line][] {
  // Lines that the other side lacks cannot be in it, and leaving them out keeps a rewritten text quick.
  const alsoIn = (lines: Line[], others: Line[]): Line[] => {
    const keys = new Set(others.map(keyOf));
    return lines.filter((line) => keys.has(keyOf(line)));
  };
  const [left, right] = [alsoIn(a, b), alsoIn(b, a)];
  const pairs: [Line, Line][] = [];
  let [x, y] = [0, 0];
  for (const { added, removed, count } of diffArrays(left.map(keyOf), right.map(keyOf))) {
    if (added) y += count;
    else if (removed) x += count;
    else for (let n = 0; n < count; n++) pairs.push([left[x++], right[y++]] as [Line, Line]);
  }
  return pairs;
}

/** Pairs that may be one line in two wordings, the most alike first. */
function alike(lost: Line[], found: Line[]): { origin: Line; line: Line }[] {
  if (lost.length * found.length > MOST_COMPARISONS) return [];
  const pairs = lost.flatMap((origin) => found.map((line) => ({ origin, line, score: likeness(origin, line) })));
  return pairs.filter(({ score }) => score >= LEAST_LIKENESS).sort((a, b) => b.score - a.score);
}

function likeness({ text: was }: Line, { text: is }: Line): number {
  const known = referencesOf(was);
  const citesMore = LIST_ITEM.test(is) && referencesOf(is).some((id) => !known.includes(id));
  if (citesMore || HEADING.test(was) !== HEADING.test(is)) return 0;
  const [before, after] = [wordsOf(was), wordsOf(is)];
  return (2 * [...before].filter((word) => after.has(word)).length) / (before.size + after.size);
}

const referencesOf = (text: string): string[] => [...new Set(text.match(/#\d+\b|(?<=[[( ])[\da-f]{7}(?=[\]),])/g))];

function wordsOf(text: string): Set<string> {
  const own = text.toLowerCase().replace(/\(\[?#\d.{0,300}\)$|\(first contribution\)/, "");
  return new Set(own.match(/\p{sc=Han}|[\p{L}\d]+/gu));
}

/** What `later` wrote over the lines of `base` that `earlier` had deleted. */
export function revived(base: string, earlier: string, later: string): { was: string; is: string }[] {
  const lines = linesOf(base);
  const [first, second] = [trace(lines, linesOf(earlier)), trace(lines, linesOf(later))];
  return [...second].flatMap(([origin, { text }]) =>
    text !== origin.text && !first.has(origin) ? { was: origin.text, is: text } : [],
  );
}
