import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { decodeText } from "../base/decode.ts";
import { nearestKey } from "./nearest.ts";
import { badSettings, type Problem } from "./problems.ts";

const CHECK_IT = "Check the indentation, and put a value in quotes if it starts with a symbol or holds a colon.";

export const text = z.string({ error: (issue) => (issue.input === undefined ? "is missing" : "must be one value") });

export const flag = z.stringbool({ error: "must be true or false" });

export const oneOf = <const T extends readonly string[]>(...values: T) =>
  text.toLowerCase().pipe(z.enum(values, { error: `must be one of ${values.join(", ")}` }));

/** A list, or a single value in its place. With a `separator`, that value may hold several. */
export const listOf = <T extends z.ZodType>(item: T, separator?: RegExp) =>
  z.preprocess(
    (value) => (separator && typeof value === "string" ? value.split(separator).filter(Boolean) : [value ?? []].flat()),
    z.array(item),
  );

/** A group of keys. It knows its own keys, so it is the one to name the nearest to an unknown one. */
export const group = <T extends z.ZodRawShape>(shape: T) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => nearestKey(key, Object.keys(shape))).join(" ")
        : `must hold keys, such as "${Object.keys(shape)[0]}: …"`,
  });

/** Reads a settings file, or throws one error that gives each problem with its line. */
export function parseYaml<T>(file: string, bytes: Uint8Array, schema: z.ZodType<T>): T {
  // Text copied from a web page or a chat may bring no-break spaces and its code fence along.
  const source = decodeText(bytes)
    .replaceAll("\u00a0", " ")
    .replace(/^```\w*$/gm, "");
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line || 1;
  // With `failsafe` every value is text, so quotes change nothing and the branch 1.10 does not become 1.1.
  const document = parseDocument(source, { schema: "failsafe", merge: true, prettyErrors: false, lineCounter });
  const unreadable = document.errors.map(({ pos, message, code }): Problem => {
    return { line: lineAt(pos[0]), text: `${message}. ${code === "DUPLICATE_KEY" ? "Keep one." : CHECK_IT}` };
  });
  // One tab sets off many errors that do not name it.
  const tab = unreadable.length > 0 ? source.search(/^ *\t[ \t]*\S/m) : -1;
  if (tab >= 0) throw badSettings(file, [{ line: lineAt(tab), text: "YAML allows no tabs here. Indent with spaces." }]);
  const named = channelsByName(source).map(({ offset, text }) => ({ line: lineAt(offset), text }));
  // In brackets, the comment swallows the closing one, and YAML reports only that.
  if (named.length > 0 && unreadable.length > 0) throw badSettings(file, named);
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      unreadable.push({
        line: lineAt(alias.range?.[0]),
        text: `YAML reads *${alias.source} as an alias. Put it in quotes.`,
      });
    },
  });
  if (unreadable.length > 0) throw badSettings(file, unreadable);

  const result = schema.safeParse(tidy(document.toJS()) ?? {});
  if (result.success && named.length === 0) return result.data;
  const problems = (result.error?.issues ?? []).flatMap((issue): Problem[] => {
    const lineOf = (...more: string[]): number => lineAt(offsetOf(document, [...issue.path, ...more]));
    const name = issue.path.filter((key) => typeof key === "string").join(".") || "The file";
    if (issue.code !== "unrecognized_keys") return [{ line: lineOf(), text: `${name} ${issue.message}.` }];
    const nearest = issue.message.split(" ");
    return issue.keys.map((key, i) => ({
      line: lineOf(key),
      text: `unknown key "${key}". The nearest known key is "${nearest[i]}".`,
    }));
  });
  throw badSettings(file, [...named, ...problems]);
}

/** To YAML, `channels: #releases` is an empty value and a comment. It is no mistake above a list. */
function channelsByName(source: string): { offset: number; text: string }[] {
  const keys = source.matchAll(/^[ -]*(channels|announce):(.*(?:\n *- (?!\w+:).*)*)/gm);
  return [...keys].flatMap(({ index, 1: key, 2: value = "" }) => {
    const name = /(?:^ *(?!.*\n)|^ *\[(?:[^\]#]*,)? *|\n *- +)(#[\p{L}\d_-]+)/u.exec(value)?.[1];
    const text = `YAML reads ${name} as a comment. ${key} takes ids such as C0123 (see the channel's details).`;
    return name ? { offset: index, text } : [];
  });
}

/** A value left empty counts as left out, and curly quotes count as quotes. */
function tidy(value: unknown): unknown {
  if (typeof value === "string") {
    return /^(|~|null)$/i.test(value.trim()) ? undefined : value.trim().replace(/^[“‘]([^“”‘’]*)[”’]$/, "$1");
  }
  if (Array.isArray(value)) return value.map(tidy).filter((item) => item !== undefined);
  return value ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, tidy(item)])) : undefined;
}

/** Where the deepest part of `path` that the file has begins. */
function offsetOf(document: Document, path: PropertyKey[]): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const key of path) {
    if (typeof key === "number" && !isSeq(node)) continue;
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    const start = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : start;
  }
  return offset;
}
