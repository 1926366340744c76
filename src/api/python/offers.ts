// Python hides nothing, so this is where a module's API is told from its helpers.
import type { Binding } from "./bindings.ts";
import { absolute, type Module, type Modules, resolve, starredBy } from "./resolve.ts";

export interface Offers {
  /** Every name that can be imported, and whether users are meant to. */
  names: Map<string, boolean>;
  open: boolean;
}

export function offersOf(modules: Modules, module: Module, seen = new Set<Module>()): Offers {
  seen.add(module);
  const names = new Map<string, boolean>();
  let open = module.open || module.broken;
  for (const source of starredBy(modules, module)) {
    if (source && seen.has(source)) continue;
    const starred = source ? offersOf(modules, source, seen) : { names: [], open: true };
    for (const [name, meant] of starred.names) names.set(name, meant || (names.get(name) ?? false));
    open ||= starred.open;
  }
  for (const [name, binding] of module.bindings)
    if (!name.startsWith("_")) names.set(name, isMeant(modules, module, name, binding));
  if (module.all && !module.all.partial) for (const name of names.keys()) names.set(name, false);
  for (const name of module.all?.names ?? []) names.set(name, true);
  for (const name of module.bindings.keys()) if (!names.has(name) && name.startsWith("_")) names.set(name, false);
  return { names, open };
}

const topOf = (name: string): string | undefined => name.split(".")[0];

function isMeant(modules: Modules, module: Module, name: string, binding: Binding): boolean {
  if (binding.incidental) return false;
  if (binding.documented) return true;
  const isFront = module.isPackage || !module.name.includes(".");
  if (binding.kind === "import")
    return module.isPackage && binding.name !== null && topOf(absolute(module, binding.module)) === topOf(module.name);
  if (binding.kind === "alias") {
    const target = resolve(modules, module, name);
    return target.kind === "definition" && (isFront || target.binding.kind !== "value");
  }
  // Elsewhere a variable is mostly a pattern, a table or a type for the module's own use.
  return isFront || binding.kind !== "value";
}
