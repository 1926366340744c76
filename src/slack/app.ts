import type { RequestListener } from "node:http";
import { App, type BlockButtonAction, HTTPReceiver, type ReceiverEvent, SocketModeReceiver } from "@slack/bolt";
import type { Logger } from "pino";
import { z } from "zod";
import { messageOf, ReleaseError } from "../base/errors.ts";
import { say } from "../messages/say.ts";
import type { SlackAccess } from "../settings/service.ts";
import type { Listening } from "./access.ts";
import { ACTIONS, type Target, targetSchema } from "./blocks.ts";
import { whenQuiet } from "./burst.ts";
import { receiveClick } from "./clicks.ts";
import { clientOptions, slackClient, slackErrorOf, slackLogger } from "./client.ts";
import { paced } from "./deliver.ts";
import { mentionSchema, receiveMention } from "./mention.ts";
import { createPace, slidingWindow } from "./pace.ts";
import { createPresenter } from "./presenter.ts";
import { keepConnected } from "./socket.ts";

const BODY_LIMIT = 1024 * 1024;
const GROUP_CACHE_MS = 15_000;
// Slack waits three seconds for its acknowledgement.
const BEFORE_ACK_MS = 2000;
// With the SDK's five seconds, a busy moment of this process passes for a dead socket.
const PONG_MS = 10_000;

interface Slack {
  /** For POST /slack/events; missing in Socket Mode. */
  listener?: RequestListener;
  /** Brings the threads up to date. Call it often. */
  show(): Promise<void>;
  /** Why no request can arrive from Slack now, or null. */
  problem(): string | null;
  stop(): Promise<void>;
}

type Deps = Pick<Listening, "config" | "store" | "wake"> & { logger: Logger; requestsPerMinute: number };

export async function startSlack(access: SlackAccess, deps: Deps): Promise<Slack> {
  const { logger } = deps;
  const client = slackClient(access, logger);
  const pace = createPace();
  const listening = await listeningWith(access, deps);
  const decorate = (what: string, call: Promise<unknown>): Promise<unknown> =>
    paced(pace, what, call).catch((error: unknown) => logger.warn({ error: messageOf(error) }, `${what} failed`));
  const refuse = async (channel: string, user: string, thread_ts: string | undefined, text: string): Promise<void> => {
    if (pace.mayFor(user, "chat.postEphemeral"))
      await decorate("chat.postEphemeral", client.chat.postEphemeral({ channel, user, thread_ts, text }));
  };

  // Bolt acknowledges an event before any listener runs, so a mention has to be stored ahead of Bolt.
  class StoringApp extends App {
    override async processEvent(incoming: ReceiverEvent): Promise<void> {
      const event = z.object({ event: mentionSchema }).safeParse(incoming.body).data?.event;
      if (!event) return super.processEvent(incoming);
      const received = await receiveMention(listening, event).catch((error: unknown) => {
        logger.error({ error: messageOf(error) }, "a mention was not stored, so Slack will send it again");
        throw error;
      });
      await super.processEvent(incoming);
      const { channel, ts, user = "", thread_ts } = event;
      if (received.ending === "refused") await refuse(channel, user, thread_ts, received.text);
      if (received.ending === "stored" && pace.mayFor(user, "reactions.add")) {
        await decorate("reactions.add", client.reactions.add({ channel, timestamp: ts, name: "eyes" }));
      }
    }
  }

  const shared = { logger: slackLogger(logger) };
  const installerOptions = { clientOptions: clientOptions(access) };
  const receiver = access.appToken
    ? new SocketModeReceiver({ ...shared, appToken: access.appToken, installerOptions, clientPingTimeout: PONG_MS })
    : new HTTPReceiver({ ...shared, signingSecret: access.signingSecret ?? "", bodyLimit: BODY_LIMIT });
  const authorize = async () => ({ botToken: access.botToken });
  const app = new StoringApp({
    ...shared,
    receiver,
    authorize,
    ignoreSelf: false,
    convoStore: false,
    clientOptions: clientOptions(access),
  });
  app.error(async (error) => logger.error({ error: error.message }, "a Slack listener failed"));

  for (const action of ACTIONS) {
    app.action<BlockButtonAction>(action, async ({ body, payload, ack }) => {
      const [channel, user] = [body.channel?.id ?? "", { id: body.user.id, team: body.user.team_id }];
      const delivery = `${user.id}:${action}:${payload.action_ts}:${body.trigger_id}`;
      const clicked = await receiveClick(listening, {
        action,
        target: targetIn(payload.value),
        user,
        channel,
        delivery,
      });
      await ack();
      if (clicked.ending === "form") await client.views.open({ trigger_id: body.trigger_id, view: clicked.view });
      if (clicked.ending === "refused") await refuse(channel, user.id, body.message?.thread_ts, clicked.text);
    });
  }
  app.view(/^(override|edit)$/, async ({ body, view, ack }) => {
    const target = targetIn(view.private_metadata);
    const { values } = view.state;
    const user = { id: body.user.id, team: body.user.team_id };
    const action = view.callback_id === "edit" ? "edit" : "approve";
    const clicked = await receiveClick(listening, {
      action,
      target,
      values,
      user,
      channel: target.channel ?? "",
      delivery: view.id,
    });
    if (clicked.ending !== "refused") return ack();
    // The form stays open, so nothing that was typed is lost.
    await ack({ response_action: "errors", errors: { [Object.keys(values)[0] ?? ""]: clicked.text } });
  });

  const socket = receiver instanceof SocketModeReceiver ? await keepConnected(receiver, logger) : null;
  const presenter = createPresenter({ ...deps, client, pace });
  return {
    listener: receiver instanceof HTTPReceiver ? namingLimit(receiver.requestListener) : undefined,
    show: presenter.show,
    problem: () => socket?.problem() ?? null,
    async stop() {
      socket?.stop();
      await presenter.idle();
    },
  };
}

