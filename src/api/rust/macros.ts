// No macro is expanded. One that wraps plain items is read through, and of any other only its words are known.
import type { Node } from "web-tree-sitter";

export interface Call {
  macro: string;
  /** The words in its arguments, any of which it may make a name of. */
  words: string[];
}

export interface Template {
  /** The names that it declares or implements, whatever it is given. */
  declares: string[];
  calls: string[];
}

const matches = (text: string, pattern: RegExp): string[] => [
  ...new Set([...text.matchAll(pattern)].flatMap(([, word]) => word ?? [])),
];

const withoutComments = (text: string): string => text.replace(/\/\/.*/g, "");

export const templateOf = (text: string): Template => ({
  declares: matches(
    withoutComments(text),
    /\b(?:const fn|fn|const|static|struct|enum|trait|type|mod|for|impl(?:<[^>]{0,200}>)?)\s+(\w+)/g,
  ),
  calls: matches(withoutComments(text), /\b(\w+)!/g),
});

const macroOf = (call: Node): string => call.firstNamedChild?.text.split("::").at(-1) ?? "";

export const callOf = (call: Node, isReadThrough: boolean): Call => ({
  macro: macroOf(call),
  words: isReadThrough ? [] : matches(withoutComments(call.lastNamedChild?.text ?? ""), /\b([A-Za-z]\w*)/g),
});

/** The parts of a call's arguments that may be items: each branch of `cfg_if!`, or else the whole. */
export function itemTextsOf(call: Node): string[] {
  const tokens = call.lastNamedChild;
  if (!tokens || !/\b(pub|mod|impl|use|fn|macro_rules)\b/.test(tokens.text)) return [];
  if (macroOf(call) === "bitflags") return [flagsAsItems(tokens.text.slice(1, -1))];
  const isBranching = /^cfg_(if|select|match)$/.test(macroOf(call));
  const parts = isBranching ? tokens.namedChildren.filter(({ text }) => text.startsWith("{")) : [tokens];
  return parts.map(({ text }) => text.slice(1, -1));
}

/** So many crates use `bitflags!` that its syntax is worth knowing. */
const flagsAsItems = (text: string): string =>
  text
    .replace(/\bstruct (\w+)\s*:[\w:\s]+\{/g, "struct $1; impl $1 {")
    .replace(/\bconst ([A-Za-z]\w*)\s*=/g, "pub const $1: Self =")
    .replace(/\bconst _\s*=/g, "const _: Self =");

/** The names that a call may make. Null when it could be any, as it pastes words together or includes a file. */
export function mayMake({ macro, words }: Call, templates: Map<string, Template[]>): string[] | null {
  const reached = new Set([macro]);
  const names = new Set(words);
  for (const each of reached)
    for (const { declares, calls } of templates.get(each) ?? []) {
      for (const name of declares) names.add(name);
      for (const call of calls) reached.add(call);
    }
  return [...reached].some((each) => /^(paste|include(_proto)?|concat_idents)$/.test(each)) ? null : [...names];
}
