import { createHmac, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { parse } from "yaml";
import { onCleanup } from "../helpers/cleanup.ts";
import { ROOT } from "../helpers/cli.ts";
import { until } from "../helpers/service.ts";
import { sendJson, serveOnLoopback } from "./http.ts";
import { messageError, pingsIn, textOf, viewError } from "./slack-rules.ts";

const [BOT_TOKEN, APP_TOKEN, SECRET] = ["xoxb-dummy-bot-token", "xapp-dummy-app-token", "dummy-signing-secret"];
export const VERIFICATION_TOKEN = "dummy-verification-token";
export const ORGANISATION = "E0001";
export const [TEAM, CHANNEL, APPROVER, MEMBER] = ["T0001", "C0001", "U0APPROVER", "U0MEMBER"];

const isNotice = ({ metadata }) => metadata?.event_payload.message.startsWith("notice/");

const SCOPE_OF = {
  "chat.postMessage": "chat:write",
  "chat.postEphemeral": "chat:write",
  "chat.update": "chat:write",
  "reactions.add": "reactions:write",
  "conversations.replies": "channels:history",
  "conversations.history": "channels:history",
  "files.getUploadURLExternal": "files:write",
  "files.completeUploadExternal": "files:write",
  "usergroups.users.list": "usergroups:read",
};
const FIFTY_A_MINUTE = [
  "chat.update",
  "conversations.replies",
  "conversations.history",
  "reactions.add",
  "chat.postEphemeral",
];

/**
 * Slack's Web API and both of its ways of sending events, with the scopes of manifest.yml. In `http` mode, set `target`
 * to a function that gives the service's address. `fault(method, args)` may give "down", "lost" (it is done, but the
 * reply is not sent), "limited", or one of Slack's error codes. With `grid`, the workspace is part of an organisation,
 * and its members come with that id.
 */
export async function fakeSlack({ mode = "socket", groups = {}, grid = false } = {}) {
  const scopes = parse(readFileSync(join(ROOT, "manifest.yml"), "utf8")).oauth_config.scopes.bot;
  const uploads = new Map();
  const acks = new Map();
  let clock = 0;
  let socket;
  const nextTs = () => `${Math.floor(Date.now() / 1000)}.${String(++clock).padStart(6, "0")}`;
  // `refused` lists what the program did wrong: calls that were invalid, or over a rate limit.
  const slack = {
    scopes,
    messages: [],
    ephemeral: [],
    reactions: [],
    views: [],
    calls: [],
    refused: [],
    absentFrom: [],
    uploads: true,
    longestMessage: 13_000,
    fault: () => null,
  };
  const find = ({ channel, ts }) => slack.messages.find((message) => message.channel === channel && message.ts === ts);
  const page = (messages, { include_all_metadata }) => ({
    messages: messages.map(({ ts, text, files, metadata }) => ({
      ts,
      text,
      files,
      metadata: include_all_metadata === "true" ? metadata : undefined,
    })),
  });

  const methods = {
    "auth.test": () => ({
      team_id: TEAM,
      team: "Test",
      user_id: "U0BOT",
      bot_id: "B0BOT",
      ...(grid && { enterprise_id: ORGANISATION }),
    }),
    "apps.connections.open": () => ({ url: url.replace("http", "ws") }),
    "chat.postMessage": (args) => {
      const error = messageError(args, slack.longestMessage);
      if (error) return { error };
      slack.messages.push({ ...args, ts: nextTs(), versions: [args] });
      return { channel: args.channel, ts: slack.messages.at(-1).ts };
    },
    "chat.update": (args) => {
      const error = find(args) ? messageError(args, slack.longestMessage) : "message_not_found";
      if (!error) Object.assign(find(args), { text: args.text, blocks: args.blocks ?? [] }).versions.push(args);
      return { error, ts: args.ts };
    },
    "chat.postEphemeral": (args) => void slack.ephemeral.push(args),
    "reactions.add": (args) => void slack.reactions.push(args),
    "conversations.replies": (args) => page(slack.thread(args.ts), args),
    "conversations.history": (args) =>
      page(
        slack.messages.filter((m) => m.channel === args.channel && !m.thread_ts),
        args,
      ),
    "usergroups.users.list": ({ usergroup }) =>
      groups[usergroup] ? { users: groups[usergroup] } : { error: "no_such_subteam" },
    "views.open": ({ view }) => ({ error: viewError(view) ?? void slack.views.push(view) }),
    "files.getUploadURLExternal": ({ filename }) => {
      if (!slack.uploads) return { error: "file_uploads_disabled" };
      const id = `F${++clock}`;
      uploads.set(id, { id, name: filename });
      return { file_id: id, upload_url: `${url}/upload/${id}` };
    },
    "files.completeUploadExternal": ({ files, channel_id, thread_ts }) => {
      slack.messages.push({
        channel: channel_id,
        thread_ts,
        ts: nextTs(),
        blocks: [],
        versions: [],
        files: files.map(({ id }) => uploads.get(id)),
      });
      return { files };
    },
  };

  function overLimit(method, { channel }) {
    const recent = (ms) => slack.calls.filter((call) => call.method === method && call.at > Date.now() - ms);
    // Slack allows about one post a second in a channel, and short bursts.
    if (method === "chat.postMessage") return recent(3000).filter((call) => call.args.channel === channel).length > 4;
    return FIFTY_A_MINUTE.includes(method) && recent(60_000).length > 50;
  }

  const { url, server } = await serveOnLoopback((request, response, raw) => {
    const [, area, method] = request.url.split("/");
    if (area === "upload") {
      uploads.get(method).content = raw.toString();
      return response.end("OK");
    }
    const args = Object.fromEntries(new URLSearchParams(raw.toString()));
    for (const name of ["blocks", "metadata", "view", "files"]) if (args[name]) args[name] = JSON.parse(args[name]);
    const fault = slack.fault(method, args);
    if (fault === "down") return response.writeHead(503).end();
    slack.calls.push({ method, args, at: Date.now() });
    if (fault === "limited" || overLimit(method, args)) {
      if (!fault) slack.refused.push(`${method}: ratelimited`);
      return sendJson(response, 429, { ok: false, error: "ratelimited" }, { "retry-after": "1" });
    }
    const token = request.headers.authorization?.replace("Bearer ", "") ?? args.token;
    const error =
      (fault !== "lost" && fault) ||
      (token !== (method === "apps.connections.open" ? APP_TOKEN : BOT_TOKEN) && "invalid_auth") ||
      (!methods[method] && "unknown_method") ||
      (SCOPE_OF[method] && !slack.scopes.includes(SCOPE_OF[method]) && "missing_scope") ||
      (slack.absentFrom.includes(args.channel) && "not_in_channel");
    const result = error ? { error } : (methods[method](args) ?? {});
    if (result.error && !fault) slack.refused.push(`${method}: ${result.error}`);
    if (fault === "lost") return response.destroy();
    sendJson(response, 200, { ok: !result.error, ...result }, { "x-oauth-scopes": slack.scopes.join(",") });
  });

  const sockets = new WebSocketServer({ server }).on("connection", (connection) => {
    socket = connection;
    connection.on("error", () => {}).send(JSON.stringify({ type: "hello", num_connections: 1 }));
    connection.on("message", (raw) => {
      const { envelope_id, payload } = JSON.parse(raw);
      acks.get(envelope_id)?.({ body: payload });
    });
  });
  onCleanup(() => {
    for (const client of sockets.clients) client.terminate();
  });

  /** Sends once. Gives `{body, ms}` if it was acknowledged, and null if not. */
  async function send(payload, waitMs = 60_000) {
    const isEvent = payload.type === "event_callback";
    if (mode === "socket")
      await until(
        () => socket?.readyState === 1,
        () => "a Socket Mode connection",
      );
    const began = Date.now();
    let ack;
    if (mode === "socket") {
      const envelope_id = randomUUID();
      const acked = new Promise((resolve) => acks.set(envelope_id, resolve));
      socket.send(JSON.stringify({ envelope_id, type: isEvent ? "events_api" : "interactive", payload }));
      ack = await Promise.race([acked, sleep(waitMs, null, { ref: false })]);
    } else {
      const body = isEvent ? JSON.stringify(payload) : `payload=${encodeURIComponent(JSON.stringify(payload))}`;
      const time = String(Math.floor(Date.now() / 1000));
      const headers = {
        "content-type": isEvent ? "application/json" : "application/x-www-form-urlencoded",
        "x-slack-request-timestamp": time,
        "x-slack-signature": `v0=${createHmac("sha256", SECRET).update(`v0:${time}:${body}`).digest("hex")}`,
      };
      ack = await fetch(`${slack.target()}/slack/events`, {
        method: "POST",
        headers,
        body,
        signal: AbortSignal.timeout(waitMs),
      })
        .then(async (response) => (response.ok ? { body: JSON.parse((await response.text()) || "{}") } : null))
        .catch(() => null);
    }
    return ack && { ...ack, ms: Date.now() - began };
  }

  const envelope = { token: VERIFICATION_TOKEN, team_id: TEAM, api_app_id: "A0001" };
  const home = grid ? ORGANISATION : TEAM;
  const person = ({ user = APPROVER, team = home }) => ({
    team: { id: TEAM },
    user: { id: user, team_id: team },
    trigger_id: randomUUID(),
  });
  const buttonsOf = (message, wanted = () => true) =>
    (message.blocks ?? [])
      .filter((block) => block.type === "actions" && wanted(block))
      .flatMap(({ elements }) => elements);
  return Object.assign(slack, {
    url,
    env: {
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_API_URL: `${url}/api/`,
      ...(mode === "socket" ? { SLACK_APP_TOKEN: APP_TOKEN } : { SLACK_SIGNING_SECRET: SECRET }),
    },
    send,
    textOf: (message) => textOf(message.blocks ?? []),
    /** Those that decide something, and not those that only open a page. */
    buttons: (message) => buttonsOf(message, ({ block_id }) => block_id !== "read").map(({ action_id }) => action_id),
    pings: () => slack.messages.flatMap(({ versions }) => versions.flatMap(pingsIn)),
    /** The bot's messages in a thread, its first included. */
    thread: (ts) => slack.messages.filter((message) => message.thread_ts === ts || message.ts === ts),
    /** What it said unasked, and all the rest: in one thread, or else anywhere. */
    notices: (ts) => (ts ? slack.thread(ts) : slack.messages).filter(isNotice),
    answers: (ts) => (ts ? slack.thread(ts) : slack.messages).filter((message) => !isNotice(message)),
    delete: (message) => slack.messages.splice(slack.messages.indexOf(message), 1),
    connections: () => sockets.clients.size,
    dropSocket: () => socket.terminate(),

    mentionPayload: (text, { channel = CHANNEL, user = APPROVER, thread, ...more } = {}) => ({
      ...envelope,
      type: "event_callback",
      event_id: randomUUID(),
      event: {
        type: "app_mention",
        channel,
        user,
        user_team: home,
        text: `<@U0BOT> ${text}`,
        ts: nextTs(),
        thread_ts: thread,
        ...more,
      },
    }),
    /** Mentions the bot, and gives the thread's `ts`. */
    async mention(text, options = {}) {
      const payload = slack.mentionPayload(text, options);
      if (!(await send(payload))) throw new Error(`"${text}" was not acknowledged`);
      return options.thread ?? payload.event.ts;
    },
    clickPayload: (message, action, options = {}) => ({
      ...envelope,
      ...person(options),
      type: "block_actions",
      response_url: `${url}/response/dummy-response-url`,
      channel: { id: options.channel ?? message.channel },
      message: { ts: message.ts, thread_ts: message.thread_ts },
      actions: [
        { ...buttonsOf(message).find(({ action_id }) => action_id === action), block_id: "b", action_ts: nextTs() },
      ],
    }),
    click: (...args) => send(slack.clickPayload(...args)),
    /** Opens a page of a card, and gives its text. */
    async read(message, page, options) {
      await slack.click(message, page, options);
      return textOf((await until(() => slack.views.pop())).blocks);
    },
    /** Submits a form. `fill(initialValue, index)` gives what each field holds. */
    submit(view, fill, options = {}) {
      const fields = view.blocks.filter(({ type }) => type === "input");
      const values = fields.map(({ block_id, element }, index) => [
        block_id,
        { [element.action_id]: { value: fill(element.initial_value, index).trim() || null } },
      ]);
      return send({
        ...envelope,
        ...person(options),
        type: "view_submission",
        view: { ...view, id: randomUUID(), state: { values: Object.fromEntries(values) } },
      });
    },
    /** Waits for a message that matches, in one thread or else anywhere, and gives it. */
    shows(pattern, thread) {
      const shown = () => (thread ? slack.thread(thread) : slack.messages);
      return until(
        () => shown().findLast((message) => pattern.test(slack.textOf(message))),
        () => `${pattern} in:\n${shown().map(slack.textOf).join("\n---\n")}\n${slack.refused}`,
      );
    },
  });
}
