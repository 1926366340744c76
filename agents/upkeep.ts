// The main agent's tools for the commands besides `prepare`. Code checks who may give each, as if it had been typed.

import { z } from "zod";
import { submitTool, yielding } from "../src/model/tool.ts";
import type { Tool } from "../src/model/types.ts";
import { OFFERS } from "../src/record/publishing.ts";
import { change, optional, repo } from "./fields.ts";
import type { Decision } from "./plan.ts";

export function upkeepTools(message: string): Tool<Decision>[] {
  const reason = z.string().min(1).describe("Why, in the person's own words, copied exactly");
  const isQuoted = ({ reason }: { reason: string }): string[] =>
    message.includes(reason)
      ? []
      : ["The reason must be copied word for word from the message. If it gives none, ask."];
  return [
    yielding(
      submitTool({
        name: "hotfix",
        description:
          "Proposes a patch of an earlier release with only some merged changes. Use it when the person wants a fix out without the rest of the branch. Not to leave a change out of the notes.",
        schema: z.object({
          repo,
          changes: z.array(change.regex(/^(#\d{1,9}|[0-9a-f]{7,40})$/)).min(1),
          onto: optional("The release to fix, only if the person named one"),
        }),
        check: () => [],
      }),
      (hotfix) => ({ kind: "hotfix", ...hotfix }),
    ),
    yielding(
      submitTool({
        name: "promote",
        description:
          "Proposes a prerelease's own code as a stable release. Use it when a candidate or a beta is to become final. Not for a release of what is on the branch now.",
        schema: z.object({ repo, tag: optional("The prerelease, only if the person named one") }),
        check: () => [],
      }),
      (promotion) => ({ kind: "promote", ...promotion }),
    ),
    yielding(
      submitTool({
        name: "withdraw",
        description:
          "Proposes to mark a published release as yanked. Use it when the person wants one pulled or taken back. Not to cancel a proposal.",
        schema: z.object({ repo, tag: z.string().min(1).describe("Its tag or version"), reason }),
        check: isQuoted,
      }),
      (withdrawal) => ({ kind: "withdraw", ...withdrawal }),
    ),
    yielding(
      submitTool({
        name: "freeze",
        description:
          "Stops a repository's releases, at once. Use it only when the person asks for that. Not to cancel one release.",
        schema: z.object({ repo, reason, until: optional("Its last day, as YYYY-MM-DD, if they gave one") }),
        check: isQuoted,
      }),
      (freeze) => ({ kind: "freeze", ...freeze }),
    ),
    yielding(
      submitTool({
        name: "unfreeze",
        description:
          "Lifts a repository's freeze. Use it only when the person asks for that. Not to approve a release.",
        schema: z.object({ repo }),
        check: () => [],
      }),
      (thaw) => ({ kind: "unfreeze", ...thaw }),
    ),
    yielding(
      submitTool({
        name: "follow_up",
        description:
          "Takes an offer on this thread's published release: reruns its failed workflow, announces it regardless, or carries a hotfix's changelog section to the main branch. Use it only when the person asks for that. Not before it is published.",
        schema: z.object({ kind: z.enum(OFFERS) }),
        check: () => [],
      }),
      ({ kind }) => ({ kind }),
    ),
  ];
}
