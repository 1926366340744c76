// Follows imports and aliases to where a name is defined.
import type { Binding } from "./bindings.ts";
import type { Summary } from "./summary.ts";

export interface Module extends Summary {
  /** Dotted, as it is imported. */
  name: string;
  file: string;
  isPackage: boolean;
}
export type Modules = Map<string, Module>;

export interface Definition {
  kind: "definition";
  module: Module;
  /** Within the module, such as `Client.close`. */
  name: string;
  binding: Binding;
}

/** `outside` is whatever has no source here, by its full name. */
export type Target = Definition | { kind: "module"; module: Module } | { kind: "outside"; name: string };

/** The full name of what a module imports as `..a.b`. */
export function absolute({ name, isPackage }: Module, written: string): string {
  const rest = written.replace(/^\.+/, "");
  const dots = written.length - rest.length;
  if (dots === 0) return written;
  const parts = name.split(".");
  return [...parts.slice(0, parts.length - dots + (isPackage ? 1 : 0)), ...(rest ? [rest] : [])].join(".");
}

/** What a dotted name means in a module. */
export function resolve(modules: Modules, module: Module, dotted: string, seen = new Set<string>()): Target {
  const [first = "", ...rest] = dotted.split(".");
  const start = lookUp(modules, module, first, seen) ?? { kind: "outside", name: first };
  return rest.reduce((target, name) => memberOf(modules, target, name, seen), start);
}

function memberOf(modules: Modules, target: Target, name: string, seen: Set<string>): Target {
  if (target.kind === "outside") return moduleNamed(modules, `${target.name}.${name}`);
  if (target.kind === "definition") return { kind: "outside", name: `${target.module.name}.${target.name}.${name}` };
  return lookUp(modules, target.module, name, seen) ?? moduleNamed(modules, `${target.module.name}.${name}`);
}

function moduleNamed(modules: Modules, name: string): Target {
  const module = modules.get(name);
  return module ? { kind: "module", module } : { kind: "outside", name };
}

function lookUp(modules: Modules, module: Module, name: string, seen: Set<string>): Target | null {
  const key = `${module.name}:${name}`;
  if (seen.has(key)) return null;
  seen.add(key);
  const binding = module.bindings.get(name);
  if (!binding) {
    const sources = starredBy(modules, module).flatMap((source) => source ?? []);
    return sources.reduceRight<Target | null>((found, source) => found ?? lookUp(modules, source, name, seen), null);
  }
  if (binding.kind === "import") {
    const source = moduleNamed(modules, absolute(module, binding.module));
    return binding.name ? memberOf(modules, source, binding.name, seen) : source;
  }
  const aliased = binding.kind === "alias" ? resolve(modules, module, binding.of, seen) : null;
  return aliased ?? { kind: "definition", module, name, binding };
}

/** Undefined stands for a module that has no source here. */
export const starredBy = (modules: Modules, module: Module): (Module | undefined)[] =>
  module.stars.map((written) => modules.get(absolute(module, written)));
