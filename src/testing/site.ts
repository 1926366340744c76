import { existsSync } from "node:fs";
import { realpath, symlink } from "node:fs/promises";
import { join, posix } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { git, tryGit } from "../base/git.ts";
import { say } from "../messages/say.ts";
import { detectTests, type TestPlan } from "./detect.ts";
import type { Finished } from "./process.ts";
import { installedBy, manifestOf, type Project, readProject, upFrom, workspacesOf } from "./project.ts";
import type { TestJob } from "./types.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

/** A commit that is ready to be tested: the user's own checkout, or a copy. */
export interface Site {
  commit: string;
  root: string;
  inPlace: boolean;
  files: string[];
  plan: TestPlan;
  /** How the set-up ended, if it failed. */
  failedSetup: Finished | null;
  workspace: Workspace;
  run(line: string, timeoutMs: number): Promise<Finished>;
}

export interface Sites {
  /** Null when nothing shows how to test the commit. Opening another commit ends the use of the last. */
  open(commit: string, options: { timeoutMs: number; copy?: boolean }): Promise<Site | null>;
  close(): Promise<void>;
}

/** Makes sites only when a step asks, so that a replay makes none and a resumed run makes its own. */
export function createSites(job: TestJob): Sites {
  let workspace: Workspace | undefined;
  let last: Site | undefined;
  return {
    close: async () => workspace?.remove(),
    async open(commit, { timeoutMs, copy = false }) {
      if (last?.commit === commit && !copy) return last;
      last = undefined;
      const dir = await job.dir();
      const project = await readProject(dir, commit);
      const plan = detectTests(project, job.release.path, job.settings);
      if (!plan) return refuseBadManifest(project, job.release.path);
      workspace ??= await openWorkspace(dir, job.sandbox, job.signal);
      last = await prepare(job, workspace, { dir, commit, project, plan, timeoutMs, copy });
      return last;
    },
  };
}

function refuseBadManifest({ manifests }: Project, path: string): null {
  const [broken] = ["package.json", "pnpm-workspace.yaml"]
    .flatMap((name) => manifests.get(posix.join(path, name)) ?? [])
    .filter(({ problem }) => problem);
  if (!broken) return null;
  const problem = `${broken.path} is ${broken.problem}.`;
  throw new ReleaseError("bad_manifest", { problem, fix: "Mend it, so that its test script can be found." });
}

interface Wanted {
  dir: string;
  commit: string;
  project: Project;
  plan: TestPlan;
  timeoutMs: number;
  copy: boolean;
}

async function prepare(job: TestJob, workspace: Workspace, wanted: Wanted): Promise<Site> {
  const { dir, commit, project, plan, timeoutMs } = wanted;
  const installed = job.local && !job.sandbox && (await isInstalled(job, workspace, wanted));
  const inPlace = installed && !wanted.copy && commit === job.release.commit && (await isCleanAt(dir, commit));
  if (!inPlace) await workspace.checkOut(commit);
  const borrowed = !inPlace && installed && !job.settings.setup && (await borrow(wanted, workspace.copy));
  const root = inPlace ? dir : workspace.copy;
  const env: Record<string, string> = {
    ...environmentOf(plan, root, inPlace || borrowed ? dir : null),
    RELEASE_PATH: job.release.path || ".",
    // This moves pytest's cache out of the checkout. The option for that is an error where the cache is turned off.
    TOX_ENV_DIR: workspace.outbox,
  };
  if (!inPlace && plan.kind === "Cargo" && !job.settings.command)
    env.CARGO_TARGET_DIR = join(workspace.outbox, "target");

  let failedSetup: Finished | null = null;
  if (plan.setup && !inPlace && !borrowed) {
    if (commit === job.release.commit) await job.step.note(say("progress.running", { command: plan.setup }));
    const finished = await workspace.run(plan.setup, {
      cwd: join(root, plan.setupFolder),
      env,
      timeoutMs,
      isSetup: true,
    });
    if (finished.exitCode !== 0) failedSetup = finished;
  }
  const run: Site["run"] = (line, timeoutMs) => workspace.run(line, { cwd: join(root, plan.folder), env, timeoutMs });
  return { commit, root, inPlace, files: project.files, plan, failedSetup, workspace, run };
}

