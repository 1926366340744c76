// Files in which a fact is one line, so that they need no parser.
import type { Dependency, Facts, Found } from "../types.ts";

/** The first group of the first match, at its place in a text that `offset` characters came before. */
function first(text: string, pattern: RegExp, offset = 0): Found[] {
  const match = new RegExp(pattern, `${pattern.flags}d`).exec(text);
  const [at] = match?.indices?.[1] ?? [];
  return at === undefined ? [] : [{ at: offset + at, value: match?.[1] ?? "" }];
}

export function setupCfg(text: string): Facts {
  const [section] = first(text, /^[ \t]*\[metadata\].*([\s\S]*?)(?=^\[|(?![\s\S]))/m);
  return {
    versions: section ? first(section.value, /^[ \t]*version[ \t]*[=:][ \t]*["']?([^"'\s#]+)/m, section.at) : [],
  };
}

export const gradleProperties = (text: string): Facts => ({
  versions: first(text, /^[ \t]*(?:version|VERSION_NAME|projectVersion)[ \t]*[=:][ \t]*["']?([^"'\s]+)/m),
});

/** The `/v2` that ends a module's path is its major version, and no part of its name. */
export const goMod = (text: string): Facts => ({
  name: /^module\s+"?([^\s"]+?)(\/v\d+)?"?\s*(\/\/.*)?$/m.exec(text)?.[1] ?? null,
});

export const versionAlone = (text: string): Found[] => first(text, /^\s*(\S+)\s*$/);

export const versionFile = (text: string): Facts => ({ versions: versionAlone(text) });

export const versionInPython = (text: string): Found[] =>
  first(text, /^(?:\w+ *= *)?(?:__version__|VERSION|version)(?: *: *[\w[\]]+)? *=(?: *\w+ *=)? *["'](\d[^"']*)["']/m);

/** The package that a line such as `requests[socks]>=2` asks for. An option or a comment asks for none. */
export function pythonRequirement(line: string): Dependency[] {
  const name = /^\s*(\w[\w.-]*)/.exec(line)?.[1];
  return name ? [{ name, requirement: null, isLocal: false }] : [];
}

export const requirementsTxt = (text: string): Facts => ({ dependencies: text.split("\n").flatMap(pythonRequirement) });
