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
    .replace(/<@[^>]*> ?/g, "")
    .replace(/<(?:[^|>]*\|)?([^>]*)>/g, "$1")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

export const mention = (id: string): string => (id.startsWith("S") ? `<!subteam^${id}>` : `<@${id}>`);

/** Turns these people's ids, and no others, into mentions. */
export const mentioning = (people: string[], text: string): string =>
  text.replace(/\b[UWS][A-Z\d_-]+\b/g, (word) => (people.includes(word) ? mention(word) : word));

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
  const head = text.slice(0, limit - 4);
  // With no line to cut at, a link, an entity or a surrogate pair must at least not be cut in two.
  const kept = head.includes("\n")
    ? head.slice(0, head.lastIndexOf("\n"))
    : head.replace(/<[^>]*$|&\w*$|[\ud800-\udbff]$/, "");
  return kept.split("```").length % 2 === 0 ? `${kept}\n\`\`\`` : kept;
}
