import type { Node } from "web-tree-sitter";
import { type Parse, parserFor } from "../parse.ts";
import { positional } from "../symbols.ts";
import type { Signature } from "../types.ts";
import { type Call, callOf, itemTextsOf, type Template, templateOf } from "./macros.ts";
import { type Import, importsOf, pathOf } from "./paths.ts";

/** How far outside its crate a name is known. They are ordered, so that a chain is as good as its weakest link. */
export const [PRIVATE, HIDDEN, PUBLIC] = [0, 1, 2];

export type Item = {
  reach: number;
} & ( // A `path` in a `cfg_attr` holds only for some builds, so that module is not `isPlaced`.
  | { kind: "module"; name: string; paths: string[]; isPlaced: boolean; body: Body | null }
  | { kind: "type"; name: string; signature?: Signature; body: Body; takes: string[][] }
  | { kind: "alias"; name: string; of: string[] }
  | { kind: "value"; name: string; signature?: Signature }
  | { kind: "macro"; name: string; template: Template }
  | { kind: "impl"; of: string[]; trait: string | null; body: Body }
  | ({ kind: "use" } & Import)
  | ({ kind: "call" } & Call)
);

/** What a file, or a block in it, says without a look at any other. */
export interface Body {
  items: Item[];
  /** It has `#![doc(hidden)]`. */
  hidden: boolean;
  broken: boolean;
}

const FOR_TESTS = /^#!?\[(cfg\((all\()?(test|doctest)\b|test\])/m;

export async function summarise(text: string): Promise<Body> {
  return bodyIn(await parserFor("rust"), text);
}

const bodyIn = (parse: Parse, text: string): Body => parse(text, (root) => bodyOf(parse, root, false));

/** What was deprecated as well as hidden had users, and is kept for them. */
const hides = (attributes: string): boolean =>
  /^#!?\[(cfg_attr\(.*)?doc\(hidden\)/m.test(attributes) && !/\bdeprecated\b(?!\))/.test(attributes);

/** The members of a trait or an enum are `implied` to be public. */
function bodyOf(parse: Parse, list: Node | null, implied: boolean): Body {
  const body: Body = { items: [], hidden: false, broken: false };
  let [outer, inner] = ["", ""];
  for (const child of list?.namedChildren ?? []) {
    const node = child.type === "expression_statement" ? (child.firstNamedChild ?? child) : child;
    if (node.type === "attribute_item") outer += `${node.text.replace(/\s/g, "")}\n`;
    else if (node.type === "inner_attribute_item") inner += `${node.text.replace(/\s/g, "")}\n`;
    else if (node.type === "ERROR") body.broken = true;
    else if (!node.type.endsWith("comment")) {
      const inside = FOR_TESTS.test(outer) ? null : contentOf(parse, node, outer, implied);
      body.items.push(...(inside?.items ?? []));
      body.broken ||= inside?.broken ?? false;
      outer = "";
    }
  }
  return { items: FOR_TESTS.test(inner) ? [] : body.items, hidden: hides(inner), broken: body.broken };
}

function contentOf(parse: Parse, node: Node, attributes: string, implied: boolean): Omit<Body, "hidden"> {
  if (node.type === "foreign_mod_item") return bodyOf(parse, node.childForFieldName("body"), false);
  if (node.type === "macro_invocation") {
    const parts = itemTextsOf(node).map((text) => leadingItems(parse, text, implied));
    const items = parts.flatMap((part) => part.items);
    const call = callOf(node, items.length > 0 && parts.every(({ isAll }) => isAll));
    return { items: [...items, { kind: "call", reach: HIDDEN, ...call }], broken: false };
  }
  const first = node.firstNamedChild;
  const isPub = first?.type === "visibility_modifier" && first.text === "pub";
  const isPublic = implied || isPub || node.type === "impl_item" || attributes.includes("macro_export");
  const reach = !isPublic ? PRIVATE : hides(attributes) ? HIDDEN : PUBLIC;
  return { items: itemsOf(parse, node, attributes, reach), broken: false };
}

/** The items in a macro's arguments, up to where its own syntax starts. */
function leadingItems(parse: Parse, text: string, implied: boolean): { items: Item[]; isAll: boolean } {
  return parse(text, (root) => {
    if (!root.hasError) return { items: bodyOf(parse, root, implied).items, isAll: true };
    const end = root.children.find(({ hasError }) => hasError)?.startIndex ?? 0;
    const isShorter = end > 0 && end < text.length;
    return { items: isShorter ? leadingItems(parse, text.slice(0, end), implied).items : [], isAll: false };
  });
}

function itemsOf(parse: Parse, node: Node, attributes: string, reach: number): Item[] {
  const field = (key: string): Node | null => node.childForFieldName(key);
  const name = field("name")?.text.replace(/^r#/, "") ?? "";
  const body = (implied: boolean): Body => bodyOf(parse, field("body"), implied);
  switch (node.type) {
    case "mod_item": {
      const paths = [...attributes.matchAll(/\bpath="([^"]+)"/g)].flatMap(([, path]) => path ?? []);
      return [
        {
          kind: "module",
          name,
          reach,
          paths,
          isPlaced: attributes.includes("#[path="),
          body: field("body") && body(false),
        },
      ];
    }
    case "struct_item":
    case "union_item":
    case "enum_item":
      return [{ kind: "type", name, reach, body: body(node.type === "enum_item"), takes: [] }];
    case "enum_variant": {
      const types = field("body")?.childrenForFieldName("type") ?? [];
      const signature = types.length > 0 ? positional(types.map(({ text }) => text)) : undefined;
      return [{ kind: "type", name, reach, signature, body: body(true), takes: [] }];
    }
    case "trait_item":
      return [{ kind: "type", name, reach, body: body(true), takes: field("bounds")?.namedChildren.map(pathOf) ?? [] }];
    case "type_item":
      return [{ kind: "alias", name, reach, of: pathOf(field("type")) }];
    case "function_item":
    case "function_signature_item": {
      const derive = /proc_macro_derive\((\w+)/.exec(attributes)?.[1];
      const signature = attributes.includes("[proc_macro") ? undefined : signatureOf(field("parameters"));
      return [{ kind: "value", name: derive ?? name, reach, signature }];
    }
    case "const_item":
    case "static_item":
    case "associated_type":
    case "field_declaration":
      return [{ kind: "value", name, reach }];
    case "macro_definition":
      return [{ kind: "macro", name, reach, template: templateOf(node.text) }];
    case "impl_item": {
      const trait = field("trait") && pathOf(field("trait")).join("::");
      return [{ kind: "impl", reach, of: pathOf(field("type")), trait, body: body(trait !== null) }];
    }
    case "use_declaration":
      return importsOf(field("argument")).map((each) => ({ kind: "use", reach, ...each }));
    case "extern_crate_declaration":
      return [
        { kind: "use", reach, path: name === "self" ? ["crate"] : ["", name], name: field("alias")?.text ?? name },
      ];
    default:
      return [];
  }
}

function signatureOf(list: Node | null): Signature | undefined {
  const nodes = list?.namedChildren ?? [];
  // Which parameters there are depends on the build.
  if (nodes.some(({ type, text }) => type === "attribute_item" && text.includes("cfg("))) return;
  const names = nodes.flatMap((node) => node.childForFieldName("pattern")?.text ?? []);
  const isVariadic = nodes.at(-1)?.type === "variadic_parameter";
  return positional(
    names.filter((name) => name !== "self"),
    isVariadic,
  );
}
