import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { failureOf } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { addUp, findReports, type Totals } from "./collect.ts";
import type { Excuse } from "./diagnosis/excuses.ts";
import type { Stage } from "./diagnosis/halt.ts";
import { errorFirst } from "./problems.ts";
import type { Finished } from "./process.ts";
import { findFile } from "./project.ts";
import { type FailedCase, readReport, type TestCase } from "./reports/read.ts";
import { RUNNERS, type RunnerName } from "./runners.ts";
import { callsIn, type RunnerCall } from "./scripts.ts";
import type { Site } from "./setup/site.ts";
import { isPlainFile } from "./setup/workspace.ts";
import { quote } from "./shell.ts";
import { type Journal, openJournal, unfinishedIn } from "./unfinished.ts";

/** A failed test with what it takes to run it again. Its file is relative to the repository's root. */
export interface Suspect extends FailedCase {
  runner: RunnerName | null;
  folder: string;
  /** It stands for a file that failed outside any test. */
  isFile: boolean;
  /** Set when it stands for a whole command, which failed there. */
  stage?: Stage;
  excuse?: Excuse;
}

export interface Execution extends Finished, Totals {
  failures: Suspect[];
  retried: Suspect[];
  /** Whether the command is one that gives counts. */
  counted: boolean;
  /** Reports that should be there and are not. */
  missing: string[];
  /** Files that passed as a whole, with no test of their own. */
  bareFiles: string[];
  /** The tests that were running when it or one of its files was stopped, as far as that is known. */
  unfinished: string[];
}

export interface Options {
  /** The repository's `tests.reports`. */
  globs: string[];
  timeoutMs: number;
  /** Runs these, and as few others as the runner allows. */
  only?: Suspect[];
  /** Told how each of `only` ended. */
  onResult?(test: Suspect, status: string): void;
}

interface Source {
  file: string;
  call: Pick<RunnerCall, "folder"> & { runner: RunnerName | null };
}

/** Runs a site's test command once and reads what it reported. */
export async function execute(site: Site, options: Options): Promise<Execution> {
  const calls = callsIn(site.plan.line);
  const isNode = calls.some(({ runner }) => runner === "node --test");
  const journal = isNode && !options.only ? await openJournal(site.workspace.outbox) : null;
  const { line, sources } = compose(site, options.only, journal);
  const writer = calls.find(({ runner }) => Array.isArray(RUNNERS[runner].report));
  const globs = writer ? [RUNNERS[writer.runner].report].flat() : options.globs;
  const before = await findReports(site.root, globs);
  const finished = await site.run(line, options.timeoutMs);
  // A report left by an earlier run is no evidence for this one.
  const fresh = [...(await findReports(site.root, globs))]
    .filter(([file, changed]) => before.get(file) !== changed)
    .map(([file]) => file);
  sources.push(...fresh.map((file) => ({ file: join(site.root, file), call: writer ?? { runner: null, folder: "" } })));

  const reports = [];
  const missing = globs.length > 0 && fresh.length === 0 ? [globs.join(", ")] : [];
  for (const source of sources) {
    // What was killed may still be writing.
    const isSettled = !finished.stopped || source.file === site.workspace.outputFile;
    const report = isSettled && (await read(site, source, finished, options));
    if (report) reports.push(report);
    else missing.push(source.call.runner ?? posix.relative(site.root, source.file));
  }
  if (site.inPlace && !writer) for (const file of fresh) if (!before.has(file)) await rm(join(site.root, file));
  const isKnown = calls.length + globs.length > 0;
  if (!isKnown) reports.push(...(await readPrinted(site, finished, options)));
  const unfinished = [
    ...(journal && (finished.stopped || reports.some(hasFailedFile)) ? await journal.unfinished() : []),
    ...(finished.stopped ? unfinishedIn(finished.log) : []),
  ];
  return {
    ...finished,
    ...addUp(reports),
    log: relativeTo(site.root, finished.log),
    counted: isKnown || reports.length > 0,
    unfinished: unfinished.map((name) => clip(relativeTo(site.root, name), 200)),
    missing,
    bareFiles: reports.flatMap(({ bareFiles }) => bareFiles),
  };
}

// Under `--test-timeout`, Node stops a whole file, and its report names none of the tests in it.
const hasFailedFile = ({ failures }: { failures: Suspect[] }): boolean => failures.some(({ isFile }) => isFile);

