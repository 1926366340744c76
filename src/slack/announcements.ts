// A run's messages to other channels than its own.

import type { Speak } from "../base/said.ts";
import type { EventData, RunEvent } from "../record/events.ts";
import { eventsOf } from "../record/view.ts";
import { section } from "./blocks.ts";
import { slackErrorOf } from "./client.ts";
import { type Delivery, deliver } from "./deliver.ts";
import { firstLines, toMrkdwn } from "./text.ts";

const PREFIX = "announcement/";

export const isAnnouncement = ({ message }: EventData["shown"]): boolean => message.startsWith(PREFIX);

/** Posts each once. It gives false if a rate limit makes one wait. */
export async function postAnnouncements(
  { record, ...way }: Pick<Delivery, "client" | "pace" | "run" | "record">,
  events: RunEvent[],
  speak: Speak,
): Promise<boolean> {
  let complete = true;
  for (const { at, data } of eventsOf(events, "announcement")) {
    const { channel } = data;
    const key = PREFIX + channel;
    const last = eventsOf(events, "shown").findLast((event) => event.data.message === key);
    if (last?.data.ts || last?.data.refused) continue;
    const words = toMrkdwn(speak(data.text));
    const item = { key, text: firstLines(words, 300), blocks: [section(words)], passing: false };
    const shown = last && { ...last.data, at: last.at };
    try {
      if (!(await deliver({ ...way, channel, since: at, shown, record: (own) => record({ ...own, channel }) }, item)))
        complete = false;
    } catch (error) {
      if (!/channel|archived|restricted/.test(slackErrorOf(error) ?? "")) throw error;
      await record({ message: key, channel, refused: "channel" });
    }
  }
  return complete;
}
