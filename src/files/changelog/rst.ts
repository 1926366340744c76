const INLINE =
  /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|\[((?:\\.|[^[\]\\])+)\]\(<?([^\s)>]{1,2000})>?\)|<(https?:[^<>]+)>|\\([!-/:-@[-`{-~])|&(lt|gt|amp|#\d{1,6});|(?<=[a-z\d])_(?!\w|[/.-]\w)|\|/gi;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&" };

/** One line of Markdown as reStructuredText. Bold and italics are the same in both. */
export const toRst = (markdown: string): string =>
  markdown.replace(INLINE, (found: string, _ticks, code, label, url, bare, escaped, entity, at: number) => {
    if (bare) return bare;
    if (entity) return ENTITIES[entity] ?? String.fromCodePoint(Number(entity.slice(1)));
    if (!code && !url) return /[*_`|\\]/.test(escaped ?? found) ? `\\${escaped ?? found}` : escaped;
    // Markup cannot nest, and it must stand apart from the letters around it.
    const markup = code
      ? `\`\`${code.trim()}\`\``
      : `\`${label.replace(/\\(.)|`/g, "$1").replaceAll("<", "\\<")} <${url}>\`__`;
    const before = /[^\s([{<'"/:-]/.test(markdown[at - 1] ?? "") ? "\\ " : "";
    return before + markup + (/[^\s)\]}>'"/:.,;!?\\-]/.test(markdown[at + found.length] ?? "") ? "\\ " : "");
  });
