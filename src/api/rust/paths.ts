import type { Node } from "web-tree-sitter";

export interface Import {
  /** It starts with an empty segment if it is surely another crate's. */
  path: string[];
  /** Null for a glob. */
  name: string | null;
}

/** The segments of a path or a type, without its arguments. Empty for a type that has no name, such as a slice. */
export function pathOf(node: Node | null): string[] {
  if (!node) return [];
  if (node.type.startsWith("scoped_")) {
    const start = node.childForFieldName("path");
    return [...(start ? pathOf(start) : [""]), ...pathOf(node.childForFieldName("name"))];
  }
  if (/^(generic|dynamic|bounded)_type$/.test(node.type)) return pathOf(node.firstNamedChild);
  return node.childCount === 0 ? [node.text.replace(/^r#/, "")] : [];
}

/** A `use` tree, flattened. */
export function importsOf(node: Node | null, prefix: string[] = []): Import[] {
  if (!node || node.isExtra) return [];
  const field = (key: string): Node | null => node.childForFieldName(key);
  if (node.type === "use_list") return node.namedChildren.flatMap((child) => importsOf(child, prefix));
  if (node.type === "scoped_use_list") return importsOf(field("list"), [...prefix, ...pathOf(field("path"))]);
  if (node.type === "use_wildcard") return [{ path: [...prefix, ...pathOf(node.firstNamedChild)], name: null }];
  const written = [...prefix, ...pathOf(node.type === "use_as_clause" ? field("path") : node)];
  const path = prefix.length > 0 && written.at(-1) === "self" ? prefix : written;
  const name = field("alias")?.text ?? path.at(-1) ?? "_";
  return name === "_" ? [] : [{ path, name }];
}
