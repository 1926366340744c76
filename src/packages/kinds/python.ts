import { entriesAt, foundAt, has, keysAt, textAt, textsAt, type Value } from "../document.ts";
import type { Dependency, Facts, PythonProject } from "../types.ts";
import { pythonRequirement, sourceOfModule } from "./lines.ts";

const KINDS = new Map<string, Dependency["kind"]>([
  ["project.dependencies", "runtime"],
  ["tool.poetry.dependencies", "runtime"],
  ["project.optional-dependencies", "optional"],
  ["build-system.requires", "build"],
]);
const UV_WORKSPACE = ["tool", "uv", "workspace"];

/** Python takes `My_Lib` and `my-lib` for one name. */
export const normalisePythonName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

export const pyprojectToml = (root: Value): Facts => ({
  name: textAt(root, "project", "name") ?? textAt(root, "tool", "poetry", "name"),
  versions: [...foundAt(root, "project", "version"), ...foundAt(root, "tool", "poetry", "version")],
  isPublishable: !textsAt(root, "project", "classifiers").some((classifier) => classifier.startsWith("Private ::")),
  dependencies: requirementsIn(root).map((each) => ({
    ...each,
    isLocal: each.isLocal || isFromFolder(root, each.name),
  })),
  workspace: has(root, ...UV_WORKSPACE) ? { members: uvMembers(root), version: null } : null,
  python: {
    isInstallable: has(root, "project") || has(root, "build-system"),
    extras: keysAt(root, "project", "optional-dependencies"),
    groups: keysAt(root, "dependency-groups"),
    versionSource: versionSourceOf(root),
  },
});

const uvMembers = (root: Value): string[] => [
  ...textsAt(root, ...UV_WORKSPACE, "members"),
  ...textsAt(root, ...UV_WORKSPACE, "exclude").map((glob) => `!${glob}`),
];

const isFromFolder = (root: Value, name: string): boolean =>
  entriesAt(root, "tool", "uv", "sources").some(
    ([key, source]) =>
      normalisePythonName(key) === normalisePythonName(name) && (has(source, "workspace") || has(source, "path")),
  );

/** The standard and each tool keep lists of their own, all under keys that say what they are. */
function requirementsIn(table: Value, path: string[] = []): Dependency[] {
  return table.entries.flatMap(([key, value]) => {
    if (!/dependenc|^(requires|deps)$/.test(key)) return requirementsIn(value, [...path, key]);
    const kind = KINDS.get([...path, key].join(".")) ?? "dev";
    // Poetry's keys are packages, and the others' are groups.
    if (path[1] === "poetry") {
      return value.entries.map(([name, wanted]) => ({
        name,
        kind,
        requirement: wanted.found ?? foundAt(wanted, "version")[0] ?? null,
        isLocal: has(wanted, "path"),
      }));
    }
    return [value, ...value.entries.map(([, item]) => item)].flatMap((item) =>
      pythonRequirement(textAt(item) ?? "", kind, item.found?.at),
    );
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
  return module ? sourceOfModule(module) : null;
}
