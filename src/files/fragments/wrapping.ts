const WIDTHS = [72, 80, 100, 120];
const ENOUGH_BREAKS = 3;

/** A word, with the code spans and links that it touches, and a next word that would start a list on a new line. */
const UNBROKEN = /(?:(?<!`)(`+)[^`]+\1|\[[^[\]]*\]\(|\S)+(?: (?:[-*+>#]+|\d+[.)])(?= ))*/g;

const piecesOf = (text: string): string[] => text.match(UNBROKEN) ?? [];

/** The column at which all of `entries` are broken; undefined where lines are as long as their authors left them. */
export function widthOf(entries: string[]): number | undefined {
  const broken = entries.map((entry) => entry.split("\n"));
  const longest = broken.flat().reduce((most, line) => Math.max(most, piecesOf(line).length > 2 ? line.length : 0), 0);
  const width = WIDTHS.find((each) => each >= longest);
  if (!width) return undefined;
  const isForced = (line: string, next = ""): boolean =>
    /^\s*\p{L}/u.test(next) && !/[.:]$/.test(line) && `${line} ${piecesOf(next)[0]}`.length > width - 2;
  const breaks = broken.flatMap((lines) => lines.filter((line, i) => isForced(line, lines[i + 1])));
  return breaks.length >= ENOUGH_BREAKS ? width : undefined;
}

/** Fills anew each paragraph of prose that has a line too long. Lists, tables and code keep their lines. */
export function wrapped(text: string, width: number): string {
  let fenced = false;
  const paragraphs = text.split("\n\n").map((paragraph) => {
    const fences = paragraph.match(/^[ \t]*(```|~~~)/gm)?.length ?? 0;
    const isProse = !fenced && fences === 0 && !/^(\s|[-*+|>#] |\d+\. |\.\. )/m.test(paragraph);
    if (fences % 2 === 1) fenced = !fenced;
    return isProse && paragraph.split("\n").some((line) => line.length > width)
      ? refilled(paragraph, width)
      : paragraph;
  });
  return paragraphs.join("\n\n");
}

function refilled(paragraph: string, width: number): string {
  const lines: string[] = [];
  for (const piece of piecesOf(paragraph.replaceAll("\n", " "))) {
    const last = lines.pop();
    if (last === undefined) lines.push(piece);
    else lines.push(...(last.length + piece.length < width ? [`${last} ${piece}`] : [last, piece]));
  }
  return lines.join("\n");
}
