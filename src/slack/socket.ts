import { setTimeout as sleep } from "node:timers/promises";
import type { SocketModeReceiver } from "@slack/bolt";
import type { Logger } from "pino";
import { messageOf } from "../base/errors.ts";
import { slackErrorOf } from "./client.ts";

const CONNECT_MS = 15_000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 8000;
const START_WAIT_MS = 2000;

export interface Socket {
  /** Why nothing can arrive from Slack now, or null. */
  problem(): string | null;
  stop(): void;
}

/**
 * Keeps Socket Mode connected until it is stopped. The SDK swaps a connection that Slack is about to retire, but gives
 * up for good at the first refusal or network error, so every other reconnection is made here.
 */
export async function keepConnected({ client }: SocketModeReceiver, logger: Logger): Promise<Socket> {
  const stopping = new AbortController();
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal: stopping.signal }).catch(() => {});
  let problem: string | null = "Slack's socket is not connected yet.";
  let onClosed = (): void => {};
  let onTried = (): void => {};
  client.on("close", (socket: unknown) => socket === client.websocket && onClosed());

  /** Lasts as long as the connection does, and gives why it ended. */
  async function connect(): Promise<string> {
    const closed = new Promise<undefined>((resolve) => {
      onClosed = () => resolve(undefined);
    });
    if (!(await Promise.race([client.start(), closed, pause(CONNECT_MS)]))) return "Slack's socket did not open.";
    problem = null;
    logger.info("connected to Slack");
    onTried();
    await closed;
    return "Slack's socket was closed.";
  }

  async function stayConnected(): Promise<void> {
    for (let waitMs = FIRST_WAIT_MS; !stopping.signal.aborted; waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)) {
      const began = Date.now();
      const ended = await connect().catch(whyNot);
      if (stopping.signal.aborted) return;
      if (problem === null && Date.now() - began > LONGEST_WAIT_MS) waitMs = FIRST_WAIT_MS;
      if (ended !== problem) logger.error(`${ended} Slipway keeps trying to connect.`);
      problem = ended;
      onTried();
      // This also calls off the SDK's own attempt, which would make a second connection.
      await client.disconnect();
      await pause(waitMs);
    }
  }

  const tried = new Promise<void>((resolve) => {
    onTried = resolve;
  });
  void stayConnected();
  // A service that says it is ready should be healthy at once, but it starts during an outage too.
  await Promise.race([tried, pause(START_WAIT_MS)]);
  return {
    problem: () => problem,
    stop() {
      stopping.abort();
      void client.disconnect();
    },
  };
}

function whyNot(error: unknown): string {
  const said = slackErrorOf(error);
  return said ? `Slack refused SLACK_APP_TOKEN (${said}).` : `Slack does not answer (${messageOf(error)}).`;
}
