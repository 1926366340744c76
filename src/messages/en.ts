// What Slipway says, in English. Ids and their arguments are stored, so never reuse an id. The words may change freely.
// A `reply.` message is Markdown, and escapes what it is given. Every other one is plain text.

import type { Failure } from "../base/errors.ts";
import { escapeMarkdown as md } from "../base/markdown.ts";
import type { Said } from "../base/said.ts";
import { english } from "../base/said.ts";
import { clip, count, listSome, shortSha } from "../base/text.ts";
import { AFTER } from "./after.ts";
import { ANSWERS } from "./answers.ts";
import { API } from "./api.ts";
import { CARD } from "./card.ts";
import { NOTICES } from "./notices.ts";
import { POLICY } from "./policy.ts";
import { READING } from "./reading.ts";
import { UPKEEP } from "./upkeep.ts";

type Tag = { tag: string };
type Named = { tag: string | null };
type Repo = { repo: string };
type Pull = { pr: number };
type Page = { url: string };
type Revision = { revision: number };
type Path = { path: string };
type Learned = Path & Tag;
type Problem = { problem: string };
type Trouble = Problem & { fix: string };
type Changes = { changes: string[] };
type Command = { command: string };
type Ended = Command & { ending: Said };
type Before = { previous: string; passedBefore: boolean };
type Workflow = { workflow: string };
type Names = { names: string[] };
type Listed = { name: string; state: keyof typeof CHECK_STATES; required: boolean; pull?: number; unseen?: boolean };
type Checks = { checks: Listed[] };

const list = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");
const leftTo = (finish: string | null): string => (finish ? `, which \`finish: ${finish}\` leaves to you` : "");
const onGitHub = ({ tag }: Named): string => (tag ? `GitHub release of ${tag}` : "GitHub release");
const ids = (changes: string[]): string => listSome(changes, 8);
const start = (tag: string | null): string => tag ?? "the start of this release";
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

const SETTINGS = "in .github/slipway.yml";
const BY_HAND = "Change it by hand if it is still needed, or name its file in version.files.";
const OUT_OF_TIME = "the time for diagnosis (tests.diagnosis) ran out";

const HELP_ON_GITHUB =
  "Start a comment with `/slipway prepare [VERSION] [from BRANCH] [in PACKAGE]`, `/slipway approve REVISION [REASON]`, `/slipway refresh`, `/slipway undo`, `/slipway dismiss NAME`, `/slipway retry`, `/slipway cancel`, `/slipway hotfix #12 [onto TAG]`, `/slipway promote [TAG]`, `/slipway withdraw TAG: REASON`, `/slipway freeze [until DATE]: REASON`, `/slipway unfreeze` or, on a pull request, `/slipway review`.";

