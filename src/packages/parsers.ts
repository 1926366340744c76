// Each library is loaded when a file first needs it, since loading takes longer than parsing.
import type { ParseError as JsonError, Node as JsonNode } from "jsonc-parser";
import type { AST } from "toml-eslint-parser";
import { messageOf } from "../base/errors.ts";
import { type Document, entriesFor, stringBetween, type Value } from "./document.ts";
import type { Found } from "./types.ts";

const invalid = (syntax: string, reason: string): string => `not valid ${syntax} (${reason.replace(/\.$/, "")})`;

/** The libraries call themselves once for each level, so a file can nest deeper than the stack. */
export const isTooDeep = (error: unknown): boolean => error instanceof RangeError;

const parserOf =
  (syntax: string, parse: (source: string) => Promise<Document>) =>
  (source: string): Promise<Document> =>
    parse(source).catch((error: unknown) => {
      if (!isTooDeep(error)) throw error;
      return { root: { entries: [] }, problem: invalid(syntax, "it is nested too deeply") };
    });

/** JSON that may have comments and trailing commas. */
export const parseJsonc = parserOf("JSON", readJsonc);
export const parseToml = parserOf("TOML", readToml);
export const parseYaml = parserOf("YAML", readYaml);

/** npm refuses a comment or a trailing comma, so either is a problem, but neither hides a field. */
export async function parseJson(source: string): Promise<Document> {
  const { root, problem } = await parseJsonc(source);
  return { root, problem: jsonProblem(source) ?? problem };
}

async function readJsonc(source: string): Promise<Document> {
  const { parseTree, printParseErrorCode } = await import("jsonc-parser");
  const convert = ({ type, value, offset, length, children = [] }: JsonNode): Value[] => {
    if (type === "array") return children.flatMap(convert);
    if (type === "string") return [stringBetween(source, offset + 1, offset + length - 1, value)];
    const entries = children.flatMap(({ children: [key, item] = [] }) =>
      item ? entriesFor(key?.value, convert(item)) : [],
    );
    return [{ scalar: type === "boolean" ? value : undefined, entries }];
  };
  const errors: JsonError[] = [];
  const tree = parseTree(source, errors, { allowTrailingComma: true });
  const [root = { entries: [] }] = tree?.type === "object" ? convert(tree) : [];
  const [first] = errors;
  const lineOf = ({ offset }: JsonError): number => source.slice(0, offset).split("\n").length;
  return {
    root,
    problem: first ? invalid("JSON", `line ${lineOf(first)}: ${printParseErrorCode(first.error)}`) : null,
  };
}

export function jsonProblem(source: string): string | null {
  try {
    JSON.parse(source);
    return null;
  } catch (error) {
    return invalid("JSON", messageOf(error));
  }
}

/** The string at a path of keys. Parsing stops there, so the size of a lock file costs nothing. */
export async function findInJson(source: string, ...keys: string[]): Promise<Found | null> {
  const { visit } = await import("jsonc-parser");
  // A visitor has no way to stop but to throw.
  const stop = new Error("found");
  let found: Found | undefined;
  try {
    visit(source, {
      onLiteralValue(value: unknown, offset, length, _line, _column, pathOf) {
        const path = pathOf();
        if (typeof value !== "string" || path.length !== keys.length || path.some((key, i) => key !== keys[i])) return;
        found = stringBetween(source, offset + 1, offset + length - 1, value).found;
        throw stop;
      },
    });
  } catch (error) {
    if (error !== stop && !isTooDeep(error)) throw error;
  }
  return found ?? null;
}

