import { clip, count } from "../base/text.ts";
import type { TestResult } from "../record/proposal.ts";
import type { Check } from "./types.ts";

export interface ChecksVerdict {
  /** What the checks alone would give. */
  status: TestResult["status"];
  headline: string;
  warnings: string[];
  /** A check that blocks has failed, so there is something to diagnose. */
  hasFailure?: boolean;
}

const WORDS = {
  failed: "failed",
  pending: "did not finish in time",
  missing: "did not report",
  skipped: "was skipped",
  passed: "passed",
};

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
  const list = (some: Check[]): string =>
    clip(
      some.map(({ name, state, required }) => `${required ? "required " : ""}${name} ${WORDS[state]}`).join(", "),
      500,
    );
  const warnings = others.length > 0 ? [`Among the checks that are not required, ${list(others)}.`] : [];
  const passed = checks.filter(({ state }) => state === "passed").length;
  const hasFailure = blocking.some(({ state }) => state === "failed");
  if (blocking.length > 0) return { status: "failed", headline: `CI checks: ${list(blocking)}.`, warnings, hasFailure };
  if (passed === 0 || (allCount && others.length > 0)) {
    return { status: "not-run", headline: `CI checks: ${list(others)}.`, warnings: areEvidence ? [] : warnings };
  }
  return { status: "passed", headline: `${count(passed, "CI check")} passed. Checks give no test counts.`, warnings };
}
