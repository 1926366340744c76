import { z } from "zod";
import { CATEGORIES } from "./categories.ts";
import { saidSchema } from "./said.ts";

/** What one change means to users. The version, the notes and the changelog all follow from it. */
export const readingSchema = z.object({
  change: z.string(),
  by: z.enum(["fragment", "model", "rules"]),
  category: z.enum(CATEGORIES),
  breaking: z.boolean(),
  /** Why users need not read about it. */
  skipped: saidSchema.nullable(),
  /** What they will notice. */
  effect: z.string(),
  /** What they must do about it. */
  migration: z.string().nullable(),
  /** The words and lines that bear it out, each of which code has found in the evidence. */
  quotes: z.array(z.string()),
  /** Why rules read it although there was a model. */
  fallback: z.string().optional(),
});

export type Reading = z.infer<typeof readingSchema>;
