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
};
