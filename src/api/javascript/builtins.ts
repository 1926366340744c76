// The members of common base classes, so that extending `Error` or `EventEmitter` does not hide every removal.
import { EventEmitter } from "node:events";
import { Stream } from "node:stream";
import type { Reference } from "./shapes.ts";

const MODULES: Record<string, object> = { events: EventEmitter, stream: Stream };
const GLOBALS = /^(\w*Error|Object|Array|Map|Set|Promise|Event|EventTarget)$/;
// Instances have these, and prototypes do not.
const FIELDS = ["stack", "cause", "length"];

/** Null for anything else. */
export function builtinMembers(to: Reference): string[] | null {
  const isGlobal = "scope" in to && GLOBALS.test(to.path[0] ?? "");
  const start = "from" in to ? MODULES[to.from.replace(/^node:/, "")] : isGlobal ? globalThis : undefined;
  const path = to.path.filter((name) => name !== "default" && name !== "prototype");
  const found = path.reduce<unknown>((holder, name) => Reflect.get(Object(holder), name), start);
  return typeof found === "function" ? [...FIELDS, ...namesOn(found.prototype), ...Object.keys(found)] : null;
}

const namesOn = (object: object | null | undefined): string[] =>
  object ? [...Object.getOwnPropertyNames(object), ...namesOn(Object.getPrototypeOf(object))] : [];
