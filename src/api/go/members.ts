// A type's fields and methods, with those that it takes from other types.
import { posix } from "node:path";
import type { Declaration, Summary, TypeName } from "./summary.ts";

/** A declaration, with where it stands. */
export interface Placed extends Declaration {
  file: string;
  imports: Summary["imports"];
}

export interface Package {
  name: string;
  /** Declarations by their owner, which is empty for the package's own. Each platform may have one of a name. */
  held: Map<string, Placed[]>;
  broken: boolean;
}

/** Gives a package of this module by its import path. */
export type Import = (path: string) => Promise<Package | undefined>;

export interface Members {
  placed: Placed[];
  /** Those that come from the standard library. */
  standard: string[];
  open: boolean;
}

/** The types that are embedded most often. Any other from outside may bring any method. */
const STANDARD = new Map(
  Object.entries({
    any: "",
    comparable: "",
    error: "Error",
    "fmt.Stringer": "String",
    "context.Context": "Deadline Done Err Value",
    "http.Handler": "ServeHTTP",
    "http.ResponseWriter": "Header Write WriteHeader",
    "io.Closer": "Close",
    "io.Reader": "Read",
    "io.Writer": "Write",
    "io.ReadCloser": "Read Close",
    "io.WriteCloser": "Write Close",
    "sync.Mutex": "Lock TryLock Unlock",
    "sync.RWMutex": "Lock RLock RLocker RUnlock TryLock TryRLock Unlock",
  }),
);
const BASIC = /^(bool|byte|rune|string|uintptr|u?int\d*|float\d+|complex\d+)$/;

export async function membersOf(load: Import, home: Package, name: string, seen = new Set<Placed>()): Promise<Members> {
  const own = home.held.get(name) ?? [];
  const members: Members = { placed: [...own], standard: [], open: home.broken };
  const declared = (home.held.get("") ?? []).filter((each) => each.name === name);
  for (const source of [...declared, ...own]) {
    if (!source.takes || seen.has(source)) continue;
    const { type, as } = source.takes;
    const taken = await takenFrom(load, home, source, type, seen.add(source));
    const isHandedOn = (member: Placed): boolean =>
      !own.some((nearer) => nearer.name === member.name) &&
      !(as === "underlying" && member.isMethod && member.owner === type.name);
    members.placed.push(...taken.placed.filter(isHandedOn));
    members.standard.push(...taken.standard);
    members.open ||= taken.open;
  }
  return members;
}

async function takenFrom(load: Import, home: Package, by: Placed, type: TypeName, seen: Set<Placed>): Promise<Members> {
  const { from, name } = type;
  const owner = from ? await importedAs(load, by, from) : home;
  if (owner?.held.get("")?.some((each) => each.name === name)) return membersOf(load, owner, name, seen);
  const standard = BASIC.test(name) ? "" : STANDARD.get(from ? `${from}.${name}` : name);
  return { placed: [], standard: standard ? standard.split(" ") : [], open: standard === undefined };
}

async function importedAs(load: Import, { imports }: Placed, qualifier: string): Promise<Package | undefined> {
  const plain = imports.find(({ alias, path }) => (alias ?? posix.basename(path)) === qualifier);
  if (plain) return load(plain.path);
  // A package need not be named for its folder.
  const packages = await Promise.all(imports.map(({ alias, path }) => (alias ? undefined : load(path))));
  return packages.find((each) => each?.name === qualifier);
}
