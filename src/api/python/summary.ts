import type { Node } from "web-tree-sitter";
import { parserFor } from "../parse.ts";
import { type Bindings, bindingsOf, statementsIn } from "./bindings.ts";
import { servedBy } from "./getattr.ts";
import { isLiteral, stringsIn } from "./literals.ts";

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
  const served = bindings.has("__getattr__") ? servedBy(nodes) : { names: [], open: false };
  // A lazy import is often written out for type checkers, and that says what it is.
  for (const name of served.names)
    bindings.set(name, { kind: "value", ...bindings.get(name), documented: true, incidental: false });
  const all = allIn(nodes);
  const stars = nodes.filter(
    (node) => node.type === "import_from_statement" && node.lastNamedChild?.type === "wildcard_import",
  );
  return {
    bindings,
    stars: stars.flatMap((node) => node.childForFieldName("module_name")?.text ?? []),
    // What is kept for old users is public, though `__all__` has dropped it.
    all: all && { ...all, names: [...all.names, ...served.names] },
    open: served.open || MAKES_NAMES.test(root.text),
    broken: root.hasError,
  };
}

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
