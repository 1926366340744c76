// Files in which a fact is one line, so that they need no parser.
import type { Dependency, Facts, Found, PythonProject } from "../types.ts";

/** The first group of the first match, at its place in a text that `offset` characters came before. */
function first(text: string, pattern: RegExp, offset = 0): Found[] {
  const match = new RegExp(pattern, `${pattern.flags}d`).exec(text);
  const [at] = match?.indices?.[1] ?? [];
  return at === undefined ? [] : [{ at: offset + at, value: match?.[1] ?? "" }];
}

export function setupCfg(text: string): Facts {
  const [section] = first(text, /^[ \t]*\[metadata\].*([\s\S]*?)(?=^\[|(?![\s\S]))/m);
  const directive = /^[ \t]*version[ \t]*[=:][ \t]*(attr|file):[ \t]*([^\s,#]+)/m.exec(section?.value ?? "");
  if (!directive?.[2])
    return {
      versions: section ? first(section.value, /^[ \t]*version[ \t]*[=:][ \t]*["']?([^"'\s#]+)/m, section.at) : [],
    };
  const [, kind, name] = directive;
  const versionSource =
    kind === "file" ? { files: [name], holds: "version" as const } : sourceOfModule(name.replace(/\.\w+$/, ""));
  return { python: { isInstallable: true, extras: [], groups: [], versionSource } };
}

/** The files in which a Python module such as `shop.about` may be. */
export function sourceOfModule(module: string): PythonProject["versionSource"] {
  const path = module.replaceAll(".", "/").replaceAll("-", "_");
  const files = ["", "src/", "lib/"].flatMap((folder) => [`${folder}${path}.py`, `${folder}${path}/__init__.py`]);
  return { files, holds: "code" };
}

export const gradleProperties = (text: string): Facts => ({
  versions: first(text, /^[ \t]*(?:version|VERSION_NAME|projectVersion)[ \t]*[=:][ \t]*["']?([^"'\s]+)/m),
});

export const versionAlone = (text: string): Found[] => first(text, /^\s*(\S+)\s*$/);

export const versionFile = (text: string): Facts => ({ versions: versionAlone(text) });

export const versionInPython = (text: string): Found[] =>
  first(text, /^(?:\w+ *= *)?(?:__version__|VERSION|version)(?: *: *[\w[\]]+)? *=(?: *\w+ *=)? *["'](\d[^"']*)["']/m);

/** What a line such as `requests[socks]>=2` asks for, which starts at `at` if that is known. An option or a comment asks for nothing. */
export function pythonRequirement(line: string, kind: Dependency["kind"], at?: number): Dependency[] {
  const name = /^\s*(\w[\w.-]*)/.exec(line)?.[1];
  const [requirement = null] = at === undefined ? [] : first(line, /^[^;@#<>=!~]*([<>=!~][^;#)\\]*[\w*])/, at);
  return name ? [{ name, kind, requirement, isLocal: false }] : [];
}

export const requirementsTxt = (text: string): Facts => ({
  dependencies: [...text.matchAll(/.+/g)].flatMap((line) => pythonRequirement(line[0], "runtime", line.index)),
});
