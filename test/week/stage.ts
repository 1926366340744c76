import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { quickProject, startStage } from "../publish/stage.ts";

export const SECOND = "U0SECOND";

export const NEWS = "C0NEWS";

export const RELEASE_WORKFLOW = ".github/workflows/release.yml";

/** The usual project, with a workflow that each tag starts. */
export const withWorkflow = (files) =>
  quickProject({
    ...files,
    [RELEASE_WORKFLOW]: "on:\n  push:\n    tags: [v*]\njobs:\n  publish:\n    steps:\n      - run: npm publish\n",
  });

/** A job's log, as GitHub writes it. */
export const FAILURE = {
  step: "Publish to npm",
  log: [
    "##[group]Run npm publish",
    "npm publish",
    "##[endgroup]",
    "\u001b[31mnpm error code E401\u001b[0m",
    "##[error]Process completed with exit code 1.",
    "Cleaning up orphan processes",
  ]
    .map((line) => `2027-01-05T10:00:00.1234567Z ${line}\n`)
    .join(""),
};

/** The built service between the fakes of Slack and GitHub, with one repository that has two approvers. */
export async function startTeam(config = {}, { env, project } = {}) {
  const slack = await fakeSlack();
  const repo = { channels: [CHANNEL], approvers: [APPROVER, SECOND], publish: "direct", ...config };
  const stage = await startStage([repo], { env: () => ({ ...slack.env, ...env }), project });
  /** Does something, and waits for a new message that matches. */
  async function expecting(pattern, act) {
    const earlier = slack.messages.length;
    await act();
    const fresh = () => slack.messages.slice(earlier);
    return until(
      () => fresh().find((message) => pattern.test(slack.textOf(message))),
      () => `${pattern} in:\n${fresh().map(slack.textOf).join("\n---\n")}`,
      60_000,
    );
  }
  return {
    ...stage,
    slack,
    expecting,
    /** Mentions the bot, and gives the new message that matches. */
    ask: (text, pattern, options) => expecting(pattern, () => slack.mention(text, options)),
    press: (message, action, pattern, options) => expecting(pattern, () => slack.click(message, action, options)),
    /** Clicks a button that asks for a reason, and gives one. */
    override: (message, action, reason, pattern, options) =>
      expecting(pattern, async () => {
        await slack.click(message, action, options);
        await slack.submit(await until(() => slack.views.pop()), () => reason, options);
      }),
    /** Does something, and gives what only that person is shown. */
    async refusal(act) {
      await act();
      return (await until(() => slack.ephemeral.pop())).text;
    },
    /** Asks for a proposal in a new thread, and gives its card. */
    async propose(text, options) {
      const { thread_ts: thread } = await expecting(/ is (ready|blocked|unverified)| needs approval/, () =>
        slack.mention(text, options),
      );
      return { thread, card: await slack.shows(/\*(Verdict|Reason)\*/, thread) };
    },
    /** What it has posted in a channel that is only told. */
    news: (channel = NEWS) => slack.messages.filter((message) => message.channel === channel).map(slack.textOf),
    /** Changes the repository's settings while the service runs. */
    async configure(more) {
      const takenUp = () => stage.service.logs.filter(({ msg }) => msg === "took up the changed settings").length;
      const before = takenUp();
      writeFileSync(
        join(stage.service.dir, "slipway.config.yml"),
        stringify({ repos: [{ repo: "acme/widgets", ...repo, ...more }] }),
      );
      await until(() => takenUp() > before);
    },
    told: (thread) => slack.notices(thread).map(slack.textOf),
  };
}

/** A cron line for one moment, in UTC. */
export function cronAt(time) {
  const at = new Date(time);
  return [at.getUTCSeconds(), at.getUTCMinutes(), at.getUTCHours(), at.getUTCDate(), at.getUTCMonth() + 1, "*"].join(
    " ",
  );
}
