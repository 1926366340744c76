// The names that a module's `__getattr__` answers to: deprecated ones, and lazy imports.
import type { Node } from "web-tree-sitter";
import { isLiteral, stringsIn } from "./literals.ts";

/** The strings that an expression stands for; null if they are not all known. */
type KeysOf = (node: Node | null | undefined) => string[] | null;

/** It is `open` unless it returns only after a comparison with known strings. */
export function servedBy(statements: Node[]): { names: string[]; open: boolean } {
  const getattr = statements.findLast((node) => node.childForFieldName("name")?.text === "__getattr__");
  const body = getattr?.type === "function_definition" ? getattr.childForFieldName("body") : null;
  if (!body) return { names: [], open: true };
  const keysOf: KeysOf = (node) => keysIn(node?.type === "identifier" ? constantIn(statements, node.text) : node);
  const guarded = body.descendantsOfType("return_statement").map((node) => guardOf(node, body, keysOf));
  const open = guarded.includes(null);
  const tables = open ? body.descendantsOfType(["subscript", "attribute"]).filter(isLookUp) : [];
  const names = [...guarded, ...tables.map((node) => keysOf(node.firstNamedChild))].flatMap((keys) => keys ?? []);
  return { names: names.filter((name) => /^\w+$/.test(name)), open };
}

/** `table[name]` or `table.get(name)`, unless it only words an error, as for names that are long gone. */
function isLookUp(node: Node): boolean {
  const isInError = ({ parent }: Node): boolean =>
    !!parent && (parent.type === "block" ? isRefusal(parent) : parent.type === "raise_statement" || isInError(parent));
  return (node.type === "subscript" || node.lastNamedChild?.text === "get") && !isInError(node);
}

const isRefusal = (block: Node): boolean =>
  block.lastNamedChild?.type === "raise_statement" && block.descendantsOfType("return_statement").length === 0;

/** The value of a variable that no other statement starts with, as `table.update(…)` would. */
function constantIn(statements: Node[], name: string): Node | null {
  const [only, ...others] = statements.filter(({ text }) => /^\w+/.exec(text)?.[0] === name);
  return only?.type === "assignment" && others.length === 0 ? only.childForFieldName("right") : null;
}

function keysIn(node: Node | null | undefined): string[] | null {
  if (node?.type !== "dictionary") return node && isLiteral(node) ? stringsIn(node) : null;
  const keys = node.namedChildren.filter(({ isExtra }) => !isExtra).map((pair) => pair.childForFieldName("key"));
  return keys.every((key) => key?.type === "string") ? keys.flatMap((key) => keysIn(key) ?? []) : null;
}

function guardOf(node: Node, body: Node, keysOf: KeysOf): string[] | null {
  const { parent } = node;
  if (!parent || node.equals(body)) return null;
  const test = node.type === "block" ? parent.childForFieldName("condition") : null;
  const [, operator, operand] = test?.type === "comparison_operator" ? test.children : [];
  const isMatch = operator?.type === "==" || operator?.type === "in";
  return (isMatch ? keysOf(operand) : null) ?? guardOf(parent, body, keysOf);
}