export const EN = {
  // Why users need not read about a change.
  "skip.documentation": () => "documentation",
  "skip.tests": () => "tests",
  "skip.CI": () => "CI",
  "skip.build": () => "build",
  "skip.refactoring": () => "refactoring",
  "skip.chore": () => "chore",
  "skip.release": () => "release preparation",
  "skip.fixup": () => "a correction of another commit",
  "skip.style": () => "code style",
  "skip.dependencies": () => "dependency update",
  "skip.tooling": () => "project tooling",
  "skip.bot": () => "made by a bot",
  "skip.label": ({ label }: { label: string }) => `labelled ${label}`,
  "skip.marker": ({ marker }: { marker: string }) => `marked ${marker}`,
  "skip.by_settings": () => "left out by changes.exclude",
  "skip.excluded": () => "excluded by .github/release.yml",
  "skip.merge": () => "only merges other changes",
  "skip.no_entry": () => "has no changelog entry, unlike the changes around it",
  "skip.reverted": ({ change }: { change: string }) => `reverted by ${change}`,
  "skip.reverts": ({ change }: { change: string }) => `reverts ${change}, which was never released`,
  "skip.shipped": ({ release }: { release: string }) => `already released in ${release}`,
  "skip.unlisted_fragment": () => "its fragment is not for the changelog",
  "skip.no_changeset": () => "has no changeset",
  "skip.other_package": () => "concerns another package",
  "skip.dropped": () => "left out on request",
  "skip.in_notes": ({ why }: { why: Said }) => `not in the notes: ${english(why)}`,
  "skip.in_changelog": ({ why }: { why: Said }) => `not in the CHANGELOG: ${english(why)}`,

  // Why this version.
  "version.tagged": ({ tag }: Tag) => `${tag} is already tagged at this commit.`,
  "version.asked": ({ asked }: { asked: string }) => `The request was for ${asked}.`,
  "version.footer": ({ change, version }: { change: string; version: string }) =>
    `${change} has the footer Release-As: ${version}.`,
  "version.branch_stage": ({ branch, stage }: { branch: string; stage: string }) =>
    `The branch ${branch} makes ${stage} prereleases.`,
  "version.branch_stable": ({ branch }: { branch: string }) => `The branch ${branch} makes stable releases.`,
  "history.stale_footer": ({ change, version }: { change: string; version: string }) =>
    `The footer Release-As: ${version} of ${change} is ignored, since that version is taken or lower than the last.`,
  "version.first": () => "This is the first release.",
  "version.first_stated": () => "This is the first release, and its manifest states this version.",
  "version.prerelease": ({ previous }: { previous: string }) => `It continues the prereleases after ${previous}.`,
  "version.calendar": () => "Versions here follow the calendar.",
  "version.maintained": ({ bump, previous }: { bump: string; previous: string }) =>
    `A ${bump} release, because this branch maintains ${previous}.`,
  "version.bumped": ({ bump, previous, cause }: { bump: string; previous: string; cause: Said }) =>
    `A ${bump} release after ${previous}, because ${english(cause)}.`,
  "version.changeset": ({ bump, path, pre }: { bump: string; path: string; pre: string | null }) =>
    `A ${bump} release, as ${path} says${pre ? `, in pre mode "${pre}"` : ""}.`,
  "version.dependent": ({ name, version }: { name: string; version: string }) =>
    `It must now require ${name} ${version}.`,
  "version.shared": ({ name }: { name: string | null }) => `It keeps step with ${name ?? "the other packages"}.`,
  "version.follows": () => "A package that it depends on is released.",
  "version.pre_exit": () => "It ends the prereleases, as .changeset/pre.json says.",
  "version.stated": () => "Its manifest already states this version.",
  "cause.none": () => "no change concerns users",
  "cause.patch": () => "nothing is added, removed or broken",
  "cause.api": ({ names }: Names) =>
    `the public API changed: ${names.slice(0, 3).join(", ")}${names[3] ? " and more" : ""}`,
  "cause.breaking": ({ change, others, early }: { change: string; others: number; early: boolean }) =>
    `of the breaking change ${change}${others ? ` and ${count(others, "other")}` : ""}${early ? ", before 1.0" : ""}`,
  "cause.category": ({ change, others, category }: { change: string; others: number; category: string }) =>
    `of the change under ${category} ${change}${others ? ` and ${count(others, "other")}` : ""}`,

  // What is happening now.
  "progress.waiting": () => "waiting",
  "progress.history": () => "reading the history",
  "progress.planning": () => "planning",
  "progress.starting": () => "starting",
  "progress.writing": () => "writing",
  "progress.batch": ({ number, of }: { number: number; of: number }) => `batch ${number} of ${of}`,
  "progress.by_rules": ({ what, why }: { what: Said; why: string }) => `Rules will write ${english(what)}: ${why}.`,
  "progress.checks": ({ checks }: { checks: number }) => `waiting for ${count(checks, "check")} on GitHub`,
  "progress.queued": () => "queued behind other test jobs",
  "progress.running": ({ command }: Command) => `running ${command}`,
  "progress.rerunning": ({ tests }: { tests: number }) => `rerunning ${count(tests, "failed test")}`,
  "progress.comparing": ({ tests, at }: { tests: number; at: string }) =>
    `running ${count(tests, "failed test")} at ${at}`,
  "progress.bisecting": ({ commits }: { commits: number }) => `bisecting ${count(commits, "commit")}`,
  "progress.explaining": () => "explaining the failures",
  "progress.gathering": () => "gathering the results",
  "progress.done": () => "done",
  "progress.turn": ({ run }: { run: string }) => `Waiting for run ${run} to finish publishing`,
  "progress.no_comment": ({ problem }: Problem) => `The comment on GitHub was not updated: ${problem}`,
  "progress.card_wanted": () => "Someone asked for the status, so the card is looked for",

  // The top of a proposal, and what is new in its revision.
  "summary.nothing": ({ since }: { since: string | null }) =>
    `Nothing ${since ? `since ${since}` : "so far"} concerns users. Name a version to release it anyway.`,
  "summary.unverified": ({ tests, summary }: { tests: Said; summary: string }) =>
    `This release is unverified. ${english(tests)} ${summary}`,
  "summary.release": ({
    tag,
    tags,
    since,
    changes,
    breaking,
    tests,
  }: Tag & { tags: number; since: string | null; changes: number; breaking: number; tests: Said }) =>
    `${tag} ${tags > 1 ? "bring" : "brings"} users ${count(changes, "change")}${since ? ` since ${since}` : ""}${breaking ? `, ${breaking} of them breaking` : ""}. ${english(tests)}`,
  "revised.version": ({ from, to }: { from: string; to: string }) => `Version: ${from} → ${to}`,
  "revised.commit": ({ from, to }: { from: string; to: string }) => `Commit: ${from} → ${to}`,
  "revised.verdict": ({ from, to }: { from: string; to: string }) => `Verdict: ${from} → ${to}`,
  "revised.arrived": ({ changes }: Changes) => `Arrived: ${changes.join(", ")}`,
  "revised.dropped": ({ changes }: Changes) => `Dropped: ${changes.join(", ")}`,
  "revised.restored": ({ changes }: Changes) => `Brought back: ${changes.join(", ")}`,
  "revised.lines": ({ file, added, removed }: { file: string | null; added: number; removed: number }) =>
    `${file ?? "Notes"}: ${added + removed === 0 ? "reordered" : `${count(added, "line")} added, ${removed} removed`}`,
  "revised.in_pull": ({ file, pr }: Pull & { file: string | null }) =>
    `${file ?? "The notes"}: edited in pull request #${pr}`,
  "revised.nothing": () => "Nothing changed.",

  // Warnings from the history.
  "history.no_pulls": ({ problem }: Problem) =>
    `Pull requests could not be read, so titles and categories come from commits alone. ${problem}`,
  "history.config_ignored": ({ why }: { why: Said }) =>
    `.github/release.yml was ignored: ${english(why)}. Mend the file to use it.`,
  "history.config_empty": () => "it has no `changelog` section",
  "history.hidden_break": ({ version, previous, changes }: Changes & { version: string; previous: string | null }) =>
    `${version} looks compatible with ${previous}, but it has breaking changes: ${changes.join(", ")}.`,
  "history.go_major": ({ path, module, wanted, version }: Record<"path" | "module" | "wanted" | "version", string>) =>
    `Go cannot fetch ${version} while ${path} names the module ${module}. Change that and its imports to ${wanted} first, or keep the major version.`,
  "history.apart": ({ path }: Path) =>
    `${path} has its own manifest and tags, so its changes are left out. Name it to release it.`,
  "history.no_commits": () => "There are no commits in this release's range.",
  "news.unknown_type": ({ path, types }: { path: string; types: string[] }) =>
    `${path} was left out, since its name has no known type. Rename it to ISSUE.TYPE, with one of ${types.join(", ")}.`,
  "history.no_changesets": () =>
    "No changeset asks for a release. Add one with `changeset add`, or name a version to release without one.",
  "history.never_released": ({ names }: { names: string[] }) =>
    `Left out for having no tag yet: ${listSome(names, 8)}. To release one for the first time, name its tag.`,
  "history.broken_member": ({ path, problem }: { path: string; problem: string | null }) =>
    `${path} is ${problem}, so its package is left out. Mend the file to release it.`,
  "history.foreign_tags": ({ tag }: Tag) =>
    `Tags such as ${tag} were not counted as releases. If they are a package's, name it with --path; if not, start from one with --from.`,

  // A file that the release commit leaves alone, and why.
  "untouched.file": ({ path, why }: Path & { why: Said }) => `${path} is left as it is: ${english(why)}.`,
  "untouched.has_section": ({ version }: { version: string }) => `it already has a section for ${version}`,
  "untouched.retired": () => "it says that it is no longer kept up",
  "untouched.pointer": () => "it lists no releases, and points elsewhere",
  "untouched.no_headings": () => "no release headings were recognised in it",
  "untouched.abandoned": ({ last, missed }: { last: string; missed: number }) =>
    `it looks abandoned, since it ends at ${last} and lacks the ${missed} releases after that. ` +
    "To take it up again, name it in the `changelog` setting. To hear no more of it, set `changelog: false`",
  "untouched.behind": ({ version }: { version: string }) =>
    `it has no section for ${version}, so it seems to be kept up no longer`,
  "untouched.taken": ({ by, tag }: { by: string; tag: string }) =>
    `it takes the section of ${by}, so ${tag} gets none. Give each package a changelog in its own folder`,
  "untouched.other_version": ({ version, since }: { version: string; since: string | null }) =>
    `its version, ${version}, does not follow from ${start(since)}`,
  "untouched.inherited": () => "its version is the workspace's",

  // Warnings about the changelog.
  "changelog.gap": ({ path, previous }: Path & { previous: string }) =>
    `${path} has no section for ${previous}. Check that it is still kept up.`,
  "changelog.held": ({
    path,
    entries,
    since,
    example,
  }: Path & { entries: number; since: string | null; example: string }) =>
    `${path}: ${count(entries, "entry stays", "entries stay")} under Unreleased, held back since ${start(since)} (${entries > 1 ? "such as " : ""}"${example}").`,
  "changelog.fragments_stay": ({ path }: Path) =>
    `The fragments are not removed, because their words did not go into ${path}.`,
  "changelog.bump_only": () => "Version bump only.",
  "changelog.updates": () => "Update dependencies",
  "changelog.update": ({ name, version }: { name: string; version: string }) => `Update \`${name}\` to ${version}`,
  "changelog.renamed": ({ path, from, to }: Path & { from: string | null; to: string }) =>
    `${path}: the unreleased section for ${from} becomes ${to}.`,

  // Warnings about version files.
  "bump.lock": ({ path }: { path: string }) =>
    `${path} is in version.files, but the package's own entry was not found there. Update it with version.command.`,
  "bump.no_match": ({ glob }: { glob: string }) => `No file matches ${glob} in version.files.`,
  "bump.unreadable": ({ path, problem }: Path & Problem) =>
    `${path} is ${problem}, so a version in it may be left as it is.`,
  "bump.no_mention": ({ path }: Path) => `${path} is named in version.files, but the previous version is not in it.`,
  "bump.forgotten": ({ tags, paths }: { tags: (string | null)[]; paths: string[] }) =>
    `The release commits of ${tags[0]} and ${tags[1]} changed ${listSome(paths, 10)}, and this one does not. If that is needed, set version.files or version.command ${SETTINGS}.`,
  "bump.clash": ({ path }: Path) => `The version step also changed ${path}; that change is left out.`,
  "bump.no_change": () => "version.command changed no file.",
  "bump.failed": ({ problem, fix }: Trouble) => `No version file is bumped. ${problem} ${fix}`,

  // Where an edit was learned, and what could not follow the new version.
  "learn.as_in": ({ tag }: Tag) => `as in ${tag}`,
  "learn.build_number": ({ path, tag, value }: Learned & { value: string }) =>
    `${tag} raised a number in ${path} to ${value}, and the next one cannot be worked out. Raise it by hand, or with version.command.`,
  "learn.marked": () => "marked for release-please",
  "learn.usual": () => "the usual place for the version",
  "learn.no_file": ({ path, tag }: Learned) =>
    `${tag} set the version in ${path}, which is gone. If the version has moved to another file, name that in version.files.`,
  "learn.no_line": ({ path, tag, line }: Learned & { line: string }) =>
    `${tag} set the version in ${path}, but its line is no longer there: ${clip(line, 80)}. ${BY_HAND}`,
  "learn.other_value": ({ path, tag, value }: Learned & { value: string }) =>
    `${tag} set the version in ${path}, but that line now holds ${value}, which does not follow from it. The line is left as it is: change it by hand if it should follow.`,
  "ranges.outgrown": ({ path, name, range, version }: { path: string; name: string; range: string; version: string }) =>
    `${path} asks for ${name} ${range}, which does not admit ${version}. Widen that range, and prepare the release again.`,
  "ranges.fetched": ({ path, name, lock }: { path: string; name: string; lock: string }) =>
    `${path} keeps its range on ${name}, because ${lock} takes ${name} from the registry. Update it once the release is published, or use a workspace: range.`,

  // What the model did not do.
  "rules.request": ({ why }: { why: string }) => `Rules read the request: ${why}.`,
  "rules.plan": ({ why }: { why: string }) => `Rules made the plan: ${why}.`,
  "rules.wrote": ({ what, why }: { what: Said; why: string }) => `Rules wrote ${english(what)}: ${why}.`,
  "text.notes": () => "the release notes",
  "text.changelog": () => "the CHANGELOG",
  "text.summary": () => "the summary",
  "text.some": ({ of }: { of: Said }) => `part of ${english(of)}`,
  "text.entries": ({ entries, changes, of }: Changes & { entries: number; of: Said }) =>
    `${count(entries, "entry", "entries")} (${ids(changes)}) of ${english(of)}`,
  "model.unrevised": ({ what, why }: { what: Said; why: Said }) =>
    `The wording of ${english(what)} was not revised as asked: ${english(why)}.`,
  "model.absent": () => "there is no model to do it",
  "model.unexplained": ({ why }: { why: string }) => `The test failures were not explained: ${why}.`,

  // Where the notes, the CHANGELOG and the version disagree.
  "differs.only_notes": ({ changes }: Changes) => `In the notes but not in the CHANGELOG: ${ids(changes)}.`,
  "differs.only_changelog": ({ changes }: Changes) => `In the CHANGELOG but not in the notes: ${ids(changes)}.`,
  "differs.breaks_in_notes": ({ changes }: Changes) =>
    `Breaking in the notes but not in the CHANGELOG: ${ids(changes)}.`,
  "differs.breaks_in_changelog": ({ changes }: Changes) =>
    `Breaking in the CHANGELOG but not in the notes: ${ids(changes)}.`,
  "differs.version": ({ version, previous, changes }: Changes & { version: string; previous: string | null }) =>
    `Described as breaking, though ${version} looks compatible with ${previous}: ${ids(changes)}.`,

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

  // The workflows that approval will trigger, and where they or earlier tags clash with the release.
  "workflow.started": ({ path, triggers }: Path & { triggers: Said[] }) =>
    `${path}, on ${triggers.map(english).join(" and ")}`,
  "trigger.pull": () => "the release pull request",
  "trigger.push": ({ branch }: { branch: string }) => `the push to ${branch}`,
  "trigger.tag": () => "the tag",
  "trigger.release": () => "the release",
  "workflow.tags": ({ path }: Path) =>
    `${path} makes tags itself. Set \`finish: commit\` to leave the tag and the release to it.`,
  "workflow.rival": ({ path }: Path) =>
    `${path} runs release-please, which tags only its own pull requests. Remove it, so that two tools do not release.`,
  "workflow.releases": ({ path }: Path) =>
    `${path} creates releases itself, and may fail if Slipway's comes first. Set \`finish: tag\` to leave the release to it.`,
  "workflow.missed": ({ path, type }: Path & { type: string }) =>
    `${path} will not run: a release that began as a draft is \`published\`, never \`${type}\`. Add that type to it.`,
  "workflow.job_token": ({ path }: Path) =>
    `${path} will not run: what a job's own token does starts no workflow. Give the Action another \`github-token\`.`,
  "workflow.many_tags": ({ path, tags }: Path & { tags: number }) =>
    `${path} will not run for these ${tags} tags: GitHub sends no event when over three are pushed together. Start it on \`release\` instead, or by hand.`,
  "releases.unread": ({ problem }: Problem) =>
    `Earlier GitHub releases could not be read, so each package with notes gets one. ${problem}`,
  "tag.unsigned": ({ previous, tag }: Tag & { previous: string }) =>
    `${previous} is signed and ${tag} will not be. Set SLIPWAY_SIGNING_KEY to sign it.`,

  // What publishing has and has not done.
  "done.pull_opened": ({ pr }: Pull) => `opened pull request #${pr}`,
  "done.pull_merged": ({ pr }: Pull) => `merged pull request #${pr}`,
  "done.pull_closed": ({ pr }: Pull) => `closed pull request #${pr}`,
  "done.commit": ({ commit, branch, merged }: { commit: string; branch: string; merged: boolean }) =>
    `${merged ? "merged" : "pushed"} the release commit ${commit} to ${branch}`,
  "done.tag": ({ tag }: Tag) => `pushed ${tag}`,
  "done.draft": (named: Named) => `drafted the ${onGitHub(named)}`,
  "done.adopted": (named: Named & { draft: boolean }) =>
    `gave the notes to the ${named.draft ? "drafted" : "published"} ${onGitHub(named)}`,
  "done.release": (named: Named) => `published the ${onGitHub(named)}`,
  "done.next": ({ version }: { version: string }) => `moved on to ${version}`,
  "done.next_offered": ({ version, pr }: Pull & { version: string }) =>
    `opened pull request #${pr} to move on to ${version}`,
  "lacks.commit": () => "the release commit",
  "lacks.merge": ({ pr }: Pull) => `the merge of pull request #${pr}`,
  "lacks.tag": ({ tag, finish }: Tag & { finish: string | null }) => `the tag ${tag}${leftTo(finish)}`,
  "lacks.release": ({ tag, drafted, finish }: Named & { drafted: boolean; finish: string | null }) =>
    `${drafted ? "publishing " : ""}the ${onGitHub({ tag })}${leftTo(finish)}`,
  "lacks.next": ({ version, finish }: { version: string; finish: string | null }) =>
    `the move to ${version}${leftTo(finish)}`,
  "lacks.approval": ({ revision }: Revision) => `an approval of revision ${revision}`,
  "skipped.finish": ({ finish }: { finish: string }) => `\`finish: ${finish}\` stops before it`,
  "skipped.no_commit": () => "the release changes no file",

  // The review of a pull request.
  "reply.reviewing": ({ pr, url }: Pull & Page) => `Reviewing [#${pr}](<${url}>).`,
  "reply.reviewed": ({ pr, url, text, problem }: Pull & Page & { text: string; problem: string | null }) =>
    `**[Review of #${pr}](<${url}>)**\n\n${text}${problem ? `\n\nIt is not on the pull request. ${md(problem)}` : ""}`,
  "reply.not_reviewed": ({ pr, failure }: { pr: number; failure: Said }) =>
    `#${pr} could not be reviewed as it is now. ${english(failure)}`,
  // Its arguments are the model's whole opinion, which later inputs read.
  "review.read": ({ head }: { head: string }) => `The model was asked about ${shortSha(head)}`,
  // Why the model did not read a pull request.
  "review.not_asked": () => "nobody has asked for a review of this commit",
  "review.draft": () => "the pull request is a draft",
  "review.stranger": () => "its author has no write access, and nobody with it, nor an approver, has asked",
  "review.access_unknown": ({ problem }: { problem: string }) =>
    `the author's access could not be checked (${problem})`,

  // Replies.
  "reply.help": ({ repos }: { repos: string[] }) =>
    `I prepare releases, and publish them once an approver clicks Approve.\n\n${list([
      "`prepare`, `prepare v2.3`, `prepare beta`, `prepare 3.1.4 from stable`, `prepare minor package ui`, `prepare ui@2.0.0 core@1.4.1`",
      "`make it 3.0`, `drop #812`, `add #12`, `undo`, or say what to change in the notes",
      "`dismiss Client.close`, if that API break affects nobody",
      "`hotfix #12`, `hotfix #12 #13 onto v2.2.1`: a patch with only those changes",
      "`promote`, `promote v2.3.0-rc.2`: a candidate's own code as stable",
      "`withdraw v2.3.0: REASON`: mark a release as yanked",
      "`freeze: REASON`, `freeze until 2027-01-05: REASON`, `unfreeze`",
      "After the tag: `rerun` a failed workflow, `announce` regardless, `carry` a hotfix's changelog",
      "`review #12`, for a pull request's changelog line, bump and likely bugs",
      "`unreleased`, `why is #790 left out?`, `which release shipped #655?`",
      "`status`, `refresh`, `retry`, `cancel`",
      "`remember: we say workspace, never project`, `memory`, `forget 3`",
    ])}\n\nIn this channel: ${repos.join(", ")}.`,
  "reply.help_on_github": () => HELP_ON_GITHUB,
  "reply.none_on_issue": () => `No release is under way here. ${HELP_ON_GITHUB}`,
  "reply.may_not_dismiss": ({ repo }: { repo: string }) =>
    `Only an approver of ${md(repo)} can dismiss an API finding. Ask one of them to say it.`,
  "reply.failure": ({ problem, fix }: Failure) => md(`${problem} ${fix}`),
  "reply.not_understood": ({ why }: { why: string | null }) =>
    `I did not understand that: ${md(why ?? "I have no model to read it with")}. \`help\` lists the commands that always work.`,
  "reply.which_repo": ({ repos }: { repos: string[] }) => `Which repository do you mean: ${repos.join(" or ")}?`,
  "reply.wrong_thread": ({ open }: { open: Said }) => `Say that in the release's own thread. ${english(open)}`,
  "reply.under_way": ({ tag, link }: { tag: string | null; link: Said }) =>
    `${tag ?? "That release"} is already under way in ${english(link)}. Revise it or cancel it there.`,
  "reply.revised": ({ revision }: Revision) => `Revision ${revision} is on the card.`,
  "reply.nothing_arrived": ({ revision }: Revision) => `Nothing has arrived since revision ${revision}.`,
  "reply.half_published": () => "This issue's release is half published. Finish it or cancel it first.",
  "reply.may_not": ({ login, act, approvers }: { login: string; act: string; approvers: string[] }) =>
    `${md(login)} may not ${act} a release. Who may: ${approvers.map((name) => `\`${name}\``).join(", ") || "nobody on GitHub, since `githubApprovers` is empty"}.`,
  "reply.access_unknown": ({ login }: { login: string }) =>
    `Slipway would go on if ${md(login)} has write access, but has no GitHub credentials to check it with.`,
  "reply.no_access": ({ login, repo }: Repo & { login: string }) =>
    `${md(login)} needs write access to ${md(repo)} to use Slipway.`,
  "reply.click_approve": () => "No words can approve a release. An approver must click Approve on its card.",
  "reply.name_revision": ({ revision }: Revision) =>
    `Name the revision that you read: \`/slipway approve ${revision}\`.`,
  "reply.no_proposal": () => "There is no proposal to approve.",
  "reply.nothing_to_release": () => "There is nothing to release.",
  "reply.published": ({ tag }: Tag) => md(`${tag} is already published.`),
  "reply.only_tag": ({ tag }: Tag) => md(`${tag} is tagged already, and there is no GitHub release to make.`),
  "reply.old_revision": ({ named, revision }: Revision & { named: number }) =>
    `Revision ${named} is not the current one, so nothing was published. Read revision ${revision}, and approve that.`,
  "reply.too_early": ({ revision }: Revision) =>
    `That approval came before revision ${revision} was written, so nothing was published. Read it, and approve again.`,
  "reply.not_approvable": ({ state }: { state: string }) =>
    `This release is ${state.replaceAll("_", " ")}. Refresh it, then approve the new revision.`,
  "reply.needs_override": ({ revision, verdict }: Revision & { verdict: string }) =>
    `Revision ${revision} is ${verdict}, so approving it needs an override with a reason.`,
  "reply.offer_gone": () => "That choice is no longer on offer, so nothing was published.",
  "reply.awaits_merge": ({ revision, pr }: Revision & Pull) =>
    `Revision ${revision} is approved already. Merge pull request #${pr} to release it.`,
  "reply.awaits_approval": ({ revision }: Revision) => `Revision ${revision} still needs an approval.`,
  "reply.merged_unapproved": ({ pr, revision, verdict }: Pull & Revision & { verdict: string }) =>
    `Pull request #${pr} is merged. Revision ${revision} still needs ${verdict === "ready" ? "an approval" : `an override, since it is ${verdict}`}.`,
  "reply.edited_after_merge": ({ pr }: Pull) =>
    `The description of #${pr} was edited after the merge. The release has the notes as they stood at the merge.`,
  "reply.overruled": ({ pr, paths, version }: Pull & { paths: string[]; version: string }) =>
    md(
      `In #${pr}, someone had set another version in ${listSome(paths, 5)}. It is now ${version}, as proposed. Their other edits are kept.`,
    ),
  "reply.marks_gone": ({ pr }: Pull) =>
    `The description of #${pr} has lost the marks around the notes, so the release has the proposal's notes, and no edit made there.`,
  "reply.taken_up": ({ pr }: Pull) =>
    `Pull request #${pr} was reopened, so the release is proposed again. It needs a new approval.`,
  "reply.push_unknown": ({ tags, problem }: Problem & { tags: string[] }) =>
    md(`Whether ${listSome(tags, 3)} reached the remote is not known. ${problem}`),
  "reply.as_found": ({ repo, name, run, differences }: Repo & { name: string; run: string; differences: Said[] }) =>
    md(
      differences.length === 0
        ? `${repo} ${name}: published (run ${run}).`
        : `${repo} ${name} has changed since run ${run} released it: ${differences.map(english).join(", and ")}.`,
    ),
  "reply.from_tag": ({ tag, version }: Tag & { version: string | null }) =>
    `${md(tag)} is a release, and \`from\` names the branch to release. Which do you mean?\n\n${list([
      `What has changed since then: ${md(["prepare", version, "since", tag].filter(Boolean).join(" "))}`,
      version
        ? `A fix on top of it: push a branch with the fix, then ${md(`prepare ${version} from BRANCH`)}`
        : `The notes of that release: ${md(`prepare ${tag} from ${tag}`)}`,
    ])}`,
  "found.tag": ({ tag, at }: Tag & { at: string | null }) =>
    at ? `the tag ${tag} was moved to ${at.slice(0, 7)}` : `the tag ${tag} is gone from the remote`,
  "found.withdrawn": ({ tag }: Tag) => `${tag} was withdrawn`,
  "found.no_release": ({ tag }: Tag) => `the GitHub release of ${tag} was deleted, or is a draft again`,
  "merged.unread": ({ problem }: Problem) =>
    `Whether a release pull request was merged and never tagged is not known. ${problem}`,
  "reply.cancel_published": () => "It is already published, so there is nothing to cancel.",
  "reply.cancel_nothing": () => "Nothing is under way in this thread.",
  "reply.withdrawn": ({ done, unclosed }: { done: Said[]; unclosed: (Pull & { problem: string }) | null }) =>
    md(
      [
        done.length > 0 && `Already done, and not undone: ${done.map(english).join(", ")}.`,
        unclosed && `Close pull request #${unclosed.pr} by hand. ${unclosed.problem}`,
      ]
        .filter(Boolean)
        .join(" "),
    ),
  "reply.rule": ({
    id,
    text,
    by,
    day,
    until,
  }: {
    id: number;
    text: string;
    by: string;
    day: string;
    until: string | null;
  }) => `Rule ${id}: ${md(text)} (${by}, ${day}${until ? `, until ${until}` : ""})`,
  "reply.remembered": ({ repo, rule }: Repo & { rule: Said }) => `Remembered for ${repo}:\n\n${list([english(rule)])}`,
  "reply.rules": ({ repo, rules }: Repo & { rules: Said[] }) => `For ${repo}:\n\n${list(rules.map(english))}`,
  "reply.no_rules": ({ repo }: Repo) => `I remember nothing for ${repo}. An approver can say \`remember: …\`.`,
  "reply.no_such_rule": ({ repo, id }: Repo & { id: number }) =>
    `${repo} has no rule ${id}. \`memory\` lists its rules.`,
  "reply.forgot": ({ id, text }: { id: number; text: string }) => `Forgot rule ${id}: ${md(text)}`,
  "reply.with_verdict": ({ text, revision, verdict }: { text: string; revision: number; verdict: string }) =>
    `${text}\n\n**Revision ${revision} is ${verdict}.**`,
  "reply.edit_replaced": ({
    authors,
    editor,
    revision,
    lines,
  }: {
    authors: string[];
    editor: string;
    revision: number;
    lines: string;
  }) =>
    `${authors.map((id) => `${md(id)}: `).join("")}${md(editor)} edited the same lines at the same time, and revision ${revision} has their words. Use Edit notes to bring back what it replaced:\n\n${lines}`,
  "reply.edit_restored": ({ authors, editor, lines }: { authors: string[]; editor: string; lines: string }) =>
    `${authors.map((id) => `${md(id)}: `).join("")}${md(editor)} reworded lines that had just been deleted, so they are back in the notes:\n\n${lines}`,

  // Last, since V8 takes milliseconds to add the messages above one by one after a spread.
  ...API,
  ...READING,
  ...CARD,
  ...NOTICES,
  ...POLICY,
  ...UPKEEP,
  ...AFTER,
  ...ANSWERS,
};

/** Another language's messages, which take the same arguments. */
export type Messages = { [Id in keyof typeof EN]?: (...args: Parameters<(typeof EN)[Id]>) => string };
