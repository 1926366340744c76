/** What hostile text is made of. A long run of one of these is a shape. */
export const PIECES = [
  ...[" ", "\t", "\n", "\r", "\u2028", "\0", "a", "A", "1", ".", "-", "_", "*", "#", "@", ":", "/", "\\", "=", '"'],
  ...["`", "(", "[", "{", "<", ">", "é", "😀", "\x1b[", "&#1114112;"],
  ...["1.", "a ", " \n", "` ", "`a``", "[a](", "](", "<!--", "<a>", '{"a":', "(#1)", " (", "a: ", "::", "{#v"],
  ...["http://a", "/compare/", "from ", "fix ", "version", "minor", "1.2.0 ", "Revert ", "since ", " ...", 'File "'],
  ...["- a\n", "  - a\n", "### a\n", "## 1.0.0\n", "## Unreleased\n", "[a]: b\n", "a\n===\n", "```\n", "ok\n"],
];

/** Lines that differ, which a reader might compare with each other. */
const NUMBERED = [(n) => `[a${n}]\n`, (n) => `a${n}: b\n`, (n) => `a${n} = 1\n`, (n) => `## 0.${n}.0-dev\n- a ${n}\n`];

/** Each gives text of about the size asked for, with an end that spoils a match. */
export const SHAPES = Object.fromEntries([
  ...PIECES.map((piece) => [JSON.stringify(piece), (size) => `${piece.repeat(size / piece.length)}x!`]),
  ...NUMBERED.map((line) => [
    JSON.stringify(line("N")),
    (size) => Array.from({ length: size / line(1000).length }, (_, n) => line(n)).join(""),
  ]),
]);