/** The command with each runner told to report and, for `only`, which tests to run. */
function compose(
  { plan, workspace }: Site,
  only: Suspect[] | undefined,
  journal: Journal | null,
): { line: string; sources: Source[] } {
  const sources: Source[] = [];
  const pieces = plan.line.map((call) => {
    if (typeof call === "string") return call;
    const { report, reporting, only: narrowing } = RUNNERS[call.runner];
    const tests = only
      ?.filter(({ runner, folder }) => runner === call.runner && folder === call.folder)
      .map((test) => ({ ...test, file: test.file && posix.relative(call.folder, test.file) }));
    if (tests?.length === 0) return " true ";
    const file = report === "output" ? workspace.outputFile : join(workspace.outbox, randomUUID());
    if (!Array.isArray(report) && !sources.some((source) => source.file === file)) sources.push({ file, call });
    const command =
      call.head +
      (journal && call.runner === "node --test" ? journal.args : "") +
      reporting(tests?.every(({ isFile }) => !isFile) ? narrowing(call.args, tests) : call.args, quote(file));
    // One runner's exit code must not keep the next from its tests.
    return tests ? `{ ${command}; true; }` : `${command} `;
  });
  return { line: pieces.join(""), sources };
}

/** The report in an unknown command's output, such as that of `make test`, if it plainly holds one. */
async function readPrinted(site: Site, finished: Finished, options: Options) {
  const source = { file: site.workspace.outputFile, call: { runner: null, folder: site.plan.folder } };
  const report = await read(site, source, finished, options);
  // XML or JSON in the output is more often a test's data.
  if (!report || !["tap", "go-json", "cargo-text"].includes(report.format)) return [];
  // Any script may print "ok 1".
  const isByChance =
    report.format === "tap" && report.problems.length > 0 && !/^(TAP version|1\.\.)/m.test(finished.log);
  return report.passed + report.failed === 0 || isByChance ? [] : [report];
}

/** Node reports a file that crashed as "test failed". What it printed stands above its result in the output. */
function printedBy(file: string, log: string): string {
  const [results = ""] = log.split("✖ failing tests:");
  const sections = results.split(/^ {0,80}[✔✖▶﹣] (.*)$/m);
  const result = sections.findIndex((text, index) => index % 2 === 1 && text.startsWith(`${file} (`));
  return sections[result - 1]?.trim() ?? "";
}

async function read(site: Site, { file, call }: Source, { exitCode, log }: Finished, { only = [], onResult }: Options) {
  // Before 9.1, Mocha prints its report whatever it is told.
  const path = (await isPlainFile(file)) ? file : call.runner === "mocha" ? site.workspace.outputFile : null;
  if (!path) return null;
  const placeOf = ({ file, group }: TestCase): string | null =>
    file && findFile(site.files, call.folder, relativeTo(site.root, file), group);
  const bareFiles: string[] = [];
  const onCase = (seen: TestCase, status: string): void => {
    const name = relativeTo(site.root, seen.name);
    if (call.runner === "node --test" && status === "passed" && site.files.includes(name)) bareFiles.push(name);
    for (const test of only) {
      const same = test.group === seen.group && test.folder === call.folder && test.name === clip(name, 1000);
      if (same && (!seen.file || placeOf(seen) === test.file)) onResult?.(test, status);
    }
  };
  const report = await readReport(path, { exitCode, onCase }).catch((error) => void failureOf(error));
  if (!report) return null;
  function suspectOf(failure: FailedCase): Suspect {
    const [name, message] = [relativeTo(site.root, failure.name), relativeTo(site.root, failure.message)];
    const named = site.files.find((path) => path === name || path === posix.join(call.folder, name));
    const file = placeOf(failure) ?? named ?? null;
    const isFile = named !== undefined || message.startsWith("collection failure");
    const printed = isFile && call.runner === "node --test" && printedBy(name, relativeTo(site.root, log));
    const whole = printed ? `${errorFirst(printed)}\n\n${message}` : message;
    return { ...failure, name, file, message: whole, isFile, runner: call.runner, folder: call.folder };
  }
  return {
    ...report,
    bareFiles,
    failures: report.failures.map(suspectOf),
    retried: report.retried.map(suspectOf),
    problems: report.problems.map((text) => relativeTo(site.root, text)),
    // Node's report names `describe` blocks, which are no modules.
    modules: call.runner === "node --test" ? [] : report.modules.map((name) => relativeTo(site.root, name)),
  };
}

/** A copy's own path means nothing once the copy is gone. */
export const relativeTo = (root: string, text: string): string =>
  text.replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, "");
