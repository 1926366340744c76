import type { RestEndpointMethodTypes } from "@octokit/rest";
import { decodeText } from "../base/decode.ts";
import { together } from "../base/step.ts";
import type { Annotation } from "../testing/types.ts";
import { type Api, ifUnseen, nullIf } from "./request.ts";

type Actions = RestEndpointMethodTypes["actions"];
export type ActionsRun = Actions["listWorkflowRunsForRepo"]["response"]["data"]["workflow_runs"][number];
type ActionsJob = Actions["listJobsForWorkflowRun"]["response"]["data"]["jobs"][number];

const PAGE_SIZE = 100;
// GitHub lists no more than 1,000 runs of one commit.
const MOST_PAGES = 10;
const MOST_ARTIFACTS = 5;
const LARGEST_ARTIFACT = 20 * 2 ** 20;

async function allPages<T>(read: (page: { page: number; per_page: number }) => Promise<T[]>): Promise<T[]> {
  const all: T[] = [];
  for (let page = 1; page <= MOST_PAGES && all.length === (page - 1) * PAGE_SIZE; page++)
    all.push(...(await read({ page, per_page: PAGE_SIZE })));
  return all;
}

/** Scheduled runs pile up on a commit that stays the newest, so the one that tested it may be on a later page. */
export const runsAt = ({ octokit, where }: Api, head_sha: string): Promise<ActionsRun[]> =>
  allPages(async (page) => {
    const found = await octokit.actions
      .listWorkflowRunsForRepo({ ...where, head_sha, ...page })
      .catch(nullIf("github_not_found"));
    return found?.data.workflow_runs ?? [];
  });

/** The jobs of each workflow's last run, for each event and branch. */
export async function jobsOf({ octokit, where }: Api, runs: ActionsRun[]): Promise<ActionsJob[]> {
  const oldestFirst = runs.toSorted((a, b) => a.id - b.id);
  const last = new Map(oldestFirst.map((run) => [`${run.workflow_id} ${run.event} ${run.head_branch}`, run.id]));
  const jobs = [...last.values()].map((run_id) =>
    allPages(async (page) => {
      const { data } = await octokit.actions.listJobsForWorkflowRun({ ...where, run_id, ...page });
      return data.jobs.map((job) => ({ ...job, run_id }));
    }),
  );
  return (await together(jobs)).flat();
}

export async function readSkippedSteps({ octokit, where }: Api, jobId: number): Promise<string[]> {
  const job = await octokit.actions.getJobForWorkflowRun({ ...where, job_id: jobId }).catch(ifUnseen);
  return job?.data.steps?.flatMap(({ name, conclusion }) => (conclusion === "skipped" ? name : [])) ?? [];
}

export async function readJobLog({ octokit, where }: Api, jobId: number): Promise<string> {
  const { data } = await octokit.actions.downloadJobLogsForWorkflowRun({ ...where, job_id: jobId });
  return data instanceof ArrayBuffer ? decodeText(new Uint8Array(data)) : String(data);
}

/** The failures that a check run marked in the code. */
export async function readAnnotations({ octokit, where }: Api, id: number): Promise<Annotation[]> {
  const { data } = await octokit.checks.listAnnotations({ ...where, check_run_id: id, per_page: PAGE_SIZE });
  return data
    .filter(({ annotation_level }) => annotation_level === "failure")
    .map(({ title, message, path, start_line }) => ({
      title: title || null,
      message: message ?? "",
      file: path,
      line: start_line ?? null,
    }));
}

/** The zip files that a run uploaded under a name that suggests test reports. */
export async function readReportArchives({ octokit, where }: Api, runId: number): Promise<Buffer[]> {
  const { data } = await octokit.actions.listWorkflowRunArtifacts({ ...where, run_id: runId, per_page: PAGE_SIZE });
  const downloads = data.artifacts
    .filter(({ name, expired }) => !expired && /test|[jx]unit|report|result/i.test(name))
    .filter(({ size_in_bytes }) => !(size_in_bytes > LARGEST_ARTIFACT))
    .slice(0, MOST_ARTIFACTS)
    .map(({ id }) => octokit.actions.downloadArtifact({ ...where, artifact_id: id, archive_format: "zip" }));
  return (await together(downloads)).flatMap(({ data }) => (data instanceof ArrayBuffer ? [Buffer.from(data)] : []));
}
