import type { MarkdownIt } from "markdown-it";

let loading: Promise<MarkdownIt> | undefined;

/** One parser serves every file. It reads blocks only, so inline text must be given to its `inline` parser. */
export function markdownParser(): Promise<MarkdownIt> {
  loading ??= import("markdown-it").then(({ default: Parser }) => {
    const parser = new Parser("commonmark");
    parser.core.ruler.enableOnly(["block"]);
    parser.block.ruler.disable("reference");
    // In an entry, <T> is far more often a type than a tag.
    parser.inline.ruler.disable("html_inline");
    return parser;
  });
  return loading;
}
