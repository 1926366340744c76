// Another tool's settings, in whichever language. A script is read and never run.

import { stripComments } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import type { Node } from "web-tree-sitter";
import { parse } from "yaml";
import { parserFor } from "../../api/parse.ts";
import { COMPUTED } from "./rules.ts";

export async function parseSettings(path: string, text: string): Promise<unknown> {
  if (/\.[cm]?[jt]s$/.test(path)) return (await parserFor("typescript"))(text, exportOf);
  if (path.endsWith(".toml")) return getStaticTOMLValue(parseTOML(text));
  // JSON is YAML too, once its comments are gone.
  return parse(path.endsWith(".json") ? stripComments(text) : text, { uniqueKeys: false });
}

function exportOf(root: Node): unknown {
  const constants = new Map<string, Node | null>();
  let exported: Node | null = null;
  for (const statement of root.namedChildren) {
    const declaration = statement.childForFieldName("declaration") ?? statement;
    for (const each of declaration.namedChildren.filter(({ type }) => type === "variable_declarator"))
      constants.set(each.childForFieldName("name")?.text ?? "", each.childForFieldName("value"));
    const assignment = statement.firstNamedChild;
    if (statement.type === "export_statement") exported = statement.childForFieldName("value") ?? exported;
    if (assignment?.childForFieldName("left")?.text === "module.exports")
      exported = assignment.childForFieldName("right");
  }
  return literalOf(exported, constants);
}

function literalOf(node: Node | null, constants: Map<string, Node | null>): unknown {
  const children = node?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
  const read = (child: Node | null): unknown => literalOf(child, constants);
  switch (node?.type) {
    case "object":
      return Object.fromEntries(
        children.map((member) => {
          const key = member.childForFieldName("key");
          const name = key?.type === "string" ? read(key) : (key ?? member).text;
          return [name, read(member.childForFieldName("value") ?? member)];
        }),
      );
    case "array":
      return children.map(read);
    case "string":
    case "template_string":
      if (children.some(({ type }) => type === "template_substitution")) return COMPUTED;
      return node.text.slice(1, -1).replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));
    case "true":
    case "false":
    case "null":
      return JSON.parse(node.text);
    case "number":
      return Number(node.text);
    case "identifier":
    case "shorthand_property_identifier":
      // Without its own name, so that a constant that refers to itself ends.
      return literalOf(
        constants.get(node.text) ?? null,
        new Map([...constants].filter(([name]) => name !== node.text)),
      );
    case "as_expression":
    case "satisfies_expression":
    case "parenthesized_expression":
      return read(children[0] ?? null);
    default:
      return COMPUTED;
  }
}
