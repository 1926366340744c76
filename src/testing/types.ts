import type { Step } from "../base/step.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { ShownCheck, TestResult } from "../record/proposal.ts";
import type { RepoSettings } from "../settings/types.ts";
import type { Problem } from "./problems.ts";

/** The run of a GitHub Actions workflow that a check belongs to. */
export interface WorkflowRun {
  id: number;
  name: string;
  /** The workflow's file. */
  path: string | null;
  event: string;
  /** Such as `in_progress`, or `waiting` for a person. Once it has ended, its conclusion. */
  state: string;
}

/** A check run or a commit status that CI reported for the commit. It has no role until one is assigned. */
export interface Check extends Omit<ShownCheck, "role">, Partial<Pick<ShownCheck, "role">> {
  /** Set for an Actions job, whose log can be read. */
  jobId: number | null;
  /** Set for a check run that may have annotations. */
  annotatedId?: number;
  /** The GitHub App that reported it, unless that is Actions. */
  app?: string;
  run?: WorkflowRun;
  /** It stands for those jobs of an unfinished run that have not started. */
  standsIn?: boolean;
  /** It waits for someone to approve it. */
  awaitsPerson?: boolean;
  /** It is unfinished, in the run that Slipway itself is a job of. */
  besideSlipway?: boolean;
  /** `checks.tests` names it. */
  named?: boolean;
  /** It ran on a pull request whose files may differ from the commit's. */
  otherTree?: boolean;
  /** It is missing, but may be among those that the credentials cannot read. */
  unseen?: boolean;
}

export interface Annotation {
  title: string | null;
  message: string;
  file: string;
  line: number | null;
}

/** What a failed check has left to read. */
export interface CheckOutput {
  jobLog(jobId: number): Promise<string>;
  annotations(checkRunId: number): Promise<Annotation[]>;
  reportArchives(runId: number): Promise<Buffer[]>;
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
  /** A hotfix's cherry-picks. They are on no branch yet, but hold only code that is. */
  picks?: string[];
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
