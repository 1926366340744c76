import { decodeText } from "../base/decode.ts";
import { together } from "../base/step.ts";
import type { Check } from "../testing/types.ts";
import { type Api, nullIf } from "./request.ts";

type Reported = Omit<Check, "required">;

const ifUnseen = nullIf("github_not_found", "github_denied");
// Anything else that has ended, such as `cancelled`, `stale` or `timed_out`, is no pass.
const STATES: Record<string, Check["state"]> = {
  success: "passed",
  neutral: "skipped",
  skipped: "skipped",
  pending: "pending",
};

export async function readChecks(api: Api, commit: string, branch: string | null): Promise<Check[]> {
  const [runs, statuses, required] = await together([
    checkRuns(api, commit),
    commitStatuses(api, commit),
    branch === null ? ([] as string[]) : requiredBy(api, branch),
  ]);
  const reported = [...runs, ...statuses];
  const missing = [...new Set(required)]
    .filter((name) => !reported.some((check) => check.name === name))
    .map((name): Reported => ({ name, state: "missing", url: null, jobId: null }));
  return [...reported, ...missing].map((check) => ({ ...check, required: required.includes(check.name) }));
}

async function checkRuns({ octokit, where }: Api, ref: string): Promise<Reported[]> {
  const [runs, workflows] = await together([
    octokit.paginate(octokit.checks.listForRef, { ...where, ref, per_page: 100 }),
    octokit.actions.listWorkflowRunsForRepo({ ...where, head_sha: ref, per_page: 100 }).catch(ifUnseen),
  ]);
  const suites = new Map(workflows?.data.workflow_runs.map((run) => [run.check_suite_id, run]));
  // A job that runs Slipway must not wait for itself.
  const ownRun = process.env.GITHUB_RUN_ID;
  const latest = new Map<string, Reported>();
  const busy = new Set<number | undefined>();
  for (const run of runs.sort((a, b) => a.id - b.id)) {
    const [actions, ended] = [run.app?.slug === "github-actions", run.status === "completed"];
    if (!ended) busy.add(run.check_suite?.id);
    if (!ended && ownRun && run.details_url?.includes(`/runs/${ownRun}/`)) continue;
    // Two workflows may each have a job of this name, and one's pass must not hide the other's failure.
    const workflow = suites.get(run.check_suite?.id);
    const source = workflow ? `${workflow.workflow_id} ${workflow.event}` : actions ? run.check_suite?.id : run.app?.id;
    const state = ended ? (STATES[run.conclusion ?? ""] ?? "failed") : "pending";
    latest.set(`${source}/${run.name}`, { name: run.name, state, url: run.html_url, jobId: actions ? run.id : null });
  }
  // A job that waits for another has no check run yet, so its workflow stands in.
  const between = [...suites.values()]
    .filter((run) => run.status !== "completed" && !busy.has(run.check_suite_id) && String(run.id) !== ownRun)
    .map((run): Reported => ({ name: run.name ?? run.path, state: "pending", url: run.html_url, jobId: null }));
  return [...latest.values(), ...between];
}

async function commitStatuses({ octokit, where }: Api, ref: string): Promise<Reported[]> {
  const all = await octokit.paginate(octokit.repos.listCommitStatusesForRef, { ...where, ref, per_page: 100 });
  const latest = new Map(all.sort((a, b) => a.id - b.id).map((status) => [status.context, status]));
  return [...latest].map(([name, { state, target_url: url }]) => ({
    name,
    state: STATES[state] ?? "failed",
    url,
    jobId: null,
  }));
}

async function requiredBy({ octokit, where }: Api, branch: string): Promise<string[]> {
  // Unlike the protection endpoint, these two need no administrator. Some plans and servers have no rulesets.
  const [found, rules] = await together([
    octokit.repos.getBranch({ ...where, branch }).catch(nullIf("github_not_found")),
    octokit.repos.getBranchRules({ ...where, branch, per_page: 100 }).catch(ifUnseen),
  ]);
  const classic = found?.data.protection?.required_status_checks;
  const ruled = (rules?.data ?? []).flatMap((rule) =>
    rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
  );
  return [...(classic?.enforcement_level === "off" ? [] : (classic?.contexts ?? [])), ...ruled.map((c) => c.context)];
}

export async function readJobLog({ octokit, where }: Api, jobId: number): Promise<string> {
  const { data } = await octokit.actions.downloadJobLogsForWorkflowRun({ ...where, job_id: jobId });
  return data instanceof ArrayBuffer ? decodeText(new Uint8Array(data)) : String(data);
}
