// Gathers a crate's files into one tree of definitions, by following its `mod` items.
import { posix } from "node:path";
import { addTo } from "../../base/groups.ts";
import type { Signature, Tree } from "../types.ts";
import type { Template } from "./macros.ts";
import { type Body, HIDDEN, type Item, PRIVATE, summarise } from "./summary.ts";

export interface Definition {
  kind: Item["kind"] | "outside";
  file: string;
  /** From the crate's root. */
  path: string[];
  holder: Definition | null;
  /** What each name in it stands for, and how far that is known. There are several when `#[cfg]` chooses. */
  names: Map<string, Map<Definition, number>>;
  /** The names that it may have besides, as from a macro. */
  maybe: Set<string>;
  /** The items in it that can be understood only once the whole crate is there. */
  pending: Item[];
  signature?: Signature;
  open: boolean;
}

export interface Crate {
  root: Definition;
  definitions: Definition[];
  templates: Map<string, Template[]>;
  unparsed: Set<string>;
}

/** A module that has a file of its own, at one of `files`. */
interface Wanted {
  holder: Definition;
  item: Item & { kind: "module" };
  /** Each with the folder that its own modules are in. */
  files: [file: string, dir: string][];
}

interface Place {
  file: string;
  dir: string;
  /** Where a `#[path]` starts from. */
  base: string;
}

export function define(kind: Definition["kind"], name: string, file: string, holder: Definition | null): Definition {
  const path = holder ? [...holder.path, name] : [];
  return { kind, file, path, holder, names: new Map(), maybe: new Set(), pending: [], open: kind === "outside" };
}

/** Whether that told the holder something new. */
export function bind(holder: Definition, name: string, definition: Definition, reach: number): boolean {
  const meanings = holder.names.get(name) ?? new Map<Definition, number>();
  if ((meanings.get(definition) ?? -1) >= reach) return false;
  holder.names.set(name, meanings.set(definition, reach));
  return true;
}

export async function readCrate(tree: Tree, file: string): Promise<Crate> {
  const root = define("module", "", file, null);
  const crate: Crate = { root, definitions: [root], templates: new Map(), unparsed: new Set() };
  const body = (await tree.digest([file], summarise)).get(file);
  let wanted = body ? fill(crate, root, body, placeOf(file, posix.dirname(file))) : [];
  while (wanted.length > 0) {
    const paths = wanted.flatMap(({ files }) => files.map(([path]) => path));
    const bodies = await tree.digest(paths, summarise);
    wanted = wanted.flatMap((each) => fillFromFiles(crate, each, bodies));
  }
  return crate;
}

const placeOf = (file: string, dir: string): Place => ({ file, dir, base: posix.dirname(file) });

const isInside = (holder: Definition | null, file: string): boolean =>
  holder !== null && (holder.file === file || isInside(holder.holder, file));

function fillFromFiles(crate: Crate, { holder, item, files }: Wanted, bodies: Map<string, Body>): Wanted[] {
  const found = files.flatMap(([file, dir]) => {
    const body = isInside(holder, file) ? undefined : bodies.get(file);
    return body ? { body, place: placeOf(file, dir) } : [];
  });
  // A build script may write it.
  if (found.length === 0) add(crate, holder, item, holder.file).open = true;
  return found.flatMap(({ body, place }) => fillModule(crate, holder, item, body, place));
}

function fillModule(crate: Crate, holder: Definition, item: Wanted["item"], body: Body, place: Place): Wanted[] {
  const reach = body.hidden ? Math.min(item.reach, HIDDEN) : item.reach;
  return fill(crate, add(crate, holder, { ...item, reach }, place.file), body, place);
}

function add(crate: Crate, holder: Definition, item: Item & { name: string }, file: string): Definition {
  const definition = define(item.kind, item.name, file, holder);
  if ("signature" in item) definition.signature = item.signature;
  bind(holder, item.name, definition, item.reach);
  crate.definitions.push(definition);
  return definition;
}

/** Puts a body's items into their holder, and gives the modules that are in other files. */
export function fill(crate: Crate, holder: Definition, body: Body, place: Place): Wanted[] {
  if (body.broken) crate.unparsed.add(place.file);
  holder.open ||= body.broken;
  return body.items.flatMap((item) => {
    if (item.kind === "module") return moduleIn(crate, holder, item, place);
    if (item.kind === "macro") {
      addTo(crate.templates, item.name, item.template);
      // `#[macro_export]` puts it at the root, wherever it is written.
      if (item.reach > PRIVATE) add(crate, crate.root, { ...item, name: `${item.name}!` }, place.file);
    } else if (item.kind === "impl" || item.kind === "use" || item.kind === "call") holder.pending.push(item);
    else {
      const definition = add(crate, holder, item, place.file);
      if (item.kind !== "value") definition.pending.push(item);
      if (item.kind === "type") fill(crate, definition, item.body, place);
    }
    return [];
  });
}

function moduleIn(crate: Crate, holder: Definition, item: Wanted["item"], { file, dir, base }: Place): Wanted[] {
  const chosen = item.paths.map((path) => posix.join(base, path));
  const own = posix.join(dir, item.name);
  if (item.body)
    return fillModule(crate, holder, item, item.body, { file, dir: chosen[0] ?? own, base: chosen[0] ?? own });
  const usual: Wanted["files"] = [
    [`${own}.rs`, own],
    [`${own}/mod.rs`, own],
  ];
  const files = chosen.map((path): [string, string] => [path, posix.dirname(path)]);
  return [{ holder, item, files: [...files, ...(item.isPlaced ? [] : usual)] }];
}
