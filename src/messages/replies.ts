// Replies in a thread or on a pull request.

import type { Failure } from "../base/errors.ts";
import { bullets, escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";
import { listSome, shortSha } from "../base/text.ts";
import type { Problem, Pull, Revision, Tag } from "./parts.ts";

type Repo = { repo: string };
type Page = { url: string };

const HELP_ON_GITHUB =
  "Start a comment with `/slipway prepare [VERSION] [from BRANCH] [in PACKAGE]`, `/slipway approve REVISION [REASON]`, `/slipway refresh`, `/slipway undo`, `/slipway dismiss NAME`, `/slipway retry`, `/slipway cancel`, `/slipway hotfix #12 [onto TAG]`, `/slipway promote [TAG]`, `/slipway withdraw TAG: REASON`, `/slipway freeze [until DATE]: REASON`, `/slipway unfreeze` or, on a pull request, `/slipway review`.";

export const REPLIES = {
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
    `I prepare releases, and publish them once an approver clicks Approve.\n\n${bullets([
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
    `${md(tag)} is a release, and \`from\` names the branch to release. Which do you mean?\n\n${bullets([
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
  "reply.remembered": ({ repo, rule }: Repo & { rule: Said }) =>
    `Remembered for ${repo}:\n\n${bullets([english(rule)])}`,
  "reply.rules": ({ repo, rules }: Repo & { rules: Said[] }) => `For ${repo}:\n\n${bullets(rules.map(english))}`,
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
};
