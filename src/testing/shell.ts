export const quote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** The start of a line whose commands get these variables. */
export const exporting = (env: Record<string, string>): string =>
  Object.entries(env)
    .map(([name, value]) => `export ${name}=${quote(value)}; `)
    .join("");

// Quotes, substitutions, escapes and comments come first, so that an operator inside one is not taken for an operator.
const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$\([^)]*\)|\\.|(?<=^|\s)#[^\n]*|[<>]&|&&|\|\||./gs;
const OPERATOR = /^(&&|\|\||[;|&()\n])$/;

/** A shell line as simple commands and the operators between them, in turn. Comments are left out. */
export function splitLine(line: string): string[] {
  const pieces = [""];
  for (const token of line.match(TOKEN) ?? []) {
    if (OPERATOR.test(token)) pieces.push(token, "");
    else if (!/^#./s.test(token) && token !== "\\\n") pieces[pieces.length - 1] += token;
  }
  return pieces;
}
