// How many rows mrkdwn takes on a phone, and cutting it to some.

const COLUMNS = 40;
const WIDE =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{Emoji_Presentation}\\u3000-\\u303f\\uff01-\\uff60";
const IS_WIDE = new RegExp(`[${WIDE}]`, "gu");
// A row may end at a space, or beside any wide character.
const WORD = new RegExp(`[${WIDE}]|[^ ${WIDE}]+| `, "gu");
// Text may be cut between these: never inside a link or an entity.
const PIECE = new RegExp(`<[^<>]*>|[${WIDE}]|(?:&\\w+;|[^ <${WIDE}]){1,20}| `, "gu");
// Slack shows a name in place of an id.
const A_NAME = `@${"n".repeat(14)}`;

const asSeen = (line: string): string =>
  line
    .replace(/<[@!#][^<>]*>/g, A_NAME)
    .replace(/<(?:[^|<>]*\|)?([^<>]*)>/g, "$1")
    .replace(/&\w+;/g, "&");

export const widthOf = (text: string): number => [...text].length + (text.match(IS_WIDE)?.length ?? 0);

function rowsOfLine(line: string, columns: number): number {
  let [rows, used] = [1, 0];
  for (const word of asSeen(line).match(WORD) ?? []) {
    const width = widthOf(word);
    if (word !== " " && used > 0 && used + width > columns) [rows, used] = [rows + 1, 0];
    used += width;
    for (; word !== " " && used > columns; used -= columns) rows++;
  }
  return rows;
}

export const rowsOf = (text: string, columns = COLUMNS): number =>
  text ? text.split("\n").reduce((sum, line) => sum + rowsOfLine(line, columns), 0) : 0;

/** Buttons stand side by side, as far as they fit. */
export const rowsOfButtons = (labels: string[]): number =>
  rowsOf(labels.map((label) => "_".repeat(widthOf(label) + 4)).join(" "));

/** As much as fits, with an ellipsis if that is not all. A line is cut only if it is the first, or would leave a gap. */
export function firstRows(text: string, rows: number): string {
  const lines = text.split("\n");
  const end = lines.findIndex((_, index) => rowsOf(lines.slice(0, index + 1).join("\n")) > rows);
  if (end < 0) return text;
  const kept = lines.slice(0, end);
  while (kept.length > 0 && (rowsOf(ending(kept.join("\n"))) > rows || !kept.at(-1)?.trim())) kept.pop();
  const spare = rows - rowsOf(kept.join("\n"));
  if (kept.length === end && (end === 0 || spare > 2)) kept.push(startOf(lines[end] ?? "", spare));
  // A heading with nothing below it says nothing.
  while (kept.length > 1 && /^(\*[^*]+\*)?$/.test(kept.at(-1) ?? "")) kept.pop();
  return rows > 0 ? ending(kept.join("\n")) : "";
}

function startOf(line: string, rows: number): string {
  let start = "";
  for (const [piece] of line.matchAll(PIECE)) {
    if (rowsOf(ending(start + piece)) > rows) break;
    start += piece;
  }
  return start.trimEnd();
}

function ending(text: string): string {
  const isOpen = (mark: string, within: string): boolean => within.split(mark).length % 2 === 0;
  if (isOpen("```", text)) return `${text} …\`\`\``;
  return `${text}${isOpen("`", text.slice(text.lastIndexOf("\n") + 1).replaceAll("```", "")) ? "`" : ""} …`;
}
