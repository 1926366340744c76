import { failureOf } from "../base/errors.ts";
import { say } from "../messages/say.ts";
import type { FailedTest } from "../record/proposal.ts";
import { weighChecks } from "./checks/weigh.ts";
import { diagnose } from "./diagnosis/diagnose.ts";
import type { Suspect } from "./execute.ts";
import { rootOf } from "./project.ts";
import { createSites, type Sites } from "./setup/site.ts";
import { readReports, runSuite, type SuiteRun } from "./suite.ts";
import type { TestEvidence, TestJob } from "./types.ts";
import { failedTest, idOf, verdictOf } from "./verdict.ts";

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
  const ofHalt = halt && diagnoses.get(halt);
  if (halt && ofHalt?.kind === "flaky" && !isSecond) {
    // The command got further this time, so the first run's counts are not the whole suite's.
    const second = await examine({ ...job, step: step.under("again") }, sites, true);
    const failures = [failedTest(halt, ofHalt), ...second.failures];
    return { ...second, failures, warnings: [...second.warnings, say("suite.flaky", { names: halt.name })] };
  }

  const passAlone = run.failures.filter((test) => diagnoses.get(test)?.kind === "flaky").length === run.failed;
  const repeats = passAlone && run.failed > 0 && run.problems.length === 0 ? await repeatUntilGreen(runAs) : [];
  const verdict = verdictOf(run, diagnoses, repeats);
  return { ...verdict, checks, failures: await withFlakeCounts(job, verdict.failures) };
}

const isWorthBisecting = ({ release }: TestJob, { stage, excuse }: Suspect): boolean =>
  !!stage && excuse?.covers !== "any" && release.previous?.commit !== release.commit;

/**
 * Passing alone does not prove a test flaky: another test may break it, or its failure may have cut the run short.
 * Only a whole green run does. There are two tries, since a flaky test may well fail again.
 */
async function repeatUntilGreen(runAs: (key: string) => Promise<SuiteRun>): Promise<SuiteRun[]> {
  const first = await runAs("run-again");
  return first.failed > 0 ? [first, await runAs("run-once-more")] : [first];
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
