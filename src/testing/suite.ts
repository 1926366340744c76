import { resolve } from "node:path";
import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import { addUp, type Totals } from "./collect.ts";
import { excuseFor, isDiskFull, isTelling, type Place } from "./diagnosis/excuses.ts";
import { haltOfSetup, haltOfTests, ownProblems } from "./diagnosis/halt.ts";
import { areEmpty, cutShort, endingOf, lackOf, problemsOf, uninstalled } from "./endings.ts";
import { type Execution, execute, relativeTo, type Suspect } from "./execute.ts";
import type { Problem } from "./problems.ts";
import { type Finished, tailOf } from "./process.ts";
import { type FailedCase, readReport } from "./reports/read.ts";
import { uncommitted } from "./setup/checkout.ts";
import { lacksOf } from "./setup/place.ts";
import type { Site, Sites } from "./setup/site.ts";
import type { TestJob } from "./types.ts";

/** One run of a whole suite, as it is logged. */
export interface SuiteRun extends Omit<Totals, "problems"> {
  /** A string comes from a report. */
  problems: (Problem | string)[];
  failures: Suspect[];
  retried: Suspect[];
  /** Why nothing can be said of the tests. */
  notRun: Said | null;
  /** Null when reports were only read. */
  command: string | null;
  counted: boolean;
  log: string;
  warnings: Said[];
  /** The command itself, when it failed for more than its failed tests. */
  halt?: Suspect;
  /** How many more chances a test gets that has never passed. It is logged, since older recordings hold no such runs. */
  chances?: number;
}

export const DEFAULT_TIMEOUT_MS = 20 * 60_000;
// With its first three runs, a test that fails every other time at random is then missed once in 256.
const CHANCES = 5;

const notRun = (why: Said | null, log = ""): SuiteRun => ({
  ...addUp<Execution>([]),
  ...{ notRun: why, command: null, counted: false, log, warnings: [] },
});

const sayLacking = ({ sandbox }: TestJob, command: string, lack: string): Said =>
  say("untested.lacking", { command, lack, sandboxed: !!sandbox });

// A script of the repository's own may have been deleted, which bisection can show.
const OWN_SCRIPT = /^[\w.-]+\/\S+: /;
const SOUND: Place = { lacks: [], diskFull: false };
const placeOf = async (site: Site): Promise<Place> => ({
  diskFull: await isDiskFull(site),
  lacks: await lacksOf(site),
});

export async function runSuite(job: TestJob, sites: Sites): Promise<SuiteRun> {
  const timeoutMs = job.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  let site: Site | null;
  try {
    site = await sites.open(job.release.commit, { timeoutMs });
  } catch (error) {
    job.signal.throwIfAborted();
    const { problem, fix } = failureOf(error);
    return notRun(say("untested.no_site", { problem, fix }));
  }
  if (!site) return notRun(say("untested.no_command"));
  if (site.failedSetup) return setupFailed(job, site, site.failedSetup, timeoutMs);

  const { command, warnings } = site.plan;
  await job.step.note(say("progress.running", { command }));
  const run = await execute(site, { globs: job.settings.reports ?? [], timeoutMs });
  const lacking = uninstalled(site, run) ?? (run.failed === 0 && lackOf(run, run.counted && run.passed === 0));
  if (lacking && !OWN_SCRIPT.test(lacking)) return notRun(sayLacking(job, command, lacking), run.log);

  if (await areEmpty(job, run)) run.passed = 0;
  const problems = problemsOf(command, run, timeoutMs);
  const place = run.failed + run.problems.length + problems.length > 0 ? await placeOf(site) : SOUND;
  const halt = problems.length + ownProblems(run).length > 0 ? haltOfTests(command, run, place) : undefined;
  if (halt && lacking) halt.excuse = { cause: sayLacking(job, command, lacking), covers: "unproved" };

  const dirtied = site.inPlace && (await uncommitted(site.root));
  // A bare repository has no working tree to ask about.
  const untested = job.local && !site.inPlace && (await uncommitted(await job.dir()).catch(() => ""));
  return bounded({
    ...addUp([run]),
    notRun: null,
    counted: run.counted,
    log: run.log,
    command,
    failures: run.failures.map((test) => ({ ...test, excuse: excuseFor(test.message, place) })),
    problems: [...cutShort(run), ...run.problems, ...problems],
    halt,
    chances: CHANCES,
    warnings: [
      ...warnings,
      ...place.lacks,
      ...(run.counted ? [] : [say("suite.uncounted", { command })]),
      ...(untested ? [say("suite.uncommitted")] : []),
      ...(dirtied
        ? [say("suite.dirtied", { paths: clip(dirtied.replace(/^.../gm, "").replaceAll("\n", ", "), 300) })]
        : []),
      ...(!site.inPlace && !job.settings.setup && site.files.includes(".gitmodules") ? [say("suite.submodules")] : []),
    ],
  });
}

async function setupFailed(job: TestJob, site: Site, setup: Finished, timeoutMs: number): Promise<SuiteRun> {
  const command = site.plan.setup ?? "";
  const lacking = lackOf(setup, false);
  if (lacking && !OWN_SCRIPT.test(lacking)) return notRun(sayLacking(job, command, lacking), setup.log);
  const ended = { command, ending: endingOf(setup, timeoutMs) };
  const halt = haltOfSetup(command, setup, await placeOf(site));
  // A guess that never worked here says nothing of the code. One that worked until some commit does.
  const guessed = !job.settings.setup && !isTelling(halt.excuse) && say("untested.guessed_setup", ended);
  const cause = lacking ? sayLacking(job, command, lacking) : guessed;
  if (cause) halt.excuse = { cause, covers: "unproved" };
  const problem = { sentence: say("problem.setup", ended), log: tailOf(setup.log) || null };
  return { ...notRun(null, setup.log), command, problems: [problem], halt };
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
  const isEmpty = totals.passed + totals.failed + totals.problems.length === 0;
  const problems = isEmpty ? [{ sentence: say("problem.no_test", { run: null }), log: null }] : totals.problems;
  return bounded({ ...notRun(null), ...totals, problems, counted: true, warnings: [say("suite.from_reports")] });
}

const MAX_FAILURES = 100;

/** Keeps a run small enough to log: the first failures whole, and the start of the others. */
function bounded(run: SuiteRun): SuiteRun {
  const rank = ({ excuse }: Suspect): number => Number(isTelling(excuse));
  const trim = (tests: Suspect[], most: number, whole: number): Suspect[] =>
    tests
      .slice(0, most)
      .map((test, index) => ({ ...test, message: index < whole ? test.message : clip(test.message, 300) }));
  return {
    ...run,
    // Hundreds of tests that want a database must not crowd out one that is broken.
    failures: trim(
      run.failures.toSorted((a, b) => rank(a) - rank(b)),
      MAX_FAILURES,
      12,
    ),
    retried: trim(run.retried, 20, 0),
    modules: run.modules.map((name) => clip(name, 100)),
  };
}
