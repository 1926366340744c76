import { z } from "zod";
import type { TranscriptPart } from "./transcript.ts";

export const usageSchema = z.object({
  /** All input, cached or not. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  usd: z.number(),
});

const blocks = z.array(z.looseObject({ type: z.string() }));
const timed = { maxTokens: z.number(), ms: z.number() };

/** The steps of a conversation. Unlike other steps they are part of the format: they show all that a model saw. */
export const TRANSCRIPT_SCHEMAS: Record<TranscriptPart, z.ZodType> = {
  start: z.object({
    agent: z.string(),
    model: z.string(),
    effort: z.string(),
    system: z.string(),
    tools: z.array(z.looseObject({ name: z.string() })),
    continues: z.string().nullable(),
    content: blocks,
  }),
  call: z.union([
    z.object({ ...timed, content: blocks, stopReason: z.string(), usage: usageSchema }),
    z.object({ ...timed, ending: z.string(), reason: z.string() }),
  ]),
  tool: z.object({
    content: z.string(),
    isError: z.boolean(),
    submission: z.object({ problems: z.array(z.string()) }).optional(),
  }),
  nudge: z.string(),
};

export type Usage = z.infer<typeof usageSchema>;
