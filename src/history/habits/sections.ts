// The entries of a changelog's earlier releases. Nothing is written from this reading, so it can be quick and loose.

export interface PastEntry {
  /** The whole item, without its bullet. */
  text: string;
  /** The headings above it within its release, the outermost first. */
  headings: string[];
}

const BULLET = /^\s{0,4}[-*+] +(?=\S)/;
const UNDERLINE = /^([-=~^+*])\1{2,}\s*$/;
const LABEL = /^(?:\*\*([^*]{2,40})\*\*:?|([A-Z][\w /&-]{2,30}):)\s*$/;
const VERSION = /(?<![\d.])\d+(?:\.\d+){1,3}(?:[-.]?(?:a|b|rc|alpha|beta|pre|dev)[.\d]*\b)?/i;
const OPENS_WITH_VERSION = /^\W{0,3}(?:version |release )?v?\d+\.\d/i;
/** These list people, and may cite all that they did. */
const CREDITS = /contributors|committers|thanks|thank you|credits|acknowledge?ments/i;
const LONGEST_LINE = 600;

/** By version, for those that are `wanted` and have a section. */
export function entriesByRelease(text: string, wanted: Set<string>): Map<string, PastEntry[]> {
  const sections = new Map<string, PastEntry[]>();
  const lines = text.split(/\r\n?|\n/);
  let entries: PastEntry[] | undefined;
  let entry: PastEntry | undefined;
  let headings: { level: number; words: string }[] = [];
  for (const [place, whole] of lines.entries()) {
    const line = whole.slice(0, LONGEST_LINE);
    const bullet = BULLET.exec(line)?.[0];
    const heading = bullet || !/^\S/.test(line) ? null : headingOf(line, lines[place + 1] ?? "");
    const version = heading && VERSION.exec(heading.words)?.[0];
    if (version) {
      entries = wanted.has(version) && !sections.has(version) ? [] : undefined;
      if (entries) sections.set(version, entries);
      else if (sections.size === wanted.size) break;
      headings = [];
    } else if (heading) headings = [...headings.filter(({ level }) => level < heading.level), heading];
    if (bullet && entries && !CREDITS.test(headings.at(-1)?.words ?? "")) {
      entry = { text: line.slice(bullet.length), headings: headings.map(({ words }) => words) };
      entries.push(entry);
    } else if (entry && /^\s+\S/.test(line)) entry.text += ` ${line.trim()}`;
    else entry = undefined;
  }
  return sections;
}

function headingOf(line: string, below: string): { level: number; words: string } | null {
  const marks = /^#+/.exec(line)?.[0];
  if (marks) return { level: marks.length, words: line.slice(marks.length).trim() };
  if (UNDERLINE.test(below) || OPENS_WITH_VERSION.test(line)) return { level: 3, words: line.trim() };
  return LABEL.test(line) ? { level: 7, words: line.trim() } : null;
}
