// What both writers share: a tool, and the parts of a submission.
import { z } from "zod";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";
import { heading } from "../evidence/dossier.ts";
import { asSubmitted } from "./briefing.ts";
import type { Desk } from "./types.ts";

const MOST_FOUND = 30;

export const entryFields = {
  text: z.string().describe("One line of plain text, with code in backticks. No references or credits."),
  changes: z.array(z.string()).describe("The ids of the changes that it describes."),
};

export const submissionFields = {
  skipped: z
    .array(z.object({ changes: z.array(z.string()), reason: z.string().describe("A few words, for the approver.") }))
    .default([]),
  lead: z.array(z.string()).optional().describe("Revisions only: changes whose entries go first in their sections."),
  cannot: z.string().max(300).optional().describe("Only if you could not do what a request asks: what, and why."),
};

export const searchRelease = ({ job: { release }, draft }: Desk): Tool =>
  tool({
    name: "search_release",
    description:
      "Finds this release's changes, and the current draft's entries, that hold all the given words or an id. Use it in a revision, to find what the request speaks of when it is not in front of you. Do not use it for a first draft: you have all your changes.",
    schema: z.object({ words: z.string().trim().min(1) }),
    run({ words }) {
      const wanted = words.toLowerCase().split(/\s+/);
      const found = [...draft.entries.map(asSubmitted), ...release.changes.map(heading)].filter((line) =>
        wanted.every((word) => line.toLowerCase().includes(word)),
      );
      const more = found.length > MOST_FOUND ? [`[… ${found.length - MOST_FOUND} more: add a word …]`] : [];
      return [...found.slice(0, MOST_FOUND), ...more].join("\n") || "Nothing holds all of those words. Try fewer.";
    },
  });
