// What a workspace takes is known only by its refusals, so they are logged and the thread is rendered to fit them.

import type { RunEvent } from "../record/events.ts";
import { eventsOf } from "../record/view.ts";
import { slackErrorOf } from "./client.ts";
import type { Attachment, Message } from "./messages.ts";

export interface Fit {
  /** About how many characters of text a message may hold. */
  room: number;
  files: boolean;
}

// Slack refuses most messages at about 13,000 characters, and some well below. A card adds labels to its text.
export const USUAL_FIT: Fit = { room: 8000, files: true };
const LEAST_ROOM = 500;

const PASSING = ["internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"];
// These refuse a message just as well, so they say nothing about files.
const SHUT_OUT = /channel|archived|auth|token|inactive/;

export function fitOf(events: RunEvent[]): Fit {
  const refusals = eventsOf(events, "shown").map(({ data }) => data.refused);
  const halvings = refusals.filter((refused) => refused === "length").length;
  return { room: USUAL_FIT.room / 2 ** halvings, files: !refusals.includes("file") };
}

/** What Slack refused about an item, if another rendering can do without that. */
export function misfitIn(error: unknown, item: Message | Attachment, { room }: Fit): "length" | "file" | null {
  const said = slackErrorOf(error);
  if (!said) return null;
  if ("filename" in item) return PASSING.includes(said) || SHUT_OUT.test(said) ? null : "file";
  return said.endsWith("too_long") && room > LEAST_ROOM ? "length" : null;
}
