// The public API of an npm package, in TypeScript or JavaScript.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { say } from "../messages/say.ts";
import { type Entry, entriesOf, offersBuild } from "./javascript/entries.ts";
import { linker, loadModules, type View } from "./javascript/link.ts";
import { type Module, outlineOf, readModule } from "./javascript/module.ts";
import { type Namer, namer, reconcile } from "./javascript/names.ts";
import { canRun, offBecause, type Package, packageIn, resolverOf } from "./javascript/package.ts";
import type { Shape } from "./javascript/shapes.ts";
import type { Reader } from "./languages.ts";
import type { PublicName, ReadSurface, Surface } from "./types.ts";

interface Linked {
  modules: Map<string, Module>;
  viewOf(shape: Shape): View;
  namesOf: Namer;
}

// It holds the subpaths, so that what the main entry may hide casts no doubt on them.
const SUBPATHS: PublicName = { name: "./", parent: null, file: "", definition: "./", internal: true };

export const read: ReadSurface = async (tree, folder) => {
  const found = await packageIn(tree, folder);
  if (!found) return null;
  const { path, manifest } = found;
  const entries = entriesIn(found);
  const sources = entries.flatMap(({ code, typings }) => [...code, ...typings]);
  if (sources.length === 0) return { names: [], unseen: [say("api.no_entry", { folder })] };

  const resolve = resolverOf(found);
  const modules = await loadModules(tree, sources, resolve);
  const viewOf = linker(modules, resolve);
  const linked = { modules, viewOf, namesOf: namer(viewOf) };
  const moduleName = ({ subpath }: Entry): string => posix.join(String(manifest.name), subpath);
  const parts = entries.map((entry) =>
    entry.subpath === "." ? readEntry(entry, null, linked) : readSubpath(entry, moduleName(entry), path, linked),
  );
  const names = parts.flatMap((part) => part.names);
  if (canRun(found) && names.length === 0 && !parts.some(({ open }) => open))
    return { off: say("api.application", { folder }) };
  const lost = entries.filter(({ code, typings, isAsset }) => !isAsset && code.length + typings.length === 0);
  const main = parts[entries.findIndex(({ subpath }) => subpath === ".")];
  const unseen = [
    ...(lost.length > 0 ? [say("api.lost_entry", { path, names: lost.map(moduleName) })] : []),
    ...[...modules].filter(([, { unread }]) => unread.length > 0).map(([file]) => say("api.unparsed", { path: file })),
    ...parts.flatMap((part) => part.unseen),
  ];
  const subpaths = { ...SUBPATHS, open: offersBuild(manifest, found.files) };
  return { ...main, names: names.length > 0 ? [subpaths, ...names] : [], unseen };
};

export const whyOff: Reader["whyOff"] = async (tree, folder) => {
  const found = await packageIn(tree, folder);
  return found && offBecause(found);
};

export const isSame: Reader["isSame"] = async (trees, folder, changed) => {
  const [before, after] = await Promise.all(trees.map((tree) => packageIn(tree, folder)));
  if (!before || !after || canRun(after)) return false;
  const promised = (found: Package): unknown[] => [found.manifest.name, found.manifest.imports, entriesIn(found)];
  const sources = entriesIn(after).flatMap(({ code, typings }) => [...code, ...typings]);
  if (sources.length === 0 || !isDeepStrictEqual(promised(before), promised(after))) return false;
  // The body of any function may be what makes the names of such an entry point.
  const mayBeComputed = ({ exports }: Module): boolean =>
    !!exports.open || exports.links.some(({ kind }) => kind !== "names");
  if ([...(await trees[1].digest(sources, readModule)).values()].some(mayBeComputed)) return false;
  const files = changed.filter((file) => file !== after.path);
  const [olds, news] = await Promise.all(trees.map((tree) => tree.digest(files, readModule)));
  return files.every((file) => {
    const [old, now] = [olds?.get(file), news?.get(file)];
    return old && now && !now.exports.open && now.unread.length === 0 && outlineOf(old) === outlineOf(now);
  });
};

function entriesIn({ folder, manifest, files }: Package): Entry[] {
  const fromRoot = (all: string[]): string[] => all.map((file) => posix.join(folder, file));
  return entriesOf(manifest, files).map((entry) => ({
    ...entry,
    code: fromRoot(entry.code),
    typings: fromRoot(entry.typings),
  }));
}

function readSubpath(entry: Entry, name: string, manifest: string, linked: Linked): Surface {
  const { names, unseen, open, perhaps } = readEntry(entry, name, linked);
  const file = entry.code[0] ?? entry.typings[0] ?? manifest;
  const definition = file === manifest ? name : `${file}#`;
  return { names: [{ name, parent: SUBPATHS.name, file, definition, open, perhaps }, ...names], unseen };
}

function readEntry({ code, typings }: Entry, name: string | null, linked: Linked): Surface {
  const [written, declared] = [readFiles(code, name, linked), readFiles(typings, name, linked)];
  const byName = ({ names }: Surface): Map<string, PublicName> => new Map(names.map((each) => [each.name, each]));
  if (declared.names.length === 0) return written;
  const isOpen = written.open || written.names.length === 0 || !!written.perhaps?.length;
  return { ...declared, names: reconcile(byName(declared), byName(written), isOpen) };
}

/** The names of an entry's files together, such as those for `import` and for `require`. */
function readFiles(files: string[], name: string | null, { modules, viewOf, namesOf }: Linked): Surface {
  const all = files.flatMap((file) => modules.get(file)?.exports ?? []);
  // One that only wraps a build that git lacks tells nothing beside the source of that build.
  const isWrapper = ({ members, outside }: View): boolean =>
    members.size === 0 && outside.some((from) => from.startsWith("."));
  const sources = all.filter((root) => !isWrapper(viewOf(root)));
  const roots = sources.length > 0 ? sources : all;
  const unseen = roots.flatMap((root) => {
    const { open, outside } = viewOf(root);
    if (outside.length > 0) return say("api.outside", { path: root.file, names: [...new Set(outside)] });
    return open ? say("api.computed", { entry: root.file }) : [];
  });
  return {
    names: namesOf(roots, name),
    open: roots.length === 0 || unseen.length > 0,
    perhaps: roots.flatMap((root) => viewOf(root).perhaps),
    unseen,
  };
}
