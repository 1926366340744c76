// An entry point's exports as public names.
import { labelOf } from "../difference.ts";
import type { PublicName } from "../types.ts";
import type { View } from "./link.ts";
import type { Shape } from "./shapes.ts";

/** Gives the names of modules that make one entry point. Those of the main one have no `holder`. */
export type Namer = (roots: Shape[], holder: string | null) => PublicName[];

interface Holder {
  name: string | null;
  label: string | null;
  members: Map<string, Shape>;
  depth: number;
}

const DEEPEST = 4;

/** A function or class that is the whole module is its default export, and its static members are the named ones. */
function exportsOf(shape: Shape, view: View): Map<string, Shape> {
  if (!view.callable) return view.members;
  return new Map([...[...view.members].filter(([, { onInstance }]) => !onInstance), ["default", shape]]);
}

/** What a definition holds is listed once, under the first and shortest of its names, since aliases multiply. */
export function namer(viewOf: (shape: Shape) => View): Namer {
  const listed = new Map<Shape, number>();
  return (roots, entry) => {
    const names = new Map<string, PublicName>();
    const opaque = new Set<string>();
    const holders = roots.map(
      (root): Holder => ({ name: entry, label: entry, members: exportsOf(root, viewOf(root)), depth: 0 }),
    );
    for (const holder of holders) {
      for (const [key, shape] of holder.members) {
        const view = viewOf(shape);
        const symbol = symbolOf(key, shape, view, holder);
        const { origin, members } = view;
        // Typings for `require` may say only `Client: typeof Client`, where those for `import` spell it out.
        const saysMore = members.size > 0 && opaque.delete(symbol.name);
        if (names.has(symbol.name) && !saysMore) continue;
        names.set(symbol.name, symbol);
        if (members.size === 0 && view.open) opaque.add(symbol.name);
        if (members.size === 0) continue;
        if (symbol.internal || holder.depth >= DEEPEST || listed.get(origin) === members.size) symbol.open = true;
        else {
          listed.set(origin, members.size);
          holders.push({ name: symbol.name, label: labelOf(symbol), members, depth: holder.depth + 1 });
        }
      }
    }
    return [...names.values()];
  };
}

function symbolOf(key: string, shape: Shape, view: View, holder: Holder): PublicName {
  const { file, id } = view.origin;
  const word = key === "default" && /^[\w$]+$/.test(id) ? id : key;
  return {
    name: holder.name === null ? key : `${holder.name}.${key}`,
    label: holder.label === null ? word : `${holder.label}.${word}`,
    parent: holder.name,
    file,
    definition: `${file}#${id}`,
    // At the top, `null_` only avoids a keyword.
    internal: view.internal || /^_./.test(key) || (!!shape.onInstance && key.endsWith("_")),
    signatures: view.signatures,
    open: view.open,
    perhaps: view.perhaps,
  };
}

/** Typings that are written by hand say what is public, and the code says whether it is there. */
export function reconcile(
  declared: Map<string, PublicName>,
  written: Map<string, PublicName>,
  isOpen: boolean,
): PublicName[] {
  const isInCode = ({ name, parent }: PublicName): boolean | undefined => {
    if (written.has(name)) return true;
    const holder = written.get(parent ?? "");
    const above = declared.get(parent ?? "");
    if (!holder) return above ? isInCode(above) : isOpen ? undefined : false;
    return holder.open || holder.perhaps?.includes(name.slice(holder.name.length + 1)) ? undefined : false;
  };
  return [
    ...[...declared.values()].map((symbol) => ({ ...symbol, in: { typings: true, code: isInCode(symbol) } })),
    ...[...written.values()]
      .filter(({ name }) => !declared.has(name))
      .map((symbol) => ({ ...symbol, internal: true, in: { typings: false, code: true } })),
  ];
}