async function readToml(source: string): Promise<Document> {
  const { parseTOML, ParseError } = await import("toml-eslint-parser");
  const namesOf = ({ keys }: AST.TOMLKey): string[] => keys.map((key) => ("name" in key ? key.name : key.value));
  const latest = new Map<Value, Map<string, Value>>();
  const add = (parent: Value, name: string, value: Value): void => {
    parent.entries.push([name, value]);
    latest.set(parent, (latest.get(parent) ?? new Map()).set(name, value));
  };
  const append = (parent: Value, name: string): Value => {
    const table: Value = { entries: [] };
    add(parent, name, table);
    return table;
  };
  const open = (from: Value, names: string[]): Value =>
    names.reduce((table, name) => latest.get(table)?.get(name) ?? append(table, name), from);
  const convert = (node: AST.TOMLContentNode): Value[] => {
    if (node.type === "TOMLArray") return node.elements.flatMap(convert);
    if (node.type === "TOMLInlineTable") return [fill({ entries: [] }, node.body)];
    if (node.kind === "string") return [stringBetween(source, node.range[0] + 1, node.range[1] - 1, node.value)];
    return [{ scalar: node.kind === "boolean" ? node.value : undefined, entries: [] }];
  };
  const fill = (table: Value, body: (AST.TOMLKeyValue | AST.TOMLTable)[]): Value => {
    for (const node of body) {
      const names = namesOf(node.key);
      const [parent, name = ""] = [open(table, names.slice(0, -1)), names.at(-1)];
      if (node.type === "TOMLKeyValue")
        for (const [, value] of entriesFor(name, convert(node.value))) add(parent, name, value);
      else fill(node.kind === "array" ? append(parent, name) : open(parent, [name]), node.body);
    }
    return table;
  };
  try {
    return { root: fill({ entries: [] }, parseTOML(source, { tomlVersion: "1.1" }).body[0].body), problem: null };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { root: { entries: [] }, problem: invalid("TOML", `line ${error.lineNumber}: ${error.message}`) };
  }
}

/** An element's value is its first text. Attributes are left out. */
export async function parseXml(source: string): Promise<Document> {
  const { SaxesParser } = await import("saxes");
  const parser = new SaxesParser({ xmlns: false, position: false });
  const document: Document = { root: { entries: [] }, problem: null };
  const open: { element: Value; start: number }[] = [];
  parser.on("opentag", ({ name }) => {
    const element: Value = { entries: [] };
    (open.at(-1)?.element ?? document.root).entries.push([name, element]);
    open.push({ element, start: parser.position });
  });
  parser.on("closetag", () => open.pop());
  const onText = (text: string): void => {
    const inner = open.at(-1);
    if (!inner || inner.element.scalar || !text.trim()) return;
    const { scalar, found } = stringBetween(source, inner.start, parser.position, text.trim());
    Object.assign(inner.element, { scalar, found });
  };
  parser.on("text", onText);
  parser.on("cdata", onText);
  parser.on("error", ({ message }) => {
    // Maven knows HTML's entities, and developers' names hold them.
    if (!message.includes("undefined entity")) document.problem ??= invalid("XML", `line ${parser.line}: ${message}`);
  });
  parser.write(source).close();
  return document;
}

async function readYaml(source: string): Promise<Document> {
  const { isMap, isScalar, isSeq, LineCounter, parseDocument } = await import("yaml");
  // The library's own search for a repeated key compares each with all the others.
  let repeated: { pos: [number, ...number[]]; message: string } | undefined;
  const convert = (node: unknown): Value[] => {
    if (isSeq(node)) return node.items.flatMap(convert);
    if (isScalar(node) && node.range) return [stringBetween(source, node.range[0], node.range[1], String(node.value))];
    const names = new Set<string>();
    const entries = (isMap(node) ? node.items : []).flatMap(({ key, value }) => {
      if (!isScalar(key)) return [];
      const name = String(key.value);
      if (names.has(name)) repeated ??= { pos: key.range ?? [0], message: "Map keys must be unique" };
      names.add(name);
      return entriesFor(name, convert(value));
    });
    return [{ entries }];
  };
  const lineCounter = new LineCounter();
  // With `failsafe` every value is text, so the version 1.10 does not become 1.1.
  const options = { schema: "failsafe", prettyErrors: false, uniqueKeys: false, lineCounter };
  const { contents, errors } = parseDocument(source, options);
  const [root = { entries: [] }] = convert(contents);
  const error = errors[0] ?? repeated;
  return {
    root,
    problem: error ? invalid("YAML", `line ${lineCounter.linePos(error.pos[0]).line}: ${error.message}`) : null,
  };
}
