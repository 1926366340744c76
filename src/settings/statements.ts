// dotenv parses .env. It gives no line numbers and skips what it cannot read, so it gets one statement at a time.
import { parse } from "dotenv";

export interface Statement {
  line: number;
  /** Its first line. */
  source: string;
  /** Null if it assigns nothing. */
  key: string | null;
  value: string;
  /** What its value opens and does not close. */
  unclosed: "quote" | "key" | null;
}

export function statementsOf(text: string): Statement[] {
  const lines = text.split("\n");
  const statements: Statement[] = [];
  for (let at = 0; at < lines.length; at++) {
    const source = lines[at] ?? "";
    if (/^\s*(#|$)/.test(source)) continue;
    // A value runs on to the line that closes it. If none does, the next lines are statements of their own.
    const first = readStatement(source);
    let [whole, end] = [first, at];
    while (whole.unclosed && ++end < lines.length) whole = readStatement(lines.slice(at, end + 1).join("\n"));
    statements.push({ line: at + 1, source, ...(whole.unclosed ? first : whole) });
    if (!whole.unclosed) at = end;
  }
  return statements;
}

function readStatement(source: string): Omit<Statement, "line" | "source"> {
  const [, head = "", rest = ""] = /^(?:\s*set +(?=\w))?([^=:]*[=:])(.*)$/s.exec(source) ?? [];
  const protectedRest = protect(rest);
  const [key, value = ""] = Object.entries(parse(head + protectedRest))[0] ?? [];
  if (!key || !/^[A-Za-z_]/.test(key)) return { key: null, value: "", unclosed: null };
  // dotenv leaves quotes that do not match in the value.
  const quote = /^\s*(["'`“‘])/.exec(protectedRest)?.[1];
  const isCutKey = !quote && value.startsWith("-----BEGIN ") && !value.includes("-----END ");
  const unclosed = quote && value.includes(quote) ? "quote" : isCutKey ? "key" : null;
  return { key, value: decodeURIComponent(value), unclosed };
}

const hide = (text: string): string => encodeURIComponent(text).replaceAll("'", "%27");

/** Percent-encodes what dotenv would misread: it cuts a bare `a#b` short, and finds a line break in `"C:\new"`. */
function protect(value: string): string {
  const line = value.replace(/[%\n]/g, hide);
  if (/^\s*"/.test(line)) return line.replace(/\\(["\\])?/g, (_, escaped = "\\") => hide(escaped));
  if (/^\s*['`]/.test(line)) return line;
  const curly = /^(\s*)[“‘]([^”’\n]*)[”’](.*)$/.exec(value);
  if (curly) return `${curly[1]}'${hide(curly[2] ?? "")}'${curly[3]?.replaceAll("%", hide)}`;
  return line.replace(/(?<!\s)#/g, hide);
}
