import { join } from "node:path";
import type { Node } from "web-tree-sitter";
import { packagedPath } from "../base/package.ts";

export type Grammar = "typescript" | "tsx" | "javascript" | "python" | "go" | "rust";

/** Parses a text, and gives what `take` makes of its root. No node may outlive that call: the tree is freed. */
export type Parse = <T>(text: string, take: (root: Node) => T) => T;

let started: Promise<void> | undefined;
const parsers = new Map<Grammar, Promise<Parse>>();

const wasmOf = (name: string): string => packagedPath(join("dist", "grammars", `${name}.wasm`));

export function parserFor(grammar: Grammar): Promise<Parse> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function load(grammar: Grammar): Promise<Parse> {
  // Not at the top: a reader is also loaded to learn that a package has no API, or has not changed.
  const { Language, Parser } = await import("web-tree-sitter");
  started ??= Parser.init({ locateFile: () => wasmOf("web-tree-sitter") });
  await started;
  const parser = new Parser().setLanguage(await Language.load(wasmOf(`tree-sitter-${grammar}`)));
  return (text, take) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The ${grammar} parser gave up.`);
    try {
      return take(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}
