// A pull request on GitHub, and its commits in the mirror. Call these inside a step.

import { ReleaseError } from "../../base/errors.ts";
import type { PullDetails } from "../../github/pulls.ts";
import { fetchPull } from "../../history/mirror.ts";
import { type Ends, findEnds } from "../../history/pull-diff.ts";
import { commitOf } from "../../history/repository.ts";
import type { Run } from "../run.ts";

export function readPull({ world }: Run, repo: string, number: number): Promise<PullDetails> {
  const { github } = world.repository(repo);
  if (github) return github.pulls.read(number);
  throw new ReleaseError("not_on_github", {
    problem: `I cannot read the pull requests of ${repo}: it is not on GitHub, or I have no credentials for GitHub.`,
    fix: "If it is on GitHub, set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_PRIVATE_KEY.",
  });
}

/** A git directory that has the pull request's head. A run can move to a worker whose mirror lacks it. */
export async function dirWith({ world, signal }: Run, repo: string, { number, head }: PullDetails): Promise<string> {
  const repository = world.repository(repo);
  const dir = await repository.dir();
  if (!(await commitOf(dir, head))) await fetchPull(dir, await repository.remote(), number, head, signal);
  return dir;
}

/** The ends of its diff, and `trusted`, the commit of its base branch whose settings count. */
export async function placeOf(dir: string, pull: PullDetails): Promise<{ ends: Ends; trusted: string }> {
  const tip = await commitOf(dir, `refs/heads/${pull.base.branch}`);
  // Once it is merged, the branch holds all of it, and a diff against that would be empty.
  const trusted = (pull.open && tip) || (await commitOf(dir, pull.base.commit)) || tip;
  if (trusted) return { ends: await findEnds(dir, trusted, pull.head), trusted };
  throw new ReleaseError("unknown_ref", {
    problem: `The base branch of #${pull.number}, ${pull.base.branch}, is gone.`,
    fix: "Give the pull request another base.",
  });
}