async function isInstalled(job: TestJob, workspace: Workspace, { dir, plan, timeoutMs }: Wanted): Promise<boolean> {
  // Nothing shows whether an unknown set-up has been done.
  if (plan.installed.length === 0) return !plan.setup;
  if (plan.installed.every((path) => existsSync(join(dir, path)))) return !job.settings.setup || plan.kind !== "Go";
  if (plan.kind !== "Python" || job.settings.setup) return false;
  // An environment that is active, wherever it lies.
  return (await workspace.run("python3 -c 'import pytest'", { cwd: workspace.outbox, timeoutMs })).exitCode === 0;
}

/** What is uncommitted, apart from installed dependencies, which not everyone ignores. */
export const uncommitted = (dir: string): Promise<string> =>
  git(dir, ["status", "--porcelain", "--untracked-files=normal", "--", ":/", ":!node_modules", ":!.venv"]);

async function isCleanAt(dir: string, commit: string): Promise<boolean> {
  const { stdout } = await tryGit(dir, ["rev-parse", "--is-inside-work-tree", "HEAD"]);
  return `${stdout}` === `true\n${commit}\n` && !(await uncommitted(dir));
}

/** Lends a copy the dependencies of the user's checkout, if its commit asks for the same ones. */
async function borrow({ dir, commit, project, plan }: Wanted, copy: string): Promise<boolean> {
  if (plan.kind === "Python") return true;
  const modules = posix.join(plan.setupFolder, "node_modules");
  if (plan.kind !== "Node" || !existsSync(join(dir, modules))) return false;
  // A workspace's links would lead back to the checkout's own code.
  if (workspacesOf(project, plan.setupFolder).length > 0) return false;
  const needs = (of: Project): string =>
    JSON.stringify(
      installedBy(manifestOf(of, plan.setupFolder)).map(({ name, requirement }) => [name, requirement?.value]),
    );
  const { scripts, dependencies } = manifestOf(project, plan.setupFolder);
  const builds = [scripts.prepare, scripts.install, scripts.postinstall].some(
    (body) => body && !body.startsWith("husky"),
  );
  if (builds || dependencies.some(({ isLocal }) => isLocal)) return false;
  if (needs(project) !== needs(await readProject(dir, "HEAD"))) return false;
  const locks = project.files.filter(
    (file) => /(-lock\.(json|yaml)|yarn\.lock)$/.test(file) && posix.dirname(file) === (plan.setupFolder || "."),
  );
  // A release changes the package's own version in its lockfile.
  const sameLocks = ["diff", "--quiet", "--no-ext-diff", '-I^ \\{2,6\\}"version":', commit, "--", ...locks];
  if (locks.length > 0 && (await tryGit(dir, sameLocks)).exitCode !== 0) return false;
  if (!existsSync(join(copy, modules))) await symlink(await realpath(join(dir, modules)), join(copy, modules));
  return true;
}

/** `lender` is the user's checkout, when its dependencies are used. */
function environmentOf(plan: TestPlan, root: string, lender: string | null): Record<string, string> {
  const folder = join(root, plan.folder);
  const programs = [
    ...upFrom(plan.folder).map((above) => join(root, above, "node_modules/.bin")),
    join(lender ?? root, plan.folder, ".venv/bin"),
  ];
  return {
    PATH: [...programs, process.env.PATH].join(":"),
    PYTHONDONTWRITEBYTECODE: "1",
    // The package may be installed too, from another commit.
    ...(plan.kind === "Python" && lender ? { PYTHONPATH: `${join(folder, "src")}:${folder}` } : {}),
  };
}
