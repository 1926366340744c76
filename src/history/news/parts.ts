/** What a fragment says under one of its own headings. */
export interface Part {
  heading: string | null;
  text: string;
}

const UNDERLINE = /^([-=~^*+#"'_.])\1{2,}\s*$/;
// A link target or a directive starts like a comment, and is content.
const RST_COMMENT = /^\.\.(?: (?![_[|]|\S+::).*)?$(?:\n[ \t]+\S.*)*\n?/gm;
const MARKDOWN_COMMENT = /^<!--[\s\S]*?(-->\n?|(?![\s\S]))/gm;

/** A fragment without the comments that its template left in it. */
export const withoutComments = (path: string, text: string): string =>
  (path.endsWith(".rst")
    ? text.replace(RST_COMMENT, "")
    : text.replace(MARKDOWN_COMMENT, (found, end: string) => (end ? "" : found))
  ).trim();

/** Splits a fragment that has headings of its own, as scriv's do. */
export function partsOf(text: string): Part[] {
  const lines = text.split("\n");
  let part = { heading: null as string | null, lines: [] as string[] };
  const parts = [part];
  let fenced = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (/^\s*(```|~~~(?!~))/.test(line)) fenced = !fenced;
    const underlined = /^\w/.test(line) && UNDERLINE.test(lines[at + 1] ?? "");
    const heading = fenced ? undefined : underlined ? line : /^#+ +(.+)/.exec(line)?.[1];
    if (heading) {
      part = { heading: heading.trim(), lines: [] };
      parts.push(part);
      if (underlined) at++;
    } else part.lines.push(line);
  }
  return parts.map(({ heading, lines }) => ({ heading, text: lines.join("\n").trim() })).filter(({ text }) => text);
}
