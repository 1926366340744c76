// One shape for JSON, TOML, XML and YAML, so that every kind of manifest is read in the same way.
import type { Found } from "./types.ts";

export interface Value {
  scalar?: string | boolean;
  /** Missing where escapes make the file spell a string otherwise, since a splice would damage it. */
  found?: Found;
  /** A list is its key repeated, as in XML. An empty one is its key with an empty value. */
  entries: [key: string, value: Value][];
}

export interface Document {
  root: Value;
  problem: string | null;
}

/** A string that the parser found between two offsets of `source`. */
export function stringBetween(source: string, start: number, end: number, value: string): Value {
  const offset = source.slice(start, end).lastIndexOf(value);
  return { scalar: value, found: offset < 0 ? undefined : { at: start + offset, value }, entries: [] };
}

export const entriesFor = (key: string, values: Value[]): Value["entries"] =>
  values.length === 0 ? [[key, { entries: [] }]] : values.map((value) => [key, value]);

export const valuesAt = (from: Value, ...keys: string[]): Value[] =>
  keys.reduce(
    (values, wanted) =>
      values.flatMap(({ entries }) => entries.flatMap(([key, value]) => (key === wanted ? value : []))),
    [from],
  );

export const entriesAt = (from: Value, ...keys: string[]): Value["entries"] =>
  valuesAt(from, ...keys).flatMap(({ entries }) => entries);

export const keysAt = (from: Value, ...keys: string[]): string[] => [
  ...new Set(entriesAt(from, ...keys).map(([key]) => key)),
];

export const textsAt = (from: Value, ...keys: string[]): string[] =>
  valuesAt(from, ...keys).flatMap(({ scalar }) => (typeof scalar === "string" && scalar ? scalar : []));

export const textAt = (from: Value, ...keys: string[]): string | null => textsAt(from, ...keys)[0] ?? null;

export const foundAt = (from: Value, ...keys: string[]): Found[] =>
  valuesAt(from, ...keys).flatMap(({ found }) => found ?? []);

export const has = (from: Value, ...keys: string[]): boolean => valuesAt(from, ...keys).length > 0;

export const isTrue = (from: Value, ...keys: string[]): boolean => valuesAt(from, ...keys)[0]?.scalar === true;
