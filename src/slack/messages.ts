import { section } from "./blocks.ts";
import type { Card } from "./card.ts";
import { firstLines, spread } from "./text.ts";

export type Words = Omit<Card, "attach">;

export type Message = { key: string } & Words;

export interface Attachment {
  key: string;
  filename: string;
  content: string;
}

const SECTION_FILL = 2900;

/** Mrkdwn of any length, as messages of at most `room` characters. */
export function inMessages(text: string, room: number): Words[] {
  const size = Math.min(room, SECTION_FILL);
  const sections = spread(text, size);
  const messages: Words[] = [];
  while (sections.length > 0) {
    const own = sections.splice(0, Math.floor(room / size));
    messages.push({ text: firstLines(own.join("\n"), 300), blocks: own.map(section), passing: false });
  }
  return messages;
}

export const keyed = (key: string, messages: Words[]): Message[] =>
  messages.map((words, index) => ({ key: index ? `${key}#${index + 1}` : key, ...words }));
