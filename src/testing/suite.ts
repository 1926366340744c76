import { resolve } from "node:path";
import { failureOf } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import { addUp, type Totals } from "./collect.ts";
import { areEmpty, endingOf, lackOf, mendToolchain, problemsOf, SETTINGS, uninstalled } from "./endings.ts";
import { type Execution, execute, relativeTo, type Suspect } from "./execute.ts";
import { type Finished, tailOf } from "./process.ts";
import { type FailedCase, readReport } from "./reports/read.ts";
import { type Site, type Sites, uncommitted } from "./site.ts";
import type { TestJob } from "./types.ts";

/** One run of a whole suite, as it is logged. */
export interface SuiteRun extends Totals {
  failures: Suspect[];
  retried: Suspect[];
  /** Why nothing can be said of the tests. */
  notRun: string | null;
  /** Null when reports were only read. */
  command: string | null;
  counted: boolean;
  log: string;
  warnings: string[];
}

export const DEFAULT_TIMEOUT_MS = 20 * 60_000;

const notRun = (why: string | null, log = ""): SuiteRun => ({
  ...addUp<Execution>([]),
  ...{ notRun: why, command: null, counted: false, log, warnings: [] },
});

export async function runSuite(job: TestJob, sites: Sites): Promise<SuiteRun> {
  const timeoutMs = job.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  let site: Site | null;
  try {
    site = await sites.open(job.release.commit, { timeoutMs });
  } catch (error) {
    job.signal.throwIfAborted();
    const { problem, fix } = failureOf(error);
    return notRun(`${problem} ${fix}`);
  }
  if (!site) return notRun(`No test command was found. Set tests.command ${SETTINGS}.`);
  if (site.failedSetup) return setupFailed(job, site, site.failedSetup, timeoutMs);

  const { command, warnings } = site.plan;
  await job.step.note(say("progress.running", { command }));
  const run = await execute(site, { globs: job.settings.reports ?? [], timeoutMs });
  const lacking = uninstalled(site, run) ?? (run.failed === 0 && lackOf(run, run.counted && run.passed === 0));
  if (lacking) return notRun(`\`${command}\` lacks something here (${lacking}). ${mendToolchain(job)}`, run.log);

  if (await areEmpty(job, run)) run.passed = 0;

  const dirtied = site.inPlace && (await uncommitted(site.root));
  // A bare repository has no working tree to ask about.
  const untested = job.local && !site.inPlace && (await uncommitted(await job.dir()).catch(() => ""));
  return bounded({
    ...addUp([run]),
    notRun: null,
    counted: run.counted,
    log: run.log,
    command,
    problems: [...run.problems, ...problemsOf(command, run, timeoutMs)],
    warnings: [
      ...warnings,
      ...(run.counted
        ? []
        : [
            `\`${command}\` counts by its exit code, so there are no counts. Name its reports in tests.reports ${SETTINGS}.`,
          ]),
      ...(untested ? ["Uncommitted changes were not tested, and are no part of this release."] : []),
      ...(dirtied
        ? [
            `The tests changed files in the checkout: ${clip(dirtied.replace(/^.../gm, "").replaceAll("\n", ", "), 300)}.`,
          ]
        : []),
      ...(!site.inPlace && !job.settings.setup && site.files.includes(".gitmodules")
        ? [`Submodules were not checked out. Fetch them in tests.setup ${SETTINGS}.`]
        : []),
    ],
  });
}

function setupFailed(job: TestJob, { plan }: Site, setup: Finished, timeoutMs: number): SuiteRun {
  const lacking = lackOf(setup, false);
  if (lacking) return notRun(`\`${plan.setup}\` lacks something here (${lacking}). ${mendToolchain(job)}`, setup.log);
  const ending = `set-up \`${plan.setup}\` ${endingOf(setup, timeoutMs)}.`;
  if (job.settings.setup)
    return { ...notRun(null, setup.log), command: plan.setup, problems: [`The ${ending}\n${tailOf(setup.log)}`] };
  const run = notRun(`The guessed ${ending} Set tests.setup ${SETTINGS}.`, setup.log);
  return { ...run, warnings: setup.log.trim() ? [`The set-up ended with: ${tailOf(setup.log, 500)}`] : [] };
}

/** Reads the reports of a run that happened elsewhere. */
export async function readReports(job: TestJob): Promise<SuiteRun> {
  const dir = await job.dir();
  const suspectOf = (test: FailedCase): Suspect => ({
    ...test,
    file: test.file && relativeTo(dir, test.file),
    runner: null,
    folder: "",
    isFile: false,
  });
  const reports = [];
  for (const file of new Map(job.reports.map((file) => [resolve(file), file])).values()) {
    const report = await readReport(file, { exitCode: 0 });
    reports.push({ ...report, failures: report.failures.map(suspectOf), retried: report.retried.map(suspectOf) });
  }
  const totals = addUp(reports);
  if (totals.passed + totals.failed + totals.problems.length === 0) totals.problems.push("No test was executed.");
  const warnings = [
    "Test results were read from reports. Their run is assumed to be of this commit and to have ended with exit code 0.",
  ];
  return bounded({ ...notRun(null), ...totals, counted: true, warnings });
}

const MAX_FAILURES = 100;

/** Keeps a run small enough to log: the first failures whole, and the start of the others. */
function bounded(run: SuiteRun): SuiteRun {
  const trim = (tests: Suspect[], most: number, whole: number): Suspect[] =>
    tests
      .slice(0, most)
      .map((test, index) => ({ ...test, message: index < whole ? test.message : clip(test.message, 300) }));
  return {
    ...run,
    failures: trim(run.failures, MAX_FAILURES, 12),
    retried: trim(run.retried, 20, 0),
    modules: run.modules.map((name) => clip(name, 100)),
  };
}
