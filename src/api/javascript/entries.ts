// What can be imported from a package, by its package.json.
import { posix } from "node:path";
import { backstageOf } from "../../history/paths.ts";
import { CODE, fileFor, OUTPUT, placesOf, starIn, TYPINGS, usualPlaces, withoutEnding } from "./sources.ts";

export type PackageJson = Record<string, unknown>;

export interface Entry {
  /** `.`, or such as `./server`. */
  subpath: string;
  /** From the package's folder. Both are empty when no source was found. */
  code: string[];
  typings: string[];
  /** It is data or a style sheet, which has no names. */
  isAsset: boolean;
}

const MAIN_FIELDS = ["source", "types", "typings", "module", "main"];
const UNPROMISED = /(^|\/)(_|internals?\/|bin\/|node_modules\/)|\.(config|stories)\./;
const WARNS_OFF = /\/(internals?|private|unsafe)(\/|$)/;

/** Every string in a value, such as the targets under all conditions. */
export const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [posix.normalize(value)] : Object.values(value ?? {}).flatMap(stringsIn);

/** The targets of each subpath. A package without `exports` promises only its main file. */
export function targetsOf(manifest: PackageJson): Map<string, string[]> {
  const main = MAIN_FIELDS.flatMap((name) => stringsIn(manifest[name]));
  const { exports } = manifest;
  if (!exports) return new Map(main.length > 0 ? [[".", main]] : []);
  const subpaths = typeof exports === "object" ? Object.entries(exports).filter(([key]) => key.startsWith(".")) : [];
  const starred = (path: string): string => path.replace(/\/$/, "/*");
  return new Map(
    (subpaths.length > 0 ? subpaths : [[".", exports] as const]).map(([key, value]) => {
      const targets = stringsIn(value).map(starred);
      const typings = key === "." && !targets.some((target) => TYPINGS.test(target));
      return [starred(key), [...targets, ...(typings ? main.filter((target) => TYPINGS.test(target)) : [])]];
    }),
  );
}

/** `./dist/*` only keeps deep imports working, and a bundler's files are not those of the source. */
const opensBuild = (subpath: string): boolean => OUTPUT.test(subpath.split("/")[1] ?? "");

/** Whether `"./*": "./*"` offers files that only a build makes, so that git cannot say which there are. */
export function offersBuild(manifest: PackageJson, files: Set<string>): boolean {
  const targets = targetsOf(manifest);
  return !!targets.get("./*")?.includes("*") && !targets.get(".")?.some((target) => files.has(target));
}

/** The main one first, and those of wildcards last. `files` are from the package's folder. */
export function entriesOf(manifest: PackageJson, files: Set<string>): Entry[] {
  const declared = targetsOf(manifest);
  if (declared.size === 0) declared.set(".", ["index.js"]);
  const all = new Map<string, string[]>();
  // The longest pattern wins, and one without targets hides what it matches.
  const patterns = [...declared]
    .filter(([key]) => key.includes("*") && !opensBuild(key))
    .sort(([a], [b]) => b.length - a.length);
  for (const [index, [key, targets]] of patterns.entries()) {
    for (const star of targets.flatMap((target) => starsOf(target, files, stringsIn(manifest.files)))) {
      const subpath = key.replace("*", () => star);
      const isTaken = patterns.slice(0, index).some(([other]) => starIn(other, subpath) !== null);
      if (!isTaken)
        all.set(
          subpath,
          targets.map((target) => target.replaceAll("*", () => star)),
        );
    }
  }
  for (const [key, targets] of declared) if (!key.includes("*")) all.set(key, targets);
  const rankOf = (subpath: string): number => (subpath === "." ? 0 : declared.has(subpath) ? 1 : 2);
  return [...all]
    .filter(([subpath, targets]) => targets.length > 0 && !WARNS_OFF.test(subpath))
    .sort(([a], [b]) => rankOf(a) - rankOf(b))
    .map(([subpath, targets]) => entryOf(subpath, targets, files, String(manifest.name)));
}

function entryOf(subpath: string, targets: string[], files: Set<string>, name: string): Entry {
  const first = (places: string[], typings = false): string[] =>
    places.flatMap((place) => fileFor(files, place, typings) ?? []).slice(0, 1);
  const wanted = targets.filter((target) => CODE.test(target) || !/\.(json|s?css|wasm|node|svg|html|md)$/.test(target));
  const found = wanted.flatMap((target) => first(placesOf(target), TYPINGS.test(target)));
  const built = wanted.filter((target) => files.has(target));
  const guessed =
    wanted.length > 0 && !found.some((file) => !TYPINGS.test(file)) ? first(usualPlaces(subpath, name)) : [];
  const sources = found.length + guessed.length > 0 ? [...found, ...guessed] : built;
  const beside = sources.flatMap((file) => first([withoutEnding(file)], true));
  return {
    subpath,
    code: [...new Set(sources.filter((file) => !TYPINGS.test(file)))],
    typings: [...new Set([...sources, ...beside].filter((file) => TYPINGS.test(file)))],
    isAsset: wanted.length === 0,
  };
}

/** All that the `*` of a target can stand for, by the first place that has sources for it. */
function starsOf(target: string, files: Set<string>, published: string[]): string[] {
  const hasEnding = !target.endsWith("*");
  if (!target.includes("*") || (hasEnding && !CODE.test(target))) return [];
  const isPublished = (file: string): boolean =>
    published.length === 0 || published.some((path) => file.startsWith(path.replace(/^\/|\*.*/g, "")));
  // `"./*": "./*"` offers files as they lie, and no build puts a script beside each TypeScript source.
  const isUnbuilt = (file: string): boolean => target === "*" && /\.[cm]?tsx?$/.test(file);
  const sources = [...files].filter(
    (file) => CODE.test(file) && !UNPROMISED.test(file) && !isUnbuilt(file) && !backstageOf([file]),
  );
  const asBuilt = (file: string): string => file.replace(/(\.d)?\.([cm]?)tsx?$/, ".$2js");
  for (const place of placesOf(target).filter((each) => (target === "*" ? each === target : each !== "*"))) {
    const stars = sources
      .filter((file) => place !== target || isPublished(file))
      .flatMap((file) => starIn(withoutEnding(place), hasEnding ? withoutEnding(file) : asBuilt(file)) ?? []);
    if (stars.length > 0) return stars;
  }
  return [];
}
