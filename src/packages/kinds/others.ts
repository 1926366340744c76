// Maven, .NET and Helm.
import { foundAt, has, textAt, type Value } from "../document.ts";
import type { Facts } from "../types.ts";

export function pomXml(root: Value): Facts {
  // A version of `${revision}` stands for the property of that name.
  const property = /^\$\{([\w.-]+)\}/.exec(textAt(root, "project", "version") ?? "")?.[1];
  const parent = {
    name: textAt(root, "project", "parent", "artifactId"),
    version: foundAt(root, "project", "parent", "version")[0] ?? null,
  };
  return {
    name: textAt(root, "project", "artifactId"),
    versions: property ? foundAt(root, "project", "properties", property) : foundAt(root, "project", "version"),
    parent: has(root, "project", "parent") ? parent : null,
  };
}

export const msbuildProject = (root: Value): Facts => ({
  versions: ["Version", "VersionPrefix", "PackageVersion"]
    .flatMap((property) => foundAt(root, "Project", "PropertyGroup", property))
    .sort((a, b) => a.at - b.at),
});

export const chartYaml = (root: Value): Facts => ({ versions: foundAt(root, "version") });
