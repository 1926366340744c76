import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { startStage } from "../publish/stage.ts";

export const SECOND = "U0SECOND";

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
      const { thread_ts: thread } = await expecting(/ is (ready|blocked|unverified)/, () =>
        slack.mention(text, options),
      );
      return { thread, card: await slack.shows(/\*Verdict\*/, thread) };
    },
    told: (thread) => slack.notices(thread).map(slack.textOf),
  };
}
