import { english, type Said } from "../base/said.ts";
import { clip, listSome } from "../base/text.ts";

type Names = { names: string[] };
type Listed = { name: string; state: keyof typeof CHECK_STATES; required: boolean; pull?: number; unseen?: boolean };
type Checks = { checks: Listed[] };

const CHECK_STATES = {
  failed: "failed",
  pending: "did not finish in time",
  missing: "did not report",
  skipped: "was skipped",
  passed: "passed",
};
const CHECK_SOURCES = {
  checks: "check runs, so it sees Actions jobs and commit statuses, but no other app's checks",
  statuses: "commit statuses",
  actions: "Actions runs, so it cannot tell what started a job",
};

function listChecks({ checks }: Checks, pending = CHECK_STATES.pending): string {
  const describe = ({ name, state, required, pull, unseen }: Listed): string => {
    const ending = unseen ? "cannot be read" : { ...CHECK_STATES, pending }[state];
    return `${required ? "required " : ""}${name} ${ending}${pull ? ` on pull request #${pull}` : ""}`;
  };
  return clip(checks.map(describe).join(", "), 500);
}

export const CHECKS = {
  "checks.troubled": (checks: Checks) => `CI checks: ${listChecks(checks)}.`,
  "checks.optional": (checks: Checks) => `Among the checks that are not required, ${listChecks(checks)}.`,
  "checks.turned": (checks: Checks) => `Since the proposal, ${listChecks(checks, "is running again")}.`,
  "checks.absent": ({ names }: Names) =>
    `checks.tests in .github/slipway.yml names ${listSome(names, 5)}, but the commit has no such check.`,
  "checks.no_pull": ({ names }: Names) =>
    `Required on pull requests, and not found on one for this commit: ${listSome(names, 5)}.`,
  "checks.unseen": ({ source }: { source: keyof typeof CHECK_SOURCES }) =>
    `GitHub does not let Slipway read ${CHECK_SOURCES[source]}.`,
  "finding.in_ci": ({ names, passesHere }: Names & { passesHere: boolean }) =>
    `It failed in CI, in ${listSome(names, 3)}.${passesHere ? " The tests pass here." : ""}`,

  // Why a check has its role.
  "role.setting": ({ key }: { key: string }) => `named in checks.${key}`,
  "role.unlisted": () => "not in checks.tests",
  "role.event": ({ event }: { event: string }) => `started by ${event}`,
  "role.own": () => "Slipway's own job",
  "role.skipped": () => "skipped",
  "role.tests_skipped": () => "skipped its tests",
  "role.awaits": () => "waits for a person",
  "role.tolerated": () => "allowed to fail",
  "role.runs": ({ command }: { command: string }) => `runs ${clip(command, 60)}`,
  "role.deploys": () => "deploys or publishes",
  "role.chore": () => "a deploy, a preview or a bot",
  "role.name": () => "judged by its name",
  "role.no_tests": () => "no tests found in it",
  "role.required": ({ guess }: { guess: Said }) => `required, though ${english(guess)}`,
  "role.pull_only": () => "runs only on pull requests",
};
