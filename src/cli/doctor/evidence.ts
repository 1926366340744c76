import type { GitHubRepo } from "../../github/repo.ts";
import { type Finding, problem, unset, well } from "./finding.ts";

const PERMISSIONS = { checks: "Checks", statuses: "Commit statuses", actions: "Actions" };

/** Says which of CI's evidence the credentials cannot read. */
export async function checkEvidence(github: GitHubRepo, branch: string | null): Promise<Finding> {
  const unseen = await github.unseenSources(branch);
  if (unseen.length === 0) return well("GitHub lets Slipway read check runs, commit statuses and Actions runs.");
  const noChecks = "No fine-grained token can read check runs; a GitHub App with read access to Checks can.";
  const grantable = unseen.filter((source) => source !== "checks").map((source) => PERMISSIONS[source]);
  if (grantable.length === 0)
    return unset(`check runs cannot be read, so only Actions jobs and commit statuses are evidence. ${noChecks}`);
  return problem(
    `GitHub does not let Slipway read ${unseen.map((source) => PERMISSIONS[source]).join(" or ")}, so it may miss a failed check.`,
    `Give the token or the App read access to ${grantable.join(" and ")}.${unseen.includes("checks") ? ` ${noChecks}` : ""}`,
  );
}
