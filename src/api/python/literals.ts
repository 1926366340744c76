import type { Node } from "web-tree-sitter";

export const stringsIn = (node: Node): string[] => node.descendantsOfType("string_content").map(({ text }) => text);

/** A string, or a collection of nothing else. */
export const isLiteral = (node: Node): boolean =>
  node.type === "string" ||
  node.isExtra ||
  (/^(list|tuple|set|expression_list|argument_list)$/.test(node.type) && node.namedChildren.every(isLiteral));
