import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { FailedTest } from "../record/proposal.ts";
import { weighChecks } from "./checks/weigh.ts";
import { type Diagnosis, diagnose, unknown } from "./diagnose.ts";
import type { Suspect } from "./execute.ts";
import { asProblem, inFull, type Problem } from "./problems.ts";
import { rootOf } from "./project.ts";
import { createSites, type Sites } from "./site.ts";
import { readReports, runSuite, type SuiteRun } from "./suite.ts";
import type { TestEvidence, TestJob } from "./types.ts";

const ONLY_READ = unknown(say("finding.only_read"));
const RETRIED: Diagnosis = { kind: "flaky", culprit: null, finding: say("finding.retried") };
const DEPENDS_ON_OTHERS = unknown(say("finding.not_alone"));

/** Tests a release's commit, diagnoses what fails and weighs CI's checks, all by code. */
export async function examineTests(given: TestJob): Promise<TestEvidence> {
  const job = { ...given, dir: async () => rootOf(await given.dir()) };
  return weighChecks(job, () => {
    const sites = createSites(job);
    return examine(job, sites).finally(sites.close);
  });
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

  const problems = [...run.problems.map(asProblem), ...faultsOf(repeats.at(-1))];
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
      ...problems
        .filter(({ log }, index) => index > 0 || log !== null)
        .slice(0, 5)
        .map(inFull),
      ...(flaky.size > 0 ? [say("suite.flaky", { names: clip([...flaky].join(", "), 500) })] : []),
      ...(failed > run.failures.length ? [say("suite.unlisted", { listed: run.failures.length, failed })] : []),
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

function faultsOf(repeat: SuiteRun | undefined): Problem[] {
  if (!repeat) return [];
  const { notRun, failures, failed, problems } = repeat;
  const names = clip(failures.map(({ name }) => name).join(", "), 300);
  const bare = (sentence: Said): Problem => ({ sentence, log: null });
  const faults =
    failed > 0
      ? [bare(say("problem.failed", { failed, names }))]
      : [...problems.map(asProblem), ...(notRun ? [bare(notRun)] : [])];
  return faults.map(({ sentence, log }) => ({ sentence: say("problem.repeated", { fault: sentence }), log }));
}

function headlineOf(
  { counted, command, passed, failed, skipped, modules }: SuiteRun,
  problems: Problem[],
  onlyFlaky: boolean,
): Said {
  const cause = problems[0]?.sentence ?? null;
  if (!counted || passed + failed + skipped === 0) return cause || say("tests.no_counts", { command });
  const many = say("tests.modules", { modules: modules.length, orMore: modules.length >= 200 });
  const where = modules.length === 0 ? null : modules.length <= 3 ? modules.join(", ") : many;
  return say("tests.counts", { passed, failed, skipped, onlyFlaky, where, cause });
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
    return seen > 0 ? { ...test, finding: say("finding.flaked", { finding: test.finding, times: seen }) } : test;
  });
}
