import type { Phrase, Said } from "../base/said.ts";
import { EN } from "./en.ts";

export type MessageId = keyof typeof EN;

export function say<Id extends MessageId>(id: Id, ...[args]: Parameters<(typeof EN)[Id]>): Phrase {
  const write = EN[id] as (given: typeof args) => string;
  return { id, args: args ?? {}, en: write(args) };
}

/** Whether this is one of those messages. */
export const says = (said: Said | null | undefined, ...ids: MessageId[]): boolean =>
  typeof said === "object" && ids.some((id) => id === said?.id);
