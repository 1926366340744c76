// Where lock files repeat the versions of a repository's own packages.
import { foundAt, keysAt, textAt, type Value, valuesAt } from "./document.ts";
import { findInJson, jsonProblem, parseToml } from "./parsers.ts";
import type { Found } from "./types.ts";

export interface Locked {
  versions: Found[];
  /** Set if bad syntax may hide one. */
  problem: string | null;
}

/** In package-lock.json or npm-shrinkwrap.json, for the package in `folder`, which is empty beside the lock file. */
export async function inNpmLock(text: string, folder: string): Promise<Locked> {
  const top = folder ? null : await findInJson(text, "version");
  const listed = await findInJson(text, "packages", folder, "version");
  return { versions: [top ?? [], listed ?? []].flat(), problem: listed ? null : jsonProblem(text) };
}

/** In Cargo.lock or uv.lock. Parsing either whole can take seconds, so only tables that name a package are parsed. */
export async function inTomlLock(text: string, names: string[]): Promise<Locked> {
  const starts = Array.from(text.matchAll(/^\[\[package\]\]/gm), ({ index }) => index);
  const signs = names.flatMap((name) => [`\nname = "${name}"`, `"${name} `]);
  const packages: { table: Value; start: number }[] = [];
  let problem: string | null = null;
  for (const [i, start] of starts.entries()) {
    const source = text.slice(start, starts[i + 1]);
    if (!signs.some((sign) => source.includes(sign))) continue;
    const parsed = await parseToml(source);
    if (parsed.problem) problem ??= `not valid TOML (in the table at line ${text.slice(0, start).split("\n").length})`;
    packages.push(...valuesAt(parsed.root, "package").map((table) => ({ table, start })));
  }
  const inFile = ({ table, start }: (typeof packages)[number], key: string): Found[] =>
    foundAt(table, key).map(({ at, value }) => ({ at: start + at, value }));
  const dependencies = packages.flatMap((one) => inFile(one, "dependencies"));
  const versions = names.flatMap((name) => {
    const own = packages.find(({ table }) => textAt(table, "name") === name && !isFetched(table));
    const [version] = own ? inFile(own, "version") : [];
    if (!version) return [];
    // Where two packages share a name, Cargo's lists of dependencies tell them apart by version.
    const mentions = dependencies.filter(({ value }) => value === `${name} ${version.value}`);
    return [version, ...mentions.map(({ at }) => ({ at: at + name.length + 1, value: version.value }))];
  });
  return { versions, problem };
}

/** Cargo gives a source only to what it fetches, and uv gives one to every package. */
const isFetched = (table: Value): boolean =>
  textAt(table, "source") !== null || keysAt(table, "source").some((key) => ["registry", "git", "url"].includes(key));
