// What the statements of a module or a class give names to.
import type { Node } from "web-tree-sitter";
import { setOf } from "../../base/text.ts";
import type { Signature } from "../types.ts";
import { calledName, dataclassSignatures, keepSignature, signatureOf } from "./signature.ts";

export interface Class {
  kind: "class";
  bases: string[];
  members: Bindings;
  /** A decorator or a metaclass has a hand in its constructor, which is known only if there are `signatures`. */
  isGenerated: boolean;
  signatures?: Signature[];
  open: boolean;
}

export type Binding = { documented?: boolean; incidental?: boolean } & (
  | Class
  | { kind: "function"; signatures?: Signature[]; isOverload: boolean }
  | { kind: "import"; module: string; name: string | null }
  | { kind: "alias"; of: string }
  | { kind: "value" }
);
export type Bindings = Map<string, Binding>;

export interface Statement {
  node: Node;
  /** It is in an `if`, a `try` or the like. */
  conditional: boolean;
  /** Only a type checker reads it. */
  typesOnly: boolean;
}

const BRANCHES = setOf(`block if_statement elif_clause else_clause try_statement except_clause finally_clause
  with_statement for_statement`);
/** These make what a module needs for itself. */
const PLUMBING = setOf("TypeVar ParamSpec TypeVarTuple getLogger get_logger");

/** The statements that run in a scope, with those in its branches. */
export function statementsIn(scope: Node, conditional = false, typesOnly = false): Statement[] {
  const condition = scope.type === "if_statement" ? (scope.childForFieldName("condition")?.text ?? "") : "";
  if (/^__name__\s*==/.test(condition)) return [];
  return scope.namedChildren.flatMap((node) => {
    const { type } = node;
    const isForTypes = type === "block" && /^(\w+\.)?TYPE_CHECKING$/.test(condition);
    if (BRANCHES.has(type)) return statementsIn(node, true, typesOnly || isForTypes);
    return { node: type === "expression_statement" ? (node.firstNamedChild ?? node) : node, conditional, typesOnly };
  });
}

export function bindingsOf(statements: Statement[], inClass = false): Bindings {
  const bindings: Bindings = new Map();
  for (const { node, conditional, typesOnly } of statements) {
    if (node.type === "delete_statement") for (const name of namesIn(node.firstNamedChild)) bindings.delete(name);
    for (const [name, binding] of boundBy(node, inClass)) {
      if (typesOnly && !inClass) binding.incidental = true;
      bindings.set(name, rebind(bindings.get(name), binding, conditional));
    }
  }
  return bindings;
}

function rebind(first: Binding | undefined, next: Binding, conditional: boolean): Binding {
  if (first?.kind === "function" && next.kind === "function") {
    // The function that follows its overloads is the one that runs.
    const isTwin = next.isOverload || (conditional && !first.isOverload);
    const both = first.signatures && next.signatures && [...first.signatures, ...next.signatures];
    return { ...next, documented: first.documented || next.documented, signatures: isTwin ? both : next.signatures };
  }
  // A later branch is mostly a fallback, such as `ssl = None`.
  return first && conditional && !first.incidental ? first : next;
}

function boundBy(node: Node, inClass: boolean, decorators: string[] = []): [string, Binding][] {
  switch (node.type) {
    case "decorated_definition": {
      const texts = node.namedChildren.flatMap((child) => (child.type === "decorator" ? child.text : []));
      return boundBy(node.childForFieldName("definition") ?? node.children[0] ?? node, inClass, texts);
    }
    case "function_definition":
    case "class_definition": {
      const body = node.childForFieldName("body");
      if (!body) return [];
      const binding =
        node.type === "class_definition"
          ? classOf(node, body, decorators)
          : functionOf(node, inClass, decorators.map(calledName));
      const documented = body.firstNamedChild?.firstNamedChild?.type === "string";
      return [[node.childForFieldName("name")?.text ?? "", { ...binding, documented }]];
    }
    case "assignment":
      return assignedBy(node);
    case "type_alias_statement":
      return [[calledName(node.firstNamedChild?.text ?? ""), { kind: "value" }]];
    case "import_statement":
    case "import_from_statement":
      return node.childrenForFieldName("name").map((name) => importOf(name, node.childForFieldName("module_name")));
    default:
      return [];
  }
}

function importOf(node: Node, from: Node | null): [string, Binding] {
  const alias = node.childForFieldName("alias")?.text;
  const name = (alias ? node.firstNamedChild?.text : node.text.split(".")[0]) ?? "";
  const source = from ? { module: from.text, name } : { module: name, name: null };
  // `import x as x` is how typed code says that it means to offer `x`.
  return [alias ?? name, { kind: "import", ...source, documented: alias === name }];
}

function assignedBy(node: Node): [string, Binding][] {
  const right = node.childForFieldName("right");
  const type = right?.type;
  const binding: Binding =
    right && (type === "identifier" || type === "attribute")
      ? { kind: "alias", of: right.text }
      : { kind: "value", incidental: type === "call" && PLUMBING.has(calledName(right?.text ?? "")) };
  const own = namesIn(node.childForFieldName("left")).map((name): [string, Binding] => [name, { ...binding }]);
  return right && type === "assignment" ? [...own, ...assignedBy(right)] : own;
}

const targetsIn = (node: Node | null): Node[] =>
  !node ? [] : /pattern|_list$/.test(node.type) ? node.namedChildren.flatMap(targetsIn) : [node];

const namesIn = (node: Node | null): string[] =>
  targetsIn(node).flatMap((target) => (target.type === "identifier" ? target.text : []));

const functionOf = (node: Node, inClass: boolean, decorators: string[]): Binding => ({
  kind: "function",
  isOverload: decorators.includes("overload"),
  signatures: keepSignature(decorators)
    ? [signatureOf(node, inClass && !decorators.includes("staticmethod"))]
    : undefined,
});

function classOf(node: Node, body: Node, decorators: string[]): Class {
  const given = (node.childForFieldName("superclasses")?.namedChildren ?? []).filter(({ isExtra }) => !isExtra);
  const bases = given.flatMap(({ type, text }) => (type === "keyword_argument" ? [] : text.replace(/\[.*/s, "")));
  const hasMetaclass = given.some(({ text }) => /^metaclass\b/.test(text) && !text.endsWith("ABCMeta"));
  const members = new Map([...attributesIn(body), ...bindingsOf(statementsIn(body), true)]);
  const [dataclass = ""] = decorators;
  const isPlainDataclass = decorators.length === 1 && calledName(dataclass) === "dataclass" && given.length === 0;
  return {
    kind: "class",
    bases,
    members,
    isGenerated: hasMetaclass || !keepSignature(decorators.map(calledName)),
    signatures: isPlainDataclass && !members.has("__init__") ? dataclassSignatures(dataclass, body) : undefined,
    open: hasMetaclass || members.has("__getattr__") || /\bsetattr\(self,|self\.__dict__\.update/.test(body.text),
  };
}

/** What methods set on `self`. Only what the constructor sets is always there. */
function attributesIn(body: Node): Bindings {
  const attributes: Bindings = new Map();
  for (const method of body.descendantsOfType("function_definition")) {
    const incidental = method.childForFieldName("name")?.text !== "__init__";
    const targets = method.descendantsOfType("assignment").flatMap((node) => targetsIn(node.firstNamedChild));
    for (const { text } of targets) {
      const name = /^self\.(\w+)$/.exec(text)?.[1];
      if (name && !(incidental && attributes.has(name))) attributes.set(name, { kind: "value", incidental });
    }
  }
  return attributes;
}
