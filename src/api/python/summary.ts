import type { Node } from "web-tree-sitter";
import { parserFor } from "../parse.ts";
import { type Bindings, bindingsOf, statementsIn } from "./bindings.ts";

/** What one file says, without a look at any other. */
export interface Summary {
  bindings: Bindings;
  /** The modules of `from … import *`, as written. */
  stars: string[];
  /** `__all__`. It is `partial` when code adds to the strings in it. */
  all: { names: string[]; partial: boolean } | null;
  /** It makes names as it runs. */
  open: boolean;
  broken: boolean;
}

const MAKES_NAMES = /\b(globals|locals|vars)\(\)(\.update\(|\[\w+\] *=[^=])|\bsys\.modules\[__name__\]/;

export const summarise = async (text: string): Promise<Summary> => (await parserFor("python"))(text, summaryOf);

function summaryOf(root: Node): Summary {
  const statements = statementsIn(root);
  const nodes = statements.map(({ node }) => node);
  const bindings = bindingsOf(statements);
  const served = bindings.has("__getattr__") ? servedBy(nodes.findLast(isGetattr)) : [];
  for (const name of served ?? []) bindings.set(name, { kind: "value", documented: true });
  const stars = nodes.filter(
    (node) => node.type === "import_from_statement" && node.lastNamedChild?.type === "wildcard_import",
  );
  return {
    bindings,
    stars: stars.flatMap((node) => node.childForFieldName("module_name")?.text ?? []),
    all: allIn(nodes),
    open: !served || MAKES_NAMES.test(root.text),
    broken: root.hasError,
  };
}

const stringsIn = (node: Node): string[] => node.descendantsOfType("string_content").map(({ text }) => text);

const isLiteral = (node: Node): boolean =>
  node.type === "string" ||
  node.isExtra ||
  (/^(list|tuple|set|expression_list|argument_list)$/.test(node.type) && node.namedChildren.every(isLiteral));

function allIn(statements: Node[]): Summary["all"] {
  const values = statements.flatMap((node) =>
    /^__all__(\s*[:+=]|\.extend|\.append)/.test(node.text) ? (node.lastNamedChild ?? []) : [],
  );
  if (values.length === 0) return null;
  return {
    names: values.flatMap(stringsIn).filter((name) => /^\w+$/.test(name)),
    partial: !values.every(isLiteral),
  };
}

const isGetattr = (node: Node): boolean =>
  node.type === "function_definition" && node.childForFieldName("name")?.text === "__getattr__";

/** The names that a module's `__getattr__` answers to, if it returns only after comparing with a literal. */
function servedBy(getattr: Node | undefined): string[] | null {
  const body = getattr?.childForFieldName("body");
  if (!body) return null;
  const names = body.descendantsOfType("return_statement").map((node) => guardOf(node, body));
  return names.every((each) => each !== null) ? names.flat() : null;
}

function guardOf(node: Node, body: Node): string[] | null {
  const { parent } = node;
  if (!parent || node.equals(body)) return null;
  const test = node.type === "block" ? parent.childForFieldName("condition") : null;
  const [, operator, literal] = test?.type === "comparison_operator" ? test.children : [];
  const isMatch = operator?.type === "==" || operator?.type === "in";
  return isMatch && literal && isLiteral(literal) ? stringsIn(literal) : guardOf(parent, body);
}
