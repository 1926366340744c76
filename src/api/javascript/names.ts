// An entry point's exports as public names.
import type { PublicName } from "../types.ts";
import type { View } from "./link.ts";
import type { Shape } from "./shapes.ts";

/** The module or class whose members are being named. */
export interface Holder {
  name: string | null;
  label: string | null;
}

const DEEPEST = 4;
// Namespaces that hold each other multiply.
const MOST_NAMES = 200_000;

/** A function or class that is the whole module is its default export, and its static members are the named ones. */
export function exportsOf(shape: Shape, view: View): Map<string, Shape> {
  if (!view.callable) return view.members;
  return new Map([...[...view.members].filter(([, { onInstance }]) => !onInstance), ["default", shape]]);
}

/** Adds each member to `names`, and what it holds. A name that is there already stays. */
export function addNames(
  names: Map<string, PublicName>,
  members: Map<string, Shape>,
  holder: Holder,
  viewOf: (shape: Shape) => View,
  path: View[] = [],
): void {
  for (const [key, shape] of members) {
    const name = holder.name === null ? key : `${holder.name}.${key}`;
    if (names.has(name)) continue;
    const view = viewOf(shape);
    const { file, id } = view.origin;
    const word = key === "default" && /^[\w$]+$/.test(id) ? id : key;
    const label = holder.label === null ? word : `${holder.label}.${word}`;
    const internal = view.internal || /^_./.test(key);
    const isCut =
      internal ||
      path.length >= DEEPEST ||
      names.size > MOST_NAMES ||
      path.some(({ origin }) => origin === view.origin);
    names.set(name, {
      ...{ name, label, parent: holder.name, file, definition: `${file}#${id}`, internal },
      ...{ signatures: view.signatures, open: view.open || isCut, perhaps: view.perhaps },
    });
    if (!isCut) addNames(names, view.members, { name, label }, viewOf, [...path, view]);
  }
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
