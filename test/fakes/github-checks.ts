import { must, page, Refusal } from "./github-answers.ts";

const at = (items, sha) => items.filter(({ head_sha }) => head_sha === sha);

const FINE_GRAINED = "test-fine-grained";

/** A fine-grained token. It cannot call the Checks API, whatever its permissions are. */
export function fineGrainedToken(github) {
  github.tokens.set("github_pat_dummy", FINE_GRAINED);
  return "github_pat_dummy";
}

function checksApi(login) {
  if (login === FINE_GRAINED) throw new Refusal(403, "Resource not accessible by personal access token");
}

/** Of a check run's `annotations` and a workflow run's `artifacts`, which tests may set, a list gives only a count. */
const listedCheck = ({ annotations = [], ...check }) => ({
  output: { annotations_count: annotations.length },
  ...check,
});
const runAt = (repo, id) => must(repo.workflowRuns.find((run) => run.id === Number(id)));
const counted = (items, query, key) => page(items, query, (slice) => ({ total_count: items.length, [key]: slice }));

export const CHECK_ROUTES = {
  "GET /branches/(.+)": (repo, _, branch) => {
    const contexts = must(repo.has(`refs/heads/${branch}`)) && (repo.requiredByProtection[branch] ?? []);
    const enforcement_level = contexts.length > 0 ? "everyone" : "off";
    return { body: { protection: { required_status_checks: { enforcement_level, contexts } } } };
  },
  "GET /rules/branches/(.+)": (repo, _, branch) => {
    const required_status_checks = (must(repo.requiredByRuleset)[branch] ?? []).map((context) => ({ context }));
    return { body: [{ type: "deletion" }, { type: "required_status_checks", parameters: { required_status_checks } }] };
  },
  "GET /commits/(.+)/check-runs": (repo, { query, login }, sha) => {
    checksApi(login);
    return counted(at(repo.checkRuns, sha).map(listedCheck), query, "check_runs");
  },
  "GET /check-runs/(\\d+)/annotations": (repo, { query, login }, id) => {
    checksApi(login);
    return page(must(repo.checkRuns.find((check) => check.id === Number(id))).annotations ?? [], query);
  },
  "GET /commits/(.+)/statuses": (repo, { query }, sha) => page(at(repo.statuses, sha).reverse(), query),
  "GET /commits/(\\w+)/pulls": (repo, { query }, sha) =>
    page(
      repo.pulls.filter(({ merge_commit_sha, head }) => merge_commit_sha === sha || head.sha === sha),
      query,
    ),
  "GET /git/commits/(\\w+)": (repo, _, sha) => ({
    body: { sha, tree: { sha: repo.git("rev-parse", `${sha}^{tree}`) } },
  }),
  "GET /actions/runs": (repo, { query }) => {
    const runs = query.has("head_sha") ? at(repo.workflowRuns, query.get("head_sha")) : repo.workflowRuns;
    const newestFirst = runs.toSorted((a, b) => b.id - a.id).map(({ artifacts, ...run }) => run);
    return counted(newestFirst, query, "workflow_runs");
  },
  "GET /actions/runs/(\\d+)": (repo, _, id) => ({ body: runAt(repo, id) }),
  "POST /actions/runs/(\\d+)/rerun-failed-jobs": (repo, _, id) => {
    const run = runAt(repo, id);
    if (repo.actionsAreReadOnly) throw new Refusal(403, "Resource not accessible by integration");
    if (run.conclusion !== "failure") throw new Refusal(403, "This workflow run cannot be retried");
    Object.assign(run, { run_attempt: run.run_attempt + 1, status: "queued", conclusion: null });
    return { status: 201 };
  },
  "GET /actions/runs/(\\d+)/jobs": (repo, { query }, id) => {
    const run = runAt(repo, id);
    const jobs = repo.checkRuns
      .filter(({ check_suite }) => check_suite?.id === run.check_suite_id)
      .map(({ id, name, status, conclusion, html_url, steps }) => ({
        id,
        run_id: run.id,
        name,
        status,
        conclusion,
        html_url,
        steps,
      }));
    return counted(jobs, query, "jobs");
  },
  "GET /actions/runs/(\\d+)/artifacts": (repo, { query }, id) => {
    const listed = ({ zip, ...artifact }) => ({ ...artifact, size_in_bytes: zip.length, expired: false });
    return counted((runAt(repo, id).artifacts ?? []).map(listed), query, "artifacts");
  },
  "GET /actions/artifacts/(\\d+)/zip": (repo, _, id) => ({
    headers: { "content-type": "application/zip" },
    text: must(repo.workflowRuns.flatMap(({ artifacts = [] }) => artifacts).find((each) => each.id === Number(id))).zip,
  }),
  "GET /actions/jobs/(\\d+)": (repo, _, id) => {
    const { name, steps = [] } = must(repo.checkRuns.find((check) => check.id === Number(id)));
    return { body: { id: Number(id), name, steps } };
  },
  "GET /actions/jobs/(\\d+)/logs": (repo, _, id) => ({
    status: 302,
    headers: { location: `${repo.serverUrl}/logs/${id}?${new URLSearchParams({ text: must(repo.jobLogs[id]) })}` },
  }),
};
