// What a Python project ships, and whether it is a library at all.
import { posix } from "node:path";
import type { Said } from "../../base/said.ts";
import { setOf } from "../../base/text.ts";
import { say } from "../../messages/say.ts";
import { has, textAt, textsAt, type Value, valuesAt } from "../../packages/document.ts";
import { parseToml } from "../../packages/parsers.ts";
import type { Tree } from "../types.ts";
import { type Summary, summarise } from "./summary.ts";

interface Metadata {
  isPackaged: boolean;
  name: string;
  /** The folders that it says hold its packages. */
  roots: string[];
  hasCommand: boolean;
  /** All three files as one text, since a classifier reads the same in each. */
  text: string;
}

export interface Project {
  /** The file of each module, by its dotted name. */
  files: Map<string, string>;
  /** Top-level packages that lie beside those, and may be shipped too. */
  others: string[];
}

const NOT_SHIPPED = setOf(`test tests testing doc docs example examples samples demo bench benchmark benchmarks scripts
  tools tasks setup conftest noxfile build ci e2e`);
const NOT_READ = /(^|\.)(tests|conftest|test_\w+|\w+_test|_?vendor(ed)?|migrations|__main__)(\.|$)/;
/** Of several files for one module, the first of these is read. */
const ENDINGS = [".py", ".pyi", ".pyx"];

export async function projectIn(tree: Tree, folder: string): Promise<Project | { off: Said }> {
  const metadata = await readMetadata(tree, folder);
  if (/^[^#\n]*Private :: /m.test(metadata.text)) return { off: say("api.private", { folder }) };
  const project = locate(tree.paths, folder, metadata);
  const isApplication = !metadata.isPackaged || (await isOnlyCommand(tree, metadata, project));
  return isApplication ? { off: say("api.application", { folder }) } : project;
}

async function readMetadata(tree: Tree, folder: string): Promise<Metadata> {
  const paths = ["pyproject.toml", "setup.cfg", "setup.py"].map((name) => posix.join(folder, name));
  const texts = await tree.read(paths);
  const [toml = "", cfg = "", script = ""] = paths.map((path) => texts.get(path));
  const root: Value = toml ? (await parseToml(toml)).root : { entries: [] };
  const tables = [["project"], ["tool", "poetry"], ["tool", "flit", "metadata"]].flatMap((at) => valuesAt(root, ...at));
  const tool = (keys: string): Value[] => valuesAt(root, "tool", ...keys.split("."));
  const texted = (keys: string): string[] => tool(keys).flatMap((value) => textsAt(value));
  const isTurnedOff = [...tool("poetry.package-mode"), ...tool("uv.package")].some(({ scalar }) => scalar === false);
  const setup = `${cfg}\n${script}`;
  const names = [
    ...["flit.module.name", "flit.metadata.module", "poetry.packages.include"].flatMap(texted),
    ...tables.map((table) => textAt(table, "name")),
    /^name *= *(\S+)/m.exec(cfg)?.[1] ?? /\bname *= *["']([\w.-]+)/.exec(script)?.[1],
  ];
  return {
    isPackaged: !isTurnedOff && (tables.length > 0 || script !== "" || /^\[(metadata|options)\]/m.test(cfg)),
    name: names.find(Boolean) ?? "",
    roots: [
      ...["setuptools.packages.find.where", "setuptools.package-dir.", "poetry.packages.from"].flatMap(texted),
      ...["maturin.python-source", "pdm.build.package-dir"].flatMap(texted),
      ...texted("hatch.build.targets.wheel.packages").map(posix.dirname),
      ...(/package_dir *=\s*(?:\{\s*["']{2}: *["']|= *)([\w/]+)/.exec(setup)?.slice(1) ?? []),
    ],
    hasCommand:
      tables.some((table) => has(table, "scripts") || has(table, "gui-scripts")) || /(console|gui)_scripts/.test(setup),
    text: `${toml}\n${setup}`,
  };
}

function locate(paths: string[], folder: string, { name, roots }: Metadata): Project {
  const wanted = name.toLowerCase().replaceAll("-", "_");
  const found = [...roots, "src", "lib", "python", "."].map((root) => {
    const files = modulesUnder(paths, posix.join(folder, root));
    const tops = [...new Set([...files.keys()].map((module) => module.replace(/\..*/, "")))];
    const isOwnFolder = root === "src" || (root !== "." && roots.includes(root));
    const packages = tops.filter(
      (top) => !NOT_SHIPPED.has(top) && (isOwnFolder || files.get(top)?.includes("__init__")),
    );
    // `python-dateutil` ships `dateutil`, and `zope.event` a part of `zope`.
    const namesakes = [wanted, wanted.replace(/^py(thon_)?|_?py(thon)?$/, ""), wanted.replace(/[_.].*/, "")];
    const named = namesakes.flatMap((each) => tops.filter((top) => top.toLowerCase() === each)).slice(0, 1);
    return { files, packages, named, shipped: named.length > 0 && !isOwnFolder ? named : packages };
  });
  const best = found.find(({ named }) => named.length > 0) ?? found.find(({ shipped }) => shipped.length > 0);
  const { files = [], shipped = [], packages = [] } = best ?? {};
  return {
    files: new Map([...files].filter(([module]) => shipped.includes(module.replace(/\..*/, "")))),
    others: packages.filter((top) => !shipped.includes(top)),
  };
}

function modulesUnder(paths: string[], root: string): Map<string, string> {
  const prefix = root === "." ? "" : root.replace(/\/?$/, "/");
  const files = new Map<string, string>();
  for (const ending of ENDINGS)
    for (const path of paths.filter((each) => each.startsWith(prefix) && each.endsWith(ending))) {
      const stem = path.slice(prefix.length, -ending.length).replace(/\/__init__$/, "");
      const name = stem.replaceAll("/", ".");
      if (/^[\w/]+$/.test(stem) && !NOT_READ.test(name) && !files.has(name)) files.set(name, path);
    }
  return files;
}

/** It installs a command, does not call itself a library, and gathers nothing at its top for others to import. */
async function isOnlyCommand(tree: Tree, { hasCommand, text }: Metadata, { files }: Project): Promise<boolean> {
  if (!hasCommand || /:: Libraries|Typing :: Typed/.test(text)) return false;
  const fronts = [...files].flatMap(([name, path]) => (name.includes(".") ? [] : path));
  const summaries = await tree.digest(fronts, summarise);
  return fronts.length > 0 && ![...summaries].some(([path, summary]) => gathers(path, summary));
}

function gathers(path: string, { all, stars, bindings, open }: Summary): boolean {
  const isForUsers = (name: string): boolean => !/^(_|(main|cli|run|app|version)$)/i.test(name);
  if (all) return all.partial || all.names.some(isForUsers);
  const own = [".", `${posix.basename(posix.dirname(path))}.`];
  const imports = [...bindings].filter(
    ([name, binding]) =>
      isForUsers(name) && binding.kind === "import" && own.some((start) => binding.module.startsWith(start)),
  );
  return open || stars.length > 0 || imports.length > 0;
}
