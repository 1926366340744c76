import { z } from "zod";
import { CATEGORIES } from "./categories.ts";

const finding = z.object({
  path: z.string(),
  /** An added line is counted in the head, and a removed one in the base. */
  at: z.enum(["head", "base"]),
  line: z.number(),
  /** That line, as git has it. */
  code: z.string(),
  problem: z.string(),
});

/** What the model made of one head of a pull request. It is kept, so that no head is paid for twice. */
export const opinionSchema = z.object({
  /** The commits at the two ends of the diff. */
  base: z.string(),
  head: z.string(),
  /** The checks that had failed by then. */
  failing: z.array(z.string()),
  /** Null when the model did not finish, and `why` then says what stopped it. */
  entry: z
    .object({ text: z.string(), category: z.enum(CATEGORIES), breaking: z.boolean(), skipped: z.string().nullable() })
    .nullable(),
  why: z.string().nullable(),
  findings: z.array(finding),
  /** How many changed files did not fit into its first message. */
  unshown: z.number(),
});

export type Finding = z.infer<typeof finding>;
export type Opinion = z.infer<typeof opinionSchema>;
