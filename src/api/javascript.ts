// The public API of an npm package, in TypeScript or JavaScript.
import { posix } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { backstageOf } from "../history/paths.ts";
import { say } from "../messages/say.ts";
import { type Entry, entriesOf, type PackageJson, stringsIn, targetsOf } from "./javascript/entries.ts";
import { linker, loadModules, type View } from "./javascript/link.ts";
import type { Module } from "./javascript/module.ts";
import { addNames, exportsOf, reconcile } from "./javascript/names.ts";
import type { Shape } from "./javascript/shapes.ts";
import { CODE, resolver } from "./javascript/sources.ts";
import type { PublicName, ReadSurface, Surface, Tree } from "./types.ts";

interface Package {
  path: string;
  manifest: PackageJson;
  /** From its folder. */
  files: Set<string>;
}

interface Linked {
  modules: Map<string, Module>;
  viewOf(shape: Shape): View;
}

export const readJavaScript: ReadSurface = async (tree, folder) => {
  const found = await packageIn(tree, folder);
  if (!found) return null;
  const off = offBecause(found, folder);
  if (off) return { off };
  const { path, manifest, files } = found;
  const fromRoot = (all: string[]): string[] => all.map((file) => posix.join(folder, file));
  const entries = entriesOf(manifest, files).map((entry) => ({
    ...entry,
    code: fromRoot(entry.code),
    typings: fromRoot(entry.typings),
  }));
  const sources = entries.flatMap(({ code, typings }) => [...code, ...typings]);
  if (sources.length === 0) return { names: [], unseen: [say("api.no_entry", { folder })] };

  const resolve = resolver(new Set(tree.paths), folder);
  const modules = await loadModules(tree, sources, resolve);
  const linked = { modules, viewOf: linker(modules, resolve) };
  const moduleName = ({ subpath }: Entry): string => posix.join(String(manifest.name), subpath);
  const parts = entries.map((entry) =>
    entry.subpath === "." ? readEntry(entry, null, linked) : readSubpath(entry, moduleName(entry), path, linked),
  );
  const names = parts.flatMap((part) => part.names);
  const isProgram = manifest.bin || stringsIn(Object(manifest.scripts).start).length > 0;
  if (isProgram && names.length === 0 && !parts.some(({ open }) => open))
    return { off: say("api.application", { folder }) };
  const lost = entries.filter(({ code, typings, isAsset }) => !isAsset && code.length + typings.length === 0);
  const main = parts[entries.findIndex(({ subpath }) => subpath === ".")];
  const unseen = [
    ...(lost.length > 0 ? [say("api.lost_entry", { path, names: lost.map(moduleName) })] : []),
    ...[...modules].filter(([, { unread }]) => unread.length > 0).map(([file]) => say("api.unparsed", { path: file })),
    ...parts.flatMap((part) => part.unseen),
  ];
  return { ...main, names, unseen };
};

export async function whyOff(tree: Tree, folder: string): Promise<Said | null> {
  const found = await packageIn(tree, folder);
  return found && offBecause(found, folder);
}

async function packageIn(tree: Tree, folder: string): Promise<Package | null> {
  const path = posix.join(folder, "package.json");
  const manifest = (await tree.digest([path], parseManifest)).get(path);
  const files = new Set(tree.paths.map((file) => (folder ? file.slice(folder.length + 1) : file)));
  return manifest ? { path, manifest, files } : null;
}

function parseManifest(text: string, path: string): PackageJson {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new ReleaseError("bad_manifest", { problem: `${path} is not valid JSON.`, fix: "Mend it." });
  }
}

function offBecause({ manifest, files }: Package, folder: string): Said | null {
  if (String(manifest.private) === "true" || !manifest.name) return say("api.private", { folder });
  const programs = stringsIn(manifest.bin);
  const targets = [...targetsOf(manifest).values()].flat().filter((target) => !target.endsWith(".json"));
  // `npm init` writes this `main` whether or not there is such a file.
  const isImplied = targets.every((target) => target === "index.js");
  const hasEntry = isImplied
    ? [...files].some((file) => /^((src|source|lib)\/)?index\.(d\.)?[cm]?[jt]sx?$/.test(file)) &&
      (targets.length > 0 || programs.length === 0)
    : [...files].some((file) => CODE.test(file) && !backstageOf([file]));
  const isProgram = targets.length > 0 && targets.every((target) => programs.includes(target));
  return !hasEntry || isProgram || Object(manifest.engines).vscode ? say("api.application", { folder }) : null;
}

function readSubpath(entry: Entry, name: string, manifest: string, linked: Linked): Surface {
  const { names, unseen, open, perhaps } = readEntry(entry, name, linked);
  const file = entry.code[0] ?? entry.typings[0] ?? manifest;
  const definition = file === manifest ? name : `${file}#`;
  return { names: [{ name, parent: null, file, definition, open, perhaps }, ...names], unseen };
}

function readEntry({ code, typings }: Entry, name: string | null, linked: Linked): Surface {
  const [written, declared] = [readFiles(code, name, linked), readFiles(typings, name, linked)];
  const byName = ({ names }: Surface): Map<string, PublicName> => new Map(names.map((each) => [each.name, each]));
  if (declared.names.length === 0) return written;
  const isOpen = written.open || written.names.length === 0 || !!written.perhaps?.length;
  return { ...declared, names: reconcile(byName(declared), byName(written), isOpen) };
}

/** The names of an entry's files together, such as those for `import` and for `require`. */
function readFiles(files: string[], name: string | null, { modules, viewOf }: Linked): Surface {
  const names = new Map<string, PublicName>();
  const roots = files.flatMap((file) => modules.get(file)?.exports ?? []);
  for (const root of roots) addNames(names, exportsOf(root, viewOf(root)), { name, label: name }, viewOf);
  const unseen = roots.flatMap((root) => {
    const { open, outside } = viewOf(root);
    if (outside.length > 0) return say("api.outside", { path: root.file, names: [...new Set(outside)] });
    return open ? say("api.dynamic", { path: root.file }) : [];
  });
  return {
    names: [...names.values()],
    open: roots.length === 0 || unseen.length > 0,
    perhaps: roots.flatMap((root) => viewOf(root).perhaps),
    unseen,
  };
}
