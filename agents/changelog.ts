import { z } from "zod";
import { submitTool } from "../src/model/tool.ts";
import type { Agent } from "../src/model/types.ts";
import { CATEGORIES } from "../src/record/categories.ts";
import { readChange, readChangeDiff } from "./evidence/change-tools.ts";
import { entryFields, searchRelease, submissionFields } from "./writing/tools.ts";
import type { Desk, Submission } from "./writing/types.ts";

const entry = z.object({
  section: z.enum(CATEGORIES),
  ...entryFields,
  breaking: z.boolean().default(false).describe("Give it only when true."),
});

/** Writes the project's permanent record. Its acceptance check is the gate in writing/gate.ts. */
export const changelogAgent = (desk: Desk): Agent<Submission> => ({
  name: "changelog",
  role: "writer",
  effort: "low",
  budget: { turns: 8, seconds: 300, maxTokens: 16_000, retries: 2 },
  tools: [
    readChange(desk.job),
    readChangeDiff(desk.job),
    searchRelease(desk),
    submitTool({
      name: "submit_changelog",
      description:
        "Hands in the CHANGELOG entries, to be checked against the changes. Use it once every change is described or skipped. Do not use it for a part: each call replaces your last rejected one.",
      schema: z.object({ entries: z.array(entry), ...submissionFields }),
      check: desk.check,
    }),
  ],
});
