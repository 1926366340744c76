import { posix } from "node:path";
import { decodeText } from "../base/decode.ts";
import { ReleaseError } from "../base/errors.ts";
import { type CommittedFile, listFiles, readFiles } from "../base/tree.ts";
import { readManifest } from "../packages/manifest.ts";
import { declaredIn, isUsualPlace } from "../packages/stated.ts";
import type { Repository } from "./repository.ts";

export interface Package {
  /** Its folder, relative to the root; empty for the whole repository. */
  path: string;
  /** What its manifest says. */
  name: string | null;
  version: string | null;
}

const MANIFESTS = ["package.json", "Cargo.toml", "pyproject.toml", "go.mod", "pom.xml"];
// No name is read from these, so such a package goes by its folder's.
const NAMELESS = /\/(pubspec\.yaml|mix\.exs|composer\.json|Package\.swift|setup\.py|Chart\.yaml|[^/]+\.gemspec)$/;
// Without a version of its own, such a project is only a part of the one above it.
const PROJECT = /\/(build\.gradle(\.kts)?|[^/]+\.(cs|fs|vb)proj)$/;

/** The package in the folder `wanted`, or else the only one of that name. */
export async function findPackage({ dir, prefix }: Repository, commit: string, wanted: string): Promise<Package> {
  const typed = wanted.trim().replaceAll("\\", "/");
  const files = (await listFiles(dir, commit)).paths;
  for (const base of new Set([prefix, ""])) {
    const path = posix.join(base, typed).replace(/^\.?\/|^\.$|\/$/g, "");
    if (path === "" || files.some((file) => file.startsWith(`${path}/`))) return readPackage(dir, commit, path, files);
  }
  const packages = await packagesAmong(dir, commit, files);
  const named = packages.filter(({ name }) => name === typed);
  const matches = named.length > 0 ? named : packages.filter((found) => namesOf(found).includes(typed));
  const folders = [...new Set(matches.map(({ path }) => path))];
  if (matches[0] && folders.length === 1) return matches[0];
  const known = folders.length > 0 ? folders : [...new Set(packages.flatMap(({ path }) => path || []))];
  throw new ReleaseError("unknown_package", {
    problem: `There is ${folders.length > 0 ? "more than one" : "no folder or"} package "${wanted}".`,
    fix: `Name its folder from the repository's root${known.length > 0 ? `, such as ${known.slice(0, 5).join(", ")}` : ""}.`,
  });
}

export async function packagesAmong(dir: string, commit: string, files: string[]): Promise<Package[]> {
  const own = files.filter((file) => !/node_modules\/|fixtures?_*\//.test(file));
  const read = async (isWanted: (file: string) => boolean): Promise<Package[]> =>
    Promise.all((await readFiles(dir, commit, own.filter(isWanted))).map(packageOf));
  return [
    ...(await read((file) => MANIFESTS.includes(posix.basename(file)))),
    ...(await read((file) => NAMELESS.test(file))),
    ...(await read((file) => PROJECT.test(file))).filter(({ version }) => version),
  ];
}

export async function readPackage(dir: string, commit: string, path: string, files?: string[]): Promise<Package> {
  const manifests = MANIFESTS.map((name) => posix.join(path, name)).filter((file) => files?.includes(file) ?? true);
  // One at a time, so that no parser is loaded for a manifest that is not needed.
  for (const file of await readFiles(dir, commit, manifests)) {
    const found = await packageOf(file);
    if (found.name || found.version) return found;
  }
  return { path, name: null, version: null };
}

/** Every name under which a package may be tagged. */
export const namesOf = ({ path, name }: Package): string[] =>
  [path, name ?? ""].flatMap((text) => [text, posix.basename(text).replace(/-parent$/, "")]).filter(Boolean);

async function packageOf({ path, bytes }: CommittedFile): Promise<Package> {
  const text = decodeText(bytes);
  const { name, versions } = await readManifest(path, text);
  const stated = versions[0] ?? (isUsualPlace(posix.basename(path)) ? declaredIn(path, text) : null);
  return { path: posix.dirname(path).replace(/^\.$/, ""), name, version: stated?.value ?? null };
}
