import { createHash } from "node:crypto";
import { lstat, mkdir, realpath, rename, rm } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { git } from "../../base/git.ts";
import { isInstall } from "../ci/commands.ts";
import type { TestPlan } from "../detect.ts";
import { manifestOf, type Project, readTexts, workspacesOf } from "../project.ts";
import { quote } from "../shell.ts";
import type { Workspace } from "./workspace.ts";

/** What a set-up installs, as far as it can serve another commit. */
export interface Install {
  /** Equal for commits that would install the same. */
  key: string;
  /** Where it lies, from the repository's root. */
  folders: string[];
  /** The part of the set-up that depends on the commit's own code, and so runs for each. */
  rest: string;
}

const NODE_INPUT =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|\.(npm|yarn)rc(\.yml)?|\.pnpmfile\.\w+)$|\.patch$/;
const PYTHON_INPUT = /(^|\/)(pyproject\.toml|setup\.(py|cfg)|[^/]*(requirements|constraints).*\.txt)$/;
const INSTALL_FIELD = /dependenc|^(name|bin|overrides|resolutions|workspaces|pnpm|packageManager)$/i;
const GIT_HOOKS = /^(npx )?(husky|simple-git-hooks|lefthook|only-allow)\b[^&;]*$/;
// Tools keep what they compiled here.
const CACHES = [".cache", ".vite", ".vitest", ".tmp"];
const MAX_KEPT = 3;

/** The folder of the set-up, and those of its workspace's members. */
export const packagesOf = (project: Project, { setupFolder }: TestPlan): string[] => [
  setupFolder,
  ...workspacesOf(project, setupFolder),
];

/** Null where nothing shows what the set-up depends on. Go and Cargo keep caches of their own. */
export async function installOf(
  dir: string,
  commit: string,
  project: Project,
  plan: TestPlan,
): Promise<Install | null> {
  const { kind, setup, setupFolder } = plan;
  if (!setup) return null;
  const keyOf = async (isInput: (path: string) => boolean, more: unknown): Promise<string> => {
    const entries = (await git(dir, ["ls-tree", "-rz", "--full-tree", commit])).split("\0");
    const inputs = entries.filter((entry) => isInput(entry.slice(entry.indexOf("\t") + 1)));
    return createHash("sha256")
      .update(JSON.stringify([setup, setupFolder, inputs, more]))
      .digest("hex");
  };
  // pip skips what is there, and builds the project itself again.
  if (kind === "Python" && setup.startsWith("python3 -m venv")) {
    const key = await keyOf((path) => PYTHON_INPUT.test(path), null);
    return { key, folders: [posix.join(setupFolder, ".venv")], rest: setup };
  }
  const [first = "", ...later] = setup.split(" && ");
  const packages = packagesOf(project, plan);
  const isNative = packages.some((folder) => project.files.includes(posix.join(folder, "binding.gyp")));
  const isPlain = isInstall(first.replace(/^YARN_\S+ /, "")) && !/[;|&\n]/.test(first);
  if (kind !== "Node" || isNative || !isPlain) return null;

  const manifests = await readTexts(
    dir,
    commit,
    packages.map((folder) => posix.join(folder, "package.json")),
  );
  const locals = packages.flatMap((folder) =>
    manifestOf(project, folder).dependencies.flatMap(({ isLocal, requirement }) =>
      isLocal ? posix.join(folder, requirement?.value.replace(/^\w+:/, "") ?? "", "/") : [],
    ),
  );
  const isInput = (path: string): boolean =>
    NODE_INPUT.test(path) || locals.some((local) => `${path}/`.startsWith(local));
  const scripts = first.includes("--ignore-scripts") ? [] : installScripts(project, plan);
  return {
    key: await keyOf(
      isInput,
      [...manifests].map(([path, text]) => [path, installFields(text)]),
    ),
    folders: packages.map((folder) => posix.join(folder, "node_modules")),
    rest: [...scripts, ...later].join(" && "),
  };
}

function installFields(text: string): unknown {
  try {
    return Object.entries(JSON.parse(text)).filter(([field]) => INSTALL_FIELD.test(field));
  } catch {
    return text;
  }
}

/** The commands by which an install builds the project's own packages. */
function installScripts(project: Project, plan: TestPlan): string[] {
  const [root = "", ...members] = packagesOf(project, plan);
  return [...members, root].flatMap((folder) => {
    const { scripts } = manifestOf(project, folder);
    return ["preinstall", "install", "postinstall", "prepare"]
      .filter((name) => scripts[name] && !GIT_HOOKS.test(scripts[name]))
      .map((name) => `(cd ${quote(posix.relative(root, folder) || ".")} && ${plan.manager} run ${name})`);
  });
}

/** Keeps the last few installs while the copy is replaced. */
export interface Shelf {
  /** Tells it what the copy now holds. */
  hold(install: Install): void;
  /** Takes that out of the copy, before the copy goes. */
  putAway(): Promise<void>;
  /** Moves an equal install into the copy, if there is one. */
  restore(install: Install): Promise<boolean>;
}

export function createShelf({ copy, shelf }: Workspace): Shelf {
  const kept = new Set<string>();
  let held: Install | null = null;
  return {
    hold(install) {
      held = install;
    },
    async putAway() {
      if (!held) return;
      const { key, folders } = held;
      held = null;
      await rm(join(shelf, key), { recursive: true, force: true });
      await mkdir(join(shelf, key), { recursive: true });
      const present = await Promise.all(folders.map((folder) => isOwnFolder(join(copy, folder))));
      if (!present[0]) return;
      for (const [index, folder] of folders.entries()) {
        if (present[index]) await rename(join(copy, folder), join(shelf, key, `${index}`));
      }
      kept.add(key);
      for (const old of [...kept].slice(0, -MAX_KEPT)) {
        kept.delete(old);
        await rm(join(shelf, old), { recursive: true, force: true });
      }
    },
    async restore({ key, folders }) {
      if (!kept.delete(key)) return false;
      for (const [index, folder] of folders.entries()) {
        const [from, to] = [join(shelf, key, `${index}`), join(copy, folder)];
        if (!(await isOwnFolder(from))) continue;
        if (!(await isOwnFolder(dirname(to))) || (await lstat(to).catch(() => null))) return false;
        await rename(from, to);
        await dropCaches(to);
      }
      return true;
    },
  };
}

export async function dropCaches(modules: string): Promise<void> {
  for (const name of CACHES) await rm(join(modules, name), { recursive: true, force: true });
}

/** The repository's commands can leave links in the copy, and these moves happen outside the sandbox. */
const isOwnFolder = async (path: string): Promise<boolean> =>
  !!(await lstat(path).catch(() => null))?.isDirectory() && (await realpath(path)) === path;
