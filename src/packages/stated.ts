// Where a package states its version, when its manifest does not or has no reader.
import { posix } from "node:path";
import { versionAlone, versionInPython } from "./kinds/lines.ts";
import { canHoldVersion, readManifest } from "./manifest.ts";
import type { Found, Manifest } from "./types.ts";
import type { ReadTexts } from "./workspace.ts";

/** From the package's folder. */
const USUAL_PLACES = [
  /^(mix\.exs|pubspec\.yaml|DESCRIPTION|composer\.json|shard\.yml|Project\.toml|build\.zig\.zon|setup\.py)$/,
  /^(build\.gradle(\.kts)?|[^/]+\.(podspec|gemspec|cabal))$/,
  /^lib\/([^/]+\/){1,2}version\.rb$/,
  /^(src\/)?(?!tests?\/|docs?\/|examples?\/)\w+\/_*(init|version|about)_*\.py$/,
];
/** `s.version = "1.2.0"`, `@version "1.2.0"`, `Version: 1.2.0`, `VERSION = (1, 2, 0)` and their like. */
const DECLARATION =
  /^[ \t]*(?:\w*\.|@|")?_{0,2}version_{0,2}[ \t:="']+(\d+(?:\.\d+){1,3}(?:[-.]?[a-z][\w.-]*)?|\(\d+, \d+, \d+\))/dgim;

export const isUsualPlace = (path: string): boolean => USUAL_PLACES.some((place) => place.test(path));

/** The one version that such a file declares. A second is some dependency's, and there is no telling which. */
export function declaredIn(path: string, text: string): Found | null {
  // It is an argument there, which need not open its line.
  const lines = posix.basename(path) === "setup.py" ? text.replace(/[(,]/g, "\n") : text;
  const [only, other] = [...lines.matchAll(DECLARATION)].filter(([line]) => !/\.ya?ml$/.test(path) || /^\S/.test(line));
  const [at] = only?.indices?.[1] ?? [];
  return at === undefined || other ? null : { at, value: only?.[1] ?? "" };
}

/** Where a Python build backend reads a dynamic version from. */
export async function dynamicVersionOf(
  read: ReadTexts,
  { path, python }: Manifest,
): Promise<(Found & { path: string })[]> {
  if (!python?.versionSource) return [];
  const { files, holds } = python.versionSource;
  const [source] = await read(files.map((file) => posix.join(posix.dirname(path), file)));
  const found = source ? (holds === "code" ? versionInPython : versionAlone)(source.text) : [];
  return found.map((each) => ({ ...each, path: source?.path ?? path }));
}

/** The version of the package in `folder`, by the first of its manifests, or else of the usual places, that has one. */
export async function statedVersion(paths: string[], read: ReadTexts, folder: string): Promise<string | null> {
  const prefix = folder && `${folder}/`;
  const own = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const manifests = own.filter((name) => !name.includes("/") && canHoldVersion(name));
  for (const { path, text } of await read([...manifests, ...own.filter(isUsualPlace)].map((name) => prefix + name))) {
    const manifest = await readManifest(path, text);
    const [found] = canHoldVersion(path)
      ? [...manifest.versions, ...(await dynamicVersionOf(read, manifest))]
      : [declaredIn(path, text)];
    if (found && /^v?\d/.test(found.value)) return found.value;
  }
  return null;
}
