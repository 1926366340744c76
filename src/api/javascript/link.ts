// Follows imports, aliases and base classes from file to file.
import type { Signature, Tree } from "../types.ts";
import { builtinMembers } from "./builtins.ts";
import { type Module, readModule } from "./module.ts";
import { type Link, lookUp, type Reference, type Scope, type Shape } from "./shapes.ts";

/** A shape with all that its links give it. */
export interface View {
  /** Where it is defined. */
  origin: Shape;
  members: Map<string, Shape>;
  signatures?: Signature[];
  callable: boolean;
  internal: boolean;
  open: boolean;
  /** Members that it may have besides. */
  perhaps: string[];
  /** The modules that were not read, and all of whose names it has. */
  outside: string[];
}

/** The file that a specifier means in another. */
export type Resolve = (specifier: string, importer: string) => string | undefined;

/** The entries and all that their exports draw on, a level at a time. */
export async function loadModules(tree: Tree, entries: string[], resolve: Resolve): Promise<Map<string, Module>> {
  const modules = new Map<string, Module>();
  const asked = new Set(entries);
  for (let level = [...asked]; level.length > 0; ) {
    const loaded = await tree.digest(level, readModule);
    const known = asked.size;
    for (const [file, module] of loaded) {
      modules.set(file, module);
      for (const specifier of module.needs) asked.add(resolve(specifier, file) ?? file);
    }
    level = [...asked].slice(known);
  }
  return modules;
}

export function linker(modules: Map<string, Module>, resolve: Resolve): (shape: Shape) => View {
  const views = new Map<Shape, View>();
  // How many views are being built, and the first of them that a cycle has led back to.
  const building: Shape[] = [];
  let cycle = Number.POSITIVE_INFINITY;

  function viewOf(shape: Shape): View {
    const known = views.get(shape);
    const depth = building.indexOf(shape);
    if (depth >= 0) cycle = Math.min(cycle, depth);
    if (known) return known;
    const module = modules.get(shape.file);
    const view = ownView(shape, (shape.vague ? module?.words() : module?.unread) ?? []);
    views.set(shape, view);
    building.push(shape);
    for (const link of shape.links) follow(view, shape, link);
    building.pop();
    // What was taken from an unfinished view is incomplete.
    if (cycle < building.length) view.open = true;
    else cycle = Number.POSITIVE_INFINITY;
    return view;
  }

  function follow(view: View, shape: Shape, link: Link): void {
    const target = find(link.to, shape.file);
    if (target && "members" in target) {
      if (link.kind !== "mixes") absorb(view, viewOf(target), link);
      else if (target !== shape) mix(view, viewOf(target));
      return;
    }
    // Such as a loop's variable, or `console`.
    if (link.kind === "mixes" && "scope" in link.to && /^[a-z]/.test(link.to.path[0] ?? "")) return;
    const builtin = link.kind === "names" ? null : builtinMembers(target ?? link.to);
    if (builtin) view.perhaps = joined(view.perhaps, builtin);
    else view.open = true;
    if (link.kind === "names" && "from" in link.to) view.outside = [...view.outside, link.to.from];
  }

  function mix(view: View, other: View): void {
    const words = modules.get(other.origin.file)?.words() ?? [];
    view.perhaps = [other.perhaps, [...other.members.keys()], words].reduce(joined, view.perhaps);
    view.open ||= other.open;
  }

  /** Null when it is not found; a reference when it leads out of the package. */
  function find(to: Reference, file: string): Shape | Reference | null {
    const path = "from" in to ? to.path : to.path.slice(1);
    let shape =
      "from" in to ? modules.get(resolve(to.from, file) ?? "")?.exports : inScope(to.scope, to.path[0] ?? "", file);
    if (!shape) return to;
    for (const name of path.filter((each) => each !== "prototype")) {
      // CommonJS is its own default export.
      const own: Shape | undefined = shape.members.get(name) ?? viewOf(shape).members.get(name);
      shape = own ?? (name === "default" && viewOf(shape).callable ? shape : undefined);
      if (!shape) return outsideOf(to);
    }
    return shape;
  }

  function inScope(scope: Scope, name: string, file: string): Shape | undefined {
    const [local, declares] = [lookUp(scope, name), modules.get(file)?.declares];
    if (local || !declares) return local;
    const sibling = [...modules.values()].find((each) => each.declares === declares && each.exports.members.has(name));
    return sibling?.exports.members.get(name);
  }
  return viewOf;
}

/** `events.EventEmitter`, where `events` is imported, as a name in that module. */
function outsideOf(to: Reference): Reference | null {
  const [link] = "scope" in to ? (lookUp(to.scope, to.path[0] ?? "")?.links ?? []) : [];
  return link && "from" in link.to ? { from: link.to.from, path: [...link.to.path, ...to.path.slice(1)] } : null;
}

function ownView(shape: Shape, perhaps: string[]): View {
  const { members, signatures, callable = false, internal = false, open = false } = shape;
  return { origin: shape, members: new Map(members), signatures, callable, internal, open, perhaps, outside: [] };
}

/** Most lists are shared, and stay so. */
const joined = (some: string[], more: string[]): string[] =>
  some === more || more.length === 0 ? some : some.length === 0 ? more : [...new Set([...some, ...more])];

function absorb(view: View, other: View, { kind, choices = [], typeOnly }: Link): void {
  for (const [name, member] of other.members) {
    const isTaken =
      kind === "names" ? name !== "default" : choices.every(({ keys, taken }) => keys.includes(name) === taken);
    if (isTaken && !view.members.has(name)) view.members.set(name, member);
  }
  view.open ||= other.open;
  view.perhaps = joined(view.perhaps, other.perhaps);
  view.outside = [...view.outside, ...other.outside];
  if (kind !== "names" && !typeOnly) view.signatures ??= other.signatures;
  if (kind !== "same") return;
  view.origin = other.origin;
  view.callable ||= other.callable;
  view.internal ||= other.internal;
}
