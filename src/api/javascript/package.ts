// An npm package: whether it has an API, and which of its files an import means.
import { posix } from "node:path";
import { ReleaseError } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { backstageOf } from "../../history/paths.ts";
import { say } from "../../messages/say.ts";
import type { Tree } from "../types.ts";
import { type PackageJson, stringsIn, targetsOf } from "./entries.ts";
import type { Resolve } from "./link.ts";
import { CODE, fileFor, placesOf, starIn, TYPINGS } from "./sources.ts";

export interface Package {
  folder: string;
  /** Of its manifest. */
  path: string;
  manifest: PackageJson;
  /** From its folder. */
  files: Set<string>;
}

export async function packageIn(tree: Tree, folder: string): Promise<Package | null> {
  const path = posix.join(folder, "package.json");
  const manifest = (await tree.digest([path], parseManifest)).get(path);
  const files = new Set(tree.paths.map((file) => (folder ? file.slice(folder.length + 1) : file)));
  return manifest ? { folder, path, manifest, files } : null;
}

function parseManifest(text: string, path: string): PackageJson {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new ReleaseError("bad_manifest", { problem: `${path} is not valid JSON.`, fix: "Mend it." });
  }
}

export function offBecause({ folder, manifest, files }: Package): Said | null {
  if (String(manifest.private) === "true" || !manifest.name) return say("api.private", { folder });
  const programs = stringsIn(manifest.bin);
  const targets = [...targetsOf(manifest).values()].flat().filter((target) => !target.endsWith(".json"));
  // `npm init` writes this `main` whether or not there is such a file.
  const isImplied = targets.every((target) => target === "index.js");
  const isByDefault = files.has("index.js") && !programs.includes("index.js");
  const hasEntry = isImplied
    ? [...files].some((file) => /^((src|source|lib)\/)?index\.(d\.)?[cm]?[jt]sx?$/.test(file)) &&
      (targets.length > 0 || programs.length === 0 || isByDefault)
    : [...files].some((file) => CODE.test(file) && !backstageOf([file]));
  const isProgram = targets.length > 0 && targets.every((target) => programs.includes(target));
  return !hasEntry || isProgram || Object(manifest.engines).vscode ? say("api.application", { folder }) : null;
}

/** It can be run, so it is an application if it turns out to export nothing. */
export const canRun = ({ manifest }: Package): boolean => !!manifest.bin || !!Object(manifest.scripts).start;

export const resolverOf =
  ({ folder, manifest, files }: Package): Resolve =>
  (specifier, importer) => {
    const paths = pathsOf(specifier, folder ? importer.slice(folder.length + 1) : importer, manifest);
    // A wrapper may import the package's own build.
    for (const path of paths.flatMap((each) => [each, ...placesOf(each)])) {
      const file = fileFor(files, path, TYPINGS.test(importer));
      if (file) return posix.join(folder, file);
    }
    return undefined;
  };

function pathsOf(specifier: string, importer: string, manifest: PackageJson): string[] {
  if (/^\.\.?(\/|$)/.test(specifier)) return [posix.join(posix.dirname(importer), specifier).replace(/\/$/, "")];
  if (/^([@~]|src)\//.test(specifier)) return [specifier.replace(/^[^/]+/, "src")];
  return Object.entries(Object(manifest.imports)).flatMap(([key, targets]) => {
    const star = key.includes("*") ? starIn(key, specifier) : key === specifier ? "" : null;
    return star === null ? [] : stringsIn(targets).map((target) => target.replaceAll("*", () => star));
  });
}
