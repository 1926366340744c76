import { z } from "zod";
import { runsAt } from "./checks-actions.ts";
import { type Api, parseReply } from "./request.ts";

export interface WorkflowRun {
  id: number;
  attempt: number;
  name: string;
  path: string;
  event: string;
  /** The branch or the tag that it runs for. */
  ref: string | null;
  url: string;
  /** Null until it has ended. */
  ending: string | null;
}

export interface Runs {
  /** Newest first. */
  at(commit: string): Promise<WorkflowRun[]>;
  get(id: number): Promise<WorkflowRun>;
  /** The first job that failed in its latest attempt, and the step. */
  failedJob(id: number): Promise<{ id: number; name: string; step: string | null } | null>;
  /** Starts its failed jobs again, or all of it if no job failed. */
  rerun(id: number): Promise<void>;
}

const shape = z.object({
  id: z.number(),
  run_attempt: z.number().default(1),
  name: z.string().nullish(),
  path: z.string(),
  event: z.string(),
  head_branch: z.string().nullish(),
  html_url: z.string(),
  status: z.string().nullish(),
  conclusion: z.string().nullish(),
});

function runOf(reply: unknown): WorkflowRun {
  const run = parseReply(shape, reply, "a workflow run");
  const path = run.path.replace(/@.*/, "");
  // One that waits for a person's consent counts as completed, and has not begun.
  const ending = run.status === "completed" && run.conclusion !== "action_required" ? (run.conclusion ?? null) : null;
  return {
    id: run.id,
    attempt: run.run_attempt,
    name: run.name || path,
    path,
    event: run.event,
    ref: run.head_branch ?? null,
    url: run.html_url,
    ending,
  };
}

const hasFailed = ({ conclusion }: { conclusion: string | null }): boolean =>
  conclusion === "failure" || conclusion === "timed_out";

export function runsOf(api: Api): Runs {
  const { octokit, where } = api;
  const failedJob: Runs["failedJob"] = async (run_id) => {
    const { data } = await octokit.actions.listJobsForWorkflowRun({ ...where, run_id, per_page: 100 });
    const job = data.jobs.find(hasFailed);
    return job ? { id: job.id, name: job.name, step: job.steps?.find(hasFailed)?.name ?? null } : null;
  };
  return {
    at: async (commit) => (await runsAt(api, commit)).map(runOf).sort((a, b) => b.id - a.id),
    get: async (run_id) => runOf((await octokit.actions.getWorkflowRun({ ...where, run_id })).data),
    failedJob,
    async rerun(run_id) {
      const start = (await failedJob(run_id)) ? octokit.actions.reRunWorkflowFailedJobs : octokit.actions.reRunWorkflow;
      await start({ ...where, run_id });
    },
  };
}
