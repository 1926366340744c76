// pnpm-lock.yaml holds the members' ranges, and none of their versions.
import { entriesAt, foundAt, textAt, type Value, valuesAt } from "../document.ts";
import { parseYaml } from "../parsers.ts";
import type { LockEdits, NewRange, Splice } from "./types.ts";

const FIELDS = ["dependencies", "devDependencies", "optionalDependencies"];

/** Only `importers` is parsed, which is a small part of the file. */
export async function editPnpmLock(text: string, ranges: NewRange[]): Promise<LockEdits> {
  // Where the file has two documents, the first locks pnpm itself.
  const section = [...text.matchAll(/^importers:.*(\r?\n([ #].*)?)*/gm)].at(-1);
  if (!section) return { splices: [], problem: null };
  const { root, problem } = await parseYaml(section[0]);
  const importers = new Map(entriesAt(root, "importers"));
  const splices: Splice[] = [];
  const fetched: NewRange[] = [];
  for (const range of ranges.filter(({ isInstalled }) => isInstalled)) {
    const importer = importers.get(range.folder || ".") ?? { entries: [] };
    const entries = FIELDS.flatMap((field) => valuesAt(importer, field, range.name));
    if (!entries.every(isLinked)) {
      fetched.push(range);
      continue;
    }
    // Before version 6 of the format, the specifiers had a table of their own.
    const specifiers = [
      ...entries.flatMap((entry) => foundAt(entry, "specifier")),
      ...foundAt(importer, "specifiers", range.name),
    ];
    for (const { at, value } of specifiers)
      if (value === range.from) splices.push({ at: section.index + at, value, text: range.to });
  }
  return { splices, problem, fetched };
}

const isLinked = (entry: Value): boolean => /^(link|file):/.test(textAt(entry, "version") ?? textAt(entry) ?? "");
