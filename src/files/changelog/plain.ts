import type { Token } from "markdown-it";
import { splitAtCode, withoutHtmlComments } from "../../base/markdown.ts";
import { markdownParser } from "./markdown.ts";
import { BULLET } from "./outline.ts";

// Far more than is kept of an entry, since its links take room.
const MOST_READ = 8000;
const ROLE = /(?::([\w:-]{1,40}):|\{([\w:-]+)\})`([^`]+)`/g;
const RST_LINK = /(?<!`)`([^`<]*[^`<\s])\s*<([^<>]+)>`__?/g;
const REFERENCE_LINK = /\[([^\][]+)\]\[[^\][]*\]/g;
/** A label that says all that its address does. */
const SELF_EVIDENT = /^(?:[^\s#@]*[#@]\S+|\d+|[0-9a-f]{7,40}|https?:\S+)$/;

/** Gives a function that turns an entry in Markdown or reStructuredText into one line of text with code spans. */
export async function plainWriter(): Promise<(entry: string) => string> {
  const parser = await markdownParser();
  return (entry) => {
    const tokens: Token[] = [];
    parser.inline.parse(asMarkdown(proseOf(entry)), parser, {}, tokens);
    const parts = splitAtCode(textOf(tokens));
    return parts.map((part, place) => (place % 2 ? part : withoutBrackets(part))).join("");
  };
}

/** What stands before any example or table, on one line. */
function proseOf(entry: string): string {
  const lines = withoutHtmlComments(entry).trim().slice(0, MOST_READ).split(/\r?\n/);
  const end = lines.findIndex((line, at) => at > 0 && /^\s*(```|~~~|\||#+ |\.\. |<details)/.test(line));
  const prose = (end < 0 ? lines : lines.slice(0, end)).map((line) => line.trim()).filter(Boolean);
  const joined = prose
    .map((line, at) => {
      const separator = BULLET.test(line) && /[\p{L}\d`)]$/u.test(prose[at - 1] ?? "") ? "; " : " ";
      return separator + line.replace(BULLET, "");
    })
    .join("");
  // "For example:" leads nowhere without its example.
  return (end < 0 ? joined : joined.replace(/(?<=[.!?]) [^.!?]*:$|(?<!:):+$/, "")).replace(/^ (#+ )?/, "");
}

const asMarkdown = (text: string): string =>
  text.replace(RST_LINK, "[$1]($2)").replace(ROLE, (_, rst: string | undefined, myst: string, target: string) => {
    const role = rst ?? myst;
    if (/^(issue|pr|pull|gh)$/.test(role)) return `(${target.replace(/#?(\d+),? ?/g, "#$1, ").replace(/, $/, "")})`;
    if (/^(cve|ghsa|pep|rfc)$/.test(role)) return `${role.toUpperCase()}-${target.replace(/^(cve|ghsa)-/i, "")}`;
    if (role === "user") return `@${target.replace(/^.*<|>$/g, "")}`;
    return `\`${target.replace(/^[~!.]+|(?<!\s)\s*<[^<]*>$/g, "")}\``;
  });

function textOf(tokens: Token[]): string {
  let [text, start, address] = ["", 0, ""];
  for (const token of tokens) {
    const { type, content, markup } = token;
    if (type === "link_open") [start, address] = [text.length, String(token.attrGet("href") ?? "")];
    if (type === "link_close" && /^https?:/.test(address) && !SELF_EVIDENT.test(text.slice(start)))
      text += ` (${address})`;
    if (type === "code_inline") text += content.includes("`") ? `${markup} ${content} ${markup}` : `\`${content}\``;
    // Outside a code span, __init__ is still a name.
    else if (type.startsWith("strong") && markup === "__") text += markup;
    else if (type !== "image") text += content;
  }
  return text;
}

/** The definitions of reference links stay behind in the changelog. */
const withoutBrackets = (prose: string): string =>
  prose.replace(REFERENCE_LINK, "$1").replace(/(?<=\(|, )\[([#@][\w-]+)\]|\[(@[\w-]+)\]/g, "$1$2");
