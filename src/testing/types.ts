import type { Step } from "../base/step.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { TestResult } from "../record/proposal.ts";
import type { RepoSettings } from "../settings/types.ts";
import type { Problem } from "./problems.ts";

/** A check run or a commit status that CI reported for the commit. */
export interface Check {
  name: string;
  state: "passed" | "failed" | "pending" | "missing" | "skipped";
  required: boolean;
  url: string | null;
  /** Set for an Actions job, whose log can be read. */
  jobId: number | null;
}

export interface Sandbox {
  /** Whether tests may use the network. Set-up always may. */
  network: boolean;
  /** Names of variables to pass in. */
  env: string[];
  /** Paths to show read-only. */
  paths: string[];
  /** Paths that must stay out of sight even if they lie below a visible one. */
  hidden: string[];
}

/** A result with what the test analyst may read. */
export interface TestEvidence extends Omit<TestResult, "checks"> {
  problems: Problem[];
  /** The packages, crates, suites or files that ran. */
  modules: string[];
  /** The head and tail of the command's output. */
  log: string;
  checks: Check[];
}

export interface TestJob {
  step: Step;
  signal: AbortSignal;
  /** A work tree or a bare mirror. It is asked for only inside a step. */
  dir(): Promise<string>;
  release: PackageRelease;
  settings: RepoSettings["tests"];
  sandbox: Sandbox | null;
  /** `dir` is the user's own checkout, in which tests may run. */
  local: boolean;
  /** Reports to read instead of running anything. */
  reports: string[];
  /** Already waited for: one that is still pending did not finish in time. */
  checks: Check[];
  /** Limits how many test commands run at once. */
  slot<T>(job: () => Promise<T>): Promise<T>;
  /** Remembers flaky tests, and gives how often each has flaked, this time included. */
  recordFlakes: ((tests: string[]) => Promise<Record<string, number>>) | null;
}
