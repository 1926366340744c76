import { z } from "zod";
import { toolOutputOf } from "../src/model/conversation.ts";
import { runAgent } from "../src/model/loop.ts";
import { submitTool, tool, yielding } from "../src/model/tool.ts";
import type { Agent, AgentContext, Outcome, Tool } from "../src/model/types.ts";
import type { ReleaseQuery } from "../src/record/inputs.ts";
import type { Briefs } from "../src/record/proposal.ts";
import { commandTool } from "./commands.ts";
import { change, optional, repo } from "./fields.ts";
import type { Decision, Revision } from "./plan.ts";
import { checkBriefs, checkLinks, checkSummary } from "./plan.ts";

type Target = { repo: string } & ReleaseQuery;

const PARTS = ["notes", "changelog", "api"] as const;
export type ProposalPart = (typeof PARTS)[number];

/** What the main agent may look up, and the checks that need git. Each gives Markdown, or a list of faults. */
export interface Desk {
  unreleased(target: Target): Promise<string>;
  shipped(repo: string, change: string): Promise<string>;
  change(id: string): Promise<string>;
  tests(): Promise<string>;
  diff(repo: string, change: string, path?: string): Promise<string>;
  release(repo: string, tag?: string): Promise<string>;
  proposal(part: ProposalPart): Promise<string>;
  checkTarget(target: Target): Promise<string[]>;
  checkRevision(revision: Revision): Promise<string[]>;
}

const mainAgent = <T>(tools: Tool<T>[]): Agent<T> => ({
  name: "main",
  role: "planner",
  effort: "low",
  tools,
  budget: { turns: 8, seconds: 90, maxTokens: 4000, retries: 2 },
});

const branch = optional("Only if the person named one; otherwise the default branch is used");
const path = optional("A package's name or folder, only if the person named one");
const version = optional(
  "Such as 2.3.0, major, minor, patch, beta or rc. Leave it out to have it inferred from the changes",
);

const planTool = (checkTarget: Desk["checkTarget"]): Tool<Decision & { kind: "prepare" }> =>
  yielding(
    submitTool({
      name: "submit_plan",
      description:
        "Starts a release proposal. Use it when the person wants a release made. Not for a question about what a release would hold, and not when this thread has a proposal to revise.",
      schema: z.object({
        repo,
        branch,
        path,
        version,
        tags: z
          .array(z.string())
          .optional()
          .describe("In place of path and version, if the person named several packages: their new tags"),
        briefs: z
          .array(z.object({ agent: z.string(), brief: z.string().max(1500) }))
          .describe("One each for release-notes, test-analysis and changelog"),
      }),
      check: async ({ briefs, branch: to, ...target }) => [
        ...checkBriefs(briefs),
        ...(await checkTarget({ ...target, to })),
      ],
    }),
    ({ briefs, branch: to, ...target }) => ({
      kind: "prepare",
      ...target,
      to,
      briefs: Object.fromEntries(briefs.map(({ agent, brief }) => [agent, brief])) as Briefs,
    }),
  );

const lookups = (desk: Desk): Tool[] => [
  tool({
    name: "read_unreleased",
    description:
      "Lists the changes since the last release and the version that they suggest. Use it for questions about what is unreleased. Not needed before submit_plan.",
    schema: z.object({ repo, branch, path }),
    run: ({ branch: to, ...target }) => desk.unreleased({ ...target, to }),
  }),
  tool({
    name: "explain_change",
    description:
      "Says how this thread's proposal describes a change, or why it leaves it out. Not for changes of earlier releases.",
    schema: z.object({ change }),
    run: (input) => desk.change(input.change),
  }),
  tool({
    name: "read_proposal",
    description:
      "Gives this thread's proposal word for word: its notes, its changelog section, its API findings, or its test result with each failure's diagnosis. Use it for questions about them, and for a finding's exact name. Not for a past release.",
    schema: z.object({ part: z.enum([...PARTS, "tests"]) }),
    run: ({ part }) => (part === "tests" ? desk.tests() : desk.proposal(part)),
  }),
  tool({
    name: "read_diff",
    description:
      "Reads the diff of a change, whether it is released, unreleased or an open pull request. Use it for questions about what the code does. Not to review a pull request.",
    schema: z.object({ repo, change, path: optional("One file or folder, when the whole diff was cut") }),
    run: (input) => desk.diff(input.repo, input.change, input.path),
  }),
  tool({
    name: "read_release",
    description:
      "Gives a past release's date, its notes and its changelog section. Given a change, it says instead which release first shipped that. Use it for questions about what a release said or held. Not for this thread's proposal.",
    schema: z.object({
      repo,
      tag: optional("Its tag or version. Leave it out for the latest"),
      change: optional("In place of a tag: a pull request such as #812, or a commit's SHA"),
    }),
    run: (input) => (input.change ? desk.shipped(input.repo, input.change) : desk.release(input.repo, input.tag)),
  }),
];

