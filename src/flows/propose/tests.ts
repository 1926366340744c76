import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import type { Step } from "../../base/step.ts";
import { pause } from "../../engine/wait.ts";
import { say } from "../../messages/say.ts";
import { folderOf } from "../../record/packages.ts";
import type { Briefs, TestResult } from "../../record/proposal.ts";
import type { Check } from "../../testing/types.ts";
import { move, type Run } from "../run.ts";
import type { Facts } from "./facts.ts";

// A webhook for finished checks ends the pause sooner.
const POLL_CHECKS_MS = 30_000;

const notRun = (headline: Said): TestResult => ({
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
  const { checks, unread } = where.onGitHub && reports.length === 0 ? await awaitChecks(run, facts) : { checks: [] };

  const { examineTests } = await import("../../testing/analyse.ts");
  const evidence = await examineTests({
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
  const { status, passed, failed, skipped, failures, headline, warnings } = evidence;
  const result: TestResult = { status, passed, failed, skipped, failures, headline, warnings, analysis: null };
  if (unread) {
    // A required check may have failed. In a terminal, the commit often is not on GitHub yet.
    if (status === "passed" && !where.local) result.status = "not-run";
    result.warnings = [...warnings, say("checks.unread", { problem: unread })];
  }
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
    evidence,
    jobLog,
  });
  return { ...result, analysis: explained.analysis, warnings: [...result.warnings, ...explained.warnings] };
}

async function awaitChecks(run: Run, { request, release }: Facts): Promise<{ checks: Check[]; unread?: string }> {
  const step: Step = run.step.under("checks");
  const deadline = await step("deadline", () => Date.now() + run.world.limits.checksWaitMs);
  for (let poll = 1; ; poll++) {
    const { checks, unread, at } = await step(`poll-${poll}`, async () => {
      try {
        const found = await run.world.repository(request.repo).github?.checks(release.commit, release.branch);
        return { checks: found ?? [], at: Date.now() };
      } catch (error) {
        return { checks: [], at: Date.now(), unread: failureOf(error).problem };
      }
    });
    // Just after a push, a required check may not have been reported yet.
    const awaited = checks.filter(({ state }) => state === "pending" || state === "missing");
    // GitHub may fail for a moment in a long wait, and then nothing is known of the checks that were pending.
    const waits = awaited.length > 0 || (unread !== undefined && poll > 1);
    if (!waits || at >= deadline) {
      if (poll > 1) await move(run, "preparing");
      return { checks, unread };
    }
    if (awaited.length > 0) await run.step.note(say("progress.checks", { checks: awaited.length }));
    await move(run, "waiting_for_checks");
    await pause(step, `pause-${poll}`, Math.min(POLL_CHECKS_MS, deadline - at));
  }
}
