import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { folderOf, isPicked } from "../../record/packages.ts";
import type { Briefs, TestResult } from "../../record/proposal.ts";
import type { Run } from "../run.ts";
import { awaitChecks, failedOnlyInCi, gapsIn } from "./checks.ts";
import { shownCheck } from "./evidence.ts";
import type { Facts } from "./facts.ts";

export const notRun = (headline: Said): TestResult => ({
  status: "not-run",
  passed: 0,
  failed: 0,
  skipped: 0,
  failures: [],
  headline,
  analysis: null,
  warnings: [],
});

/** The test analyst's whole job. Only its explanation of a red run waits for the plan. */
export async function testRelease(run: Run, facts: Facts, plan: Promise<{ briefs: Briefs }>): Promise<TestResult> {
  const { request, release } = facts;
  if (release.nothingToRelease) return notRun(say("untested.needless"));
  if (request.noTests && !request.testReports?.length) return notRun(say("untested.asked"));
  const step = run.step.under("tests", "tests");
  await step.note(say("progress.starting"));
  const result = await analyse({ ...run, step }, facts, plan).catch((error: unknown) => {
    const { problem, fix } = failureOf(error);
    // A report that the user named is input, and bad input is an error.
    if (request.testReports?.length) throw error;
    return notRun(say("untested.failed", { problem, fix }));
  });
  await step.note(say("progress.done"));
  return result;
}

async function analyse(run: Run, facts: Facts, plan: Promise<{ briefs: Briefs }>): Promise<TestResult> {
  const { step, world, model, signal } = run;
  const { request, settings, dir } = facts;
  const release = { ...facts.lead, path: folderOf(facts.release), changes: facts.release.changes };
  const repository = () => world.repository(request.repo);
  const where = await step("where", () => {
    const { sandbox, local, github } = repository();
    return { sandbox, local, onGitHub: github !== null, remembers: world.store !== null };
  });
  const reports = request.testReports ?? [];
  const polled = where.onGitHub && reports.length === 0 && !isPicked(release) ? await awaitChecks(run, facts) : null;
  const { checks = [], unread } = polled ?? {};

  const { examineTests } = await import("../../testing/analyse.ts");
  const examined = await examineTests({
    ...where,
    step,
    signal,
    dir,
    release,
    settings: settings.tests,
    reports,
    checks,
    slot: (job) => world.testSlot(job, () => step.note(say("progress.queued"))),
    recordFlakes: where.remembers
      ? async (tests) => (await world.store?.recordFlakes(request.repo, release.commit, tests)) ?? {}
      : null,
  });
  const evidence = { ...examined, failures: [...examined.failures, ...(await failedOnlyInCi(run, facts, examined))] };
  const { status, passed, failed, skipped, failures, headline } = evidence;
  const result: TestResult = {
    ...{ status, passed, failed, skipped, failures, headline, analysis: null, evidence: evidence.evidence },
    warnings: [...evidence.warnings, ...(polled ? gapsIn(polled) : [])],
    ...(polled && !unread && { checks: checks.map(shownCheck) }),
  };
  // A required check may have failed. In a terminal, the commit often is not on GitHub yet.
  if (unread && status === "passed" && !where.local) result.status = "not-run";
  if (status !== "failed" || !model) return result;

  await step.note(say("progress.explaining"));
  const { explainFailures } = await import("../../../agents/test-analysis.ts");
  const brief = (await plan).briefs["test-analysis"];
  const jobLog = where.onGitHub ? async (id: number) => (await repository().github?.jobLog(id)) ?? "" : null;
  const explained = await explainFailures({
    step: step.under("analyst", "analyst"),
    model,
    dir,
    release,
    brief,
    evidence: { ...evidence, checks: checks.filter(({ role }) => role !== "ignored") },
    jobLog,
  });
  return { ...result, analysis: explained.analysis, warnings: [...result.warnings, ...explained.warnings] };
}