const actions = ({ step }: AgentContext, desk: Desk, message: string): Tool<Decision>[] => [
  planTool(desk.checkTarget),
  yielding(
    submitTool({
      name: "revise",
      description:
        "Makes a new revision of this thread's proposal. Fill in only what the person asked to change. Not for a thread with no proposal, and not for a standing rule.",
      schema: z.object({
        version: optional("The new version. In a release of several packages, the whole new tag of one of them"),
        drop: z.array(change).optional().describe("Changes to leave out of the notes and the CHANGELOG"),
        restore: z.array(change).optional().describe("Dropped changes to bring back"),
        add: z.array(change).optional().describe("Changes whose suggested lines go into a CHANGELOG kept by hand"),
        notes: optional("What the release notes writer should change"),
        changelog: optional("What the CHANGELOG writer should change"),
        dismiss: z
          .array(z.string())
          .optional()
          .describe(
            "Names among the API findings that the person says break nobody, exactly as read_proposal has them",
          ),
        undo: z
          .boolean()
          .optional()
          .describe("Go back to the words of the revision before. It goes with no other field"),
      }),
      check: desk.checkRevision,
    }),
    (revision) => ({ kind: "revise", ...revision }),
  ),
  yielding(
    submitTool({
      name: "remember",
      description:
        "Stores a standing rule for a repository's future releases. Use it only when the person asks you to remember something. Never for your own findings.",
      schema: z.object({
        repo,
        rule: z.string().min(1).describe("The person's own words, copied exactly"),
        until: optional("The last day on which it holds, as YYYY-MM-DD, if they gave one"),
      }),
      check: ({ rule }) => (message.includes(rule) ? [] : ["The rule must be copied word for word from the message."]),
    }),
    (rule) => ({ kind: "remember", ...rule }),
  ),
  yielding(
    submitTool({
      name: "reply",
      description:
        "Says something in the thread and starts nothing. Use it to answer, to ask what an ambiguous request means, or to decline. Not to announce a plan or a revision.",
      schema: z.object({ text: z.string().min(1).max(2500).describe("Markdown, in the person's language") }),
      check: ({ text }) => checkLinks(text, `${message}\n${toolOutputOf(step.logged, step.path)}`),
    }),
    ({ text }) => ({ kind: "reply", text }),
  ),
];

/** Decides what a message asks for. `situation` is by code; `data` is the thread so far and its proposal. */
export const decide = (
  context: AgentContext,
  desk: Desk,
  { message, situation, data }: { message: string; situation: string; data: Record<string, string> },
): Promise<Outcome<Decision>> =>
  runAgent(context, mainAgent([...lookups(desk), ...actions(context, desk, message), commandTool(message)]), {
    text: `${situation}\n\nThe person wrote:\n${message}`,
    data,
  });

/** Briefs the sub-agents for a request that code has already read, so the plan may not name another release. */
export function plan(
  context: AgentContext,
  { message, target, changes }: { message: string; target: Target & { tag: string }; changes: string },
): Promise<Outcome<{ briefs: Briefs }>> {
  const settled = { repo: [target.repo], to: [target.to], path: [target.path], version: [target.version, target.tag] };
  const checkTarget = async (planned: Target): Promise<string[]> =>
    Object.entries(settled).flatMap(([field, values]) => {
      const value = planned[field as keyof typeof settled];
      if (!value || values.includes(value)) return [];
      return `The release is settled, and ${value} is not part of it. Use ${values[0] || "no value"} there.`;
    });
  const facts = { repo: target.repo, branch: target.to, path: target.path || undefined, version: target.version };
  return runAgent(context, mainAgent([planTool(checkTarget)]), {
    text: `Plan this release, which is settled: ${JSON.stringify(facts)}\n\nThe person wrote:\n${message}`,
    data: { changes },
  });
}

export function summarise(
  context: AgentContext,
  { message, verdict, results }: { message: string; verdict: string; results: string },
): Promise<Outcome<{ summary: string }>> {
  const submit = submitTool({
    name: "submit_summary",
    description: "Hands in the summary at the top of the proposal. Use it once. It cannot change the verdict.",
    schema: z.object({ summary: z.string().min(1).max(600).describe("One to three plain sentences") }),
    check: ({ summary }) => checkSummary(summary, results),
  });
  return runAgent(context, mainAgent([submit]), {
    text: `Summarise the results. The verdict is ${verdict}.\n\nThe person wrote:\n${message}`,
    data: { results },
  });
}
