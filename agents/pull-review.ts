import { withoutHtmlComments } from "../src/base/markdown.ts";
import { shorten } from "../src/base/text.ts";
import { runAgent } from "../src/model/loop.ts";
import { submitTool } from "../src/model/tool.ts";
import type { Agent, AgentContext } from "../src/model/types.ts";
import type { PullRequest } from "../src/record/inputs.ts";
import type { Opinion } from "../src/record/review.ts";
import { showDiff } from "./pull-review/diff.ts";
import { checkSubmission, locate, type Submission, submissionSchema } from "./pull-review/gate.ts";
import { readingTools, type Sources } from "./pull-review/tools.ts";

const LONGEST_DESCRIPTION = 6000;

export interface PullJob extends Sources {
  pull: PullRequest;
  /** What comparing the public API found, a line each; null when it was not compared. */
  api: { breaks: string[]; added: string[] } | null;
  /** The end of each failing check's log, by its name. */
  failures: Record<string, string>;
  /** Lines of the project's changelog. */
  examples: string[];
}

function pullReviewer(job: PullJob, evidence: string): Agent<Submission> {
  const submit = submitTool({
    name: "submit_findings",
    description: "Hands in the review: the likely bugs and the changelog line. Use it once you have checked each bug.",
    schema: submissionSchema,
    check: async (submission) =>
      checkSubmission(submission, { files: await job.files(), evidence, breaks: job.api?.breaks ?? [] }),
  });
  return {
    name: "pull-review",
    role: "writer",
    effort: "medium",
    tools: [...readingTools(job), submit],
    budget: { turns: 12, seconds: 300, maxTokens: 8000, retries: 2 },
  };
}

export async function reviewPull(
  context: AgentContext,
  job: PullJob,
): Promise<Pick<Opinion, "entry" | "why" | "findings" | "unshown">> {
  const { pull, api, failures, examples } = job;
  const { text: diff, unshown } = await context.step("diff", async () => showDiff(await job.files()));
  const labels = pull.labels.length > 0 ? `\nLabels: ${pull.labels.join(", ")}` : "";
  const description =
    `${pull.title}${labels}\n\n${shorten(withoutHtmlComments(pull.body), LONGEST_DESCRIPTION)}`.trim();
  const logs = Object.entries(failures).map(([name, log]) => `=== ${name}\n${log}`);
  const data = {
    "Pull request": description,
    Diff: diff,
    "Public API": api ? [...api.breaks, ...api.added].join("\n") || "No name differs." : "It was not compared.",
    // A pull request can name its own checks, so their names stay inside the document.
    ...(logs.length > 0 && { "Failing checks": logs.join("\n\n") }),
    ...(examples.length > 0 && { "Recent changelog lines": examples.join("\n") }),
  };
  const task = { text: `Review pull request #${pull.number}.`, data };
  const outcome = await runAgent(context, pullReviewer(job, description), task);

  // One bad citation does not spoil the findings beside it.
  const cited = (outcome.ending === "accepted" ? outcome.value : outcome.lastRejected)?.findings ?? [];
  const findings = await context.step("findings", async () => {
    const files = await job.files();
    return cited.map((finding) => locate(finding, files)).filter((located) => typeof located !== "string");
  });
  if (outcome.ending !== "accepted") return { entry: null, why: outcome.reason, findings, unshown };
  const { entry: text, category, breaking, skipped } = outcome.value;
  return { entry: { text, category, breaking, skipped: skipped || null }, why: null, findings, unshown };
}
