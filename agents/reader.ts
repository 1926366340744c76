import { z } from "zod";
import { submitTool } from "../src/model/tool.ts";
import type { Agent } from "../src/model/types.ts";
import { CATEGORIES } from "../src/record/categories.ts";
import { evidenceTools } from "./evidence/change-tools.ts";
import type { Sources } from "./evidence/dossier.ts";

const reading = z.object({
  change: z.string(),
  skip: z.string().max(200).optional().describe("Only if no user could notice it: why, in a few words."),
  category: z.enum(CATEGORIES).default("changed"),
  effect: z.string().max(600).default(""),
  breaking: z.boolean().default(false).describe("Give it only when true."),
  migration: z.string().max(1200).optional(),
  quotes: z.array(z.string().max(400)).max(4).default([]),
});

export type Submitted = z.output<typeof reading>;

/** Finds out what each change means to users. Its acceptance check is the gate in reading/gate.ts. */
export const readerAgent = (
  sources: Sources,
  check: (readings: Submitted[]) => Promise<string[]>,
): Agent<{ readings: Submitted[] }> => ({
  name: "reader",
  role: "writer",
  effort: "low",
  budget: { turns: 8, seconds: 300, maxTokens: 16_000, retries: 1 },
  tools: [
    ...evidenceTools(sources),
    submitTool({
      name: "submit_readings",
      description:
        "Hands in one reading for each change. Use it once you know what they all do. Do not use it for a part: each call replaces your last rejected one.",
      schema: z.object({ readings: z.array(reading) }),
      check: ({ readings }) => check(readings),
    }),
  ],
});
