import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say, says } from "../messages/say.ts";
import type { FailedTest } from "../record/proposal.ts";
import { weighChecks } from "./checks/weigh.ts";
import { type Diagnosis, diagnose, unknown } from "./diagnose.ts";
import { holds } from "./excuses.ts";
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

async function examine(job: TestJob, sites: Sites, isSecond = false): Promise<TestEvidence> {
  const { step, reports, checks } = job;
  const runAs = (key: string): Promise<SuiteRun> => step(key, () => job.slot(() => runSuite(job, sites)));
  const run = await (reports.length > 0 ? step("reports", () => readReports(job)) : runAs("run"));
  const { halt } = run;
  const suspects = run.command ? [...(halt && isWorthBisecting(job, halt) ? [halt] : []), ...run.failures] : [];
  const diagnoses = await diagnose(job, sites, suspects, run.chances ?? 0);
  const diagnosisOf = (test: Suspect): Diagnosis => diagnoses.get(test) ?? ONLY_READ;
  const isFlaky = (test: Suspect): boolean => diagnosisOf(test).kind === "flaky";
  if (halt && isFlaky(halt) && !isSecond) {
    // The command got further this time, so the first run's counts are not the whole suite's.
    const second = await examine({ ...job, step: step.under("again") }, sites, true);
    const failures = [failedTest(halt, diagnosisOf(halt)), ...second.failures.filter(({ name }) => name !== halt.name)];
    return { ...second, failures, warnings: [...second.warnings, say("suite.flaky", { names: halt.name })] };
  }

  const passAlone = run.failures.filter(isFlaky).length === run.failed;
  const repeats = passAlone && run.failed > 0 && run.problems.length === 0 ? await repeatUntilGreen(runAs) : [];
  const failsEachTime = (test: Suspect): boolean =>
    repeats.length > 0 && repeats.every(({ failures }) => failures.some((other) => idOf(other) === idOf(test)));
  const blocking = [...(halt ? [halt] : []), ...run.failures.filter((test) => !isFlaky(test))];
  const causeOf = (test: Suspect): Said | null =>
    test.excuse && blocking.includes(test) && holds(test.excuse, diagnosisOf(test).kind) ? test.excuse.cause : null;
  const causes = blocking.every(causeOf) ? blocking.flatMap((test) => causeOf(test) ?? []) : [];
  const failures = await withFlakeCounts(job, [
    ...(halt && diagnoses.has(halt) && !causeOf(halt) ? [failedTest(halt, diagnosisOf(halt))] : []),
    ...run.failures.map((test) =>
      failedTest(test, failsEachTime(test) ? DEPENDS_ON_OTHERS : excused(diagnosisOf(test), causeOf(test))),
    ),
    ...run.retried.map((test) => failedTest(test, RETRIED)),
  ]);

  const problems = [...run.problems.map(asProblem), ...faultsOf(repeats.at(-1))];
  const onlyFlaky = passAlone && !run.failures.some(failsEachTime);
  const failedOnce = problems.length === 0 ? repeats.flatMap(({ failures }) => failures) : [];
  const flaky = new Set([...failures.filter(({ kind }) => kind === "flaky"), ...failedOnce].map(({ name }) => name));
  const { passed, failed, skipped, modules, log } = run;
  const result = run.notRun ?? headlineOf(run, problems, failed > 0 && onlyFlaky);
  return {
    status: run.notRun || causes.length > 0 ? "not-run" : onlyFlaky && problems.length === 0 ? "passed" : "failed",
    ...{ passed, failed, skipped, failures, problems, modules, log, checks, analysis: null },
    headline: causes.length > 0 ? unverified(result, causes) : result,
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

const isWorthBisecting = ({ release }: TestJob, { stage, excuse }: Suspect): boolean =>
  !!stage && excuse?.covers !== "any" && release.previous?.commit !== release.commit;

/** Where a test began to fail is still worth knowing. That it failed here before is not. */
const excused = (diagnosis: Diagnosis, cause: Said | null): Diagnosis =>
  cause ? unknown(say("finding.excused", { cause, earlier: diagnosis.culprit ? diagnosis.finding : null })) : diagnosis;

function unverified(result: Said, causes: Said[]): Said {
  // One of each kind, since every test words a refused connection in its own way.
  const kinds = [...new Map(causes.map((cause) => [typeof cause === "string" ? cause : cause.id, cause])).values()];
  return (
    kinds.find((cause) => says(cause, "untested.guessed_setup")) ?? say("tests.excused", { result, causes: kinds })
  );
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
