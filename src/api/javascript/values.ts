// Expressions, and the assignments and calls by which CommonJS builds its exports.
import type { Node } from "web-tree-sitter";
import { isAccessor, readClass, readFields } from "./members.ts";
import { addSignature } from "./parameters.ts";
import {
  field,
  inherit,
  isFunction,
  isMarkedInternal,
  linkTo,
  memberOf,
  mixIn,
  nameIn,
  partsOf,
  type Scope,
  type Shape,
} from "./shapes.ts";

const WRAPPERS = ["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"];
const LITERALS = ["array", "string", "template_string", "number", "regex", "true", "false"];

/** By custom, a computed key like this is a symbol, and so no name. */
const isSymbol = (key: Node | null): boolean => /[Ss]ym(bol|\b)|\bk[A-Z]|inspect/.test(key?.text ?? "");

export const isExports = (node: Node | null | undefined): boolean => /^(module\.)?exports$/.test(node?.text ?? "");

export function readValue(shape: Shape, node: Node | null | undefined, scope: Scope): void {
  // In `module.exports = class Client {}`, that is all the name it has.
  shape.id ||= field(node, "name")?.text ?? "";
  if (!node) shape.open = true;
  else if (WRAPPERS.includes(node.type)) readValue(shape, partsOf(node)[0], scope);
  else if (node.type === "class") readClass(shape, node, scope);
  else if (node.type === "object") for (const part of partsOf(node)) readProperty(shape, part, scope);
  else if (node.type === "assignment_expression") readChain(shape, node, scope);
  else if (node.type === "new_expression")
    linkTo(shape, field(node, "constructor"), scope, { kind: "inherits", typeOnly: true });
  else if (/^Object\.(freeze|seal|assign)$/.test(field(node, "function")?.text ?? ""))
    for (const part of partsOf(field(node, "arguments"))) readValue(shape, part, scope);
  else if (field(node, "function")?.text === "Object.create")
    inherit(shape, partsOf(field(node, "arguments"))[0], scope, true);
  else if (isFunction(node)) readFunction(shape, node);
  else if (!LITERALS.includes(node.type)) linkTo(shape, node, scope, { kind: "same" });
}

export function readFunction(shape: Shape, node: Node): void {
  addSignature(shape, node);
  // By custom, only a constructor has a capital.
  if (/^[A-Z]/.test(field(node, "name")?.text ?? shape.id)) readFields(shape, node);
}

function readProperty(holder: Shape, node: Node, scope: Scope): void {
  const isShort = node.type === "shorthand_property_identifier";
  const key = isShort ? node : (field(node, "key") ?? field(node, "name"));
  const name = nameIn(key);
  if (node.type === "spread_element") inherit(holder, partsOf(node)[0], scope, true);
  else if (name === null) holder.open ||= !isSymbol(key);
  else if (name !== "constructor") {
    const member = memberOf(holder, name);
    member.internal = isMarkedInternal(node);
    if (node.type === "method_definition" && !isAccessor(node)) addSignature(member, node);
    else readValue(member, isShort ? node : field(node, "value"), scope);
  }
}

/** In `a = b = value`, both are one thing. */
function readChain(shape: Shape, node: Node, scope: Scope): void {
  if (assign(node, scope) !== shape) linkTo(shape, field(node, "left"), scope, { kind: "same" });
}

/** Reads an assignment, and gives the shape that it assigns to. */
export function assign(node: Node, scope: Scope): Shape | null {
  const [left, right] = [field(node, "left"), field(node, "right")];
  const shape = targetOf(left, scope);
  if (shape && field(left, "property")?.text === "prototype") onInstances(shape, () => readValue(shape, right, scope));
  else if (shape) readValue(shape, right, scope);
  else if (right?.type === "assignment_expression") return assign(right, scope);
  return shape;
}

function onInstances(shape: Shape, read: () => void): void {
  const known = shape.members.size;
  read();
  for (const member of [...shape.members.values()].slice(known)) member.onInstance = true;
}

/** The shape that an expression stands for. Writing to a computed key opens its holder. */
function targetOf(node: Node | null | undefined, scope: Scope): Shape | null {
  if (isExports(node)) return scope.whole;
  if (node?.type === "identifier") return memberOf(scope.locals, node.text);
  const holder = field(node, "object") && targetOf(field(node, "object"), scope);
  if (!holder) return null;
  const index = field(node, "index");
  const name = nameIn(index?.type === "string" ? index : field(node, "property"));
  if (name === "prototype") return holder;
  if (name === null) holder.open ||= !isSymbol(index);
  if (name === null || name === "constructor") return null;
  const member = memberOf(holder, name);
  member.onInstance ||= field(field(node, "object"), "property")?.text === "prototype";
  return member;
}

/** A statement that is run for its effect, which may be to add names. */
export function readEffect(statement: Node, scope: Scope): void {
  const [node] = statement.type === "expression_statement" ? partsOf(statement) : [];
  if (node?.type === "assignment_expression") {
    const shape = assign(node, scope);
    if (shape && shape !== scope.whole && isMarkedInternal(statement)) shape.internal = true;
  } else if (node?.type !== "call_expression" || !readCall(node, scope, isMarkedInternal(statement)))
    readUnknownEffect(statement, scope);
}

/** Whether it is one of the calls whose effect is known. */
function readCall(node: Node, scope: Scope, internal: boolean): boolean {
  const callee = field(node, "function")?.text ?? "";
  const [first, second] = partsOf(field(node, "arguments"));
  const [, kind] = /^(?:\w+\.)?(assign|defineProperty|defineProperties|inherits|setPrototypeOf)$/.exec(callee) ?? [];
  const shape = kind && targetOf(first, scope);
  if (!shape) return false;
  const read = (): void => {
    if (kind === "assign") for (const part of partsOf(field(node, "arguments")).slice(1)) readValue(shape, part, scope);
    else if (kind === "inherits" || kind === "setPrototypeOf")
      linkTo(shape, second, scope, { kind: "inherits", typeOnly: true });
    else {
      const keys = second?.type === "object" ? partsOf(second).map((part) => field(part, "key")) : [second];
      for (const key of keys) {
        const name = key?.type === "string" || key?.type === "property_identifier" ? nameIn(key) : null;
        if (name === null) shape.open = true;
        else Object.assign(memberOf(shape, name), { open: true, internal });
      }
    }
  };
  if (field(first, "property")?.text === "prototype") onInstances(shape, read);
  else read();
  return true;
}

/** Whatever a loop, a wrapper or an unknown call writes to or is handed may gain names. */
function readUnknownEffect(statement: Node, scope: Scope): void {
  if (/\bexports\b/.test(statement.text)) scope.whole.open = true;
  const touched = new Set<Shape>();
  for (const node of statement.descendantsOfType(["assignment_expression", "call_expression"])) {
    const holder = field(field(node, "left"), "object") ?? partsOf(field(node, "arguments"))[0];
    const shape = scope.locals.members.get(holder?.text.replace(/\.prototype$/, "") ?? "");
    if (shape) touched.add(shape);
  }
  for (const shape of touched) mixIn(shape, statement, scope);
}
