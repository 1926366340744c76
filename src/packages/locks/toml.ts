// Cargo.lock and uv.lock.
import { foundAt, keysAt, textAt, type Value, valuesAt } from "../document.ts";
import { parseToml } from "../parsers.ts";
import type { Found } from "../types.ts";
import type { LockEdits, Splice } from "./types.ts";

export interface Locked {
  to: string;
  /** If given, an entry at any other version is left as it is. */
  from?: string;
}

/** `versions` are the new ones, by name. Parsing a whole file can take seconds, so only tables that name one are parsed. */
export async function editTomlLock(text: string, versions: Map<string, Locked>): Promise<LockEdits> {
  const starts = Array.from(text.matchAll(/^\[\[package\]\]/gm), ({ index }) => index);
  const splices: Splice[] = [];
  const mentions: Found[] = [];
  const renamed = new Map<string, string>();
  let problem: string | null = null;
  for (const [i, start] of starts.entries()) {
    const source = text.slice(start, starts[i + 1]);
    const names = [...source.matchAll(/^name = "(.+)"|^ "(\S+) \S+",/gm)].map((match) => match[1] ?? match[2]);
    if (!names.some((name = "") => versions.has(name))) continue;
    const parsed = await parseToml(source);
    if (parsed.problem) problem ??= `not valid TOML (in the table at line ${text.slice(0, start).split("\n").length})`;
    for (const table of valuesAt(parsed.root, "package")) {
      const [version] = isFetched(table) ? [] : foundAt(table, "version");
      const name = textAt(table, "name") ?? "";
      const { to, from = version?.value } = versions.get(name) ?? {};
      if (version && to && version.value === from) {
        splices.push({ at: start + version.at, value: version.value, text: to });
        renamed.set(`${name} ${version.value}`, `${name} ${to}`);
      }
      for (const { at, value } of foundAt(table, "dependencies")) mentions.push({ at: start + at, value });
    }
  }
  // Where two packages share a name, Cargo's lists of dependencies tell them apart by version.
  for (const mention of mentions) {
    const next = renamed.get(mention.value);
    if (next) splices.push({ ...mention, text: next });
  }
  return { splices, problem };
}

/** Cargo gives a source only to what it fetches, and uv gives one to every package. */
const isFetched = (table: Value): boolean =>
  textAt(table, "source") !== null || keysAt(table, "source").some((key) => ["registry", "git", "url"].includes(key));
