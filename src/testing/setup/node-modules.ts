// The node_modules of the user's own checkout: whether they are what a commit asks for, and how a copy gets them.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { lstat, readFile, realpath, stat, symlink } from "node:fs/promises";
import { join, posix } from "node:path";
import { execa } from "execa";
import semver from "semver";
import { z } from "zod";
import { tryGit } from "../../base/git.ts";
import { readAt } from "../../base/tree.ts";
import type { Dependency } from "../../packages/types.ts";
import { installedBy, manifestOf, readTexts, upFrom } from "../project.ts";
import { dropCaches, type Install, packagesOf } from "./installs.ts";
import type { Wanted } from "./site.ts";

const names = z.record(z.string(), z.unknown()).optional().catch(undefined);
const entry = z.object({
  version: z.string().optional(),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  optional: z.boolean().optional(),
  peer: z.boolean().optional(),
  dependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});
const entries = z.record(z.string(), entry);
const npmLock = z.object({ packages: entries.optional(), dependencies: entries.optional().catch(undefined) });
type Entries = z.infer<typeof entries>;

const textOf = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");

function parsed<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

const versionIn = async (folder: string): Promise<string | undefined> =>
  parsed(entry.pick({ version: true }), await textOf(join(folder, "package.json")))?.version;

export async function hasFreshModules(wanted: Wanted): Promise<boolean> {
  const { dir, project, plan } = wanted;
  const modules = join(dir, plan.setupFolder, "node_modules");
  if (!existsSync(modules)) return false;
  // npm's own record of what it installed.
  const record = parsed(npmLock, await textOf(join(modules, ".package-lock.json")))?.packages ?? {};
  for (const folder of packagesOf(project, plan)) {
    for (const dependency of installedBy(manifestOf(project, folder))) {
      if (!(await isMet(wanted, record, folder, dependency))) return false;
    }
  }
  return (await matchesLock(wanted, record)) && (await hasPatches(wanted));
}

