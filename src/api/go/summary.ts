import type { Node } from "web-tree-sitter";
import { parserFor } from "../parse.ts";
import { positional } from "../symbols.ts";
import type { Signature } from "../types.ts";

/** `from` is the qualifier, as the `io` of `io.Reader`. */
export interface TypeName {
  from: string | null;
  name: string;
}

export interface Declaration {
  name: string;
  /** The type whose method or field it is. */
  owner?: string;
  /** A method with a receiver, which `type A B` does not hand on. */
  isMethod?: boolean;
  isType?: boolean;
  signature?: Signature;
  /** The type that it is declared as, or that it embeds. */
  takes?: { type: TypeName; as: "alias" | "underlying" | "embedded" };
}

/** What one file says, without a look at any other. */
export interface Summary {
  package: string | null;
  imports: { alias: string | null; path: string }[];
  declarations: Declaration[];
  broken: boolean;
}

const IGNORED = /^\/\/(go:build| \+build) (ignore|tools|generate|mage)\b(?! *\|\|)/m;

/** A file's package, found without parsing. Null when no build includes the file. */
export function packageOf(text: string): string | null {
  const code = text.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, (comment) => " ".repeat(comment.length));
  const clause = /\bpackage\s+(\S+?)(?=[\s;]|$)/.exec(code);
  return !clause || IGNORED.test(text.slice(0, clause.index)) ? null : (clause[1] ?? null);
}

export const summarise = async (text: string): Promise<Summary> => (await parserFor("go"))(text, summaryOf);

function summaryOf(root: Node): Summary {
  const nodes = root.namedChildren;
  const imports = nodes.flatMap((node) =>
    node.type === "import_declaration" ? node.descendantsOfType("import_spec") : [],
  );
  return {
    package: packageOf(root.text),
    imports: imports.map((spec) => ({
      alias: spec.childForFieldName("name")?.text ?? null,
      path: spec.childForFieldName("path")?.text.slice(1, -1) ?? "",
    })),
    declarations: nodes.flatMap(declaredBy),
    broken: root.hasError && root.descendantsOfType("ERROR").some((error) => !isInBody(error)),
  };
}

/** A body may use syntax that is newer than the parser, and hides no name by it. */
const isInBody = ({ parent }: Node): boolean => parent !== null && (parent.type === "block" || isInBody(parent));

const namesOf = (node: Node): string[] =>
  node.childrenForFieldName("name").flatMap(({ isNamed, text }) => (isNamed ? text : []));

function declaredBy(node: Node): Declaration[] {
  switch (node.type) {
    case "function_declaration":
      return namesOf(node).map((name) => ({ name, signature: signatureOf(node) }));
    case "method_declaration": {
      const owner = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
      return owner ? namesOf(node).map((name) => ({ name, owner, isMethod: true, signature: signatureOf(node) })) : [];
    }
    case "const_declaration":
    case "var_declaration":
    case "var_spec_list":
    case "type_declaration":
      return node.namedChildren.flatMap(declaredBy);
    case "const_spec":
    case "var_spec":
      return namesOf(node).map((name) => ({ name }));
    case "type_spec":
    case "type_alias":
      return namesOf(node).flatMap((name) => typeDeclared(name, node));
    default:
      return [];
  }
}

function typeDeclared(name: string, spec: Node): Declaration[] {
  const body = spec.childForFieldName("type");
  const type = typeNameOf(body);
  if (type) return [{ name, isType: true, takes: { type, as: spec.type === "type_alias" ? "alias" : "underlying" } }];
  const list = body?.type === "struct_type" ? body.lastNamedChild : body?.type === "interface_type" ? body : null;
  return [{ name, isType: true }, ...(list?.namedChildren ?? []).flatMap((member) => membersOf(name, member))];
}

function membersOf(owner: string, node: Node): Declaration[] {
  const names = namesOf(node);
  const signature = node.type === "method_elem" ? signatureOf(node) : undefined;
  if (names.length > 0) return names.map((name) => ({ name, owner, signature }));
  const isField = node.type === "field_declaration";
  // An interface that lists several types is a constraint, and embeds none of them.
  const type = isField || node.namedChildCount === 1 ? typeNameOf(node.firstNamedChild) : null;
  return type ? [{ name: isField ? type.name : "_", owner, takes: { type, as: "embedded" } }] : [];
}

function typeNameOf(node: Node | null): TypeName | null {
  if (node?.type === "generic_type") return typeNameOf(node.firstNamedChild);
  if (node?.type === "type_identifier") return { from: null, name: node.text };
  if (node?.type !== "qualified_type") return null;
  return { from: node.firstNamedChild?.text ?? null, name: node.lastNamedChild?.text ?? "" };
}

function signatureOf(node: Node): Signature {
  const parameters = node.childForFieldName("parameters")?.namedChildren ?? [];
  const names = parameters
    .filter(({ type }) => type === "parameter_declaration")
    .flatMap((parameter) => (parameter.childForFieldName("name") ? namesOf(parameter) : parameter.text));
  return positional(
    names,
    parameters.some(({ type }) => type === "variadic_parameter_declaration"),
  );
}
