import type { Signature } from "../types.ts";
import { isMarker, standardMembers } from "./bases.ts";
import type { Class } from "./bindings.ts";
import { type Definition, type Modules, resolve } from "./resolve.ts";

type Defined = Definition & { binding: Class };
/** A string is a base from outside. */
type Ancestor = Defined | string;

export interface Inherited {
  members: Map<string, Definition>;
  /** The members that come from the standard library. */
  standard: string[];
  signatures?: Signature[];
  open: boolean;
}

export const isClass = (definition: Definition): definition is Defined => definition.binding.kind === "class";

/** A class with all that it inherits. */
export function inherit(modules: Modules, start: Defined): Inherited {
  const line = [...new Set(ancestry(modules, start, new Set()))].reverse();
  const own = line.filter((each) => typeof each !== "string");
  const outside = line.filter((each) => typeof each === "string").map(standardMembers);
  const members = new Map<string, Definition>();
  for (const { module, name: owner, binding: base } of own)
    for (const [name, binding] of base.members) {
      const nearer = members.get(name);
      if (!nearer || (nearer.binding.incidental && !binding.incidental))
        members.set(name, { kind: "definition", module, name: `${owner}.${name}`, binding });
    }
  return {
    members,
    standard: outside.flatMap((names) => names ?? []),
    signatures: constructorOf(line),
    open: outside.includes(null) || own.some(({ binding, module }) => binding.open || module.broken),
  };
}

/** The furthest first, and each once: Python looks at a shared base after all its heirs. */
function ancestry(modules: Modules, heir: Defined, seen: Set<Class>): Ancestor[] {
  if (seen.has(heir.binding)) return [];
  seen.add(heir.binding);
  const bases = heir.binding.bases.toReversed().flatMap((written): Ancestor[] => {
    const base = resolve(modules, heir.module, written);
    if (base.kind === "outside") return [base.name];
    // `class A(A)` extends an import that it then hides.
    const isKnown = base.kind === "definition" && isClass(base) && base.binding !== heir.binding;
    return isKnown ? ancestry(modules, base, seen) : [`${heir.module.name}.${written}`];
  });
  return [...bases, heir];
}

function constructorOf(line: Ancestor[]): Signature[] | undefined {
  for (const ancestor of line) {
    if (typeof ancestor === "string") {
      if (isMarker(ancestor)) continue;
      return;
    }
    const { members, isGenerated, signatures } = ancestor.binding;
    const method = members.get("__init__") ?? members.get("__new__");
    if (isGenerated) return signatures;
    if (method) return method.kind === "function" ? method.signatures : undefined;
  }
  return [{ parameters: [], more: { position: false, name: false } }];
}
