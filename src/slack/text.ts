import MarkdownIt from "markdown-it";

type Token = ReturnType<InstanceType<typeof MarkdownIt>["parse"]>[number];

const markdown = new MarkdownIt({ html: false, linkify: true });
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** With these three escaped, no text can mention a channel or a person. */
export const escapeSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Slack's text as it was typed: a link becomes its label, and mentions of people are removed. */
export const unwrap = (text: string): string =>
  text
    .replace(/<@[^<>]*> ?/g, "")
    .replace(/<(?:[^|<>]*\|)?([^<>]*)>/g, "$1")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

export const mention = (id: string): string =>
  `<${id.startsWith("S") ? "!subteam^" : /^[CG]/.test(id) ? "#" : "@"}${id}>`;

/** Turns the ids of these people or channels, and no others, into mentions. */
export const mentioning = (people: string[], text: string): string =>
  text.replace(/\b[UWSCG][A-Z\d_-]+\b/g, (word) => (people.includes(word) ? mention(word) : word));

const FENCE = "```";
const MARKS: Record<string, string> = { strong: "*", em: "_", s: "~" };

/** Markdown as Slack's mrkdwn. Every character of text passes through `escapeSlack`. */
export function toMrkdwn(source: string): string {
  let out = "";
  let depth = 0;
  let heading = false;
  for (const token of markdown.parse(source, {})) {
    if (token.type.endsWith("list_open")) depth++;
    else if (token.type.endsWith("list_close")) out += --depth === 0 ? "\n" : "";
    else if (token.type === "list_item_open")
      out += `${"    ".repeat(depth - 1)}${token.info ? `${token.info}.` : "•"} `;
    else if (token.type.startsWith("heading")) heading = token.nesting > 0;
    else if (token.type === "inline") out += heading ? `*${inline(token)}*\n` : inline(token) + (depth ? "\n" : "\n\n");
    // Slack's code block has one fence, so one inside it is broken up.
    else if (token.type === "fence" || token.type === "code_block")
      out += `\`\`\`\n${escapeSlack(token.content).replaceAll("```", "`\u200b``")}\`\`\`\n\n`;
  }
  return out.trimEnd();
}

function inline({ children }: Token): string {
  let linked = false;
  const piece = (token: Token): string => {
    if (token.type === "link_open") {
      const href = String(token.attrGet("href"));
      linked = /^https?:\/\//.test(href);
      return linked ? `<${escapeSlack(href).replaceAll("|", "%7C")}|` : "";
    }
    if (token.type === "link_close") return linked ? ">" : "";
    if (token.type === "code_inline") return `\`${escapeSlack(token.content)}\``;
    if (token.type.endsWith("break")) return "\n";
    return MARKS[token.tag] ?? escapeSlack(token.content);
  };
  return (children ?? []).map(piece).join("");
}

/** The first lines of mrkdwn that fit in `limit` characters, with any open code block closed. */
export function firstLines(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = headOf(text, limit);
  return isInCode(head) ? `${head}\n${FENCE}` : head;
}

/** All of some mrkdwn, in pieces of at most `limit` characters. A code block that is cut goes on in the next. */
export function spread(text: string, limit: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > limit) {
    const head = headOf(rest, limit);
    const inCode = isInCode(head);
    pieces.push(inCode ? `${head}\n${FENCE}` : head);
    rest = (inCode ? FENCE : "") + rest.slice(head.length).replace(/^\n*/, inCode ? "\n" : "");
  }
  return rest.trim() ? [...pieces, rest] : pieces;
}

const isInCode = (text: string): boolean => text.split(FENCE).length % 2 === 0;

/** It leaves room to close a code block. */
function headOf(text: string, limit: number): string {
  const head = text.slice(0, limit - 4);
  const lineEnd = head.lastIndexOf("\n");
  if (lineEnd > FENCE.length) return head.slice(0, lineEnd);
  // With no line to cut at, a link, an entity or a surrogate pair must at least not be cut in two.
  const whole = head.replace(/<[^<>]*$|&\w*$|[\ud800-\udbff]$/, "");
  return whole.length > FENCE.length + 1 ? whole : head.replace("<", " ");
}
