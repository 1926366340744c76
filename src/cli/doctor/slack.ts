import { WebClient } from "@slack/web-api";
import pLimit from "p-limit";
import { messageOf } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { allOwners } from "../../settings/owners.ts";
import type { SlackAccess } from "../../settings/service.ts";
import type { RepoConfig } from "../../settings/types.ts";
import { clientOptions, SCOPES, slackErrorOf, slackLogger } from "../../slack/client.ts";
import { type Finding, problem, unset, well } from "./finding.ts";

const FIXES: Record<string, string> = {
  not_in_channel: "Invite the bot: type /invite @slipway in that channel.",
  channel_not_found: "Check the id in slipway.config.yml. If the channel is private, type /invite @slipway in it.",
  no_such_subteam: "Check the group's id in slipway.config.yml.",
  missing_scope: "Add the scope under OAuth & Permissions, then reinstall the app.",
};

/** `fix` is for a refusal that has none of its own. */
const ask = (what: string, fix: string, call: () => Promise<Finding[]>): Promise<Finding[]> =>
  call().catch((error: unknown) => {
    const code = slackErrorOf(error);
    return code
      ? [problem(`Slack refused ${what} (${code}).`, FIXES[code] ?? fix)]
      : [problem(`Slack did not answer about ${what} (${messageOf(error)}).`, "Check the network and SLACK_API_URL.")];
  });

export async function checkSlack(access: SlackAccess | null, repos: RepoConfig[]): Promise<Finding[]> {
  if (!access) return [unset("SLACK_BOT_TOKEN is not set, so Slipway will not be in Slack.")];
  // These calls only read, so the SDK may repeat them and wait out a rate limit.
  const patient = { retryConfig: { retries: 2, minTimeout: 100 }, rejectRateLimitedCalls: false };
  const clientFor = (token: string): WebClient =>
    new WebClient(token, { ...clientOptions(access), ...patient, logger: slackLogger() });
  const client = clientFor(access.botToken);
  const [bot, events] = await Promise.all([
    checkBot(client),
    access.appToken
      ? checkSocket(clientFor(access.appToken))
      : [unset("Events come over HTTP. Only Slack can test SLACK_SIGNING_SECRET, when it verifies the request URL.")],
  ]);
  if (bot[0]?.status !== "well") return [...bot, ...events, unset("Channels and groups need a working bot token.")];

  const channels = new Set(repos.flatMap((repo) => [...allOwners(repo, "channels"), ...repo.announce]));
  const groups = new Set(repos.flatMap((repo) => allOwners(repo, "approvers").filter((id) => id.startsWith("S"))));
  const limit = pLimit(4);
  const found = await Promise.all([
    checkUploads(client),
    ...[...channels].map((channel) => limit(checkChannel, client, channel)),
    ...[...groups].map((group) => limit(checkGroup, client, group)),
  ]);
  const silent = repos.filter((repo) => allOwners(repo, "channels").length === 0);
  return [...bot, ...events, ...found.flat(), ...silent.map(({ repo }) => unset(`${repo} has no channel.`))];
}

const checkBot = (client: WebClient): Promise<Finding[]> =>
  ask("SLACK_BOT_TOKEN", "Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions.", async () => {
    const { team, enterprise_id, response_metadata } = await client.auth.test();
    const missing = SCOPES.filter((scope) => !response_metadata?.scopes?.includes(scope));
    return [
      well(
        `SLACK_BOT_TOKEN works in the workspace ${team}${enterprise_id ? `, of the organisation ${enterprise_id}` : ""}.`,
      ),
      missing.length > 0
        ? problem(`The bot lacks ${count(missing.length, "scope")}: ${missing.join(", ")}.`, FIXES.missing_scope ?? "")
        : well("The bot has every scope that it needs."),
    ];
  });

// Asking for an address opens no connection, so a running service loses no event.
const checkSocket = (client: WebClient): Promise<Finding[]> =>
  ask("SLACK_APP_TOKEN", "Make an app-level token (xapp-…) with connections:write, in Basic Information.", async () => {
    await client.apps.connections.open();
    return [well("SLACK_APP_TOKEN works for Socket Mode.")];
  });

// An upload that is never finished leaves nothing in the workspace.
async function checkUploads(client: WebClient): Promise<Finding[]> {
  const asking = client.files.getUploadURLExternal({ filename: "slipway-doctor.md", length: 1 });
  const said = await asking.then(() => null, slackErrorOf);
  return said && /upload|storage/.test(said)
    ? [unset(`Slack refuses file uploads (${said}), so a proposal too long for its card will follow it as messages.`)]
    : [];
}

// Only a member can read a channel. Asking outright would need another scope.
const checkChannel = (client: WebClient, channel: string): Promise<Finding[]> =>
  ask(`the channel ${channel}`, "Check the id in slipway.config.yml.", async () => {
    await client.conversations.history({ channel, limit: 1 });
    return [well(`The bot is in the channel ${channel}.`)];
  });

const checkGroup = (client: WebClient, usergroup: string): Promise<Finding[]> =>
  ask(`the approver group ${usergroup}`, "List its members under `approvers` instead.", async () => {
    const { users = [] } = await client.usergroups.users.list({ usergroup });
    return users.length > 0
      ? [well(`The approver group ${usergroup} has ${count(users.length, "member")}.`)]
      : [problem(`The approver group ${usergroup} is empty.`, "Add its members in Slack.")];
  });
