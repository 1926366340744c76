import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { guessBuild, hasIgnoredFiles, isCleanAt, usesBuildOutput } from "./checkout.ts";
import type { TestPlan } from "./detect.ts";
import { type Install, installOf, packagesOf, type Shelf } from "./installs.ts";
import { hasFreshModules, lendModules } from "./node-modules.ts";
import { type Finished, tailOf } from "./process.ts";
import { needsCorepack } from "./programs.ts";
import { manifestOf, upFrom } from "./project.ts";
import { missingFromPython } from "./python-env.ts";
import { exporting } from "./shell.ts";
import type { Site, Wanted } from "./site.ts";
import { chooseToolchain } from "./toolchain.ts";
import type { TestJob } from "./types.ts";
import type { Workspace } from "./workspace.ts";

/** Where a commit's commands run, and with what. */
interface Setting {
  root: string;
  /** Whether the dependencies are those of the user's checkout. */
  borrows: boolean;
  toolchain: string[];
}

/** Chooses between the user's checkout and a copy, and gets the commit its own dependencies. */
export async function prepare(job: TestJob, workspace: Workspace, shelf: Shelf, wanted: Wanted): Promise<Site> {
  const { dir, commit, project, plan, timeoutMs } = wanted;
  const isUsers = job.local && !job.sandbox;
  const setting: Setting = { root: dir, borrows: isUsers, toolchain: [] };
  const runIn = (folder: string, line: string, isSetup = true, ms = timeoutMs): Promise<Finished> =>
    // The workflow's variables are set inside the sandbox, where LD_PRELOAD and its like can do no harm.
    workspace.run(exporting(plan.env) + line, {
      ...{ cwd: folder, timeoutMs: ms, isSetup },
      ...environmentOf(job, workspace, wanted, setting),
    });
  const ask = (line: string): Promise<Finished> => runIn(workspace.outbox, line, false);
  const newCopy = async (): Promise<void> => {
    await shelf.putAway();
    await workspace.checkOut(commit);
    setting.root = workspace.copy;
  };

  const [install, usesOutput] = await Promise.all([installOf(dir, commit, project, plan), usesBuildOutput(wanted)]);
  const build = plan.build ?? (usesOutput && !plan.isAsInCi && !job.settings.setup ? guessBuild(wanted) : null);
  const writes = !!build || (plan.kind === "Node" && !!install?.rest);
  const mayStay =
    isUsers &&
    !(wanted.copy || writes || usesOutput || plan.mayOverwrite) &&
    commit === job.release.commit &&
    (await isCleanAt(dir, commit)) &&
    !(job.settings.setup && (await hasIgnoredFiles(dir)));
  if (!mayStay) await newCopy();

  const toolchain = await chooseToolchain(wanted, job.sandbox, (line) => runIn(join(setting.root, plan.folder), line));
  setting.toolchain = toolchain.programs;
  const lacks = [
    ...toolchain.lacks,
    ...(await fetchManager(plan, build, (line) => runIn(join(setting.root, plan.folder), line))),
  ];
  const missing = isUsers ? await missingFromCheckout(job, wanted, ask) : null;
  const inPlace = mayStay && missing?.length === 0;
  if (mayStay && !inPlace) await newCopy();
  const canBorrow = missing?.length === 0 && !job.settings.setup;

  async function setUp(setup: string): Promise<Finished | null> {
    const run = (line: string): Promise<Finished> => runIn(join(workspace.copy, plan.setupFolder), line);
    if (canBorrow && plan.kind === "Python") return null;
    setting.borrows = false;
    if (install && (await reuse(install, canBorrow))) {
      if (!install.rest || (await run(install.rest)).exitCode === 0) return null;
      // Perhaps only a whole install runs these in the right order.
      await workspace.checkOut(commit);
    }
    if (commit === job.release.commit) await job.step.note(say("progress.running", { command: setup }));
    const finished = await run(setup);
    if (finished.exitCode === 0) return null;
    if (!missing?.length) return finished;
    // The user's Python may yet pass the tests. If it does not, that says nothing.
    await workspace.checkOut(commit);
    setting.borrows = true;
    lacks.push(say("place.packages", { packages: missing, command: setup }));
    return null;
  }

  async function reuse(install: Install, fromCheckout: boolean): Promise<boolean> {
    if (await shelf.restore(install)) return true;
    const hasLinks =
      packagesOf(project, plan).length > 1 ||
      manifestOf(project, plan.setupFolder).dependencies.some(({ isLocal }) => isLocal);
    if (fromCheckout) await lendModules(dir, workspace.copy, install.folders, !writes && !hasLinks);
    return fromCheckout;
  }

  const failedSetup = plan.setup && !inPlace ? await setUp(plan.setup) : null;
  if (install && !inPlace && !failedSetup) shelf.hold(install);

  let built: Finished | undefined;
  const run: Site["run"] = async (line, ms) => {
    // Like the set-up, a build may download. It is part of the run, since a broken one is the commit's fault.
    if (build && built?.exitCode !== 0) built = await runIn(setting.root, build, true, ms);
    return built && built.exitCode !== 0 ? built : runIn(join(setting.root, plan.folder), line, false, ms);
  };
  const command = plan.build ? `${plan.build} && ${plan.command}` : plan.command;
  return {
    commit,
    root: setting.root,
    inPlace,
    files: project.files,
    plan: { ...plan, command },
    failedSetup,
    lacks,
    workspace,
    run,
  };
}

