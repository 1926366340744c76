import { type Api, ifUnseen } from "./request.ts";

/** A team is named `org/team`. One that Slipway cannot see has no members. */
export interface Teams {
  /** The members of its child teams count, and those who are only invited do not. */
  has(team: string, login: string): Promise<boolean>;
  isVisible(team: string): Promise<boolean>;
}

function named(team: string): { org: string; team_slug: string } {
  const [org = "", team_slug = ""] = team.split("/");
  return { org, team_slug };
}

export const teamsOf = ({ octokit }: Api): Teams => ({
  async has(team, username) {
    const found = await octokit.teams.getMembershipForUserInOrg({ ...named(team), username }).catch(ifUnseen);
    return found?.data.state === "active";
  },
  isVisible: async (team) => !!(await octokit.teams.getByName(named(team)).catch(ifUnseen)),
});
