import type { Source } from "./source.ts";

/** By path, such as `.results.tests[]`. A path that ends in `}` is called when the object there closes. */
export type Visitors = Map<string, (value: unknown) => void>;

const LONGEST_VALUE = 20_000_000;
// No visitor has so long a path, and looking one up costs its length.
const LONGEST_PATH = 200;
const BETWEEN_STRINGS = new Set(' \t\n"{}[]:,0123456789.+-E true false null');

/**
 * Reads one JSON document and parses only the values that have a visitor, so the rest can be any size.
 * Returns whether the document was whole. Whatever follows it is left unread.
 */
export async function walkJson(source: Source, visitors: Visitors): Promise<boolean> {
  const open: { path: string; isArray: boolean }[] = [];
  let path = "";
  let expectsKey = false;
  let inString = false;
  let escaped = false;
  // What is being gathered, a key or a visited value: its text in earlier pieces, and its depth.
  let gathered = null as string | null;
  let depth = 0;

  for (let text = await source.next(); text !== null; text = await source.next()) {
    let from = 0;
    const gather = (start: number): void => {
      if (gathered === null && (expectsKey || visitors.has(path))) [gathered, from, depth] = ["", start, open.length];
    };
    for (let at = 0; at < text.length; at++) {
      const char = text.charAt(at);
      if (inString && char !== "\n") {
        inString = escaped || char !== '"';
        escaped = !escaped && char === "\\";
        continue;
      }
      if (inString || !BETWEEN_STRINGS.has(char)) {
        // This may have been a log line that was cut off, with a report on the next.
        const lineStart = text.lastIndexOf("\n", at);
        source.unread(text.slice(lineStart < 0 ? at : lineStart));
        return false;
      }
      if (char === '"') inString = true;
      if (gathered !== null && open.length === depth && ":,]}".includes(char)) {
        const json = (gathered + text.slice(from, at)).trim();
        gathered = null;
        if (expectsKey) path = `${open.at(-1)?.path}.${json.slice(1, -1)}`.slice(0, LONGEST_PATH);
        else if (json && !visit(visitors.get(path), json)) {
          source.unread(text.slice(at));
          return false;
        }
      }
      if (char === "{" || char === "[") open.push({ path, isArray: char === "[" });
      if (char === "}" || char === "]") {
        const closed = open.pop();
        if (gathered === null) visitors.get(`${closed?.path}${char}`)?.(null);
        if (open.length === 0) {
          source.unread(text.slice(at + 1));
          return true;
        }
      } else if (gathered === null && "{[,:".includes(char)) {
        const parent = open.at(-1);
        expectsKey = char !== ":" && !parent?.isArray;
        if (parent?.isArray) path = `${parent.path}[]`.slice(0, LONGEST_PATH);
        gather(at + 1);
      }
    }
    if (gathered !== null) gathered += text.slice(from);
    if ((gathered ?? "").length > LONGEST_VALUE || open.length > 10_000) return false;
  }
  return false;
}

function visit(visitor: ((value: unknown) => void) | undefined, json: string): boolean {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return false;
  }
  visitor?.(value);
  return true;
}
