import { hasLogin } from "../github/host.ts";
import type { Release } from "../record/release.ts";
import { isTeam, ownersOf } from "../settings/owners.ts";
import type { Repository } from "./run.ts";

/** Who may approve a release on GitHub, and whether `login` is one of them. Call it inside a step. */
export async function standingOf(
  { config, github }: Repository,
  login: string,
  release: Release | undefined,
): Promise<{ approvers: string[]; approver: boolean }> {
  const approvers = ownersOf(config, release).githubApprovers;
  if (hasLogin(approvers, login)) return { approvers, approver: true };
  const memberships = await Promise.all(approvers.filter(isTeam).map((team) => github?.teams.has(team, login)));
  return { approvers, approver: memberships.includes(true) };
}
