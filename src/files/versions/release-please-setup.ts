// Where a repository keeps release-please's manifests and settings, and what they say.
import { posix } from "node:path";
import { entriesAt, textAt, textsAt, type Value, valuesAt } from "../../packages/document.ts";
import { parseJson, parseYaml } from "../../packages/parsers.ts";
import type { Place, Tree } from "./tree.ts";

export const SAMPLES = /(^|\/)(\w*fixtures?\w*|testdata|\w*snapshots\w*|node_modules|vendor)\//i;
const MANIFEST = /(^|\/)\.?release-please-manifest\.json$/;
const CONFIG = /(^|\/)\.?release-please-config\.json$/;
const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const BRANCH = /\$\{\{ *github\.ref_name *\}\}/g;

interface Files {
  manifest: string;
  config: string | undefined;
  /** The folder that the packages' paths start from. */
  base: string;
  /** It is known to be in use, and not one of several, such as a manifest for each branch. */
  isCertain: boolean;
}

export interface Setup {
  /** One that `isFromRoot` spells its folder out in full, which the manifest of a sample project would not. */
  entries: { folder: string; place: Place; isCertain: boolean; isFromRoot: boolean }[];
  /** Each file that the settings list, with its package's folder. */
  extraFiles: [path: string, folder: string][];
}

export async function readSetups(tree: Tree, branch: string | null): Promise<Setup[]> {
  const named = await namedByWorkflows(tree, branch);
  const found = foundByName(tree.paths).map((files) => ({
    ...files,
    isCertain: files.isCertain && named.length === 0,
  }));
  const all = new Map([...found, ...named].map((files) => [files.manifest, files]));
  return Promise.all([...all.values()].map((files) => readSetup(tree, files)));
}

function foundByName(paths: string[]): Files[] {
  const own = paths.filter((path) => path.includes("release-please-") && !SAMPLES.test(path));
  const configs = own.filter((path) => CONFIG.test(path));
  return own
    .filter((path) => MANIFEST.test(path))
    .map((manifest) => {
      const folder = posix.dirname(manifest);
      const beside = (wanted: string) => configs.find((path) => posix.dirname(path) === wanted);
      // A folder such as `.github` holds the settings of the whole repository, and `js` those of its own packages.
      const base = /^(\.|(ci|config|release(-please)?)(\/|$))/.test(folder) ? "." : folder;
      const config = beside(folder) ?? beside(base) ?? (base === "." ? beside(".github") : undefined);
      return { manifest, config, base, isCertain: folder === "." || folder === ".github" };
    });
}

async function namedByWorkflows(tree: Tree, branch: string | null): Promise<Files[]> {
  // The workflows are only read where they could name a file that its own name does not give away.
  if (!tree.paths.some((path) => /(release|manifest|version)[^/]*\.json$|release[^/]*\/[^/]+\.json$/i.test(path)))
    return [];
  const workflows = await tree.read(tree.paths.filter((path) => WORKFLOW.test(path)));
  const using = workflows.filter(({ text }) => text.includes("release-please") && text.includes("manifest-file"));
  const steps = (await Promise.all(using.map(({ text }) => parseYaml(text))))
    .flatMap(({ root }) => entriesAt(root, "jobs").flatMap(([, job]) => valuesAt(job, "steps")))
    .filter((step) => textAt(step, "uses")?.includes("release-please"));
  const pathOf = (input: string): string => posix.normalize(input.replace(BRANCH, () => branch ?? ""));
  const named = steps.flatMap((step) => {
    const manifest = textAt(step, "with", "manifest-file");
    const config = textAt(step, "with", "config-file") ?? "release-please-config.json";
    return manifest ? { manifest: pathOf(manifest), config: pathOf(config), base: "." } : [];
  });
  const present = named.filter(({ manifest }) => tree.paths.includes(manifest));
  const isCertain = new Set(present.map(({ manifest }) => manifest)).size === 1;
  return present.map((files) => ({ ...files, isCertain }));
}

async function readSetup(tree: Tree, { manifest, config, base, isCertain }: Files): Promise<Setup> {
  const [versions, settings] = await Promise.all([readJson(tree, manifest), readJson(tree, config)]);
  // The paths in a nested manifest may still start from the repository's root.
  const folderOf = (key: string): string =>
    posix.join(`${key}/`.startsWith(`${base}/`) ? "." : base, key).replace(/\/$/, "");
  return {
    entries: entriesAt(versions).flatMap(([key, { found }]) =>
      found
        ? { folder: folderOf(key), place: { ...found, path: manifest }, isCertain, isFromRoot: folderOf(key) === key }
        : [],
    ),
    extraFiles: entriesAt(settings, "packages").flatMap(([key, own]) =>
      [settings, own]
        .flatMap((each) => [...textsAt(each, "extra-files"), ...textsAt(each, "extra-files", "path")])
        .map((path): [string, string] => [
          path.startsWith("/") ? path.slice(1) : posix.join(folderOf(key), path),
          folderOf(key),
        ]),
    ),
  };
}

async function readJson(tree: Tree, path: string | undefined): Promise<Value> {
  const [file] = await tree.read(path ? [path] : []);
  if (!file) return { entries: [] };
  const { root, problem } = await parseJson(file.text);
  if (problem) tree.unreadable(file.path, problem);
  return root;
}
