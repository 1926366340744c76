// The commands besides `prepare`, as one tool of the main agent. Code checks who may give each, as if it had been typed.

import { z } from "zod";
import { submitTool, yielding } from "../src/model/tool.ts";
import type { Tool } from "../src/model/types.ts";
import { OFFERS } from "../src/record/publishing.ts";
import { change, optional, repo } from "./fields.ts";
import type { Decision } from "./plan.ts";

const reason = z.string().min(1).describe("Why, in the person's own words, copied exactly");

const command = z.discriminatedUnion("kind", [
  z
    .object({ kind: z.literal("review"), repo, pr: z.int().min(1).describe("Its number") })
    .describe("Reviews a pull request, on it and in this thread. Not for a question about what a change does."),
  z
    .object({
      kind: z.literal("hotfix"),
      repo,
      changes: z.array(change.regex(/^(#\d{1,9}|[0-9a-f]{7,40})$/)).min(1),
      onto: optional("The release to fix, only if the person named one"),
    })
    .describe("Proposes a patch of an earlier release with only these changes. Not to leave one out of the notes."),
  z
    .object({ kind: z.literal("promote"), repo, tag: optional("The prerelease, only if the person named one") })
    .describe("Proposes a prerelease's own code as stable. Not for a release of what is on the branch now."),
  z
    .object({ kind: z.literal("withdraw"), repo, tag: z.string().min(1).describe("Its tag or version"), reason })
    .describe("Proposes to mark a published release as yanked. Not to cancel a proposal."),
  z
    .object({
      kind: z.literal("freeze"),
      repo,
      reason,
      until: optional("Its last day, as YYYY-MM-DD, if they gave one"),
    })
    .describe("Stops a repository's releases, at once. Not to cancel one release."),
  z.object({ kind: z.literal("unfreeze"), repo }).describe("Lifts a freeze. Not to approve a release."),
  z
    .object({ kind: z.enum(OFFERS) })
    .describe(
      "Takes an offer on this thread's published release: reruns its failed workflow, announces it regardless, or carries a hotfix's changelog section to the main branch.",
    ),
]);

export const commandTool = (message: string): Tool<Decision> =>
  yielding(
    submitTool({
      name: "give_command",
      description:
        "Starts a review, a hotfix, a promotion, a withdrawal or a freeze, or follows up a release. Use it only when the person asks for that. Not for an ordinary release.",
      schema: z.object({ command }),
      check: ({ command }) =>
        "reason" in command && !message.includes(command.reason)
          ? ["The reason must be copied word for word from the message. If it gives none, ask."]
          : [],
    }),
    ({ command }) => command,
  );
