import { english, type Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say, says } from "../messages/say.ts";
import type { FailedTest } from "../record/proposal.ts";
import { type Diagnosis, unknown } from "./diagnosis/diagnose.ts";
import { holds } from "./diagnosis/excuses.ts";
import type { Suspect } from "./execute.ts";
import { asProblem, inFull, type Problem } from "./problems.ts";
import type { SuiteRun } from "./suite.ts";
import type { TestEvidence } from "./types.ts";

const ONLY_READ = unknown(say("finding.only_read"));
const RETRIED: Diagnosis = { kind: "flaky", culprit: null, finding: say("finding.retried") };
const DEPENDS_ON_OTHERS = unknown(say("finding.not_alone"));

/** What a run means, given its diagnoses and the whole runs that followed it if only flaky tests failed. */
export function verdictOf(
  run: SuiteRun,
  diagnoses: Map<Suspect, Diagnosis>,
  repeats: SuiteRun[],
): Omit<TestEvidence, "checks"> {
  const { passed, failed, skipped, modules, log, halt } = run;
  const diagnosisOf = (test: Suspect): Diagnosis => {
    const failsEachTime = repeats.every(({ failures }) => failures.some((other) => idOf(other) === idOf(test)));
    return repeats.length > 0 && failsEachTime ? DEPENDS_ON_OTHERS : (diagnoses.get(test) ?? ONLY_READ);
  };
  const steady = run.failures.filter((test) => diagnosisOf(test).kind !== "flaky");
  const blocking = halt ? [halt, ...steady] : steady;
  const causeOf = (test: Suspect): Said | null =>
    test.excuse && blocking.includes(test) && holds(test.excuse, diagnosisOf(test).kind) ? test.excuse.cause : null;
  // One failure that the place does not explain is enough to block.
  const causes = blocking.every(causeOf) ? blocking.flatMap((test) => causeOf(test) ?? []) : [];

  const failures = [
    ...(halt && diagnoses.has(halt) && !causeOf(halt) ? [failedTest(halt, diagnosisOf(halt))] : []),
    ...run.failures.map((test) => failedTest(test, excused(diagnosisOf(test), causeOf(test)))),
    ...run.retried.map((test) => failedTest(test, RETRIED)),
  ];
  const problems = [...run.problems.map(asProblem), ...faultsOf(repeats.at(-1))];
  const onlyFlaky = steady.length === 0 && run.failures.length === failed;
  const result = run.notRun ?? headlineOf(run, problems, failed > 0 && onlyFlaky);
  const headline = causes.length > 0 ? unverified(result, causes) : result;
  const failedOnce = problems.length === 0 ? repeats.flatMap(({ failures }) => failures) : [];
  const flaky = new Set([...failures.filter(({ kind }) => kind === "flaky"), ...failedOnce].map(({ name }) => name));
  return {
    status: run.notRun || causes.length > 0 ? "not-run" : onlyFlaky && problems.length === 0 ? "passed" : "failed",
    ...{ passed, failed, skipped, failures, problems, modules, log, analysis: null },
    headline,
    warnings: [
      ...run.warnings.filter((warning) => !english(headline).includes(english(warning))),
      ...problems
        .filter(({ log }, index) => index > 0 || log !== null)
        .slice(0, 5)
        .map(inFull),
      ...(flaky.size > 0 ? [say("suite.flaky", { names: clip([...flaky].join(", "), 500) })] : []),
      ...(failed > run.failures.length ? [say("suite.unlisted", { listed: run.failures.length, failed })] : []),
    ],
  };
}

/** Where a test began to fail is still worth knowing. That it failed here before is not. */
const excused = (diagnosis: Diagnosis, cause: Said | null): Diagnosis =>
  cause ? unknown(say("finding.excused", { cause, earlier: diagnosis.culprit ? diagnosis.finding : null })) : diagnosis;

function unverified(result: Said, causes: Said[]): Said {
  // One of each kind, since every test words a refused connection in its own way.
  const kinds = [...new Map(causes.map((cause) => [typeof cause === "string" ? cause : cause.id, cause])).values()];
  const whole = kinds.find((cause) => says(cause, "untested.guessed_setup", "untested.lacking"));
  // What became of a report is only an effect of the cause.
  const isWorthSaying = says(result, "tests.counts", "problem.ended", "problem.unfinished", "problem.setup");
  return whole ?? say("tests.excused", { result: isWorthSaying ? result : null, causes: kinds });
}

export const failedTest = ({ name, file, line, message }: Suspect, diagnosis: Diagnosis): FailedTest => ({
  name,
  file,
  line,
  message,
  ...diagnosis,
});

export const idOf = ({ file, name }: Pick<FailedTest, "file" | "name">): string => (file ? `${file}: ${name}` : name);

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
