// From what a manifest or an import names to the file that git has.
import { posix } from "node:path";
import { setOf } from "../../base/text.ts";

export const CODE = /\.[cm]?[jt]sx?$/;
export const TYPINGS = /\.d\.[cm]?ts$/;

const CODE_ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const TYPINGS_ENDINGS = [".d.ts", ".d.mts", ".d.cts"];
const SOURCE_FOLDERS = ["src", "source", "lib", ""];
export const OUTPUT = /^(dist|build|out|output|distribution)([-_.]\w+)?$/;
const FORMATS = setOf("lib es esm es5 es6 es2015 esnext cjs commonjs mjs umd module modern legacy types typings dts");

export const withoutEnding = (path: string): string => path.replace(TYPINGS, "").replace(CODE, "");

/** The file that a path means, with or without its ending. TypeScript imports `a.ts` as `a.js`. */
export function fileFor(files: Set<string>, path: string, typings = false): string | undefined {
  const stem = withoutEnding(path);
  const twin = path.replace(/\.([cm]?)js$/, typings ? ".d.$1ts" : ".$1ts");
  const endings = typings ? [...TYPINGS_ENDINGS, ...CODE_ENDINGS] : [...CODE_ENDINGS, ...TYPINGS_ENDINGS];
  const exact = !CODE.test(path) ? [] : typings ? [twin] : [path, twin];
  const others = [stem, posix.join(stem, "index")].flatMap((base) => endings.map((ending) => base + ending));
  return [...exact, ...others].find((file) => files.has(file));
}

/** What the `*` of a pattern stands for in a text. */
export function starIn(pattern: string, text: string): string | null {
  const [head = "", tail = ""] = pattern.split("*");
  const fits = text.length > head.length + tail.length && text.startsWith(head) && text.endsWith(tail);
  return fits ? text.slice(head.length, text.length - tail.length) : null;
}

/** Where the source of a file in the package may be, likeliest first: `dist/esm/a.min.js` is built from `src/a`. */
export function placesOf(target: string): string[] {
  const parts = withoutEnding(target)
    .replace(/(\.(cjs|esm?|umd|min|module|modern|bundler|dev|prod|development|production))+$/, "")
    .split("/");
  const isBuilt = OUTPUT.test(parts[0] ?? "");
  const kept = parts.findIndex((part, at) => at === parts.length - 1 || !(OUTPUT.test(part) || FORMATS.has(part)));
  const rests = Array.from({ length: kept + 1 }, (_, dropped) => parts.slice(dropped).join("/")).slice(Number(isBuilt));
  const sources = rests.flatMap((rest) => SOURCE_FOLDERS.map((root) => posix.join(root, rest)));
  return isBuilt ? sources : [target, ...sources];
}

/** Where an entry point's source is by custom, when its built file's name says nothing. */
export function usualPlaces(subpath: string, name: string): string[] {
  const stems = subpath === "." ? ["index", "main", posix.basename(name)] : [subpath];
  return stems.flatMap((stem) => SOURCE_FOLDERS.map((root) => posix.join(root, stem)));
}
