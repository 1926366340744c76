import { resolve } from "node:path";
import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import type { TestPlan } from "../detect.ts";
import { type Finished, type Run, tailOf } from "../process.ts";
import { exporting } from "../shell.ts";
import type { TestJob } from "../types.ts";
import { buildOutputOf, builtByHand, guessBuild, hasIgnoredFiles, isCleanAt, missingFromCheckout } from "./checkout.ts";
import { environmentOf, type Setting } from "./environment.ts";
import { type Install, installOf, type Shelf } from "./installs.ts";
import { lendModules } from "./node-modules.ts";
import { needsCorepack } from "./programs.ts";
import type { Site, Wanted } from "./site.ts";
import { chooseToolchain } from "./toolchain.ts";
import type { Workspace } from "./workspace.ts";

/** Chooses between the user's checkout and a copy, and gets the commit its own dependencies. */
export async function prepare(job: TestJob, workspace: Workspace, shelf: Shelf, wanted: Wanted): Promise<Site> {
  const { dir, commit, project, plan } = wanted;
  const isUsers = job.local && !job.sandbox;
  const setting: Setting = { root: dir, borrows: isUsers, toolchain: [] };
  const runIn =
    (folder: string, isSetup: boolean, timeoutMs = wanted.timeoutMs): Run =>
    (line) =>
      // The workflow's variables are set inside the sandbox, where LD_PRELOAD and its like can do no harm.
      workspace.run(exporting(plan.env) + line, {
        ...{ cwd: resolve(setting.root, folder), timeoutMs, isSetup },
        ...environmentOf(job, workspace, wanted, setting),
      });
  async function newCopy(): Promise<void> {
    await shelf.putAway();
    await workspace.checkOut(commit);
    setting.root = workspace.copy;
  }

  const [install, outputs] = await Promise.all([installOf(dir, commit, project, plan), buildOutputOf(wanted)]);
  const usesOutput = outputs.length > 0;
  const build = plan.build ?? (usesOutput && !job.settings.setup ? guessBuild(wanted) : null);
  const writes = !!build || (plan.kind === "Node" && !!install?.rest);
  const mayStay = isUsers && !(writes || usesOutput) && (await suitsCheckout(job, wanted));
  if (!mayStay) await newCopy();

  const toolchain = await chooseToolchain(wanted, job.sandbox, runIn(plan.folder, true));
  setting.toolchain = toolchain.programs;
  const lacks = [...toolchain.lacks, ...(await fetchManager(plan, build, runIn(plan.folder, true)))];
  const folders = writes || job.settings.setup ? [] : builtByHand(wanted, outputs);
  if (isUsers && folders.length > 0) lacks.push(say("place.output", { folders }));
  const missing = isUsers ? await missingFromCheckout(job, wanted, runIn(workspace.outbox, false)) : null;
  const inPlace = mayStay && missing?.length === 0;
  if (mayStay && !inPlace) await newCopy();

  const canBorrow = missing?.length === 0 && !job.settings.setup;
  let failedSetup: Finished | null = null;
  if (plan.setup && !inPlace && !(canBorrow && plan.kind === "Python")) {
    setting.borrows = false;
    const reuse = async (install: Install): Promise<boolean> =>
      (await shelf.restore(install)) || (canBorrow && (await lendModules(wanted, workspace.copy, install, writes)));
    const run = runIn(plan.setupFolder, true);
    const isReused = !!install && (await reuse(install));
    if (!isReused || (install.rest && (await run(install.rest)).exitCode !== 0)) {
      // Perhaps only a whole install runs the packages' scripts in the right order.
      if (isReused) await newCopy();
      if (commit === job.release.commit) await job.step.note(say("progress.running", { command: plan.setup }));
      const finished = await run(plan.setup);
      if (finished.exitCode !== 0) failedSetup = finished;
    }
    if (install && !failedSetup) shelf.hold(install);
    // The user's Python may yet pass the tests. If it does not, that says nothing.
    if (failedSetup && missing?.length) {
      await newCopy();
      [failedSetup, setting.borrows] = [null, true];
      lacks.push(say("place.packages", { packages: missing, command: plan.setup }));
    }
  }

  let built: Finished | undefined;
  async function run(line: string, timeoutMs: number): Promise<Finished> {
    // Like the set-up, a build may download. It is part of the run, since a broken one is the commit's fault.
    if (build && built?.exitCode !== 0) built = await runIn("", true, timeoutMs)(build);
    return built && built.exitCode !== 0 ? built : runIn(plan.folder, false, timeoutMs)(line);
  }
  const shown = { ...plan, command: plan.build ? `${plan.build} && ${plan.command}` : plan.command };
  return { commit, root: setting.root, inPlace, files: project.files, plan: shown, failedSetup, lacks, workspace, run };
}

const suitsCheckout = async (job: TestJob, { dir, commit, plan, copy }: Wanted): Promise<boolean> =>
  !copy &&
  !plan.mayOverwrite &&
  commit === job.release.commit &&
  (await isCleanAt(dir, commit)) &&
  !(job.settings.setup && (await hasIgnoredFiles(dir)));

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
