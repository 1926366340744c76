import { messageOf } from "../../base/errors.ts";
import { redact } from "../../base/secrets.ts";
import { section } from "../../slack/blocks.ts";
import { firstLines, toMrkdwn } from "../../slack/text.ts";
import { tell } from "../terminal.ts";
import type { Inputs } from "./inputs.ts";

const NOTIFICATION = 200;

/** Posts as much of some Markdown as one section holds. A release does not fail for want of its announcement. */
export async function postToSlack(slack: Inputs["slack"], markdown: string): Promise<void> {
  if (!slack) return;
  const { slackClient } = await import("../../slack/client.ts");
  const text = toMrkdwn(redact(markdown));
  const message = { channel: slack.channel, text: firstLines(text, NOTIFICATION), blocks: [section(text)] };
  await slackClient(slack.access)
    .chat.postMessage({ ...message, unfurl_links: false })
    .catch((error: unknown) =>
      tell(`Nothing was posted to Slack (${messageOf(error)}). Check the token, and invite its bot to the channel.`),
    );
}
