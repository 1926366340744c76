import type { Said } from "../base/said.ts";
import { FROZEN } from "../flows/policy/freeze.ts";
import { say } from "../messages/say.ts";
import type { RunEvent } from "../record/events.ts";
import type { Input } from "../record/inputs.ts";
import { OFFERS } from "../record/publishing.ts";
import { eventsOf, isApproved, viewOf } from "../record/view.ts";
import { allOwners, ownersOf } from "../settings/owners.ts";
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
  tooMany(user: string): Said | null;
}

/** Someone from another company, in a shared channel. */
export const isOutsider = async ({ teams }: Listening, team?: string | null): Promise<boolean> =>
  !!team && !(await teams()).includes(team);

export const reposOf = ({ repos }: Config, channel: string): RepoConfig[] =>
  repos.filter((repo) => allOwners(repo, "channels").includes(channel));

/** With the approvers of a revision's packages, by default the latest's. A later revision may have more packages. */
export function withOwners(repo: RepoConfig, events: RunEvent[], revision?: number): RepoConfig {
  const meant = eventsOf(events, "proposal").findLast(({ data }) => data.revision === (revision ?? data.revision));
  return { ...repo, ...ownersOf(repo, meant?.data.release) };
}

export async function isApprover({ membersOf }: Listening, { approvers }: RepoConfig, user: string): Promise<boolean> {
  if (approvers.includes(user)) return true;
  const groups = await Promise.all(approvers.filter((id) => id.startsWith("S")).map(membersOf));
  return groups.flat().includes(user);
}

export const whoMayApprove = ({ repo, approvers }: RepoConfig): Said =>
  say("refused.not_approver", { repo, approvers: approvers.map(mention) });

/** Why only an approver may give a run this input; null if anyone may. A cancel acts at once, so the door must ask. */
export function whyApproversOnly(kind: Input["kind"], repo: RepoConfig, events: RunEvent[]): Said | null {
  if (kind === "approve") return whoMayApprove(repo);
  if (OFFERS.some((offer) => offer === kind)) return say("reply.approvers_only", { repo: repo.repo });
  const view = viewOf(events);
  // What a freeze has held needs a decision to go on.
  if (kind === "retry") return view.failure?.code === FROZEN ? whoMayApprove(repo) : null;
  const waiting = eventsOf(events, "input").slice(eventsOf(events, "handled").length);
  return isApproved(view) || waiting.some(({ data }) => data.kind === "approve") ? say("reply.approved_already") : null;
}
