import { z } from "zod";
import { saidSchema } from "./said.ts";

const symbol = z.object({
  /** As a user would write it, such as `Client.close`. */
  name: z.string(),
  /** Where it is or was defined, from the repository's root. */
  file: z.string(),
  /** The folder of its package. */
  path: z.string(),
});

const finding = symbol.extend({
  /** The change that did it; null when none of the range did, as after a fix on another branch. */
  change: z.string().nullable(),
  /** An approver has said that it breaks nobody. */
  dismissed: z.boolean().optional(),
});

/** How a release's public names differ from the previous one's. It says nothing of types or behaviour. */
export const apiSchema = z.object({
  /** `members` is what a removed module or class held. */
  removed: z.array(finding.extend({ members: z.array(z.string()) })),
  changed: z.array(finding.extend({ how: saidSchema })),
  added: z.array(symbol),
  /** What could not be compared, and why. */
  unseen: z.array(saidSchema),
});

export type Api = z.infer<typeof apiSchema>;
export type ApiBreak = Api["removed" | "changed"][number];
