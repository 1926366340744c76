import type { Dependency, Facts, Found } from "../types.ts";

export function goMod(text: string): Facts {
  const statements = statementsOf(text);
  const all = (wanted: string): Found[][] => statements.flatMap(({ verb, words }) => (verb === wanted ? [words] : []));
  const local = new Set(
    all("replace").flatMap(([module, ...rest]) => (module && rest.at(-1)?.value.startsWith(".") ? module.value : [])),
  );
  const module = all("module")[0]?.[0];
  return {
    name: module ? nameOf(module) : null,
    dependencies: all("require").flatMap(([required, requirement = null]): Dependency[] =>
      required ? [{ name: nameOf(required), kind: "runtime", requirement, isLocal: local.has(required.value) }] : [],
    ),
  };
}

/** The `/v2` that ends a module's path is its major version, and no part of its name. */
const nameOf = ({ value }: Found): string => value.replace(/\/v\d+$/, "");

/** Each line's words, under its own verb or that of the block around it. */
function statementsOf(text: string): { verb: string; words: Found[] }[] {
  let block: string | null = null;
  return [...text.matchAll(/.+/g)].flatMap((line) => {
    const code = line[0].replace(/\/\/.*/, "");
    const words = [...code.matchAll(/[()]|[^\s"()]+/g)].map((word) => ({
      at: line.index + word.index,
      value: word[0],
    }));
    const [head, ...rest] = words;
    if (!head) return [];
    if (words.at(-1)?.value === ")") block = null;
    else if (rest[0]?.value === "(") block = head.value;
    else return block ? { verb: block, words } : { verb: head.value, words: rest };
    return [];
  });
}
