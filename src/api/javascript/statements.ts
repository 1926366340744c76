// Imports, exports and declarations.
import type { Node } from "web-tree-sitter";
import { readClass, readEnum, readInterface, readType } from "./members.ts";
import { addSignature } from "./parameters.ts";
import {
  field,
  hasToken,
  isMarkedInternal,
  memberOf,
  nameIn,
  newShape,
  partsOf,
  type Reference,
  referenceIn,
  type Scope,
  type Shape,
} from "./shapes.ts";
import { assign, isExports, readEffect, readFunction, readValue } from "./values.ts";

const BLOCKS = ["statement_block", "if_statement", "else_clause", "try_statement", "catch_clause"];

const same = (shape: Shape, to: Reference, typeOnly = false): unknown =>
  shape.links.push({ kind: "same", to, typeOnly });

/** With `exportsAll`, a declaration needs no `export`, as in an ambient namespace. */
export function readStatements(block: Node | null, scope: Scope, exportsAll = false): void {
  for (const node of partsOf(block)) {
    const [first] = node.type === "expression_statement" ? partsOf(node) : [];
    if (node.type === "import_statement") readImport(node, scope);
    else if (node.type === "export_statement") readExport(node, scope);
    else if (BLOCKS.includes(node.type)) readStatements(node, scope);
    else {
      const names = declare(first?.type === "internal_module" ? first : node, scope);
      if (!names) readEffect(node, scope);
      for (const name of names ?? []) {
        if (exportsAll) exportLocal(scope, name, name, node);
        else if (isMarkedInternal(node)) memberOf(scope.locals, name).internal = true;
      }
    }
  }
}

function readImport(node: Node, scope: Scope): void {
  const [clause] = partsOf(node);
  const from = nameIn(field(node, "source") ?? field(clause, "source")) ?? "";
  const bind = (local: Node | null | undefined, path: string[]): unknown =>
    local && same(memberOf(scope.locals, local.text), { from, path }, hasToken(node, "type"));
  if (clause?.type === "import_require_clause") bind(partsOf(clause)[0], []);
  for (const part of clause?.type === "import_clause" ? partsOf(clause) : []) {
    if (part.type === "identifier") bind(part, ["default"]);
    else if (part.type === "namespace_import") bind(partsOf(part)[0], []);
    else
      for (const each of partsOf(part))
        bind(field(each, "alias") ?? field(each, "name"), [nameIn(field(each, "name")) ?? ""]);
  }
}

function readExport(node: Node, scope: Scope): void {
  const from = nameIn(field(node, "source"));
  const declaration = field(node, "declaration");
  const [first] = partsOf(node);
  const exported = (name: string | null, comment = node): Shape =>
    Object.assign(memberOf(scope.exports, name ?? ""), {
      internal: isMarkedInternal(comment) || isMarkedInternal(node),
    });
  if (declaration) {
    for (const name of declare(declaration, scope) ?? [])
      exportLocal(scope, name, hasToken(node, "default") ? "default" : name, node);
  } else if (hasToken(node, "default")) readValue(exported("default"), field(node, "value"), scope);
  else if (hasToken(node, "=")) readValue(scope.whole, first, scope);
  else if (first?.type === "export_clause") {
    for (const each of partsOf(first)) {
      const path = [nameIn(field(each, "name")) ?? ""];
      const shape = exported(nameIn(field(each, "alias") ?? field(each, "name")), each);
      same(shape, from === null ? { scope, path } : { from, path }, hasToken(node, "type") || hasToken(each, "type"));
    }
  } else if (from !== null && first?.type === "namespace_export")
    same(exported(nameIn(first.lastChild)), { from, path: [] });
  else if (from !== null) scope.exports.links.push({ kind: "names", to: { from, path: [] } });
}

function exportLocal(scope: Scope, local: string, name: string, statement: Node): void {
  const shape = memberOf(scope.locals, local);
  const isNew = !scope.exports.members.has(name);
  shape.internal = (isNew || shape.internal) && isMarkedInternal(statement);
  scope.exports.members.set(name, shape);
}

