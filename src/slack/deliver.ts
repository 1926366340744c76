import { createHash } from "node:crypto";
import { WebAPIRateLimitedError, type WebClient } from "@slack/web-api";
import { z } from "zod";
import type { EventData } from "../record/events.ts";
import { slackErrorOf } from "./client.ts";
import type { Attachment, Message } from "./messages.ts";
import type { Pace } from "./pace.ts";

type Shown = EventData["shown"];

export interface Delivery {
  client: WebClient;
  pace: Pace;
  run: string;
  channel: string;
  /** Missing until the first message of a run that did not begin in Slack, which becomes its thread. */
  threadTs?: string;
  /** When the run began, in milliseconds. */
  since: number;
  /** The last that the log says of this item. */
  shown?: Shown & { at: number };
  record(shown: Shown): Promise<void>;
}

const PROGRESS_EVERY_MS = 1500;
const CLOCK_SKEW_MS = 300_000;
const EVENT_TYPE = "slipway_message";

const marked = z.object({
  event_type: z.literal(EVENT_TYPE),
  event_payload: z.object({ run: z.string(), message: z.string() }),
});

/** Brings one item up to date. It gives false if a rate limit makes it wait. */
export async function deliver(delivery: Delivery, item: Message | Attachment): Promise<boolean> {
  const { client, pace, run, channel, threadTs, shown, record } = delivery;
  const digest = createHash("sha256").update(JSON.stringify(item)).digest("hex").slice(0, 16);
  const message = item.key;

  if (shown?.ts) {
    if (shown.digest === digest || "filename" in item) return true;
    if (item.passing && Date.now() - shown.at < PROGRESS_EVERY_MS) return false;
    if (!pace.may("chat.update", { decoration: item.passing })) return false;
    // If the update lands unrecorded, the old digest must not vouch for the message.
    await record({ message, ts: shown.ts });
    try {
      await paced(
        pace,
        "chat.update",
        client.chat.update({ channel, ts: shown.ts, text: item.text, blocks: item.blocks }),
      );
    } catch (error) {
      if (slackErrorOf(error) !== "message_not_found") throw error;
      // Someone deleted it. Without its card a release cannot be approved, so it is posted again.
      await record({ message });
      return false;
    }
    await record({ message, ts: shown.ts, digest });
    return true;
  }

  if ("filename" in item ? !pace.may("files.upload") : !pace.mayPost(channel)) return false;
  // An earlier post may have arrived although its reply did not.
  const found = shown?.digest && (await findPosted(delivery, item));
  if (found === "wait") return false;
  if (found) {
    await record({ message, ts: found, digest: shown?.digest });
    return shown?.digest === digest;
  }
  await record({ message, digest });
  if ("filename" in item) {
    const { filename, content } = item;
    await paced(
      pace,
      "files.upload",
      client.filesUploadV2({ channel_id: channel, thread_ts: threadTs ?? "", filename, content }),
    );
    await record({ message, ts: "uploaded", digest });
    return true;
  }
  const { text, blocks } = item;
  const metadata = { event_type: EVENT_TYPE, event_payload: { run, message } };
  const post = client.chat.postMessage({
    channel,
    thread_ts: threadTs,
    text,
    blocks,
    metadata,
    unfurl_links: false,
    unfurl_media: false,
  });
  await record({ message, ts: (await paced(pace, "chat.postMessage", post)).ts, digest });
  return true;
}

async function findPosted(
  { client, pace, run, channel, threadTs, since }: Delivery,
  item: Message | Attachment,
): Promise<string | null> {
  if (!pace.may("conversations")) return "wait";
  let cursor: string | undefined;
  do {
    const query = { channel, cursor, limit: 200, include_all_metadata: true };
    const page = threadTs
      ? await paced(pace, "conversations", client.conversations.replies({ ...query, ts: threadTs }))
      : await paced(
          pace,
          "conversations",
          client.conversations.history({ ...query, oldest: String((since - CLOCK_SKEW_MS) / 1000) }),
        );
    for (const { ts, metadata, files } of page.messages ?? []) {
      const mark = marked.safeParse(metadata).data?.event_payload;
      const same =
        "filename" in item
          ? files?.some(({ name }) => name === item.filename)
          : mark?.run === run && mark.message === item.key;
      if (same && ts) return ts;
    }
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return null;
}

export async function paced<T>(pace: Pace, method: string, call: Promise<T>): Promise<T> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WebAPIRateLimitedError) pace.hold(method, error.retryAfter);
    throw error;
  }
}
