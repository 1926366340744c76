import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import type { Check, TestEvidence, TestJob } from "../types.ts";

// A check that was logged before checks had roles stood for the tests.
const isTest = ({ role = "test" }: Check): boolean => role === "test";
const isTroubled = ({ state }: Check): boolean => state !== "passed" && state !== "skipped";
const speaksOfCommit = (check: Check): boolean =>
  isTest(check) && !check.otherTree && check.state !== "skipped" && check.state !== "missing";

/**
 * The checks that the verdict depends on: those that the branch requires or the settings name. The other tests join
 * them unless a test is required, and the rest unless anything is. With `tests.command`, none joins them.
 */
export function decisive(checks: Check[], hasCommand: boolean): Check[] {
  const counted = checks.filter(({ role }) => role !== "ignored");
  const required = counted.filter((check) => check.required);
  const joins = (check: Check): boolean =>
    !hasCommand && (isTest(check) ? !required.some(speaksOfCommit) : required.length === 0);
  return counted.filter((check) => check.required || check.named || joins(check));
}

/** Just after a push, a required check may not have been reported yet. */
export const isAwaited = ({ state, role, required, unseen }: Check): boolean =>
  role !== "ignored" && (state === "pending" || (state === "missing" && required && !unseen));

export const listed = (checks: Check[]): Parameters<typeof say<"checks.troubled">>[1] => ({
  checks: checks.map(({ name, state, required, pull, unseen }) => ({ name, state, required, pull, unseen })),
});

const NO_TESTS = { passed: 0, failed: 0, skipped: 0, failures: [], analysis: null, problems: [], modules: [], log: "" };

/** Gives CI's verdict when its checks stand for the tests, and otherwise weighs them with what `examine` finds. */
export async function weighChecks(job: TestJob, examine: () => Promise<TestEvidence>): Promise<TestEvidence> {
  const { checks, reports, settings } = job;
  const counted = checks.filter(({ role }) => role !== "ignored");
  const deciding = decisive(checks, !!settings.command).filter(isTroubled);
  const blocking = deciding.filter((check) => check.state === "failed" || (check.required && !check.unseen));
  const absent = deciding.filter(({ state, required }) => state === "missing" && !required);
  const open = deciding.filter((check) => !blocking.includes(check) && !absent.includes(check));
  const optional = counted.filter((check) => isTroubled(check) && !deciding.includes(check));
  const warnings: Said[] = [
    ...(optional.length > 0 ? [say("checks.optional", listed(optional))] : []),
    ...(absent.length > 0 ? [say("checks.absent", { names: absent.map(({ name }) => name) })] : []),
  ];

  const tests = counted.filter(speaksOfCommit);
  const passed = tests.filter(({ state }) => state === "passed");
  const tells = passed.length > 0 || tests.some((check) => deciding.includes(check));
  const areEvidence = tells && absent.length === 0 && !settings.command && reports.length === 0;
  const status = blocking.length > 0 ? "failed" : open.length > 0 ? "not-run" : "passed";
  const troubles = say("checks.troubled", listed(blocking.length > 0 ? blocking : open));
  if (areEvidence && !blocking.some(({ state }) => state === "failed")) {
    const headline = status === "passed" ? say("checks.passed", { checks: passed.length }) : troubles;
    return { ...NO_TESTS, checks, status, headline, warnings, evidence: ["checks"] };
  }

  const own = await examine();
  const source = own.status === "not-run" ? [] : [reports.length > 0 ? ("reports" as const) : ("run" as const)];
  const both = { ...own, warnings: [...warnings, ...own.warnings], evidence: source };
  if (status === "passed") return both;
  return {
    ...both,
    status: own.status === "failed" ? "failed" : status,
    headline: say("tests.after_checks", { checks: troubles, tests: own.headline, toDiagnose: areEvidence }),
    evidence: ["checks", ...source],
  };
}
