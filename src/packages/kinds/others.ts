// Maven, .NET and Helm.
import { entriesAt, foundAt, has, textAt, textsAt, type Value, valuesAt } from "../document.ts";
import type { Dependency, Facts } from "../types.ts";

export function pomXml(root: Value): Facts {
  // A version of `${revision}` stands for the property of that name.
  const property = /^\$\{([\w.-]+)\}/.exec(textAt(root, "project", "version") ?? "")?.[1];
  const parent = {
    name: textAt(root, "project", "parent", "artifactId"),
    version: foundAt(root, "project", "parent", "version")[0] ?? null,
  };
  const parts = [...valuesAt(root, "project"), ...valuesAt(root, "project", "profiles", "profile")];
  const members = parts
    .flatMap((part) => textsAt(part, "modules", "module"))
    .map((module) => module.replace(/\/pom\.xml$/, ""));
  return {
    name: textAt(root, "project", "artifactId"),
    group: textAt(root, "project", "groupId") ?? textAt(root, "project", "parent", "groupId"),
    versions: property ? foundAt(root, "project", "properties", property) : foundAt(root, "project", "version"),
    properties: new Map(
      entriesAt(root, "project", "properties").flatMap(([key, { found }]) => (found ? [[key, found]] : [])),
    ),
    parent: has(root, "project", "parent") ? parent : null,
    dependencies: parts.flatMap((part) => [
      ...artifactsIn(part, "runtime", "dependencies", "dependency"),
      ...artifactsIn(part, "shared", "dependencyManagement", "dependencies", "dependency"),
      ...artifactsIn(part, "build", "build", "plugins", "plugin"),
    ]),
    workspace: members.length > 0 ? { members, version: null } : null,
  };
}

const artifactsIn = (part: Value, usual: Dependency["kind"], ...keys: string[]): Dependency[] =>
  valuesAt(part, ...keys).flatMap((artifact) => {
    const name = textAt(artifact, "artifactId");
    const kind =
      textAt(artifact, "scope") === "test" ? "dev" : textAt(artifact, "optional") === "true" ? "optional" : usual;
    const group = textAt(artifact, "groupId") ?? undefined;
    return name ? { name, group, kind, requirement: foundAt(artifact, "version")[0] ?? null, isLocal: false } : [];
  });

export const msbuildProject = (root: Value): Facts => ({
  versions: ["Version", "VersionPrefix", "PackageVersion"]
    .flatMap((property) => foundAt(root, "Project", "PropertyGroup", property))
    .sort((a, b) => a.at - b.at),
});

export const chartYaml = (root: Value): Facts => ({ versions: foundAt(root, "version") });
