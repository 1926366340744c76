// The members of common base classes, so that extending `Error` or `EventEmitter` does not hide every removal.
import type { Reference } from "./shapes.ts";

const MODULES = /^(node:)?(events|stream|http|net)$/;
const GLOBALS = /^(\w*Error|Object|Array|Map|Set|Promise|Event|EventTarget|URL|Headers|(Request|Response)(Init)?)$/;
// Instances or their options have these, and prototypes do not.
const FIELDS = ["stack", "cause", "length", "priority", "window"];

/** Null for anything else. */
export function builtinMembers(written: Reference): string[] | null {
  const to = plainly(written);
  if (!("from" in to ? MODULES.test(to.from) : GLOBALS.test(to.path[0] ?? ""))) return null;
  const start = "from" in to ? process.getBuiltinModule(to.from) : globalThis;
  const path = to.path.filter((name) => name !== "default" && name !== "prototype");
  const found = path.reduce<unknown>((holder, name) => Reflect.get(Object(holder), name.replace(/Init$/, "")), start);
  return typeof found === "function" ? [...FIELDS, ...namesOn(found.prototype), ...Object.keys(found)] : null;
}

/** Typings write `global.Error` where they have an `Error` of their own, and have a namespace for Node's types. */
function plainly(to: Reference): Reference {
  const [first, ...path] = to.path;
  if (first === "NodeJS") return { from: "events", path };
  return first === "global" || first === "globalThis" ? { ...to, path } : to;
}

const namesOn = (object: object | null | undefined): string[] =>
  object ? [...Object.getOwnPropertyNames(object), ...namesOn(Object.getPrototypeOf(object))] : [];
