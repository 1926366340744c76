import { parse } from "yaml";
import { readPackaged } from "../../base/package.ts";

const PERMISSIONS = {
  contents: "write",
  pull_requests: "write",
  issues: "write",
  workflows: "write",
  checks: "read",
  statuses: "read",
  actions: "write",
  members: "read",
};
const EVENTS = ["push", "pull_request", "issue_comment", "check_suite", "status", "workflow_run"];

export const slackAppLink = (): string =>
  `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(parse(readPackaged("manifest.yml"))))}`;

export function gitHubAppLink(repo: string | null, apiUrl = ""): string {
  const site = URL.parse(apiUrl)?.origin.replace("//api.", "//") ?? "https://github.com";
  const owner = repo?.match(/^(.+)\//)?.[1];
  const query = new URLSearchParams({
    // An App's name must be unique on GitHub, and is 34 characters at most.
    name: owner ? `slipway-${owner}`.slice(0, 34) : "slipway",
    url: owner ? `${site}/${repo}` : site,
    public: "false",
    webhook_active: "true",
    ...PERMISSIONS,
  });
  return `${site}/settings/apps/new?${query}${EVENTS.map((event) => `&events[]=${event}`).join("")}`;
}
