import { posix } from "node:path";
import { addTo } from "../base/groups.ts";
import { remembering } from "../base/remember.ts";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { goMod } from "../packages/kinds/go.ts";
import { type Import, membersOf, type Package, type Placed } from "./go/members.ts";
import { packageOf, summarise } from "./go/summary.ts";
import { unpromised } from "./symbols.ts";
import type { PublicName, Surface, Tree } from "./types.ts";

/** The go command passes over these. */
const NOT_BUILT = /(^|\/)([._]|testdata\/|vendor\/)|_test\.go$/;
/** Only `internal` is enforced, but nobody is meant to import the parts of a command or an example either. */
const NOT_OFFERED = /(^|\/)(internal|examples?)(\/|$)|^cmd\//;

const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

/** The files of each folder, by its path from the module, and the folders that belong to modules inside it. */
function foldersIn({ paths }: Tree, folder: string): { own: Map<string, string[]>; nested: string[] } {
  const within = (path: string): string => (folder ? path.slice(folder.length + 1) : path);
  const modules = paths.map(within).flatMap((path) => (path.endsWith("/go.mod") ? path.slice(0, -6) : []));
  const own = new Map<string, string[]>();
  for (const path of paths)
    if (path.endsWith(".go") && !NOT_BUILT.test(within(path))) addTo(own, posix.dirname(within(path)), path);
  const nested = [...own.keys()].filter((dir) => modules.some((module) => `${dir}/`.startsWith(module)));
  for (const dir of nested) own.delete(dir);
  return { own, nested };
}

export async function whyOff(tree: Tree, folder: string): Promise<Said | null> {
  const { own } = foldersIn(tree, folder);
  const offered = [...own].flatMap(([dir, paths]) => (NOT_OFFERED.test(dir) ? [] : paths));
  const atTop = [...(await tree.digest(own.get(".") ?? [], packageOf)).values()];
  // `go install` of the module gives a program, and its other packages are the parts of that.
  const isProgram = atTop.includes("main") && !atTop.some(isLibrary);
  const files = isProgram ? [] : offered;
  const names = await tree.digest(files, packageOf);
  return [...names.values()].some(isLibrary) ? null : say("api.application", { folder });
}

const isLibrary = (name: string | null): boolean => name !== null && name !== "main";

export async function readGo(tree: Tree, folder: string): Promise<Surface> {
  const { own, nested } = foldersIn(tree, folder);
  const surface: Surface = { names: [], unseen: [] };
  const packageIn = remembering((dir) => readPackage(tree, own.get(dir) ?? [], surface.unseen));
  const dirs = [...own.keys()].filter((dir) => !NOT_OFFERED.test(dir));
  const [module, packages] = await Promise.all([modulePath(tree, folder), Promise.all(dirs.map(packageIn))]);

  const load: Import = async (path) => {
    if (!`${path}/`.startsWith(`${module}/`)) return undefined;
    return packageIn(path.slice(module.length + 1).replace(/^v\d+(\/|$)/, "") || ".");
  };
  const top = packages[dirs.indexOf(".")]?.name;
  // Two folders may hold packages of one name, so each goes by its path.
  const nameOf = (dir: string): string => (dir === top ? `${top}/${dir}` : dir === "." ? (top ?? dir) : dir);
  await Promise.all(packages.map((each, at) => each && list(surface, load, each, nameOf(dirs[at] ?? ""))));
  // A package that has become a module is imported by the same path as before.
  surface.names.push(...nested.map((dir) => unpromised(nameOf(dir), null)));
  surface.names.sort((a, b) => (a.name < b.name ? -1 : 1));
  return surface;
}

async function modulePath(tree: Tree, folder: string): Promise<string> {
  const [text = ""] = (await tree.read([posix.join(folder, "go.mod")])).values();
  return goMod(text).name ?? "";
}

async function readPackage(tree: Tree, paths: string[], unseen: Said[]): Promise<Package | undefined> {
  const summaries = [...(await tree.digest(paths, summarise))].filter(([, each]) => isLibrary(each.package));
  const held = new Map<string, Placed[]>();
  for (const [file, { declarations, imports, broken }] of summaries) {
    for (const declaration of declarations) addTo(held, declaration.owner ?? "", { ...declaration, file, imports });
    if (broken) unseen.push(say("api.unparsed", { path: file }));
  }
  const name = summaries[0]?.[1].package;
  return name ? { name, held, broken: summaries.some(([, { broken }]) => broken) } : undefined;
}

async function list({ names }: Surface, load: Import, home: Package, name: string): Promise<void> {
  const exported = (home.held.get("") ?? []).filter((each) => isExported(each.name));
  const [first] = exported;
  if (!first) return void names.push(unpromised(name, null));
  const dir = posix.dirname(first.file);
  names.push({ name, parent: null, file: first.file, definition: `${dir}#${name}`, open: home.broken });
  for (const declaration of exported) {
    const symbol = symbolOf(name, declaration);
    const members = declaration.isType ? await membersOf(load, home, declaration.name) : undefined;
    names.push({ ...symbol, open: members?.open });
    for (const member of members?.placed ?? []) if (isExported(member.name)) names.push(symbolOf(symbol.name, member));
    for (const member of members?.standard ?? []) names.push(unpromised(`${symbol.name}.${member}`, symbol.name));
  }
}

const symbolOf = (parent: string, { name, owner, file, signature }: Placed): PublicName => ({
  name: `${parent}.${name}`,
  parent,
  file,
  definition: `${posix.dirname(file)}#${owner ? `${owner}.` : ""}${name}`,
  signatures: signature && [signature],
});