/** Bolt enforces the limit, but its refusal has no words. */
const namingLimit =
  (listener: RequestListener): RequestListener =>
  (request, response) =>
    Number(request.headers["content-length"]) > BODY_LIMIT
      ? response.writeHead(413).end(`A request from Slack may hold ${BODY_LIMIT / 2 ** 20} MB at most.\n`)
      : listener(request, response);

const targetIn = (json = ""): Target => targetSchema.parse(JSON.parse(json));

async function listeningWith(access: SlackAccess, deps: Deps): Promise<Listening> {
  const client = slackClient(access, deps.logger, BEFORE_ACK_MS);
  const requests = slidingWindow(60_000);
  const answers = new Map<string, { until: number; answer: Promise<unknown> }>();
  const remembered = <T>(key: string, ms: number, ask: () => Promise<T>): Promise<T> => {
    const known = answers.get(key);
    if (known && known.until > Date.now()) return known.answer as Promise<T>;
    const answer = ask();
    answers.set(key, { until: Date.now() + ms, answer });
    answer.catch(() => answers.delete(key));
    return answer;
  };
  const teams = (): Promise<string[]> =>
    remembered("teams", Number.POSITIVE_INFINITY, async () => {
      const { team_id, enterprise_id } = await client.auth.test();
      return [team_id, enterprise_id].flatMap((id) => id ?? []);
    });

  // A bad token is the operator's to mend. An outage is not, so the service starts all the same.
  await teams().catch((error: unknown) => {
    const said = slackErrorOf(error);
    if (!said || !/auth|token|inactive/.test(said))
      return deps.logger.warn({ error: messageOf(error) }, "Slack does not answer");
    throw new ReleaseError("slack_token", {
      problem: `Slack refused SLACK_BOT_TOKEN (${said}).`,
      fix: "Copy the app's Bot User OAuth Token again.",
    });
  });
  return {
    ...deps,
    wake: whenQuiet(deps.wake),
    teams,
    membersOf: (usergroup) =>
      remembered(
        usergroup,
        GROUP_CACHE_MS,
        async () => (await client.usergroups.users.list({ usergroup })).users ?? [],
      ),
    tooMany: (user) =>
      requests(user, deps.requestsPerMinute) ? null : say("refused.too_many", { most: deps.requestsPerMinute }),
  };
}
