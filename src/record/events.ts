import { z } from "zod";
import { AGENTS } from "../base/step.ts";
import { inputSchema, requestSchema } from "./inputs.ts";
import { proposalSchema } from "./proposal.ts";
import {
  actionSchema,
  approvalSchema,
  followSchema,
  OFFERS,
  pinSchema,
  publicationSchema,
  resultSchema,
} from "./publishing.ts";
import { failureSchema, saidSchema } from "./said.ts";
import { STATES } from "./states.ts";

const agent = z.enum(AGENTS).optional();

/** What each type of event holds. All but `step` are outcomes, which every later release must read. */
export const EVENT_SCHEMAS = {
  input: inputSchema,
  /** A build begins to handle an input. Its steps follow, and no other build uses them. */
  build: z.object({ hash: z.string(), take: z.number() }),
  step: z.object({ startedAt: z.number(), result: z.unknown().optional(), failure: failureSchema.optional(), agent }),
  /** An input has been dealt with. */
  handled: z.object({}),
  /** What is happening now. */
  note: z.object({ text: saidSchema, agent }),
  /** Something outside is about to be changed. */
  intent: z.object({ text: z.string() }),
  state: z.object({ state: z.enum(STATES), failure: failureSchema.optional() }),
  /** The release that the run is about, from here on. */
  request: requestSchema,
  proposal: proposalSchema,
  /** One person's approval, where it takes more. The last of them is logged as the `approval`. */
  vote: approvalSchema,
  approval: approvalSchema,
  publication: publicationSchema,
  /** What came of one action of publishing. */
  result: z.object({ action: actionSchema, result: resultSchema }),
  pinned: pinSchema,
  follow: followSchema,
  /** A message in another Slack channel than the run's own, as Markdown. A channel gets one. */
  announcement: z.object({ channel: z.string(), text: saidSchema }),
  /** Something said in the thread, as Markdown. Only the Slack users in `people` are mentioned. */
  reply: z.object({
    text: saidSchema,
    people: z.array(z.string()).optional(),
    /** The request, if it was answered at once and so is no input. */
    asked: z.string().optional(),
  }),
  /** News that nobody asked for. It is a new message, since an edit notifies no one, and each `about` is told once. */
  notice: z.object({
    about: z.string(),
    text: saidSchema,
    /** It waits for a decision, so it mentions whoever asked and the approvers. */
    calls: z.boolean().optional(),
    /** It has their buttons, for as long as they are on offer. */
    offers: z.array(z.enum(OFFERS)).optional(),
  }),
  /** The Slack thread that the run is shown in. */
  thread: z.object({ channel: z.string(), ts: z.string() }),
  /** What Slack has been sent of one message. With no `ts`, a post was begun and may or may not have arrived. */
  shown: z.object({
    message: z.string(),
    /** The settings, which chose it for a run that nobody began in Slack, may change. */
    channel: z.string().optional(),
    ts: z.string().optional(),
    digest: z.string().optional(),
    /** Slack would not take it: it was too long, it was a file, or the bot is not in its channel. */
    refused: z.enum(["length", "file", "channel"]).optional(),
  }),
};

export type EventType = keyof typeof EVENT_SCHEMAS;
export type EventData = { [T in EventType]: z.infer<(typeof EVENT_SCHEMAS)[T]> };

/**
 * Keys are paths. Whatever follows from a run's Nth input has a key that starts with `N/`, so Refresh and Retry take
 * new keys, and writing a key twice changes nothing.
 */
export type RunEvent = {
  [T in EventType]: { seq: number; at: number; key: string; type: T; data: EventData[T]; format: number };
}[EventType];

export type EventOf<T extends EventType> = Extract<RunEvent, { type: T }>;
