import { posix } from "node:path";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { has, isTrue, textAt, textsAt, type Value, valuesAt } from "../packages/document.ts";
import { parseToml } from "../packages/parsers.ts";
import { type Definition, readCrate } from "./rust/crate.ts";
import { link } from "./rust/link.ts";
import { HIDDEN, PUBLIC } from "./rust/summary.ts";
import { unpromised } from "./symbols.ts";
import type { Surface, Tree } from "./types.ts";

interface Library {
  name: string;
  file: string;
  is2015: boolean;
}

export async function whyOff(tree: Tree, folder: string): Promise<Said | null> {
  const [manifest] = await manifestsAt(tree, [folder]);
  if (manifest && (await isPrivate(tree, folder, manifest))) return say("api.private", { folder });
  const library = await libraryIn(tree, folder);
  return library && "off" in library ? library.off : null;
}

export async function readRust(tree: Tree, folder: string): Promise<Surface | { off: Said } | null> {
  const library = await libraryIn(tree, folder);
  if (!library || "off" in library) return library;
  const crate = await readCrate(tree, library.file);
  const globs = link(crate, library.is2015);
  const unseen = [
    ...[...crate.unparsed].map((path) => say("api.unparsed", { path })),
    ...globs.map(([{ file }, { path }]) => say("api.outside", { path: file, names: [path.join("::")] })),
  ];
  const surface: Surface = { names: [], unseen };
  list(surface, [crate.root], library.name, null, []);
  return surface;
}

async function libraryIn(tree: Tree, folder: string): Promise<Library | { off: Said } | null> {
  const [manifest] = await manifestsAt(tree, [folder]);
  if (!manifest) return null;
  if (!has(manifest, "package"))
    return has(manifest, "workspace") ? { off: say("api.cargo_workspace", { folder }) } : null;
  const file = posix.join(folder, textAt(manifest, "lib", "path") ?? "src/lib.rs");
  const types = textsAt(manifest, "lib", "crate-type");
  const isForOtherLanguages = types.length > 0 && types.every((type) => type === "cdylib" || type === "staticlib");
  if (!tree.paths.includes(file) || isForOtherLanguages) return { off: say("api.application", { folder }) };
  return {
    name: (textAt(manifest, "lib", "name") ?? textAt(manifest, "package", "name") ?? "crate").replaceAll("-", "_"),
    file,
    is2015: !has(manifest, "package", "edition") || textAt(manifest, "package", "edition") === "2015",
  };
}

async function manifestsAt(tree: Tree, folders: string[]): Promise<Value[]> {
  const paths = folders.map((folder) => posix.join(folder, "Cargo.toml"));
  return [...(await tree.digest(paths, parseToml)).values()].map(({ root }) => root);
}

const withParents = (folder: string): string[] =>
  folder === "." ? [folder] : [folder, ...withParents(posix.dirname(folder))];

async function isPrivate(tree: Tree, folder: string, manifest: Value): Promise<boolean> {
  const inherits = isTrue(manifest, "package", "publish", "workspace");
  const above = inherits ? await manifestsAt(tree, withParents(folder || ".")) : [];
  const [source = manifest] = above.flatMap((each) => valuesAt(each, "workspace"));
  const [publish] = valuesAt(source, "package", "publish");
  // An empty list of registries says the same as `false`.
  return publish !== undefined && !publish.scalar && publish.entries.length === 0;
}

/** Lists all that one name stands for, with what it holds. `around` stops a module that re-exports its parent. */
function list(
  surface: Surface,
  meanings: Definition[],
  name: string,
  parent: string | null,
  around: Definition[],
): void {
  for (const definition of meanings) {
    const { file, path, signature, names, maybe } = definition;
    const isCycle = around.includes(definition);
    const open = definition.open || isCycle;
    const home = definition.kind === "outside" ? "" : file;
    const signatures = signature && [signature];
    surface.names.push({
      name,
      parent,
      file,
      definition: `${home}#${path.join("::")}`,
      signatures,
      open,
      perhaps: [...maybe],
    });
    if (isCycle) continue;
    if (open && definition.kind === "module" && definition.pending.some(({ kind }) => kind === "call"))
      surface.unseen.push(say("api.macros", { path: file }));
    for (const [key, bound] of names) {
      const offered = [...bound].flatMap(([each, reach]) => (reach === PUBLIC ? each : []));
      list(surface, offered, `${name}::${key}`, name, [...around, definition]);
      if (offered.length === 0 && [...bound.values()].includes(HIDDEN))
        surface.names.push(unpromised(`${name}::${key}`, name));
    }
  }
}
