// The labels and short lines of a proposal, on its card and wherever else it is shown.

import { english, type Said } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";

type Revision = { revision: number };
type Medium = { medium: string };
type Who = { who: string };
type By = { by: Said };
type Names = { names: string[] };
type Queued = { click: Said | null };

const VERDICTS = {
  ready: "Ready",
  blocked: "Blocked",
  unverified: "Unverified",
  "nothing-to-release": "Nothing to release",
};
const AUTHORS = { model: "the model", rules: "rules", mixed: "the model and rules" };
const SOURCES = { checks: "CI's checks", run: "tests run by Slipway", reports: "the reports given" };

export const CARD = {
  "word.state": ({ state }: { state: string }) => state.replaceAll("_", " "),
  "word.verdict": ({ verdict }: { verdict: keyof typeof VERDICTS }) => VERDICTS[verdict],
  "word.authors": ({ authors }: { authors: keyof typeof AUTHORS }) => AUTHORS[authors],
  "word.more": ({ more }: { more: number }) => `and ${more} more`,

  "title.of": ({ subject, status }: { subject: string; status: Said }) => `${subject}: ${english(status)}`,
  "title.verdict": ({ verdict }: { verdict: keyof typeof VERDICTS }) => VERDICTS[verdict].toLowerCase(),
  "title.awaiting_merge": () => "waiting for its pull request",
  "title.stalled": () => "not finished",

  "agent.main": () => "Main agent",
  "agent.reader": () => "Reader",
  "agent.notes": () => "Release notes",
  "agent.tests": () => "Test analysis",
  "agent.changelog": () => "CHANGELOG",
  "agent.reviewer": () => "Reviewer",
  "agent.pull-review": () => "Pull request review",

  "fact.version": () => "Version",
  "fact.version_why": ({ version, why }: { version: string; why: Said }) => `${version}. ${english(why)}`,
  "fact.no_version": () => "none",
  "fact.packages": () => "Packages",
  "fact.previous": () => "Previous tag",
  "fact.no_previous": () => "none: this is the first release",
  "fact.commit": () => "Commit",
  "fact.on": ({ commit, branch }: { commit: string; branch: string }) => `${commit} on ${branch}`,
  "fact.verdict": () => "Verdict",
  "fact.revision": () => "Revision",
  "fact.cost": () => "Cost",
  "fact.spent": ({ dollars, calls }: { dollars: string; calls: number }) =>
    calls ? `${dollars} for ${count(calls, "model call")}` : "nothing: no model call",

  "part.revised": ({ revision }: Revision) => `New in revision ${revision}`,
  "part.tests": () => "Tests",
  "part.warnings": () => "Warnings",
  "part.api": () => "Public API",
  "part.notes": ({ by, byHand }: By & { byHand: boolean }) =>
    `Release notes, by ${english(by)}${byHand ? ", edited by hand" : ""}`,
  "part.changelog": ({ path, by }: By & { path: string | null }) => `${path ?? "Changelogs"}, by ${english(by)}`,
  "part.suggested": ({ path }: { path: string | null }) =>
    `Not in ${path ?? "the changelogs"}, which people write by hand`,
  "part.left_out": ({ changes }: { changes: number }) => `Left out: ${count(changes, "change")}`,
  "part.workflows": () => "Approval will trigger",
  "part.learned": () => "Learned from earlier releases",
  "part.diff": () => "The release commit",
  "part.next": ({ version, why }: { version: string; why: Said }) => `Then a commit for ${version}, ${english(why)}`,
  "part.package": ({
    name,
    from,
    version,
    tag,
    announced,
    why,
  }: {
    name: string | null;
    from: string | null;
    version: string;
    tag: string | null;
    announced: boolean;
    why: Said;
  }) =>
    `${name ?? "The repository"}: ${from ? `${from} → ` : ""}${version} (${tag ?? "no tag"}${tag && !announced ? ", with no GitHub release" : ""}). ${english(why)}`.trim(),

  "evidence.sources": ({ sources, noTest }: { sources: (keyof typeof SOURCES)[]; noTest: boolean }) =>
    `Evidence: ${sources.map((source) => SOURCES[source] + (source === "run" && noTest ? ", since no check is a test" : "")).join(" and ")}.`,
  "evidence.check": ({ name, pull, why }: { name: string; pull: number | null; why: Said | null }) =>
    `${name}${pull ? ` on pull request #${pull}` : ""}${why ? ` (${english(why)})` : ""}`,
  "evidence.tests": ({ names }: Names) => `Tests in CI: ${listSome(names, 4)}.`,
  "evidence.others": ({ names }: Names) => `Other checks: ${listSome(names, 4)}.`,
  "evidence.ignored": ({ names }: Names) => `Not counted: ${listSome(names, 4)}.`,

  "attention.title": () => "Needs attention",
  "attention.breaking": ({ changes }: { changes: string[] }) => `Breaking: ${listSome(changes, 4)}`,
  "attention.api": ({ names }: Names) => `The public API breaks: ${listSome(names, 2)}`,
  "attention.suggested": ({ lines }: { lines: number }) => `The changelog lacks ${count(lines, "entry", "entries")}.`,
  "attention.more": ({ more }: { more: number }) => `and ${more} more, in Details`,

  "outcome.approved": ({ revision, who }: Revision & Who) => `Revision ${revision} approved by ${who}`,
  "outcome.was_approved": ({ revision, who, via }: Revision & Who & { via: string }) =>
    `Revision ${revision} was approved ${via === "github" ? `by \`${who}\`` : via === "slack" ? "in Slack" : "in a terminal"}`,
  "outcome.approval": ({ approved, override, medium }: Medium & { approved: Said; override: string | null }) =>
    `${english(approved)}${override ? `, ${medium === "slack" ? "overriding its verdict" : "with an override"}: ${override}` : "."}`,
  "outcome.despite_freeze": ({ who, reason }: { who: string | null; reason: string }) =>
    `The freeze was overridden${who ? ` by ${who}` : ""}: ${reason}`,
  "outcome.cancelled": ({ who }: Who) => `Cancelled by ${who}.`,
  "outcome.arrived": ({ medium }: Medium) => (medium === "terminal" ? "Arrived" : "Arrived since it was tested"),
  "outcome.done": () => "Done",
  "outcome.not_done": () => "Not done",

  // In a comment on GitHub, as Markdown.
  "comment.state": ({ state }: { state: Said }) => `**State:** ${english(state)}.`,
  "comment.approve": ({ command }: { command: string }) => `Approve this revision with \`${command}\`.`,
  "comment.route": ({ route, command }: { route: string; command: string }) =>
    `Choose \`${route}\` with \`${command}\`.`,
  "comment.go_on": () => "Go on with `/slipway retry` or `/slipway refresh`, or stop with `/slipway cancel`.",
  "comment.rerun": () => "`/slipway rerun` starts what failed again, and goes on watching.",
  "comment.announce": () => "`/slipway announce` announces it regardless.",
  "comment.carry": () => "`/slipway carry` carries its changelog section to the main branch.",

  "footer.run": ({ run }: { run: string }) => `run ${run}`,
  "footer.revision": ({ revision }: Revision) => `revision ${revision}`,
  "footer.edited": ({ names }: Names) => `edited by ${listSome(names, 2)}`,

  "button.approve": () => "Approve",
  "button.approve_anyway": () => "Approve anyway…",
  "button.despite_freeze": () => "Override the freeze…",
  "button.merged": () => "Merged? Release it",
  "button.merge-back": () => "Release it and merge back",
  "button.pull-request": () => "Use a pull request",
  "button.major": ({ tag }: { tag: string }) => `Make it ${tag}`,
  "button.edit": () => "Edit notes",
  "button.refresh": () => "Refresh",
  "button.retry": () => "Retry",
  "button.cancel": () => "Cancel",

  "page.notes": () => "Full notes",
  "page.changelog": () => "Changelog",
  "page.diff": () => "Diff",
  "page.left-out": () => "Left out",
  "page.details": () => "Details",
  "page.close": () => "Close",
  "page.cut": () => "This is too long to show here. All of it is in the thread.",
  "page.no_room": ({ run }: { run: string }) =>
    `Slack refuses files here, and the rest is too long for messages. \`slipway runs show ${run} --html FILE\` has it all.`,

  "form.override": () => "Approve anyway",
  "form.why": () => "Why release it?",
  "form.not_ready": ({ revision }: Revision) =>
    `Revision ${revision} is not ready. Your reason is recorded, and shown on its card.`,
  "form.frozen": ({ revision }: Revision) =>
    `This approves revision ${revision} during a freeze. Your reason is recorded, and shown on its card.`,
  "form.edit": () => "Edit the notes",
  "form.save": () => "Save",
  "form.notes": () => "Release notes (Markdown)",
  "form.continued": () => "Continued",

  // Only whoever asked sees these.
  "refused.outsider": () => "I work only for people in this workspace.",
  "refused.not_approver": ({ repo, approvers }: { repo: string; approvers: string[] }) =>
    approvers.length > 0
      ? `Only ${approvers.join(", ")} can approve a release of ${repo}.`
      : `Nobody can approve a release of ${repo} from Slack: its \`approvers\` in slipway.config.yml is empty.`,
  "refused.too_many": ({ most }: { most: number }) =>
    `One person may make ${most} requests a minute (SLIPWAY_REQUESTS_PER_MINUTE). Try again shortly.`,
  "refused.no_repo": ({ channel }: { channel: string }) =>
    `No repository is set up for this channel. Add ${channel} to one's \`channels\` in slipway.config.yml.`,
  "refused.too_long": ({ most, length }: { most: number; length: number }) =>
    `A request may be up to ${most} characters, and this one has ${length}.`,
  "refused.other_repo": () => "This thread's repository is not one of this channel's.",
  "refused.no_run": () => "That release is not one of this channel's, or its record has been deleted.",
  "refused.long_notes": () => "These notes are too long for a form. Tell me what to change instead.",
  "refused.empty_notes": () => "The notes cannot be empty.",
  "refused.no_page": () => "The revision that stands now has nothing of that kind.",
  "refused.no_reason": () => "An override needs a reason.",

  // An input that has no answer yet, or came to nothing.
  "click.approve": () => "approval",
  "click.cancel": () => "cancellation",
  "click.edit": () => "edit",
  "click.refresh": () => "refresh",
  "click.retry": () => "retry",
  "wait.over": ({ click }: { click: Said }) =>
    `This ${english(click)} no longer waits. The card shows where things stand.`,
  "wait.cancelled": () => "Cancelled.",
  "wait.working": ({ click }: Queued) => (click ? `Working on this ${english(click)}…` : "Reading your request…"),
  "wait.queued": ({ click, behind }: Queued & { behind: boolean }) =>
    `Queued: I will ${click ? `take up this ${english(click)}` : behind ? "read this" : "start"} ${behind ? "when the work above is done" : "as soon as a worker is free"}.`,
  "edit.lost": ({ who, revision, cause }: Who & Revision & { cause: Said | null }) =>
    `${who}, your edit of revision ${revision} was not applied${cause ? `: ${english(cause)}` : "."}`,
  "edit.cancelled": () => "it was cancelled first.",
  "edit.text": () => "Here is your text:",
  "edit.lines": () => "Here are the lines that you wrote:",
  "edit.no_lines": () => "It only moved or deleted lines.",
};
