import { ReleaseError } from "../base/errors.ts";
import type { GitHubRepo } from "../github/repo.ts";
import type { Proposal } from "../record/proposal.ts";
import type { Publication } from "../record/publishing.ts";
import { eventsOf } from "../record/view.ts";
import type { Run } from "../run/context.ts";
import type { RepoConfig } from "../settings/types.ts";

/** One proposal on its way out. Everything in it comes from the log, so a resumed handler builds the same one. */
export interface Job {
  run: Run;
  proposal: Proposal;
  publication: Publication;
  settings: Pick<RepoConfig, "publish" | "finish" | "branch" | "githubApprovers"> & { onGitHub: boolean };
}

const NOT_STARTED: Publication = { done: [], notDone: [], url: null, pr: null, offer: null, arrived: [] };

export async function openJob(run: Run, proposal: Proposal, publication: Publication | null): Promise<Job> {
  const settings = await run.step("publishing-settings", () => {
    const { config, github } = run.world.repository(proposal.repo);
    const { publish, finish, branch, githubApprovers } = config;
    return { publish, finish, branch, githubApprovers, onGitHub: github !== null };
  });
  return { run, proposal, publication: publication ?? NOT_STARTED, settings };
}

/** Logs how far publishing has come. `done` adds to what was done before. */
export async function record(job: Job, name: string, change: Partial<Publication>): Promise<void> {
  const done = [...new Set([...job.publication.done, ...(change.done ?? [])])];
  job.publication = { ...job.publication, ...change, done };
  const { log, step } = job.run;
  await log.append(`${step.path}/publication:${name}`, "publication", job.publication, { pr: job.publication.pr });
}

/** Starts afresh: what was done belongs to a proposal that is gone. */
export function forget(job: Job): Promise<void> {
  job.publication = NOT_STARTED;
  return record(job, "forgotten", {});
}

export const revisionOf = (run: Run, revision: number | undefined): Proposal | undefined =>
  eventsOf(run.log.events, "proposal").find(({ data }) => data.revision === revision)?.data;

/** Call it only inside a step. */
export function githubOf({ run, proposal }: Job): GitHubRepo {
  const { github } = run.world.repository(proposal.repo);
  if (github) return github;
  throw new ReleaseError("not_on_github", {
    problem: `This needs GitHub, and Slipway has no access to ${proposal.repo} there.`,
    fix: "Set GITHUB_TOKEN or an App's credentials, or set `publish: direct`.",
  });
}

export const isApprover = (approvers: string[], login: string): boolean =>
  approvers.some((approver) => approver.toLowerCase() === login.toLowerCase());
