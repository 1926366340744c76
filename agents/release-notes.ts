import { z } from "zod";
import { clip } from "../src/base/text.ts";
import { earlierReleases } from "../src/history/lookup.ts";
import { submitTool, tool } from "../src/model/tool.ts";
import type { Agent, Tool } from "../src/model/types.ts";
import { readChange, readChangeDiff } from "./evidence/change-tools.ts";
import { NOTES_HEADINGS, type NotesSection } from "./writing/forms.ts";
import { entryFields, searchRelease, submissionFields } from "./writing/tools.ts";
import type { Desk, Submission } from "./writing/types.ts";

const code = z.string().min(1).max(1500);
const guide = z.object({ language: z.string().regex(/^[\w+#-]{0,20}$/), before: code, after: code });

const entry = z
  .object({
    section: z.enum(Object.keys(NOTES_HEADINGS) as NotesSection[]),
    ...entryFields,
    guide: guide.optional().describe("For a breaking change: a user's code before and after, without fences."),
  })
  .transform((written) => ({ ...written, breaking: written.section === "breaking" }));

const readEarlierReleases = ({ job: { dir, release } }: Desk): Tool =>
  tool({
    name: "read_earlier_releases",
    description:
      "Lists the five releases before this one, with their dates and tag messages. Use it to see how the project announces a release when you were given no house style. Do not use it for facts: nothing in it is evidence for an entry.",
    schema: z.object({}),
    async run() {
      const releases = await earlierReleases(await dir(), release, 5);
      const listed = releases.map(({ tag, date, message }) => `${tag} (${date})\n${clip(message, 2000)}`.trim());
      return listed.join("\n\n") || "There are none.";
    },
  });

/** Writes for the people who use the product. Its acceptance check is the gate in writing/gate.ts. */
export const releaseNotesAgent = (desk: Desk): Agent<Submission> => ({
  name: "release-notes",
  role: "writer",
  effort: "medium",
  budget: { turns: 8, seconds: 300, maxTokens: 16_000, retries: 2 },
  tools: [
    readChange(desk.job),
    readChangeDiff(desk.job),
    searchRelease(desk),
    readEarlierReleases(desk),
    submitTool({
      name: "submit_notes",
      description:
        "Hands in the release notes, to be checked against the changes. Use it once every change is described or skipped. Do not use it for a part: each call replaces your last rejected one.",
      schema: z.object({ intro: z.object(entryFields).optional(), entries: z.array(entry), ...submissionFields }),
      check: desk.check,
    }),
  ],
});
