import { foundAt, has, keysAt, textAt, textsAt, type Value } from "../document.ts";
import type { Facts, PythonProject } from "../types.ts";
import { pythonRequirement } from "./lines.ts";

export const pyprojectToml = (root: Value): Facts => ({
  name: textAt(root, "project", "name") ?? textAt(root, "tool", "poetry", "name"),
  versions: [...foundAt(root, "project", "version"), ...foundAt(root, "tool", "poetry", "version")],
  dependencies: requirementsIn(root).flatMap(pythonRequirement),
  python: {
    isInstallable: has(root, "project") || has(root, "build-system"),
    extras: keysAt(root, "project", "optional-dependencies"),
    groups: keysAt(root, "dependency-groups"),
    versionSource: versionSourceOf(root),
  },
});

/** The standard and each tool keep lists of their own, all under keys that say what they are. */
function requirementsIn(table: Value, path: string[] = []): string[] {
  return table.entries.flatMap(([key, value]) => {
    if (!/dependenc|^(requires|deps)$/.test(key)) return requirementsIn(value, [...path, key]);
    // Poetry's keys are packages, and the others' are groups.
    if (path[1] === "poetry") return keysAt(value);
    return [value, ...value.entries.map(([, item]) => item)].flatMap((item) => textsAt(item));
  });
}

/** A backend that takes the version from the tag has no such file. */
function versionSourceOf(root: Value): PythonProject["versionSource"] {
  const tool = (...keys: string[]): string | null => textAt(root, "tool", ...keys);
  const code = tool("hatch", "version", "path") ?? tool("pdm", "version", "path");
  if (code) return { files: [code], holds: "code" };
  const plain = tool("setuptools", "dynamic", "version", "file");
  if (plain) return { files: [plain], holds: "version" };
  const backend = [...textsAt(root, "build-system", "requires"), ...textsAt(root, "build-system", "build-backend")];
  const flit = backend.some((name) => name.startsWith("flit_core"))
    ? (tool("flit", "module", "name") ?? textAt(root, "project", "name"))
    : null;
  const module = tool("setuptools", "dynamic", "version", "attr")?.replace(/\.\w+$/, "") ?? flit;
  if (!module) return null;
  const path = module.replaceAll(".", "/").replaceAll("-", "_");
  const files = ["", "src/", "lib/"].flatMap((folder) => [`${folder}${path}.py`, `${folder}${path}/__init__.py`]);
  return { files, holds: "code" };
}
