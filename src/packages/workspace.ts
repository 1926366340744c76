import { posix } from "node:path";
import picomatch from "picomatch";
import { normalisePythonName } from "./kinds/python.ts";
import { readManifest } from "./manifest.ts";
import type { Ecosystem, Manifest, Member } from "./types.ts";

/** Gives those of `paths` that exist. */
export type ReadTexts = (paths: string[]) => Promise<{ path: string; text: string }[]>;

const MANIFESTS: [Ecosystem, string][] = [
  ["npm", "package.json"],
  ["cargo", "Cargo.toml"],
  ["python", "pyproject.toml"],
  ["go", "go.mod"],
  ["maven", "pom.xml"],
];
const PNPM = "pnpm-workspace.yaml";
const INSTALLED = /(^|\/)node_modules\//;
const UNSEEN_BY_GO = /(^|\/)(testdata|vendor|[._][^/]*)\//;

/**
 * The packages of every workspace whose root is the folder `root`, each workspace's own manifest before its members'.
 * With no workspace it is empty, and nothing is read unless some manifest lies below the root. Offsets are into `read`'s texts.
 */
export async function readWorkspace(paths: string[], read: ReadTexts, root = ""): Promise<Member[]> {
  const parse = async (files: string[]): Promise<Manifest[]> =>
    files.length === 0 ? [] : Promise.all((await read(files)).map(({ path, text }) => readManifest(path, text)));
  const below = root ? paths.filter((path) => path.startsWith(`${root}/`)) : paths;
  const workspaces = MANIFESTS.map(async ([ecosystem, name]) => {
    const top = posix.join(root, name);
    const nested = below.filter((path) => path.endsWith(`/${name}`) && path !== top && !INSTALLED.test(path));
    if (nested.length === 0) return [];
    const tops = [top, ...(ecosystem === "npm" ? [posix.join(root, PNPM)] : [])].filter((path) => below.includes(path));
    const roots = await parse(tops);
    const members =
      ecosystem === "go"
        ? await parse(nested.filter((path) => !UNSEEN_BY_GO.test(path)))
        : await parse(membersOf(roots, name, nested));
    // Only Maven's modules may have modules of their own.
    for (let level = ecosystem === "maven" ? members : []; level.length > 0; members.push(...level)) {
      const known = new Set(members.map(({ path }) => path));
      level = await parse(membersOf(level, name, nested).filter((path) => !known.has(path)));
    }
    const own = roots.filter(({ path }) => path === top);
    return members.length === 0 ? [] : [...own, ...members].map((manifest) => memberOf(ecosystem, manifest, own[0]));
  });
  return (await Promise.all(workspaces)).flat();
}

export function memberOf(ecosystem: Ecosystem, manifest: Manifest, root?: Manifest): Member {
  const inherited = manifest.inheritsVersion ? root?.workspace?.version : manifest.parent?.version;
  const version = (manifest.versions[0] ?? inherited)?.value ?? null;
  return { ecosystem, path: posix.dirname(manifest.path).replace(/^\.$/, ""), name: manifest.name, version, manifest };
}

/** The same for a member and for every dependency on it. */
export const keyOf = (ecosystem: Ecosystem, name: string): string =>
  `${ecosystem} ${ecosystem === "python" ? normalisePythonName(name) : name}`;

/** Those of `paths` that are the manifests of a workspace's members. pnpm declares it in a second root file. */
export function membersOf(roots: Manifest[], name: string, paths: string[]): string[] {
  const globs = (negated: boolean): string[] =>
    roots.flatMap(({ path, workspace }) =>
      (workspace?.members ?? [])
        .filter((glob) => glob.startsWith("!") === negated)
        .map((glob) => posix.join(posix.dirname(path), glob.replace(/^!/, ""), name)),
    );
  // Members that are listed one by one are looked up, so that a long list costs no more than a glob.
  const listed = new Set(globs(false));
  const matches = picomatch([...listed].filter((glob) => picomatch.scan(glob).isGlob));
  const isExcluded = picomatch(globs(true));
  const own = new Set(roots.map(({ path }) => path));
  return paths.filter((path) => (listed.has(path) || matches(path)) && !isExcluded(path) && !own.has(path));
}
