import { ReleaseError } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { english } from "../../base/said.ts";
import { pause } from "../../engine/wait.ts";
import type { GitHubRepo } from "../../github/repo.ts";
import { say } from "../../messages/say.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Approval, Publication, Result } from "../../record/publishing.ts";
import { eventsOf } from "../../record/view.ts";
import type { RepoConfig } from "../../settings/types.ts";
import type { Run } from "../run.ts";

/** One proposal on its way out. Everything in it comes from the log, so a resumed handler builds the same one. */
export interface Job {
  run: Run;
  proposal: Proposal;
  approval: Approval | null;
  publication: Publication;
  settings: Publishing;
}

export type Publishing = Pick<RepoConfig, "publish" | "finish" | "branch"> & { onGitHub: boolean };

const NOT_STARTED: Publication = { done: [], notDone: [], url: null, pr: null, offer: null, arrived: [] };

export async function openJob(
  run: Run,
  proposal: Proposal,
  publication: Publication | null,
  approval: Approval | null = null,
): Promise<Job> {
  const settings = await run.step("publishing-settings", () => {
    const { config, github } = run.world.repository(proposal.repo);
    const { publish, finish, branch } = config;
    return { publish, finish, branch, onGitHub: github !== null };
  });
  return { run, proposal, approval, publication: publication ?? NOT_STARTED, settings };
}

/** Logs how far publishing has come. `done` adds to what was done before. */
export async function record(job: Job, name: string, change: Partial<Publication>): Promise<void> {
  const phrases = [...job.publication.done, ...(change.done ?? [])];
  const done = [...new Map(phrases.map((said) => [english(said), said])).values()];
  job.publication = { ...job.publication, ...change, done };
  const { log, step } = job.run;
  await log.append(`${step.path}/publication:${name}`, "publication", job.publication, { pr: job.publication.pr });
}

/** Records what an action has done, and gives that as its result. */
export async function did(job: Job, name: string, said: Said[], change: Partial<Publication>): Promise<Result> {
  await record(job, name, { ...change, done: said });
  return { status: "done", said };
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

const LOOKS = 60;
// Publishing logs a step every few seconds, and git's own time limit is shorter than this.
const ABANDONED_MS = 30 * 60_000;

/** Waits for the repository's one publish row. The run must be `publishing`, or another takes the row from it. */
export async function takeTurn({ run, proposal: { repo } }: Job): Promise<void> {
  const { step, id } = run;
  for (let look = 1; look <= LOOKS; look++) {
    const holder = await step(`claim-${look}`, async () => {
      const { store } = run.world;
      const holder = (await store?.claimPublish(repo, id)) ?? id;
      if (!store || holder === id) return id;
      const row = await store.run(holder);
      if (row?.state === "publishing" && Date.now() - row.updatedAt < ABANDONED_MS) return holder;
      await store.releasePublish(repo, holder);
      return store.claimPublish(repo, id);
    });
    if (holder === id) return;
    await step.note(say("progress.turn", { run: holder }));
    await pause(step, `turn-${look}`, Math.min(look * 500, 15_000));
  }
  throw new ReleaseError("publish_busy", {
    problem: `Another release of ${repo} is still being published.`,
    fix: "Retry when it has ended.",
  });
}

export const endTurn = ({ run, proposal }: Job): Promise<void> =>
  run.step("free-publish-row", () => run.world.store?.releasePublish(proposal.repo, run.id));
