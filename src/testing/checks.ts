import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { TestResult } from "../record/proposal.ts";
import type { Check } from "./types.ts";

export interface ChecksVerdict {
  /** What the checks alone would give. */
  status: TestResult["status"];
  headline: Said;
  warnings: Said[];
  /** A check that blocks has failed, so there is something to diagnose. */
  hasFailure?: boolean;
}

/** Whether any check has something to say of the commit. */
export const haveResults = (checks: Check[]): boolean =>
  checks.some(({ state }) => state !== "skipped" && state !== "missing");

/**
 * A required check blocks unless it passed or was skipped. When checks are the only evidence and none is required,
 * any failed one blocks, and one that is still pending leaves the release unverified.
 */
export function judgeChecks(checks: Check[], areEvidence: boolean): ChecksVerdict {
  const allCount = areEvidence && !checks.some(({ required }) => required);
  const troubled = checks.filter(({ state }) => state !== "passed" && state !== "skipped");
  const blocking = troubled.filter(({ required, state }) => required || (allCount && state === "failed"));
  const others = troubled.filter((check) => !blocking.includes(check));
  const list = (id: "checks.troubled" | "checks.optional", some: Check[]): Said =>
    say(id, { checks: some.map(({ name, state, required }) => ({ name, state, required })) });
  const warnings = others.length > 0 ? [list("checks.optional", others)] : [];
  const passed = checks.filter(({ state }) => state === "passed").length;
  const hasFailure = blocking.some(({ state }) => state === "failed");
  if (blocking.length > 0)
    return { status: "failed", headline: list("checks.troubled", blocking), warnings, hasFailure };
  if (passed === 0 || (allCount && others.length > 0)) {
    return { status: "not-run", headline: list("checks.troubled", others), warnings: areEvidence ? [] : warnings };
  }
  return { status: "passed", headline: say("checks.passed", { checks: passed }), warnings };
}
