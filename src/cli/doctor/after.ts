import type { Repository } from "../../flows/run.ts";
import { type Finding, problem, unset } from "./finding.ts";

/** What the work after a tag needs, beyond what publishing does. Only a feature that was switched on can fail the check. */
export async function checkAfter({ config, github }: Repository, inSlack: boolean): Promise<Finding[]> {
  const found: Finding[] = [];
  if (config.announce.length > 0 && !inSlack)
    found.push(problem("`announce` is set, but Slipway is not in Slack.", "Set SLACK_BOT_TOKEN, or take the key out."));
  if (config.commentOnShipped && !github)
    found.push(
      problem("`commentOnShipped` is set, but it is not on GitHub.", "Set GitHub's credentials, or take the key out."),
    );
  if (!github) return found;

  const [actions, issues, pulls] = await Promise.all(
    (["actions", "issues", "pull_requests"] as const).map(github.rights.mayWrite),
  );
  if (config.watchMinutes > 0 && !actions)
    found.push(
      unset(
        `rerunning a release's failed workflow needs Actions: write, which ${actions === null ? "this token may lack" : "Slipway lacks"}.`,
      ),
    );
  const lacking = [issues === false && "Issues: write", pulls === false && "Pull requests: write"].filter(Boolean);
  if (config.commentOnShipped && lacking.length > 0)
    found.push(problem(`\`commentOnShipped\` needs ${lacking.join(" and ")}.`, "Grant that to the token or the App."));
  return found;
}
