// TypeScript that the grammar cannot read, rewritten so that it declares the same names.

const VARIANCE = /([<,\n][ \t]*)(?:in |out )+(?=[A-Z]\w*\s*(?:extends\b|[=,>]))/g;

export const isComment = (line: string): boolean => /^\s*(\/[/*]|\*(\s|\/|$))/.test(line);

export function mended(text: string, file: string): string {
  const plain = text.replace(/^export type \*/gm, "export *").replace(VARIANCE, "$1");
  return file.endsWith("x") ? plain : withSemicolons(plain);
}

/** Without one, a call signature that starts with `<T>` is taken for the type arguments of the line above. */
function withSemicolons(text: string): string {
  let above = "";
  const ended = (line: string): string => {
    const lacksOne = /^\s*<(\w|\s*$)/.test(line) && /([\w\])}'"]|[^=]>)$/.test(above);
    if (line.trim() && !isComment(line)) above = line.trimEnd().slice(-2);
    return lacksOne ? `;${line}` : line;
  };
  return text.split("\n").map(ended).join("\n");
}
