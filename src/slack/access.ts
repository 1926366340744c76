import { allOwners } from "../settings/owners.ts";
import type { Config, RepoConfig } from "../settings/types.ts";
import type { Store } from "../store/types.ts";
import { mention } from "./text.ts";

/** What the listeners need, whether the events come from Slack or from a saved file. */
export interface Listening {
  config: Config;
  store: Store;
  wake(runId: string): void;
  /** The workspace that the bot is installed in and, on Enterprise Grid, its organisation. */
  teams(): Promise<string[]>;
  membersOf(group: string): Promise<string[]>;
  /** Counts a request, and gives the refusal when there have been too many. */
  tooMany(user: string): string | null;
}

export const OUTSIDER = "I work only for people in this workspace.";

/** Someone from another company, in a shared channel. */
export const isOutsider = async ({ teams }: Listening, team?: string | null): Promise<boolean> =>
  !!team && !(await teams()).includes(team);

export const reposOf = ({ repos }: Config, channel: string): RepoConfig[] =>
  repos.filter((repo) => allOwners(repo, "channels").includes(channel));

export async function isApprover({ membersOf }: Listening, { approvers }: RepoConfig, user: string): Promise<boolean> {
  if (approvers.includes(user)) return true;
  const groups = await Promise.all(approvers.filter((id) => id.startsWith("S")).map(membersOf));
  return groups.flat().includes(user);
}

export const whoMayApprove = ({ repo, approvers }: RepoConfig): string =>
  approvers.length > 0
    ? `Only ${approvers.map(mention).join(", ")} can approve a release of ${repo}.`
    : `Nobody can approve a release of ${repo} from Slack: its \`approvers\` in slipway.config.yml is empty.`;
