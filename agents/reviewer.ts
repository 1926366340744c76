import { z } from "zod";
import { submitTool } from "../src/model/tool.ts";
import type { Agent } from "../src/model/types.ts";
import { evidenceTools } from "./evidence/change-tools.ts";
import type { Sources } from "./evidence/dossier.ts";
import { FAULTS, type Fault } from "./reviewing/doubts.ts";

const doubt = z.object({
  item: z.int().describe("Its number."),
  fault: z.enum(Object.keys(FAULTS) as Fault[]),
  why: z.string().trim().min(1).max(300).describe("One plain sentence: what the evidence shows instead."),
  quote: z.string().max(400).default("").describe("The words or the line that show it, copied exactly."),
});

export type Submitted = z.output<typeof doubt>;

/** Checks the words against the evidence, knowing nothing of how they came about. Its gate is in reviewing/gate.ts. */
export const reviewerAgent = (
  sources: Sources,
  check: (doubts: Submitted[]) => Promise<string[]>,
): Agent<{ doubts: Submitted[] }> => ({
  name: "reviewer",
  role: "planner",
  effort: "medium",
  budget: { turns: 6, seconds: 180, maxTokens: 16_000, retries: 1 },
  tools: [
    ...evidenceTools(sources),
    submitTool({
      name: "submit_review",
      description:
        "Hands in the items that the evidence refutes, which are often none. Use it once you have checked them all. Do not use it for matters of style.",
      schema: z.object({ doubts: z.array(doubt) }),
      check: ({ doubts }) => check(doubts),
    }),
  ],
});
