import { type Decoded, decodeLosslessly } from "../encoding.ts";
import { markdownParser } from "./markdown.ts";

/** Lines `start` up to, but without, `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Heading extends Span {
  level: number;
  /** The line that holds its words. */
  line: number;
  title: string;
}

export interface Block extends Span {
  /** A marker is a comment or a rule: it belongs to its place in the file, not to a release. */
  kind: "heading" | "entry" | "text" | "definition" | "marker";
  text: string;
  /** Of a heading. A label such as `Bug fixes:` is a heading below all others. */
  level: number;
}

/** A changelog as lines, and what can be told of them without knowing about releases. */
export interface Outline extends Decoded {
  path: string;
  syntax: "markdown" | "rst" | "plain";
  lines: string[];
  headings: Map<number, Heading>;
  /** Where each code fence, comment or front matter ends, by the line that it starts on. */
  opaque: Map<number, number>;
}

/** No more of a heading is read, and no longer line is taken for a date, a placeholder or a pattern to copy. */
export const LONGEST_HEADING = 500;

export const BULLET = /^\s*(?:[-*+•]|\*\)|\d+\.)\s+(?=\S)/;
export const DEFINITION = /^(?: {0,3}\[([^\]^]+)\]|\.\. _`?([^:`]+)`?):\s+(\S+)/;
export const ADORNMENT = /^([-=~^*+#"'`_.:])\1+\s*$/;
/** It may open or close a heading, a fence or a comment. */
const MAY_MATTER = /^\s*(?:[#<]|[=-]+\s*$)|```|~~~|-->|<!--|<\/[a-z]/i;
const LABEL = /^(?:\*\*[^*]{2,40}\*\*:?|__[^_]{2,40}__:?|[A-Z][\w/&-]*(?: [\w/&-]+){0,3}:)\s*$/;
const VERSION_LINE =
  /^(?:[*_[]{0,3}(?:(?:version|release) +)?|(?:\*+ )?(?:\w\S* )?(?:changes|new|news|version) (?:(?:in|for|with|between|from) (?:[a-z]\S* ){0,2})?|\d{4}[-./]\d\d[-./]\d\d\W+(?:version )?)v?\d+\.\d|^[*_[]{0,3}unreleased\W*$|\(\?{4}-|^\{\{\$NEXT\}\}/i;

export async function readOutline(path: string, bytes: Buffer): Promise<Outline> {
  const decoded = decodeLosslessly(bytes);
  const lines = decoded.text.split(/\r\n?|\n/);
  if (lines.at(-1) === "") lines.pop();
  const named = /\.(md|markdown|mdx)$/i.test(path) ? "markdown" : /\.re?st$/i.test(path) ? "rst" : null;
  const syntax =
    named ?? (/^##+ \S/m.test(decoded.text) ? "markdown" : /^\.\. \S/m.test(decoded.text) ? "rst" : "plain");
  const outline: Outline = { ...decoded, path, syntax, lines, headings: new Map(), opaque: new Map() };
  if (syntax !== "markdown") addPlainHeadings(outline);
  else if (lines.length > 0) await addMarkdownHeadings(outline);
  for (const heading of outline.headings.values()) heading.title = heading.title.slice(0, LONGEST_HEADING);
  addVersionLines(outline);
  return outline;
}

async function addMarkdownHeadings({ lines, headings, opaque }: Outline): Promise<void> {
  const frontMatter = lines[0] === "---" && /^[\w-]+:/.test(lines[1] ?? "") ? lines.indexOf("---", 1) + 1 : 0;
  if (frontMatter > 0) opaque.set(0, frontMatter);
  const idle = idleLines(lines);
  const source = lines.map((line, i) => {
    if (i < frontMatter || idle[i]) return "";
    // People mean a heading to count though a lone tag stands above it, or the space after ## is missing.
    const isTag = /^(<\/?[a-z][^>]*>\s*)+$/.test(line);
    return isTag ? "" : line.replace(/^(##+)(?=[[v\d])/, "$1 ");
  });
  const tokens = (await markdownParser()).parse(source.join("\n"), {});
  for (const [i, { type, tag, map, level, markup }] of tokens.entries()) {
    const [start = 0, end = 0] = map ?? [];
    if (type === "fence" || (type === "html_block" && /^\s*<!--/.test(source[start] ?? ""))) opaque.set(start, end);
    if (type !== "heading_open" || level > 0) continue;
    // Of a paragraph above an underline, only the last line is meant as the heading.
    const line = markup.startsWith("#") ? start : end - 2;
    const title = tokens[i + 1]?.content.split("\n").at(-1) ?? "";
    if (!DEFINITION.test(title)) headings.set(line, { start: line, end, line, level: Number(tag[1]), title });
  }
}

/** Most of a large file tells the parser nothing: plain text up to a heading, and all but the last bullet of a run. */
function idleLines(lines: string[]): boolean[] {
  const idle = lines.map(() => false);
  let isBeforeHeading = true;
  for (let i = lines.length - 1; i >= 0; i--) {
    const line = lines[i] ?? "";
    const mayMatter = MAY_MATTER.test(line);
    if (mayMatter) isBeforeHeading = /^#{1,6} /.test(line);
    idle[i] = !mayMatter && (isBeforeHeading || (/^[-*] \S/.test(line) && /^[-*] \S/.test(lines[i + 1] ?? "")));
  }
  return idle;
}

/** Underlined headings, whose levels follow from the order in which their styles appear, and `== Title`. */
function addPlainHeadings({ lines, headings, syntax }: Outline): void {
  const styles: string[] = [];
  for (let line = 0, free = 0; line < lines.length; line++) {
    const [above = "", text = "", below = ""] = [lines[line - 1], lines[line], lines[line + 1]];
    const [, marks, title] = (syntax === "plain" && /^(=+|#+) +(?! )(.*\w.*)/.exec(text)) || [];
    if (marks && title) headings.set(line, { start: line, end: line + 1, line, level: marks.length, title });
    if (below.length < 3 || !ADORNMENT.test(below) || ADORNMENT.test(text) || !text.trim() || title) continue;
    const overlined = line > free && above.trim() === below.trim();
    if (!overlined && (/^\s/.test(text) || BULLET.test(text))) continue;
    const style = `${below[0]}${overlined}`;
    if (!styles.includes(style)) styles.push(style);
    const start = overlined ? line - 1 : line;
    free = line + 2;
    headings.set(start, { start, end: free, line, level: styles.indexOf(style) + 1, title: text.trim() });
  }
}

/** A file without version headings may still start each release with a line such as `1.2.0 2024-05-01`. */
function addVersionLines({ lines, headings, opaque, syntax }: Outline): void {
  const versioned = [...headings.values()].filter(({ title }) => /\d\.\d/.test(title));
  if (syntax !== "plain" && versioned.some(({ title, start }) => start > 1 || VERSION_LINE.test(title))) return;
  const found: Heading[] = [];
  for (let line = 0; line < lines.length; line = headings.get(line)?.end ?? opaque.get(line) ?? line + 1) {
    const title = lines[line] ?? "";
    // A sentence may be wrapped just before a version.
    const isWrapped = /^\w.*[\w,]$/.test(lines[line - 1] ?? "");
    if (headings.has(line) || isWrapped || title.length > 80 || !VERSION_LINE.test(title)) continue;
    found.push({ start: line, end: line + 1, line, level: 6, title });
  }
  if (found.length > versioned.length) for (const heading of found) headings.set(heading.start, heading);
}

export function blocksOf(outline: Outline, { start: from, end: limit }: Span): Block[] {
  const { lines, headings, opaque } = outline;
  const blocks: Block[] = [];
  for (let start = from; start < limit; start++) {
    if (!lines[start]?.trim()) continue;
    const heading = headings.get(start);
    const kind = kindAt(outline, start);
    const runsOn = kind === "entry" || kind === "text" || /^\.\. /.test(lines[start] ?? "");
    const end = heading?.end ?? opaque.get(start) ?? (runsOn ? endOfBlock(outline, start, limit) : start + 1);
    blocks.push({
      kind,
      start,
      end,
      text: heading?.title ?? lines.slice(start, end).join("\n"),
      level: heading?.level ?? 7,
    });
    start = end - 1;
  }
  return blocks;
}

function kindAt({ lines, headings, syntax }: Outline, at: number): Block["kind"] {
  const line = lines[at] ?? "";
  if (headings.has(at)) return "heading";
  if (DEFINITION.test(line)) return "definition";
  if (/^\s*<!--|^\[\/\/\]|^([-*_] ?){3,}$/.test(line) || (syntax === "rst" && /^\.\.( (?!\S+::)|$)/.test(line)))
    return "marker";
  if (BULLET.test(line)) return "entry";
  const next = lines[at + 1]?.trim() || lines[at + 2] || "";
  return LABEL.test(line.trim()) && BULLET.test(next) ? "heading" : "text";
}

/** A block takes in the lines indented below it, and the unindented text that follows with no blank line. */
function endOfBlock(outline: Outline, start: number, limit: number): number {
  const indentOf = (at: number): number => outline.lines[at]?.search(/\S/) ?? -1;
  const isText = kindAt(outline, start) === "text";
  let end = start + 1;
  for (let at = end; at < limit && !outline.headings.has(at); at = Math.max(end, at + 1)) {
    if (indentOf(at) < 0) continue;
    const kind = kindAt(outline, at);
    const within = indentOf(at) > indentOf(start) + (kind === "entry" ? 1 : 0) && !(isText && kind === "entry");
    if (!within && !(at === end && kind === "text")) break;
    end = outline.opaque.get(at) ?? at + 1;
  }
  return Math.min(end, limit);
}
