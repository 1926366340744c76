import { posix } from "node:path";
import { remembering } from "../base/remember.ts";
import type { Document, Value } from "./document.ts";
import { cargoToml } from "./kinds/cargo.ts";
import { goMod } from "./kinds/go.ts";
import { gradleProperties, requirementsTxt, setupCfg, versionFile } from "./kinds/lines.ts";
import { packageJson, pnpmWorkspace } from "./kinds/npm.ts";
import { chartYaml, msbuildProject, pomXml } from "./kinds/others.ts";
import { pyprojectToml } from "./kinds/python.ts";
import { parseJson, parseToml, parseXml, parseYaml } from "./parsers.ts";
import type { Facts, Manifest } from "./types.ts";

type Read = (text: string) => Partial<Manifest> | Promise<Partial<Manifest>>;
type Kind = [name: RegExp, read: Read];

const parsed =
  (parse: (text: string) => Promise<Document>, read: (root: Value) => Facts): Read =>
  async (text) => {
    const { root, problem } = await parse(text);
    return { ...read(root), problem };
  };

const WITH_VERSION: Kind[] = [
  [/^package\.json$/, parsed(parseJson, packageJson)],
  [/^pyproject\.toml$/, parsed(parseToml, pyprojectToml)],
  [/^setup\.cfg$/, setupCfg],
  [/^Cargo\.toml$/, parsed(parseToml, cargoToml)],
  [/^pom\.xml$/, parsed(parseXml, pomXml)],
  [/^gradle\.properties$/, gradleProperties],
  [/\.(cs|fs|vb)proj$|^Directory\.\w+\.props$/, parsed(parseXml, msbuildProject)],
  [/^Chart\.yaml$/, parsed(parseYaml, chartYaml)],
  [/^version(\.txt)?$/i, versionFile],
];
const KINDS: Kind[] = [
  ...WITH_VERSION,
  [/^go\.mod$/, goMod],
  [/^pnpm-workspace\.yaml$/, parsed(parseYaml, pnpmWorkspace)],
  [/requirements[\w-]*\.txt$/, requirementsTxt],
];

const readerOf = (kinds: Kind[], path: string): Read | undefined =>
  kinds.find(([name]) => name.test(posix.basename(path)))?.[1];

/** Whether a file of this name has a place for its package's version. */
export const canHoldVersion = (path: string): boolean => readerOf(WITH_VERSION, path) !== undefined;

export const emptyManifest = (path: string): Manifest => ({
  path,
  problem: null,
  name: null,
  versions: [],
  inheritsVersion: false,
  isPrivate: false,
  isPublishable: true,
  dependencies: [],
  scripts: {},
  workspace: null,
  packageManager: null,
  parent: null,
  python: null,
});

// A release reads a manifest for its name, its version and what depends on it, and again at earlier releases.
const MANIFESTS_KEPT = 2000;

const remembered = remembering(async (key): Promise<Manifest> => {
  const path = key.slice(0, key.indexOf("\0"));
  return { ...emptyManifest(path), ...(await readerOf(KINDS, path)?.(key.slice(path.length + 1))) };
}, MANIFESTS_KEPT);

/** Bad syntax is given as `problem`, never thrown. A file of no known kind says nothing. Offsets are into `text`. */
export const readManifest = (path: string, text: string): Promise<Manifest> => remembered(`${path}\0${text}`);