async function isMet(
  wanted: Wanted,
  record: Entries,
  folder: string,
  { name, requirement }: Dependency,
): Promise<boolean> {
  const { dir, commit, plan } = wanted;
  const path = upFrom(folder)
    .map((above) => posix.join(above, "node_modules", name))
    .find((path) => existsSync(join(dir, path)));
  if (!path) return false;
  const asked = requirement?.value.replace(/^npm:.+@/, "") ?? "*";
  const version = await versionIn(join(dir, path));
  if (semver.validRange(asked)) return !version || semver.satisfies(version, asked, { includePrerelease: true });
  // The other managers always write a lock file, which decides.
  if (plan.manager !== "npm" || /^[\w-]+$/.test(asked)) return true;
  const { integrity, resolved = "" } = record[posix.relative(plan.setupFolder, path)] ?? {};
  if (!/^(file:|\.)/.test(asked)) return resolved !== "" && resolved.endsWith(asked.replace(/^.*#/, "#"));
  const source = posix.join(folder, asked.replace(/^file:/, ""));
  const tarball = await readAt(dir, commit, source);
  if (tarball) return integrity === `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
  return (await realpath(join(dir, path))) === join(dir, source, ".").replace(/\/$/, "");
}

async function matchesLock(wanted: Wanted, record: Entries): Promise<boolean> {
  const { dir, commit, plan } = wanted;
  const inTop = (name: string): string => posix.join(plan.setupFolder, name);
  const files = { pnpm: ["pnpm-lock.yaml"], yarn: ["yarn.lock"] }[plan.manager ?? ""];
  const paths = (files ?? ["npm-shrinkwrap.json", "package-lock.json"]).map(inTop);
  const [[path, lock] = []] = await readTexts(dir, commit, paths);
  if (!path || lock === undefined) return !(await hasLeftovers(wanted, record));
  if (plan.manager === "pnpm") {
    // pnpm keeps a copy of the lock file that it installed, less the document about pnpm itself.
    const installed = (await textOf(join(dir, inTop("node_modules/.pnpm/lock.yaml")))).trim();
    return installed !== "" && lock.replaceAll("\r", "").trim().endsWith(installed);
  }
  if (plan.manager === "yarn") return isInstalledSince(wanted, [path]);

  const { packages, dependencies } = parsed(npmLock, lock) ?? {};
  const ofFirstFormat = Object.entries(dependencies ?? {}).map(
    ([name, each]) => [`node_modules/${name}`, each] as const,
  );
  if (!packages && !dependencies) return false;
  if (packages && Object.keys(record).some((folder) => !(folder in packages))) return false;
  for (const [folder, locked] of packages ? Object.entries(packages) : ofFirstFormat) {
    if (!folder.includes("node_modules/") || !locked.version) continue;
    const version = await versionIn(join(dir, inTop(folder)));
    const isMissing = !version && !locked.optional && !locked.peer;
    if (isMissing || (version && version.replace(/^v|\+.*/g, "") !== locked.version.replace(/\+.*/, ""))) return false;
    const source = ({ integrity, resolved }: Entries[string] = {}): string | undefined =>
      integrity?.startsWith("sha512") ? integrity : resolved?.split("#")[1];
    if (source(record[folder]) && source(locked) && source(record[folder]) !== source(locked)) return false;
  }
  return true;
}

/** Whether a package is installed that nothing asks for any more, and that the code may still use. */
async function hasLeftovers({ dir, project, plan }: Wanted, record: Entries): Promise<boolean> {
  // What a link leads to is shared with other projects.
  if ((await lstat(join(dir, plan.setupFolder, "node_modules"))).isSymbolicLink()) return false;
  const own = packagesOf(project, plan).map((folder) => manifestOf(project, folder));
  const asked = new Set([
    ...own.flatMap(({ name, dependencies }) => [name, ...dependencies.map(({ name }) => name)]),
    ...Object.values(record).flatMap((each) =>
      Object.keys({ ...each.dependencies, ...each.optionalDependencies, ...each.peerDependencies }),
    ),
  ]);
  return Object.keys(record).some(
    (path) => path.includes("node_modules/") && !asked.has(path.replace(/.*node_modules\//, "")),
  );
}

function hasPatches(wanted: Wanted): Promise<boolean> | boolean {
  const patches = wanted.project.files.filter((file) => /^(.*\/)?patches\/.*\.patch$/.test(file));
  return patches.length === 0 || isInstalledSince(wanted, patches);
}

/** Whether the checkout has these files as the commit does, and last installed after they were written. */
async function isInstalledSince({ dir, commit, plan }: Wanted, files: string[]): Promise<boolean> {
  if ((await tryGit(dir, ["diff", "--quiet", "--no-ext-diff", commit, "--", ...files])).exitCode !== 0) return false;
  const latest = async (paths: string[]): Promise<number> =>
    Math.max(
      ...(await Promise.all(
        paths.map((path) =>
          stat(join(dir, path)).then(
            ({ mtimeMs }) => mtimeMs,
            () => 0,
          ),
        ),
      )),
    );
  const records = [".yarn-integrity", ".yarn-state.yml", ".modules.yaml", ".package-lock.json"];
  const installed = await latest(records.map((name) => join(plan.setupFolder, "node_modules", name)));
  // An install may write the lock file last.
  return installed + 1000 >= (await latest(files));
}

/** Gives a copy the checkout's modules. `writes` is whether a build follows. */
export async function lendModules(
  { dir, project, plan }: Wanted,
  copy: string,
  install: Install,
  writes: boolean,
): Promise<true> {
  const hasLocal = manifestOf(project, plan.setupFolder).dependencies.some(({ isLocal }) => isLocal);
  // A link is quick, but what is written through it lands in the checkout, and links inside it lead back there.
  const byLink = !writes && !hasLocal && install.folders.length === 1;
  for (const folder of install.folders) {
    if (!existsSync(join(dir, folder)) || existsSync(join(copy, folder))) continue;
    const [from, to] = [await realpath(join(dir, folder)), join(copy, folder)];
    if (byLink) await symlink(from, to);
    else await execa("cp", ["-RPp", from, to]).then(() => dropCaches(to));
  }
  return true;
}
