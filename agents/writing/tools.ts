// What both writers share: the tools that read, and the parts of a submission.
import { z } from "zod";
import { ReleaseError } from "../../src/base/errors.ts";
import { readDiff, readMessages } from "../../src/history/evidence.ts";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Change } from "../../src/record/release.ts";
import { asSubmitted, heading, readable } from "./briefing.ts";
import type { Desk } from "./types.ts";

const MOST_FOUND = 30;
const id = z.string().describe("A change's id, such as #12 or 3f2a9c1.");

export const entryFields = {
  text: z.string().describe("One line of plain text, with code in backticks. No references or credits."),
  changes: z.array(z.string()).describe("The ids of the changes that it describes."),
};

export const submissionFields = {
  skipped: z
    .array(z.object({ changes: z.array(z.string()), reason: z.string().describe("A few words, for the approver.") }))
    .default([]),
  lead: z.array(z.string()).optional().describe("Revisions only: changes whose entries go first in their sections."),
};

export const readChange = ({ job: { dir, release } }: Desk): Tool =>
  tool({
    name: "read_change",
    description:
      "Reads a change's whole pull request description and commit messages. Use it when what you were shown ends in … before the part you need, or you were shown only a title. Do not use it for a change that is already clear.",
    schema: z.object({ id }),
    async run({ id }) {
      const change = find(release, id);
      const messages = await readMessages(await dir(), release, [id]);
      return `${heading(change)}\n${readable(messages.get(id) ?? "", change.title)}`;
    },
  });

export const readChangeDiff = ({ job: { dir, release } }: Desk): Tool =>
  tool({
    name: "read_diff",
    description:
      "Reads a change's diff, or the part under one path. Use it when the messages do not say what users will notice, or for the exact name of an option. Do not use it to confirm a clear message. Only the lines marked + or - count as evidence.",
    schema: z.object({ id, path: z.string().optional().describe("A file or folder, from the repository's root.") }),
    run: async ({ id, path }) => readDiff(await dir(), find(release, id), path),
  });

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

function find({ changes }: PackageRelease, id: string): Change {
  const change = changes.find((candidate) => candidate.id === id);
  if (change) return change;
  throw new ReleaseError("unknown_change", {
    problem: `${id} is not in this release.`,
    fix: "Give an id exactly as it was shown, with its #.",
  });
}
