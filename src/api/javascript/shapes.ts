// What one file declares, as plain data that outlives its syntax tree.
import type { Node } from "web-tree-sitter";
import type { Signature } from "../types.ts";

/** A value, type, namespace or module. Declarations of one name share a shape, as TypeScript merges them. */
export interface Shape {
  file: string;
  /** Its name within the file, such as `Client.close`. */
  id: string;
  members: Map<string, Shape>;
  links: Link[];
  signatures?: Signature[];
  /** A function or a class, whether or not its parameters are known. */
  callable?: boolean;
  /** It may hold more than is written here. */
  open?: boolean;
  /** It is put together at run time, so any word of its file may be one of its members. */
  vague?: boolean;
  /** A comment tells users to keep off. */
  internal?: boolean;
  onInstance?: boolean;
}

/** A dotted name in a scope, or in the module `from`. An empty `path` is that whole module. */
export type Reference = { path: string[] } & ({ scope: Scope } | { from: string });

/**
 * A shape is the `same` as another, `inherits` its members, or like `export *` has all its `names` but the default.
 * One that is vague `mixes` in whatever the code that builds it mentions.
 */
export interface Link {
  kind: "same" | "inherits" | "names" | "mixes";
  to: Reference;
  /** Which members it takes, as `Pick` and `Omit` say. */
  choices?: { keys: string[]; taken: boolean }[];
  typeOnly?: boolean;
}

export interface Scope {
  /** Its members are the names declared here. */
  locals: Shape;
  exports: Shape;
  /** `module.exports`, or what follows `export =`. */
  whole: Shape;
  outer?: Scope;
}

export const newShape = (file: string, id: string): Shape => ({ file, id, members: new Map(), links: [] });

export const isBlank = ({ members, links, callable, open }: Shape): boolean =>
  members.size === 0 && links.length === 0 && !callable && !open;

export function memberOf(holder: Shape, name: string): Shape {
  const member = holder.members.get(name) ?? newShape(holder.file, holder.id ? `${holder.id}.${name}` : name);
  holder.members.set(name, member);
  return member;
}

export function lookUp(scope: Scope | undefined, name: string): Shape | undefined {
  return scope && (scope.locals.members.get(name) ?? lookUp(scope.outer, name));
}

export const field = (node: Node | null | undefined, name: string): Node | null =>
  node?.childForFieldName(name) ?? null;

export const partsOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter(({ type }) => type !== "comment") ?? [];

export const hasToken = (node: Node, token: string): boolean => node.children.some(({ type }) => type === token);

export const isFunction = (node: Node | null): boolean =>
  ["arrow_function", "function_expression", "generator_function"].includes(node?.type ?? "");

/** An identifier or a string; null for a key that is computed or `#private`. */
export function nameIn(node: Node | null | undefined): string | null {
  if (!node || node.type === "computed_property_name" || node.type === "private_property_identifier") return null;
  return node.type === "string" ? node.text.slice(1, -1) : node.text;
}

/** What `a.b`, `a.B<T>` or `require("./a").b` refers to. */
export function referenceIn(node: Node | null | undefined, scope: Scope): Reference | null {
  switch (node?.type) {
    case "identifier":
    case "type_identifier":
    case "shorthand_property_identifier":
    case "nested_identifier":
    case "nested_type_identifier":
      return { scope, path: node.text.split(".") };
    case "generic_type":
      return referenceIn(field(node, "name"), scope);
    case "member_expression": {
      const holder = referenceIn(field(node, "object"), scope);
      return holder && { ...holder, path: [...holder.path, field(node, "property")?.text ?? ""] };
    }
    case "call_expression": {
      const [argument] = field(node, "function")?.text === "require" ? partsOf(field(node, "arguments")) : [];
      return argument?.type === "string" ? { from: argument.text.slice(1, -1), path: [] } : null;
    }
    default:
      return null;
  }
}

/** Links a shape to what a node names. If that is no plain name, the shape may hold anything. */
export function linkTo(shape: Shape, node: Node | null | undefined, scope: Scope, link: Omit<Link, "to">): void {
  const to = referenceIn(node, scope);
  if (to) shape.links.push({ ...link, to });
  else shape.open = true;
}

/** Like `linkTo`, for a base class or a spread, which a call such as `withEvents(Base)` may give. */
export function inherit(shape: Shape, node: Node | null | undefined, scope: Scope, typeOnly = false): void {
  if (node && !referenceIn(node, scope)) mixIn(shape, node, scope);
  else linkTo(shape, node, scope, { kind: "inherits", typeOnly });
}

/** Code that is not understood gives a shape members, and can only have them from what it mentions. */
export function mixIn(shape: Shape, node: Node, scope: Scope): void {
  shape.vague = true;
  const to = referenceIn(node, scope);
  if (to) shape.links.push({ kind: "mixes", to: { ...to, path: to.path.slice(0, Number("scope" in to)) } });
  else if (!isFunction(node)) for (const part of partsOf(node)) mixIn(shape, part, scope);
}

const KEEP_OFF = /(^|[\s*/])@(internal|private|ignore|hidden|package|api private|access private)\b/;

export function isMarkedInternal(node: Node): boolean {
  const before = node.previousNamedSibling;
  if (before?.type === "decorator") return isMarkedInternal(before);
  return before?.type === "comment" && KEEP_OFF.test(before.text);
}
