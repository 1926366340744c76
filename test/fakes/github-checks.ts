import { must, page } from "./github-answers.ts";

const at = (items, sha) => items.filter(({ head_sha }) => head_sha === sha);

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
  "GET /commits/(\\w+)/check-runs": (repo, { query }, sha) => {
    const runs = at(repo.checkRuns, sha);
    return page(runs, query, (check_runs) => ({ total_count: runs.length, check_runs }));
  },
  "GET /commits/(\\w+)/statuses": (repo, { query }, sha) => page(at(repo.statuses, sha).reverse(), query),
  "GET /actions/runs": (repo, { query }) =>
    page(at(repo.workflowRuns, query.get("head_sha")), query, (workflow_runs) => ({ workflow_runs })),
  "GET /actions/jobs/(\\d+)/logs": (repo, _, id) => ({
    status: 302,
    headers: { location: `${repo.serverUrl}/logs/${id}?${new URLSearchParams({ text: must(repo.jobLogs[id]) })}` },
  }),
};