const DECLARATIONS: Record<string, (shape: Shape, node: Node, scope: Scope) => void> = {
  function_declaration: readFunction,
  generator_function_declaration: readFunction,
  function_signature: addSignature,
  class_declaration: readClass,
  abstract_class_declaration: readClass,
  interface_declaration: readInterface,
  type_alias_declaration: (shape, node, scope) => readType(shape, field(node, "value"), scope),
  enum_declaration: readEnum,
};

/** Gives the names that a node declares; null if it is no declaration. */
function declare(node: Node | undefined, scope: Scope): string[] | null {
  switch (node?.type) {
    case "ambient_declaration":
      return declare(partsOf(node)[0], scope) ?? [];
    case "lexical_declaration":
    case "variable_declaration":
      return partsOf(node).flatMap((declarator) => declareVariable(declarator, scope));
    case "internal_module":
    case "module":
      return declareNamespace(node, scope);
    case "import_alias": {
      const [name, value] = partsOf(node);
      readValue(memberOf(scope.locals, name?.text ?? ""), value, scope);
      return [name?.text ?? ""];
    }
  }
  const read = DECLARATIONS[node?.type ?? ""];
  if (!node || !read) return null;
  const name = field(node, "name")?.text ?? "default";
  read(memberOf(scope.locals, name), node, scope);
  return [name];
}

function declareVariable(node: Node, scope: Scope): string[] {
  const [name, value] = [field(node, "name"), field(node, "value")];
  const [type] = partsOf(field(node, "type"));
  if (name?.type !== "identifier") return declarePattern(name, referenceIn(value, scope), scope);
  // After `var app = module.exports = {}`, what is put on `app` is exported.
  const assigned = value?.type === "assignment_expression" ? assign(value, scope) : isExports(value) && scope.whole;
  if (assigned) scope.locals.members.set(name.text, assigned);
  else if (type?.type === "function_type") addSignature(memberOf(scope.locals, name.text), type);
  else if (type?.type === "constructor_type") {
    addSignature(memberOf(scope.locals, name.text), type);
    readType(memberOf(scope.locals, name.text), field(type, "type"), scope);
  } else if (type) readType(memberOf(scope.locals, name.text), type, scope);
  else readValue(memberOf(scope.locals, name.text), value, scope);
  return [name.text];
}

function declarePattern(node: Node | null, source: Reference | null, scope: Scope): string[] {
  const within = (key: string | null): Reference | null =>
    source && key ? { ...source, path: [...source.path, key] } : null;
  if (!node) return [];
  if (node.type === "pair_pattern")
    return declarePattern(field(node, "value"), within(nameIn(field(node, "key"))), scope);
  if (node.type.endsWith("assignment_pattern")) return declarePattern(field(node, "left"), null, scope);
  if (!node.type.includes("identifier"))
    return partsOf(node).flatMap((part) => declarePattern(part, node.type === "object_pattern" ? source : null, scope));
  const [shape, to] = [memberOf(scope.locals, node.text), node.type === "identifier" ? source : within(node.text)];
  if (to) same(shape, to);
  else shape.open = true;
  return [node.text];
}

function declareNamespace(node: Node, outer: Scope): string[] {
  const [name, body] = [field(node, "name"), field(node, "body")];
  // `declare module "other"` adds to somebody else's API.
  if (!name || name.type === "string") return [];
  const path = name.text.split(".");
  const exports = path.reduce(memberOf, outer.locals);
  readStatements(body, { ...outer, locals: newShape(exports.file, exports.id), exports, outer }, isAllExported(body));
  return path.slice(0, 1);
}

/** An ambient block exports all that it declares, unless it says what it exports. */
export function isAllExported(body: Node | null): boolean {
  const isAmbient = (node: Node | null): boolean =>
    !!node && (node.type === "ambient_declaration" || isAmbient(node.parent));
  return (
    isAmbient(body) && !partsOf(body).some((node) => node.type === "export_statement" && !field(node, "declaration"))
  );
}
