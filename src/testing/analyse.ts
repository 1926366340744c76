import { failureOf } from "../base/errors.ts";
import { clip, count } from "../base/text.ts";
import type { FailedTest } from "../record/proposal.ts";
import { haveResults, judgeChecks } from "./checks.ts";
import { type Diagnosis, diagnose, unknown } from "./diagnose.ts";
import type { Suspect } from "./execute.ts";
import { rootOf } from "./project.ts";
import { createSites, type Sites } from "./site.ts";
import { readReports, runSuite, type SuiteRun } from "./suite.ts";
import type { TestEvidence, TestJob } from "./types.ts";

const ONLY_READ = unknown("It was read from a report, and not run again.");
const RETRIED: Diagnosis = { kind: "flaky", culprit: null, finding: "It passed when its runner retried it." };
const DEPENDS_ON_OTHERS = unknown(
  "It passed alone but failed in three whole runs, so another test may be breaking it.",
);

/** Tests a release's commit, diagnoses what fails and weighs CI's checks, all by code. */
export async function examineTests(given: TestJob): Promise<TestEvidence> {
  const job = { ...given, dir: async () => rootOf(await given.dir()) };
  const { checks, reports, settings } = job;
  const areEvidence = haveResults(checks) && !settings.command && reports.length === 0;
  const ci = judgeChecks(checks, areEvidence);
  if (areEvidence && !ci.hasFailure) {
    const { status, headline, warnings } = ci;
    return {
      passed: 0,
      failed: 0,
      skipped: 0,
      failures: [],
      analysis: null,
      problems: [],
      modules: [],
      log: "",
      checks,
      status,
      headline,
      warnings,
    };
  }
  const sites = createSites(job);
  const own = await examine(job, sites).finally(sites.close);
  const warnings = [...ci.warnings, ...own.warnings];
  if (ci.status !== "failed") return { ...own, warnings };
  const headline = `${ci.headline} ${areEvidence ? "Tests run here to diagnose it" : "Tests"}: ${own.headline}`;
  return { ...own, status: "failed", headline, warnings };
}

async function examine(job: TestJob, sites: Sites): Promise<TestEvidence> {
  const { step, reports, checks } = job;
  const runAs = (key: string): Promise<SuiteRun> => step(key, () => job.slot(() => runSuite(job, sites)));
  const run = await (reports.length > 0 ? step("reports", () => readReports(job)) : runAs("run"));
  const diagnoses = run.command && run.failures.length > 0 ? await diagnose(job, sites, run.failures) : [];
  const passAlone = diagnoses.filter(({ kind }) => kind === "flaky").length === run.failed;
  const repeats = passAlone && run.failed > 0 && run.problems.length === 0 ? await repeatUntilGreen(runAs) : [];
  const failsEachTime = (test: Suspect): boolean =>
    repeats.length > 0 && repeats.every(({ failures }) => failures.some((other) => idOf(other) === idOf(test)));
  const failures = await withFlakeCounts(job, [
    ...run.failures.map((test, index) =>
      failedTest(test, failsEachTime(test) ? DEPENDS_ON_OTHERS : (diagnoses[index] ?? ONLY_READ)),
    ),
    ...run.retried.map((test) => failedTest(test, RETRIED)),
  ]);

  const problems = [...run.problems, ...faultsOf(repeats.at(-1))];
  const onlyFlaky = passAlone && !run.failures.some(failsEachTime);
  const failedOnce = problems.length === 0 ? repeats.flatMap(({ failures }) => failures) : [];
  const flaky = new Set([...failures.filter(({ kind }) => kind === "flaky"), ...failedOnce].map(({ name }) => name));
  const { passed, failed, skipped, modules, log } = run;
  return {
    status: run.notRun ? "not-run" : onlyFlaky && problems.length === 0 ? "passed" : "failed",
    ...{ passed, failed, skipped, failures, problems, modules, log, checks, analysis: null },
    headline: run.notRun ?? headlineOf(run, problems, failed > 0 && onlyFlaky),
    warnings: [
      ...run.warnings,
      ...problems.filter((problem, index) => index > 0 || problem.includes("\n")).slice(0, 5),
      ...(flaky.size > 0 ? [`Flaky: ${clip([...flaky].join(", "), 500)}.`] : []),
      ...(failed > run.failures.length
        ? [`Only the first ${run.failures.length} of ${failed} failures are listed.`]
        : []),
    ],
  };
}

const failedTest = ({ name, file, line, message }: Suspect, diagnosis: Diagnosis): FailedTest => ({
  name,
  file,
  line,
  message,
  ...diagnosis,
});

const idOf = ({ file, name }: Pick<FailedTest, "file" | "name">): string => (file ? `${file}: ${name}` : name);

/**
 * Passing alone does not prove a test flaky: another test may break it, or its failure may have cut the run short.
 * Only a whole green run does. There are two tries, since a flaky test may well fail again.
 */
async function repeatUntilGreen(runAs: (key: string) => Promise<SuiteRun>): Promise<SuiteRun[]> {
  const first = await runAs("run-again");
  return first.failed > 0 ? [first, await runAs("run-once-more")] : [first];
}

function faultsOf(repeat: SuiteRun | undefined): string[] {
  if (!repeat) return [];
  const { notRun, failures, failed, problems } = repeat;
  const names = clip(failures.map(({ name }) => name).join(", "), 300);
  const faults =
    failed > 0 ? [`${count(failed, "test")} failed: ${names}.`] : [...problems, ...(notRun ? [notRun] : [])];
  return faults.map((fault) => `The whole suite did not pass when it was repeated: ${fault}`);
}

function headlineOf(
  { counted, command, passed, failed, skipped, modules }: SuiteRun,
  problems: string[],
  onlyFlaky: boolean,
): string {
  const cause = problems[0]?.split("\n")[0] ?? "";
  if (!counted || passed + failed + skipped === 0) return cause || `\`${command}\` passed, with no counts.`;
  const counts = [
    `${passed} passed`,
    failed > 0 && `${failed} failed${onlyFlaky ? " and then passed on a rerun" : ""}`,
    skipped > 0 && `${skipped} skipped`,
  ];
  const where =
    modules.length === 0
      ? ""
      : modules.length <= 3
        ? ` in ${modules.join(", ")}`
        : ` in ${modules.length}${modules.length >= 200 ? " or more" : ""} modules`;
  return `${counts.filter(Boolean).join(", ")}${where}. ${cause}`.trim();
}

async function withFlakeCounts({ step, recordFlakes }: TestJob, failures: FailedTest[]): Promise<FailedTest[]> {
  const ids = [...new Set(failures.filter(({ kind }) => kind === "flaky").map(idOf))];
  if (ids.length === 0) return failures;
  // The step is there even with nothing to record in, so that a replay finds what `serve` counted.
  const times = await step("flakes", async (): Promise<Record<string, number>> => {
    try {
      return (await recordFlakes?.(ids)) ?? {};
    } catch (error) {
      failureOf(error);
      return {};
    }
  });
  return failures.map((test) => {
    const seen = test.kind === "flaky" ? (times[idOf(test)] ?? 0) : 0;
    return seen > 0 ? { ...test, finding: `${test.finding} It has flaked ${count(seen, "time")} so far.` } : test;
  });
}
