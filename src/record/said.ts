import { z } from "zod";
import type { Said } from "../base/said.ts";

export const saidSchema: z.ZodType<Said> = z.union([
  z.string(),
  z.object({ id: z.string(), args: z.record(z.string(), z.unknown()), en: z.string() }),
]);

/** Its code is its id. */
export const failureSchema = z.object({
  code: z.string(),
  problem: z.string(),
  fix: z.string(),
  said: saidSchema.optional(),
});
