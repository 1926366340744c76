import type { Node } from "web-tree-sitter";
import { wordsOf } from "../difference.ts";
import { type Grammar, parserFor } from "../parse.ts";
import { isComment, mended } from "./mend.ts";
import { isTyped } from "./parameters.ts";
import { field, isBlank, lookUp, newShape, partsOf, type Scope, type Shape } from "./shapes.ts";
import { isAllExported, readStatements } from "./statements.ts";

export interface Module {
  /** What `require` or `import *` gives. */
  exports: Shape;
  /** The name in its `declare module`, if that holds its exports. Files that declare one name share a scope. */
  declares?: string;
  /** The specifiers of the modules that its exports draw on. */
  needs: string[];
  /** The words of the statements that could not be parsed, any of which may be a name. */
  unread: string[];
  /** All its words, but for those of comments. */
  words(): string[];
}

const grammarOf = (file: string): Grammar =>
  !isTyped(file) ? "javascript" : file.endsWith("x") ? "tsx" : "typescript";

export async function readModule(text: string, file: string): Promise<Module> {
  const parse = await parserFor(grammarOf(file));
  let words: string[] | undefined;
  return parse(isTyped(file) ? mended(text, file) : text, (root) => {
    const scope: Scope = { locals: newShape(file, ""), exports: newShape(file, ""), whole: newShape(file, "") };
    scope.locals.members.set("exports", scope.whole);
    const hasNone = (): boolean => isBlank(scope.exports) && isBlank(scope.whole);
    readStatements(root, scope);
    const body = hasNone() && ambientModuleIn(root);
    if (body) {
      readStatements(body, scope, isAllExported(body));
      for (const from of referencedIn(text)) scope.exports.links.push({ kind: "names", to: { from, path: [] } });
    }
    const exports =
      isBlank(scope.whole) || (!isBlank(scope.exports) && scope.whole.links.length === 0) ? scope.exports : scope.whole;
    const broken = root.hasError
      ? root.children
          .filter(({ hasError }) => hasError)
          .map((node) => node.text)
          .join("\n")
      : "";
    if (/export\s*\*/.test(broken) || (hasNone() && /\bexports\b/.test(text))) exports.open = true;
    const links = reachedFrom(exports).flatMap((shape) => shape.links);
    return {
      exports,
      declares: body ? field(body.parent, "name")?.text.slice(1, -1) : undefined,
      needs: [...new Set(links.flatMap(({ to }) => ("from" in to ? to.from : [])))],
      unread: wordsOf(broken),
      words: () => (words ??= wordsInCode(text)),
    };
  });
}

/** Older typings wrap everything in `declare module "name"`. */
function ambientModuleIn(root: Node): Node | null {
  const declared = partsOf(root).flatMap((node) => (node.type === "ambient_declaration" ? partsOf(node) : []));
  return field(
    declared.find((node) => field(node, "name")?.type === "string"),
    "body",
  );
}

/** Large typings of that kind are split over files, which `/// <reference path="a.d.ts" />` joins. */
const referencedIn = (text: string): string[] =>
  [...text.matchAll(/^\/\/\/\s*<reference\s+path=["'](.+?)["']/gm)].map(([, path]) => `./${path}`);

const wordsInCode = (text: string): string[] => [
  ...new Set(text.split("\n").flatMap((line) => (isComment(line) ? [] : wordsOf(line)))),
];

/** The shapes of one file that its exports draw on. */
function reachedFrom(exports: Shape): Shape[] {
  const reached = new Set([exports]);
  for (const { members, links } of reached) {
    for (const member of members.values()) reached.add(member);
    for (const { to } of links) {
      const local = "scope" in to && lookUp(to.scope, to.path[0] ?? "");
      if (local) reached.add(local);
    }
  }
  return [...reached];
}

/** The same for two versions of a file that give other files the same, as when only the bodies of functions differ. */
export const outlineOf = ({ exports }: Module): string =>
  JSON.stringify(reachedFrom(exports), (key, value) => {
    if (key === "members") return [...value].map(([name, { id }]) => [name, id]);
    return key === "scope" ? undefined : value;
  });
