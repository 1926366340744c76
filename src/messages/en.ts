// What Slipway says, in English. Ids and their arguments are stored, so never reuse an id. The words may change freely.
// A `reply.` message is Markdown, and escapes what it is given. Every other one is plain text.

import type { Failure } from "../base/errors.ts";
import { escapeMarkdown as md } from "../base/markdown.ts";
import type { Said } from "../base/said.ts";
import { english } from "../base/said.ts";
import { count } from "../base/text.ts";

type Tag = { tag: string };
type Repo = { repo: string };
type Pull = { pr: number };
type Revision = { revision: number };

const list = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");
const leftTo = (finish: string | null): string => (finish ? `, which \`finish: ${finish}\` leaves to you` : "");

const HELP_ON_GITHUB =
  "Start a comment with `/slipway prepare [VERSION] [from BRANCH] [in PACKAGE]`, `/slipway approve REVISION [REASON]`, `/slipway refresh`, `/slipway retry` or `/slipway cancel`.";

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
  "skip.excluded": () => "excluded by .github/release.yml",
  "skip.merge": () => "only merges other changes",
  "skip.no_entry": () => "has no changelog entry, unlike the changes around it",
  "skip.reverted": ({ change }: { change: string }) => `reverted by ${change}`,
  "skip.reverts": ({ change }: { change: string }) => `reverts ${change}, which was never released`,
  "skip.shipped": ({ release }: { release: string }) => `already released in ${release}`,
  "skip.dropped": () => "left out on request",
  "skip.in_notes": ({ why }: { why: Said }) => `not in the notes: ${english(why)}`,
  "skip.in_changelog": ({ why }: { why: Said }) => `not in the CHANGELOG: ${english(why)}`,

  // Why this version.
  "version.tagged": ({ tag }: Tag) => `${tag} is already tagged at this commit.`,
  "version.asked": ({ asked }: { asked: string }) => `The request was for ${asked}.`,
  "version.first": () => "This is the first release.",
  "version.first_stated": () => "This is the first release, and its manifest states this version.",
  "version.prerelease": ({ previous }: { previous: string }) => `It continues the prereleases after ${previous}.`,
  "version.calendar": () => "Versions here follow the calendar.",
  "version.maintained": ({ bump, previous }: { bump: string; previous: string }) =>
    `A ${bump} release, because this branch maintains ${previous}.`,
  "version.bumped": ({ bump, previous, cause }: { bump: string; previous: string; cause: Said }) =>
    `A ${bump} release after ${previous}, because ${english(cause)}.`,
  "cause.none": () => "no change concerns users",
  "cause.patch": () => "nothing is added, removed or broken",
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
  "progress.by_rules": ({ what, why }: { what: string; why: string }) => `Rules will write ${what}: ${why}.`,
  "progress.checks": ({ checks }: { checks: number }) => `waiting for ${count(checks, "check")} on GitHub`,
  "progress.queued": () => "queued behind other test jobs",
  "progress.running": ({ command }: { command: string }) => `running ${command}`,
  "progress.rerunning": ({ tests }: { tests: number }) => `rerunning ${count(tests, "failed test")}`,
  "progress.comparing": ({ tests, at }: { tests: number; at: string }) =>
    `running ${count(tests, "failed test")} at ${at}`,
  "progress.bisecting": ({ commits }: { commits: number }) => `bisecting ${count(commits, "commit")}`,
  "progress.explaining": () => "explaining the failures",
  "progress.gathering": () => "gathering the results",
  "progress.done": () => "done",
  "progress.turn": ({ run }: { run: string }) => `Waiting for run ${run} to finish publishing`,
  "progress.no_comment": ({ problem }: { problem: string }) => `The comment on GitHub was not updated: ${problem}`,

  // The top of a proposal, and what is new in its revision.
  "summary.nothing": ({ since }: { since: string | null }) =>
    `Nothing ${since ? `since ${since}` : "so far"} concerns users. Name a version to release it anyway.`,
  "summary.release": ({
    tag,
    since,
    changes,
    breaking,
    tests,
  }: Tag & { since: string | null; changes: number; breaking: number; tests: Said }) =>
    `${tag} brings users ${count(changes, "change")}${since ? ` since ${since}` : ""}${breaking ? `, ${breaking} of them breaking` : ""}. ${english(tests)}`,
  "revised.version": ({ from, to }: { from: string; to: string }) => `Version: ${from} → ${to}`,
  "revised.commit": ({ from, to }: { from: string; to: string }) => `Commit: ${from} → ${to}`,
  "revised.verdict": ({ from, to }: { from: string; to: string }) => `Verdict: ${from} → ${to}`,
  "revised.arrived": ({ changes }: { changes: string[] }) => `Arrived: ${changes.join(", ")}`,
  "revised.dropped": ({ changes }: { changes: string[] }) => `Dropped: ${changes.join(", ")}`,
  "revised.restored": ({ changes }: { changes: string[] }) => `Brought back: ${changes.join(", ")}`,
  "revised.lines": ({ file, added, removed }: { file: string | null; added: number; removed: number }) =>
    `${file ?? "Notes"}: ${added + removed === 0 ? "reordered" : `${count(added, "line")} added, ${removed} removed`}`,
  "revised.in_pull": ({ file, pr }: Pull & { file: string | null }) =>
    `${file ?? "The notes"}: edited in pull request #${pr}`,
  "revised.nothing": () => "Nothing changed.",

  // What publishing has and has not done.
  "done.pull_opened": ({ pr }: Pull) => `opened pull request #${pr}`,
  "done.pull_merged": ({ pr }: Pull) => `merged pull request #${pr}`,
  "done.pull_closed": ({ pr }: Pull) => `closed pull request #${pr}`,
  "done.commit": ({ commit, branch, merged }: { commit: string; branch: string; merged: boolean }) =>
    `${merged ? "merged" : "pushed"} the release commit ${commit} to ${branch}`,
  "done.tag": ({ tag }: Tag) => `pushed ${tag}`,
  "done.draft": () => "drafted the GitHub release",
  "done.adopted": ({ draft }: { draft: boolean }) =>
    `gave the notes to the ${draft ? "drafted" : "published"} GitHub release`,
  "done.release": () => "published the GitHub release",
  "lacks.commit": () => "the release commit",
  "lacks.merge": ({ pr }: Pull) => `the merge of pull request #${pr}`,
  "lacks.tag": ({ tag, finish }: Tag & { finish: string | null }) => `the tag ${tag}${leftTo(finish)}`,
  "lacks.release": ({ drafted, finish }: { drafted: boolean; finish: string | null }) =>
    `${drafted ? "publishing " : ""}the GitHub release${leftTo(finish)}`,
  "lacks.approval": ({ revision }: Revision) => `an approval of revision ${revision}`,
  "skipped.finish": ({ finish }: { finish: string }) => `\`finish: ${finish}\` stops before it`,
  "skipped.no_commit": () => "the release changes no file",

  // Replies.
  "reply.failure": ({ problem, fix }: Failure) => md(`${problem} ${fix}`),
  "reply.help": ({ repos }: { repos: string[] }) =>
    `I prepare releases, and publish them once an approver clicks Approve.\n\n${list([
      "`prepare`, `prepare v2.3`, `prepare 3.1.4 from stable`, `prepare minor package ui`",
      "`make it 3.0`, `drop #812`, or say what to change in the notes",
      "`what's unreleased?`, `why is #790 left out?`, `which release shipped #655?`",
      "`status`, `refresh`, `retry`, `cancel`",
      "`remember: we say workspace, never project`, `memory`, `forget 3`",
    ])}\n\nIn this channel: ${repos.join(", ")}.`,
  "reply.help_on_github": () => HELP_ON_GITHUB,
  "reply.none_on_issue": () => `No release is under way here. ${HELP_ON_GITHUB}`,
  "reply.not_understood": ({ why }: { why: string | null }) =>
    `I did not understand that: ${md(why ?? "I have no model to read it with")}. \`help\` lists the commands that always work.`,
  "reply.which_repo": ({ repos }: { repos: string[] }) => `Which repository do you mean: ${repos.join(" or ")}?`,
  "reply.wrong_thread": ({ open }: { open: Said }) => `Say that in the release's own thread. ${english(open)}`,
  "reply.under_way": ({ tag, link }: { tag: string | null; link: string }) =>
    `${tag ?? "That release"} is already under way in ${link}. Revise it or cancel it there.`,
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
};
