import { escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";

type Pull = { pr: number; url: string };

const list = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

const HELP_ON_GITHUB =
  "Start a comment with `/slipway prepare [VERSION] [from BRANCH] [in PACKAGE]`, `/slipway approve REVISION [REASON]`, `/slipway refresh`, `/slipway undo`, `/slipway dismiss NAME`, `/slipway retry`, `/slipway cancel` or, on a pull request, `/slipway review`.";

export const PULLS = {
  "reply.help": ({ repos }: { repos: string[] }) =>
    `I prepare releases, and publish them once an approver clicks Approve.\n\n${list([
      "`prepare`, `prepare v2.3`, `prepare 3.1.4 from stable`, `prepare minor package ui`, `prepare ui@2.0.0 core@1.4.1`",
      "`make it 3.0`, `drop #812`, `add #12`, `undo`, or say what to change in the notes",
      "`dismiss Client.close`, if that API break affects nobody",
      "`review #12`, for a pull request's changelog line, bump and likely bugs",
      "`what's unreleased?`, `why is #790 left out?`, `which release shipped #655?`",
      "`status`, `refresh`, `retry`, `cancel`",
      "`remember: we say workspace, never project`, `memory`, `forget 3`",
    ])}\n\nIn this channel: ${repos.join(", ")}.`,
  "reply.help_on_github": () => HELP_ON_GITHUB,
  "reply.none_on_issue": () => `No release is under way here. ${HELP_ON_GITHUB}`,
  "reply.may_not_dismiss": ({ repo }: { repo: string }) =>
    `Only an approver of ${md(repo)} can dismiss an API finding. Ask one of them to say it.`,
  "reply.reviewing": ({ pr, url }: Pull) => `Reviewing [#${pr}](<${url}>).`,
  "reply.reviewed": ({ pr, url, text, problem }: Pull & { text: string; problem: string | null }) =>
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
};
