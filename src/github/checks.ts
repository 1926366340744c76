import { failureOf } from "../base/errors.ts";
import { together } from "../base/step.ts";
import type { Check, WorkflowRun } from "../testing/types.ts";
import { type ActionsRun, jobsOf, runsAt } from "./checks-actions.ts";
import { type Api, ifUnseen, nullIf } from "./request.ts";

type Reported = Omit<Check, "required">;

export type CheckSource = "checks" | "statuses" | "actions";
/** Hears of each source that the credentials may not read, with GitHub's refusal. */
export type OnUnseen = (source: CheckSource, refusal: unknown) => void;

/** What a check run and an Actions job have in common. */
interface CheckRun {
  id: number;
  name: string;
  status: string;
  conclusion: string | null;
  html_url: string | null;
  details_url?: string | null;
  app?: { id: number; slug?: string } | null;
  check_suite?: { id: number } | null;
  output?: { annotations_count: number };
  /** Set for a job. */
  run_id?: number;
}

// Anything else that has ended, such as `cancelled`, `stale` or `timed_out`, is no pass.
const STATES: Record<string, Check["state"]> = {
  success: "passed",
  neutral: "skipped",
  skipped: "skipped",
  pending: "pending",
};

export async function readChecks(api: Api, ref: string, branch: string | null, onUnseen?: OnUnseen): Promise<Check[]> {
  const { octokit, where } = api;
  const refusals = new Map<CheckSource, unknown>();
  const ifDenied = (source: CheckSource) => (error: unknown) => {
    if (failureOf(error).code !== "github_denied") throw error;
    refusals.set(source, error);
    return null;
  };
  const [checkRuns, runs, statuses, required] = await together([
    octokit.paginate(octokit.checks.listForRef, { ...where, ref, per_page: 100 }).catch(ifDenied("checks")),
    runsAt(api, ref).catch(ifDenied("actions")),
    commitStatuses(api, ref).catch(ifDenied("statuses")),
    branch === null ? ([] as string[]) : requiredBy(api, branch),
  ]);
  if (!checkRuns && !runs) throw refusals.get("checks");
  for (const [source, refusal] of refusals) onUnseen?.(source, refusal);
  // No fine-grained token can read check runs, but it can read the jobs behind those of Actions.
  const found = checkRuns ?? (await jobsOf(api, runs ?? []));
  const reported = [...latestOf(found, runs ?? [], branch), ...(statuses ?? [])];
  const missing = [...new Set(required)]
    .filter((name) => !reported.some((check) => check.name === name && !check.standsIn))
    .map((name): Reported => ({ name, state: "missing", url: null, jobId: null }));
  return [...reported, ...missing].map((check) => ({
    ...check,
    required: required.includes(check.name) && !check.standsIn,
  }));
}

const briefly = ({ id, name, path, event, status, conclusion }: ActionsRun): WorkflowRun => ({
  id,
  name: name ?? path ?? "",
  path: path?.replace(/@.*/, "") ?? null,
  event,
  state: conclusion ?? status ?? "",
});

function latestOf(checkRuns: CheckRun[], runs: ActionsRun[], branch: string | null): Reported[] {
  const bySuite = new Map(runs.map((run) => [run.check_suite_id, run]));
  const runOf = ({ run_id, check_suite }: CheckRun): ActionsRun | undefined =>
    run_id ? runs.find(({ id }) => id === run_id) : check_suite ? bySuite.get(check_suite.id) : undefined;
  const ownRun = process.env.GITHUB_RUN_ID;
  const isInOwnRun = (check: CheckRun): boolean =>
    String(runOf(check)?.id) === ownRun || !!check.details_url?.includes(`/runs/${ownRun}/`);
  const [own, ...beside] = checkRuns.filter((check) => ownRun && check.status !== "completed" && isInOwnRun(check));
  // The same commit may be pushed again as a tag, or to another branch. The release branch's own run has the last word.
  const rank = (run?: ActionsRun): number => Number(run?.head_branch === branch);

  const latest = new Map<string, Reported>();
  for (const check of checkRuns.toSorted((a, b) => rank(runOf(a)) - rank(runOf(b)) || a.id - b.id)) {
    const { id, name, app, status, conclusion } = check;
    const run = runOf(check);
    const isJob = check.run_id !== undefined || app?.slug === "github-actions";
    // A job that runs Slipway must neither wait for itself nor be judged by its earlier tries.
    if (beside.length === 0 && name === own?.name && run?.workflow_id === runOf(own)?.workflow_id) continue;
    // Two workflows may each have a job of this name, and one's pass must not hide the other's failure.
    const key = `${run ? `${run.workflow_id} ${run.event}` : isJob ? check.check_suite?.id : app?.id}/${name}`;
    const state = status === "completed" ? (STATES[conclusion ?? ""] ?? "failed") : "pending";
    if (state === "skipped" && latest.has(key)) continue;
    latest.set(key, {
      ...{ name, state, url: check.html_url ?? null, jobId: isJob ? id : null },
      ...(check.output?.annotations_count !== 0 && { annotatedId: id }),
      ...((status === "waiting" || conclusion === "action_required") && { awaitsPerson: true }),
      ...(!isJob && { app: app?.slug }),
      ...(run && { run: briefly(run) }),
      ...(status !== "completed" && ownRun && isInOwnRun(check) && { besideSlipway: true }),
    });
  }
  // A job that waits for another has no check run yet, so its workflow stands in.
  const inOrder = runs.toSorted((a, b) => rank(a) - rank(b) || a.id - b.id);
  const standIns = [...new Map(inOrder.map((run) => [`${run.workflow_id} ${run.event}`, run])).values()]
    .filter((run) => run.status !== "completed" && String(run.id) !== ownRun)
    .map((run): Reported => {
      const brief = briefly(run);
      return { name: brief.name, state: "pending", url: run.html_url ?? null, jobId: null, run: brief, standsIn: true };
    });
  return [...latest.values(), ...standIns];
}

async function commitStatuses({ octokit, where }: Api, ref: string): Promise<Reported[]> {
  const all = await octokit.paginate(octokit.repos.listCommitStatusesForRef, { ...where, ref, per_page: 100 });
  const latest = new Map(all.sort((a, b) => a.id - b.id).map((status) => [status.context, status]));
  return [...latest].map(([name, { state, target_url }]) => ({
    name,
    state: STATES[state] ?? "failed",
    url: target_url ?? null,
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

/** The sources that the credentials may not read, tried on the newest commit of `branch` or of the default one. */
export async function unseenSources({ octokit, where }: Api, branch: string | null): Promise<CheckSource[]> {
  const one = { ...where, per_page: 1 };
  const ref = branch ?? (await octokit.repos.get(where)).data.default_branch ?? "HEAD";
  const ifDenied = (source: CheckSource, request: Promise<unknown>): Promise<CheckSource[]> =>
    request.then(
      () => [],
      (error: unknown) => (failureOf(error).code === "github_denied" ? [source] : []),
    );
  const found = await together([
    ifDenied("checks", octokit.checks.listForRef({ ...one, ref })),
    ifDenied("statuses", octokit.repos.listCommitStatusesForRef({ ...one, ref })),
    ifDenied("actions", octokit.actions.listWorkflowRunsForRepo(one)),
  ]);
  return found.flat();
}
