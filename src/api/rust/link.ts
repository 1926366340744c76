// Resolves a crate's imports as the compiler does, by repeating until nothing is new, and gives types their members.
import { bind, type Crate, type Definition, define, fill } from "./crate.ts";
import { type Call, mayMake } from "./macros.ts";
import { HIDDEN, type Item, PRIVATE, PUBLIC } from "./summary.ts";

type Find = (from: Definition, path: string[]) => Map<Definition, number>;
type Pending<Kind> = [holder: Definition, item: Item & { kind: Kind }];

const pendingIn = <Kind extends Item["kind"]>({ definitions }: Crate, kind: Kind): Pending<Kind>[] =>
  definitions.flatMap((holder) =>
    holder.pending.flatMap((item) => (item.kind === kind ? [[holder, item] as Pending<Kind>] : [])),
  );

/** In the 2015 edition, a path may also start at the root. Gives the public globs of other crates. */
export function link(crate: Crate, is2015: boolean): Pending<"use">[] {
  const find = finder(crate.root, is2015);
  const calls = pendingIn(crate, "call");
  for (const [holder, call] of calls) guess(crate, holder, call);
  const outside = linkImports(pendingIn(crate, "use"), find);

  const typesAt = (from: Definition, path: string[], seen = new Set<Definition>()): Definition[] =>
    [...find(from, path).keys()].flatMap((found) => {
      const [alias] = found.pending;
      if (found.kind !== "alias" || alias?.kind !== "alias") return found.kind === "type" ? found : [];
      return found.holder && !seen.has(found) ? typesAt(found.holder, alias.of, seen.add(found)) : [];
    });
  for (const [module, impl] of pendingIn(crate, "impl"))
    for (const type of typesAt(module, impl.of)) implement(crate, type, impl, module.file);
  for (const [module, call] of calls) {
    const words = mayMake(call, crate.templates) ?? call.words;
    for (const type of words.flatMap((word) => typesAt(module, [word]))) guess(crate, type, call);
  }
  for (const [trait, { takes }] of pendingIn(crate, "type"))
    for (const base of takes.flatMap((path) => typesAt(trait.holder ?? trait, path)))
      for (const name of base.names.keys()) trait.maybe.add(name);
  for (const [alias, { of }] of pendingIn(crate, "alias")) {
    const [type] = typesAt(alias.holder ?? alias, of);
    Object.assign(alias, type ? { names: type.names, maybe: type.maybe, open: type.open } : { open: true });
  }
  return outside;
}

function finder(root: Definition, is2015: boolean): Find {
  const meaningsOf = (holder: Definition, name: string, isFirst: boolean): Iterable<[Definition, number]> => {
    if (name === "crate" || (name === "" && is2015)) return [[root, PUBLIC]];
    if (name === "self") return [[holder, PUBLIC]];
    if (name === "super") return holder.holder ? [[holder.holder, PUBLIC]] : [];
    return holder.names.get(name) ?? (isFirst && is2015 ? root.names.get(name) : undefined) ?? [];
  };
  return (from, path) =>
    path.reduce(
      (holders, name, at) => new Map([...holders.keys()].flatMap((holder) => [...meaningsOf(holder, name, at === 0)])),
      new Map(path.length > 0 ? [[from, PUBLIC]] : []),
    );
}

function guess({ templates }: Crate, holder: Definition, call: Call): void {
  const names = mayMake(call, templates);
  for (const name of names ?? []) holder.maybe.add(name);
  holder.open ||= names === null;
}

function linkImports(uses: Pending<"use">[], find: Find): Pending<"use">[] {
  const declared = new Map(uses.map(([module]) => [module, declaredIn(module)]));
  const apply = ([module, { path, name, reach }]: Pending<"use">): boolean =>
    [...find(module, path)]
      .map(([found, its]) =>
        name ? bind(module, name, found, Math.min(reach, its)) : glob(module, found, reach, declared.get(module)),
      )
      .includes(true);
  const settle = (): void => {
    while (uses.map(apply).includes(true));
  };
  settle();
  // What is still not found is another crate's, or a macro's work.
  const lost = uses.filter(([module, { path }]) => find(module, path).size === 0);
  for (const [module, { path, name, reach }] of lost) {
    const outside = { ...define("outside", "", module.file, null), path: path.slice(-1) };
    if (name) bind(module, name, outside, reach);
    else module.open ||= reach > PRIVATE;
  }
  settle();
  return lost.filter(([, { name, reach }]) => !name && reach === PUBLIC);
}

/** The names that a glob cannot bring in. A module does not stand in the way of a function. */
function declaredIn({ names, pending }: Definition): Set<string | null> {
  const own = [...names].filter(([, meanings]) => [...meanings.keys()].some(({ kind }) => kind !== "module"));
  return new Set([...own.map(([name]) => name), ...pending.map((item) => (item.kind === "use" ? item.name : null))]);
}

function glob(module: Definition, source: Definition, reach: number, declared?: Set<string | null>): boolean {
  const before = module.maybe.size + Number(module.open);
  if (reach > PRIVATE) {
    for (const name of source.maybe) module.maybe.add(name);
    module.open ||= source.open;
  }
  let isNew = module.maybe.size + Number(module.open) > before;
  for (const [name, meanings] of source.names)
    for (const [found, its] of declared?.has(name) ? [] : meanings)
      isNew = bind(module, name, found, Math.min(reach, its)) || isNew;
  return isNew;
}

function implement(crate: Crate, type: Definition, impl: Item & { kind: "impl" }, file: string): void {
  // A method may move into a trait, and be called as before.
  const most = impl.trait === null ? impl.reach : HIDDEN;
  const items = impl.body.items.map((item) => ({ ...item, reach: Math.min(item.reach, most) }));
  for (const item of items) if (item.kind === "call") guess(crate, type, item);
  const members = items.filter(({ kind }) => kind === "value" || kind === "alias");
  fill(crate, type, { ...impl.body, items: members }, { file, dir: "", base: "" });
  type.open ||= /\bDeref$/.test(impl.trait ?? "");
}
