import type { Button, KnownBlock } from "@slack/web-api";
import { z } from "zod";
import { clip } from "../base/text.ts";
import { OFFERS } from "../record/publishing.ts";
import { firstLines } from "./text.ts";

export const SECTION_LIMIT = 3000;

// Without `verbatim`, Slack would turn a bare @here or #general into a mention.
export const mrkdwn = (text: string, limit = SECTION_LIMIT) =>
  ({ type: "mrkdwn", text: firstLines(text, limit) || " ", verbatim: true }) as const;

export const plain = (text: string, limit: number) => ({ type: "plain_text", text: clip(text, limit) }) as const;

export const section = (text: string): KnownBlock => ({ type: "section", text: mrkdwn(text) });

export const context = (text: string): KnownBlock => ({ type: "context", elements: [mrkdwn(text)] });

/** What a button, or the form that it opens, acts on. It is all in the message, so a button outlives a restart. */
export const targetSchema = z.object({
  run: z.string(),
  revision: z.number().int(),
  /** The proposal is not ready, so approving needs a reason. */
  override: z.boolean().optional(),
  /** The approval is to hold during a freeze, which needs one too. */
  despiteFreeze: z.boolean().optional(),
  route: z.enum(["merge-back", "pull-request"]).optional(),
  /** The major version that the button asks for. */
  tag: z.string().optional(),
  channel: z.string().optional(),
});

export type Target = z.infer<typeof targetSchema>;

export const PAGES = ["notes", "changelog", "diff", "left-out", "details"] as const;

export type Page = (typeof PAGES)[number];

export const ACTIONS = [
  "approve",
  "despite-freeze",
  "reroute",
  "major",
  "edit",
  "refresh",
  "retry",
  "cancel",
  ...OFFERS,
  ...PAGES,
] as const;

export type Action = (typeof ACTIONS)[number];

export const button = (action: Action, label: string, target: Target, style?: "primary" | "danger"): Button => ({
  type: "button",
  action_id: action,
  text: plain(label, 75),
  value: JSON.stringify(target),
  ...(style && { style }),
});
