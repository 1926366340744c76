// Tests, and CI's checks.

import { english, type Said } from "../base/said.ts";
import { clip, count, listSome } from "../base/text.ts";
import { type Command, type Names, type Path, type Problem, SETTINGS, type Trouble } from "./parts.ts";

type Ended = Command & { ending: Said };
type Before = { previous: string; passedBefore: boolean };
type Workflow = { workflow: string };
type Listed = { name: string; state: keyof typeof CHECK_STATES; required: boolean; pull?: number; unseen?: boolean };
type Checks = { checks: Listed[] };

const before = ({ previous, passedBefore }: Before): string =>
  `It ${passedBefore ? "passed" : "did not run"} at ${previous}`;
const code = (names: string[]): string => names.map((name) => `\`${name}\``).join(", ");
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
const OUT_OF_TIME = "the time for diagnosis (tests.diagnosis) ran out";

export const TESTS = {
  // The headline of a test result.
  "tests.counts": ({
    passed,
    failed,
    skipped,
    onlyFlaky,
    where,
    cause,
  }: {
    passed: number;
    failed: number;
    skipped: number;
    onlyFlaky: boolean;
    where: Said | null;
    cause: Said | null;
  }) => {
    const counts = [
      `${passed} passed`,
      failed > 0 && `${failed} failed${onlyFlaky ? " and then passed on a rerun" : ""}`,
      skipped > 0 && `${skipped} skipped`,
    ];
    return `${counts.filter(Boolean).join(", ")}${where ? ` in ${english(where)}` : ""}. ${english(cause ?? "")}`.trim();
  },
  "tests.modules": ({ modules, orMore }: { modules: number; orMore: boolean }) =>
    `${modules}${orMore ? " or more" : ""} modules`,
  "tests.no_counts": ({ command }: { command: string | null }) => `\`${command}\` passed, with no counts.`,
  "tests.after_checks": ({ checks, tests, toDiagnose }: { checks: Said; tests: Said; toDiagnose: boolean }) =>
    `${english(checks)} ${toDiagnose ? "Tests run here to diagnose it" : "Tests"}: ${english(tests)}`,
  "tests.excused": ({ result, causes }: { result: Said | null; causes: Said[] }) =>
    `${english(result ?? "")} The release cannot be verified here. ${causes.map(english).join(" ")}`.trim(),

  // CI's checks.
  "checks.passed": ({ checks }: { checks: number }) =>
    `${count(checks, "CI check")} passed. Checks give no test counts.`,
  "checks.troubled": (checks: Checks) => `CI checks: ${listChecks(checks)}.`,
  "checks.optional": (checks: Checks) => `Among the checks that are not required, ${listChecks(checks)}.`,
  "checks.unread": ({ problem }: Problem) => `GitHub's checks could not be read: ${problem}`,
  "checks.turned": (checks: Checks) => `Since the proposal, ${listChecks(checks, "is running again")}.`,
  "checks.absent": ({ names }: Names) =>
    `checks.tests in .github/slipway.yml names ${listSome(names, 5)}, but the commit has no such check.`,
  "checks.no_pull": ({ names }: Names) =>
    `Required on pull requests, and not found on one for this commit: ${listSome(names, 5)}.`,
  "checks.unseen": ({ source }: { source: keyof typeof CHECK_SOURCES }) =>
    `GitHub does not let Slipway read ${CHECK_SOURCES[source]}.`,

  // Why no test ran.
  "untested.needless": () => "No tests were run.",
  "untested.asked": () => "No tests were run, as --no-tests asked.",
  "untested.failed": ({ problem, fix }: Trouble) => `The tests could not be run: ${problem} ${fix}`,
  "untested.no_site": ({ problem, fix }: Trouble) => `${problem} ${fix}`,
  "untested.no_command": () => `No test command was found. Set tests.command ${SETTINGS}.`,
  "untested.lacking": ({ command, lack, sandboxed }: Command & { lack: string; sandboxed: boolean }) =>
    `\`${command}\` lacks something here (${lack}). Install it${sandboxed ? " and let it in with sandbox.paths, sandbox.env or sandbox.network in slipway.config.yml" : ""}, or set tests.setup and tests.command ${SETTINGS}.`,
  "untested.guessed_setup": ({ command, ending }: Ended) =>
    `The guessed set-up \`${command}\` ${english(ending)}. Set tests.setup ${SETTINGS}.`,

  // What blocks a release besides failed tests, and how a command ended.
  "problem.setup": ({ command, ending }: Ended) => `The set-up \`${command}\` ${english(ending)}.`,
  "problem.ended": ({ command, ending, noneFailed }: Ended & { noneFailed: boolean }) =>
    `\`${command}\` ${english(ending)}${noneFailed ? ", though no test failed" : ""}.`,
  "problem.no_report": ({ command, ending, reports }: Ended & { reports: string[] }) =>
    `\`${command}\` ${english(ending)} and left no readable report (${reports.join(", ")}).`,
  "problem.no_test": ({ run }: { run: Ended | null }) =>
    `No test was executed${run ? `: \`${run.command}\` ${english(run.ending)}` : ""}.`,
  "problem.repeated": ({ fault }: { fault: Said }) =>
    `The whole suite did not pass when it was repeated: ${english(fault)}`,
  "problem.failed": ({ failed, names }: { failed: number; names: string }) =>
    `${count(failed, "test")} failed: ${names}.`,
  "problem.with_log": ({ sentence, log }: { sentence: Said; log: string }) => `${english(sentence)}\n${log}`,
  "problem.unfinished": ({ command, ending, tests }: { command: string; ending: Said; tests: string[] }) =>
    `\`${command}\` ${english(ending)}. Still running: ${listSome(tests, 5)}.`,
  "problem.cut_short": ({ tests }: { tests: string[] }) => `Began and never ended: ${listSome(tests, 5)}.`,
  "ending.exit": ({ code }: { code: number }) => `exited with code ${code}`,
  "ending.output": () => "was stopped after printing more than 1 GiB",
  "ending.timeout": ({ ms }: { ms: number }) =>
    `timed out after ${ms % 60_000 === 0 ? `${ms / 60_000} min` : `${ms / 1000} s`} (tests.timeout ${SETTINGS})`,

  // Warnings about a test run.
  "suite.partial": ({ left }: { left: Said[] }) =>
    `Not run: ${left.map(english).join(", ")}. Set tests.command ${SETTINGS} to run more.`,
  "suite.of_kind": ({ kind }: { kind: string }) => `the ${kind} tests`,
  "suite.of_manifest": ({ path }: Path) => `the tests that go with ${path}`,
  "suite.go_module": ({ path }: Path) => `the Go module ${path}`,
  "suite.borrowed": ({ path, from }: Path & { from: string }) =>
    `${path} has no test command of its own, so that of ${from || "the repository's root"} ran.`,
  "suite.uncounted": ({ command }: Command) =>
    `\`${command}\` counts by its exit code, so there are no counts. Name its reports in tests.reports ${SETTINGS}.`,
  "suite.uncommitted": () => "Uncommitted changes were not tested, and are no part of this release.",
  "suite.dirtied": ({ paths }: { paths: string }) => `The tests changed files in the checkout: ${paths}.`,
  "suite.submodules": () => `Submodules were not checked out. Fetch them in tests.setup ${SETTINGS}.`,
  "suite.from_reports": () =>
    "Test results were read from reports. Their run is assumed to be of this commit and to have ended with exit code 0.",
  "suite.flaky": ({ names }: { names: string }) => `Flaky: ${names}.`,
  "suite.unlisted": ({ listed, failed }: { listed: number; failed: number }) =>
    `Only the first ${listed} of ${failed} failures are listed.`,
  "suite.ci_steps_left": ({ workflow, commands }: Workflow & { commands: string[] }) =>
    `${workflow} also runs ${code(commands)}, which Slipway did not. Set tests.command in .github/slipway.yml to run more.`,

  // What diagnosis found of a failed test.
  "finding.only_read": () => "It was read from a report, and not run again.",
  "finding.too_many": ({ most }: { most: number }) => `Only the first ${most} failures are diagnosed.`,
  "finding.failed": ({ problem }: Problem) => `Its diagnosis failed: ${problem}`,
  "finding.retried": () => "It passed when its runner retried it.",
  "finding.flaky": () => "It passed on a rerun.",
  "finding.flaked": ({ finding, times }: { finding: Said; times: number }) =>
    `${english(finding)} It has flaked ${count(times, "time")} so far.`,
  "finding.not_alone": () => "It passed alone but failed in three whole runs, so another test may be breaking it.",
  "finding.no_rerun": () => "It could not be run again by itself.",
  "finding.late_rerun": () => `It was not run again: ${OUT_OF_TIME}.`,
  "finding.no_previous": () => "It failed again on a rerun. There is no earlier release to compare with.",
  "finding.pre_existing": ({ previous }: { previous: string }) => `It fails at ${previous} too.`,
  "finding.broken_previous": ({ previous }: { previous: string }) =>
    `It failed again on a rerun, and could not be built or run at ${previous}.`,
  "finding.late_previous": () => `It failed again on a rerun, and then ${OUT_OF_TIME}.`,
  "finding.excused": ({ cause, earlier }: { cause: Said; earlier: Said | null }) =>
    `It cannot be judged here. ${english(cause)} ${english(earlier ?? "")}`.trim(),
  "finding.in_ci": ({ names, passesHere }: Names & { passesHere: boolean }) =>
    `It failed in CI, in ${listSome(names, 3)}.${passesHere ? " The tests pass here." : ""}`,

  // What bisection found.
  "bisected.proved": (found: Before & { commit: Said }) =>
    `${before(found)}. Bisection shows that it broke in ${english(found.commit)}.`,
  "bisected.added": (found: Before & { commit: Said }) =>
    `${before(found)}, and has failed since it was added, renamed or enabled in ${english(found.commit)}.`,
  "bisected.unsteady": (found: Before & { sha: string }) =>
    `${before(found)}, but its results around ${found.sha} do not repeat, so no commit is blamed.`,
  "bisected.unproved": (found: Before & { sha: string; left: number; late: boolean }) =>
    `${before(found)} and fails at ${found.sha}. No culprit is proved, with ${count(found.left, "commit")} left: ${found.late ? OUT_OF_TIME : "it could not be built or run at the commits before that"}.`,
  "bisected.commit": ({ sha, pr, title, author }: { sha: string; pr: number | null; title: string; author: string }) =>
    `${sha} (${pr ? `#${pr}, ` : ""}"${title}", by ${author})`,

  // What this place lacks that CI has.
  "place.old_runtime": ({
    runtime,
    version,
    asked,
    source,
  }: Record<"runtime" | "version" | "asked" | "source", string>) =>
    `${runtime} is ${version} here, and ${source} asks for ${asked}. Put a newer one on the PATH.`,
  "place.services": ({ workflow, services }: Workflow & { services: string[] }) =>
    `${workflow} gives the tests a service that they do not have here: ${code(services)}. Start it and set its variables, or let CI's checks be the evidence.`,
  "place.secrets": ({ workflow, secrets }: Workflow & { secrets: string[] }) =>
    `${workflow} gives the tests ${code(secrets)} from its secrets. Set that here, or let CI's checks be the evidence.`,
  "place.steps": ({ workflow, commands }: Workflow & { commands: string[] }) =>
    `${workflow} first runs ${code(commands)}, which Slipway does not take. Put what the tests need in tests.setup in .github/slipway.yml.`,
  "place.output": ({ folders }: { folders: string[] }) =>
    `The tests use ${code(folders)}, which the checkout may hold from another commit, and nothing shows how it is built. Build it in tests.setup in .github/slipway.yml.`,
  "place.submodules": ({ workflow }: Workflow) =>
    `${workflow} checks out submodules, which a copy lacks. Fetch them in tests.setup in .github/slipway.yml.`,
  "place.packages": ({ packages, command }: { packages: string[]; command: string }) =>
    `The Python here has no current install of ${code(packages)}, and \`${command}\` failed. Install the project, or set tests.setup in .github/slipway.yml.`,
  "place.manager": ({ manager, reason }: { manager: string; reason: string }) =>
    `${manager} is not installed, and Corepack could not start it (${reason}). Install ${manager}.`,

  // Why a failure is the place's fault.
  "excuse.disk": ({ line }: { line: string | null }) =>
    `The disk is full${line ? ` (${line})` : ""}. Free some space, or point TMPDIR at a larger disk.`,
  "excuse.runtime": ({ line }: { line: string }) => `The toolchain is too old (${line}). Install a newer one.`,
  "excuse.program": ({ program }: { program: string }) =>
    `The program ${program} was not found. Install it, and in the sandbox let it in with sandbox.paths.`,
  "excuse.unreachable": ({ line }: { line: string }) =>
    `A service or a download is out of reach (${line}). Provide it, and in the sandbox let tests reach it with sandbox.network.`,

  // Why a check is or is not a test.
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