type Run = (line: string) => Promise<Finished>;

/** The packages that the user's checkout lacks for this commit, or null if its dependencies cannot be used at all. */
async function missingFromCheckout(job: TestJob, wanted: Wanted, run: Run): Promise<string[] | null> {
  const { dir, plan } = wanted;
  // Nothing shows whether an unknown set-up has been done.
  if (plan.installed.length === 0) return plan.setup ? null : [];
  const isThere = plan.installed.every((path) => existsSync(join(dir, path)));
  if (plan.kind === "Node") return (await hasFreshModules(wanted)) ? [] : null;
  if (plan.kind === "Python" && !job.settings.setup) return missingFromPython(wanted, run);
  // The other build tools notice for themselves what is stale.
  return isThere && !(job.settings.setup && (plan.kind === "Go" || plan.kind === "Python")) ? [] : null;
}

/** Has Corepack download the package manager now, since the tests may have no network. */
async function fetchManager({ manager = "npm", line }: TestPlan, build: string | null, run: Run): Promise<Said[]> {
  const isUsed = [build, ...line].some((piece) =>
    typeof piece === "string" ? piece.includes(manager) : piece?.head.includes(manager),
  );
  if (!isUsed || manager === "npm" || !needsCorepack(manager)) return [];
  const { exitCode, log } = await run(`${manager} --version`);
  const reason = /^\w*Error\b.*/m.exec(log)?.[0] ?? log;
  return exitCode === 0 ? [] : [say("place.manager", { manager, reason: tailOf(reason, 200) })];
}

function environmentOf(
  job: TestJob,
  { copy, outbox }: Workspace,
  { dir, project, plan }: Wanted,
  { root, borrows, toolchain }: Setting,
): { env: Record<string, string>; programs: string[] } {
  const folder = join(root, plan.folder);
  const pnpm = plan.jobs[0]?.versions.find(({ tool, version }) => tool === "pnpm" && /^\d[\d.]*$/.test(version));
  const isPinned = !!manifestOf(project, plan.setupFolder).packageManager;
  return {
    programs: [
      ...upFrom(plan.folder).map((above) => join(root, above, "node_modules/.bin")),
      join(borrows ? dir : root, plan.folder, ".venv/bin"),
      ...toolchain,
    ],
    env: {
      RELEASE_PATH: job.release.path || ".",
      PYTHONDONTWRITEBYTECODE: "1",
      // This moves pytest's cache out of the checkout. The option for that is an error where the cache is turned off.
      TOX_ENV_DIR: outbox,
      // pnpm would reinstall what it finds moved, even through a link into the checkout.
      pnpm_config_verify_deps_before_run: "false",
      ...(pnpm && !isPinned && plan.manager === "pnpm" && { COREPACK_WANTS: `@${pnpm.version}` }),
      // The package may be installed too, from another commit.
      ...(plan.kind === "Python" && borrows && { PYTHONPATH: `${join(folder, "src")}:${folder}` }),
      ...(plan.kind === "Cargo" &&
        root === copy &&
        !job.settings.command &&
        !plan.build && { CARGO_TARGET_DIR: join(outbox, "target") }),
      ...(!job.settings.setup && plan.setup?.includes("bundle install") && { BUNDLE_PATH: join(outbox, "gems") }),
    },
  };
}
