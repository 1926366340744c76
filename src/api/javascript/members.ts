// The members of classes, interfaces, types and enums.
import type { Node } from "web-tree-sitter";
import { addSignature, isTyped } from "./parameters.ts";
import {
  field,
  hasToken,
  inherit,
  isFunction,
  isMarkedInternal,
  type Link,
  linkTo,
  memberOf,
  nameIn,
  partsOf,
  type Scope,
  type Shape,
} from "./shapes.ts";

// They have no members of the package's own.
const PLAIN_TYPES = ["literal_type", "predefined_type", "function_type", "array_type", "template_literal_type"];
// `(typeof Kind)[keyof typeof Kind]`, by which an object stands in for an enum of the same name.
const VALUES_OF = /^\(?typeof (\w+)\)?\[keyof typeof \1\]$/;

export const isAccessor = (node: Node): boolean => hasToken(node, "get") || hasToken(node, "set");

const accessOf = (node: Node): string | undefined =>
  node.namedChildren.find(({ type }) => type === "accessibility_modifier")?.text;

export function readClass(shape: Shape, node: Node, scope: Scope): void {
  shape.callable = true;
  const [heritage] = partsOf(node.namedChildren.find(({ type }) => type === "class_heritage"));
  const base =
    heritage?.type === "implements_clause"
      ? null
      : heritage?.type === "extends_clause"
        ? field(heritage, "value")
        : heritage;
  if (base) inherit(shape, base, scope);
  const parts = partsOf(field(node, "body"));
  const constructors = parts.filter((part) => field(part, "name")?.text === "constructor");
  for (const part of parts) if (!constructors.includes(part)) readMember(shape, part);
  for (const part of constructors) readConstructor(shape, part);
  if (!base && constructors.length === 0)
    shape.signatures = [{ parameters: [], more: { position: false, name: false } }];
  // No overload at all, so that the base's are not taken either.
  if (constructors.some((part) => accessOf(part) === "private" || isMarkedInternal(part))) shape.signatures = [];
}

function readConstructor(shape: Shape, node: Node): void {
  addSignature(shape, node);
  readFields(shape, node);
  for (const parameter of partsOf(field(node, "parameters"))) {
    const access = accessOf(parameter) ?? (hasToken(parameter, "readonly") ? "public" : "private");
    if (access !== "private") addMember(shape, nameIn(field(parameter, "pattern")), parameter);
  }
}

/** JavaScript declares a field by assigning to it in the constructor. One that is set only at times is not promised. */
export function readFields(shape: Shape, node: Node): void {
  const body = field(node, "body");
  if (isTyped(shape.file) || !body?.text.includes("this.")) return;
  for (const assignment of body.descendantsOfType("assignment_expression")) {
    const left = field(assignment, "left");
    const name = field(left, "object")?.type === "this" ? nameIn(field(left, "property")) : null;
    if (name === null || shape.members.has(name)) continue;
    const statement = assignment.parent;
    const internal = statement?.parent?.id !== body.id || isMarkedInternal(statement);
    Object.assign(memberOf(shape, name), { open: true, onInstance: true, internal });
  }
}

function addMember(holder: Shape, name: string | null, node: Node): Shape | null {
  if (name === null) return null;
  const isNew = !holder.members.has(name);
  const member = memberOf(holder, name);
  member.open = true;
  member.onInstance = !hasToken(node, "static");
  // One public overload makes it public.
  member.internal = (isNew || member.internal) && isMarkedInternal(node);
  return member;
}

function readMember(holder: Shape, node: Node): void {
  if (node.type === "index_signature") holder.open = true;
  if (node.type === "index_signature" || accessOf(node) === "private") return;
  const name = nameIn(field(node, "name") ?? field(node, "property"));
  const isNew = !holder.members.has(name ?? "");
  const member = addMember(holder, name, node);
  if (!member) return;
  const inline = isNew && inlineType(partsOf(field(node, "type"))[0]);
  if (inline) {
    member.open = false;
    for (const part of partsOf(inline)) readMember(member, part);
  }
  const value = field(node, "value");
  // What is optional or abstract is for users to supply, and they may ignore a new parameter.
  const isMethod = /^method_/.test(node.type) && !isAccessor(node) && !hasToken(node, "?");
  if (isMethod) addSignature(member, node);
  else if (value && isFunction(value) && !field(node, "type")) addSignature(member, value);
}

/** The `{ limit: number }` of a nested option, which may also be `| undefined` or `| false`. */
function inlineType(node: Node | undefined): Node | undefined {
  if (node?.type !== "union_type") return node?.type === "object_type" ? node : undefined;
  const [only, ...others] = partsOf(node).filter(({ type }) => !PLAIN_TYPES.includes(type));
  return others.length === 0 ? inlineType(only) : undefined;
}

export function readInterface(shape: Shape, node: Node, scope: Scope): void {
  const bases = partsOf(node.namedChildren.find(({ type }) => type === "extends_type_clause"));
  for (const base of bases) readType(shape, base, scope);
  for (const part of partsOf(field(node, "body"))) readMember(shape, part);
}

export function readType(shape: Shape, node: Node | null | undefined, scope: Scope): void {
  if (node?.type === "object_type") for (const part of partsOf(node)) readMember(shape, part);
  else if (["intersection_type", "union_type", "parenthesized_type"].includes(node?.type ?? ""))
    for (const part of partsOf(node)) readType(shape, part, scope);
  else if (node && VALUES_OF.test(node.text)) return;
  else if (!node || !PLAIN_TYPES.includes(node.type) || /^(any|unknown|object)$/.test(node.text))
    linkType(shape, node, scope, []);
}

/** Follows a named type, also through the helpers that only choose among its members. */
function linkType(shape: Shape, node: Node | null | undefined, scope: Scope, choices: Required<Link>["choices"]): void {
  const helper = node?.type === "generic_type" ? field(node, "name")?.text : undefined;
  const [inner, choice] = partsOf(field(node, "type_arguments"));
  const keys = choice && keysIn(choice);
  if (helper === "Partial" || helper === "Required" || helper === "Readonly") linkType(shape, inner, scope, choices);
  else if (keys && (helper === "Pick" || helper === "Omit"))
    linkType(shape, inner, scope, [...choices, { keys, taken: helper === "Pick" }]);
  else linkTo(shape, node, scope, { kind: "inherits", choices, typeOnly: true });
}

/** The strings of a type such as `"a" | "b"`; null for any other. */
function keysIn(node: Node): string[] | null {
  if (node.type === "string") return [node.text.slice(1, -1)];
  if (node.type !== "union_type" && node.type !== "literal_type") return null;
  const parts = partsOf(node).map(keysIn);
  return parts.every((keys) => keys !== null) ? parts.flat() : null;
}

export function readEnum(shape: Shape, node: Node): void {
  for (const part of partsOf(field(node, "body"))) addMember(shape, nameIn(field(part, "name") ?? part), part);
}
