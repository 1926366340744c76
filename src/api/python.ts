import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { inherit, isClass } from "./python/classes.ts";
import { offersOf } from "./python/offers.ts";
import { projectIn } from "./python/project.ts";
import { type Module, type Modules, resolve, type Target } from "./python/resolve.ts";
import { type Summary, summarise } from "./python/summary.ts";
import { unpromised } from "./symbols.ts";
import type { PublicName, Surface, Tree } from "./types.ts";

const PRIVATE_MODULE = /(^|\.)(_\w*|internals?)(\.|$)|\.compat(\.|$)/;
/** Syntax calls these, so a class offers them although they start with an underscore. */
const PROTOCOLS = /^__(call|a?enter)__$/;

export async function whyOff(tree: Tree, folder: string): Promise<Said | null> {
  const project = await projectIn(tree, folder);
  return "off" in project ? project.off : null;
}

export async function readPython(tree: Tree, folder: string): Promise<Surface | { off: Said }> {
  const project = await projectIn(tree, folder);
  if ("off" in project) return project;
  const modules = await readModules(tree, project.files);
  const surface: Surface = { names: project.others.map((top) => unpromised(top, null)), unseen: [] };
  if (modules.size === 0) surface.unseen.push(say("api.no_entry", { folder }));
  for (const module of modules.values()) {
    if (module.broken) surface.unseen.push(say("api.unparsed", { path: module.file }));
    if (PRIVATE_MODULE.test(module.name)) continue;
    if (module.open) surface.unseen.push(say("api.dynamic", { path: module.file }));
    list({ modules, surface }, { kind: "module", module }, module.name, []);
  }
  return surface;
}

async function readModules(tree: Tree, files: Map<string, string>): Promise<Modules> {
  const sources = [...files.values()].filter((file) => !file.endsWith(".pyx"));
  const summaries = await tree.digest(sources, summarise);
  const blank: Summary = { bindings: new Map(), stars: [], all: null, open: false, broken: false };
  const modules: Modules = new Map();
  for (const [name, file] of files) {
    const summary = summaries.get(file) ?? { ...blank, open: true };
    modules.set(name, { ...summary, name, file, isPackage: /(^|\/)__init__\.\w+$/.test(file) });
  }
  // A folder can be imported without an `__init__.py`. The loop also visits what it adds.
  for (const { name, file } of modules.values()) {
    const parent = parentOf(name);
    if (parent && !modules.has(parent)) modules.set(parent, { ...blank, name: parent, file, isPackage: true });
  }
  return modules;
}

const isPublicModule = (modules: Modules, name: string): boolean => modules.has(name) && !PRIVATE_MODULE.test(name);

const parentOf = (name: string): string | null => name.split(".").slice(0, -1).join(".") || null;

/** Lists something under one of its names, with all that it holds. `around` is the definitions that hold it. */
function list(
  context: { modules: Modules; surface: Surface },
  target: Target,
  name: string,
  around: PublicName[],
): void {
  const { modules, surface } = context;
  const { symbol, members } = describe(modules, target, around.at(-1)?.file ?? "");
  const entry = { ...symbol, name, parent: parentOf(name) };
  const isCycle = around.some(({ definition }) => definition === symbol.definition);
  // Modules that import each other would otherwise be listed along every path between them.
  const isAlias = target.kind === "module" && around.length > 0;
  if (isAlias && target.module.name === name && !PRIVATE_MODULE.test(name)) return;
  const isShallow = isCycle || (isAlias && around.length > 1);
  surface.names.push(isShallow ? { ...entry, open: true } : entry);
  for (const [key, member] of isShallow ? [] : members) {
    if (member) list(context, member, `${name}.${key}`, [...around, entry]);
    // A submodule is public whether or not its package's `__all__` has it.
    else if (!isPublicModule(modules, `${name}.${key}`)) surface.names.push(unpromised(`${name}.${key}`, name));
  }
}

interface Description {
  symbol: Omit<PublicName, "name" | "parent">;
  /** Null for one that is there, but not meant for users. */
  members: [string, Target | null][];
}

function describe(modules: Modules, target: Target, importer: string): Description {
  if (target.kind === "outside")
    return { symbol: { file: importer, definition: `#${target.name}`, open: true }, members: [] };
  if (target.kind === "module") return describeModule(modules, target.module);
  const { module, name, binding } = target;
  const symbol = { file: module.file, definition: `${module.file}#${name}` };
  if (binding.kind === "function") return { symbol: { ...symbol, signatures: binding.signatures }, members: [] };
  if (!isClass(target)) return { symbol: { ...symbol, open: true }, members: [] };
  const { members, standard, signatures, open } = inherit(modules, target);
  const visible = [...members].filter(([key]) => !key.startsWith("_") || PROTOCOLS.test(key));
  return {
    symbol: { ...symbol, signatures, open },
    members: [
      ...visible.map(([key, member]): [string, Target | null] => [key, member.binding.incidental ? null : member]),
      ...standard.filter((key) => !members.has(key)).map((key): [string, null] => [key, null]),
    ],
  };
}

function describeModule(modules: Modules, module: Module): Description {
  const { names, open } = offersOf(modules, module);
  return {
    symbol: { file: module.file, definition: `${module.file}#${module.name}`, open },
    members: [...names].map(([key, isMeant]) => [key, isMeant ? resolve(modules, module, key) : null]),
  };
}
