import type { Repository } from "../../flows/run.ts";
import { remoteDefaultBranch } from "../../history/mirror.ts";
import type { RunSettings } from "../../settings/service.ts";
import { type Finding, unset } from "./finding.ts";

const AGAINST_DIRECT_PUSHES = ["pull_request", "required_status_checks", "merge_queue", "update"];

/** What GitHub may refuse though a dry run of a push passes. None is sure, so none fails the check. */
export async function foreseeRefusals(
  { config, github, remote }: Repository,
  committer: RunSettings["committer"],
  dir: string,
  signal: AbortSignal,
): Promise<Finding[]> {
  if (!github) return [];
  const branch = config.branch ?? (await remoteDefaultBranch(dir, await remote(), signal));
  const rules = branch ? await github.rights.rulesOn(branch) : [];
  const foreseen: string[] = [];
  if ((await github.rights.mayWrite("workflows")) === false)
    foreseen.push(
      "Slipway lacks Workflows: write (a classic token's `workflow` scope), so GitHub will refuse a commit or tag whose workflows match those of no branch's tip.",
    );
  if (rules.includes("required_signatures") && !committer.signingKey)
    foreseen.push(`a ruleset wants signed commits on ${branch}. Set SLIPWAY_SIGNING_KEY, or let Slipway bypass it.`);
  if (config.publish === "direct" && rules.some((rule) => AGAINST_DIRECT_PUSHES.includes(rule)))
    foreseen.push(
      `a ruleset refuses direct pushes to ${branch}. Set \`publish: pull-request\`, or let Slipway bypass it.`,
    );
  return foreseen.map(unset);
}
