// The job's checkout, which is thrown away afterwards. That is why its refs may be changed here.

import { git, tryGit } from "../../base/git.ts";
import type { World } from "../../flows/run.ts";
import type { Pull } from "../../github/pulls.ts";
import { askRemote } from "../../history/mirror.ts";
import { parseTag } from "../../history/tags.ts";
import type { Inputs } from "./inputs.ts";

export interface Branch {
  world: World;
  repo: string;
  branch: string;
  inputs: Inputs;
}

export type MergedPull = Pull & { merge: NonNullable<Pull["merge"]> };

const dirOf = ({ world, repo }: Branch): Promise<string> => world.repository(repo).dir();

export const tipRef = ({ branch }: Branch): string => `refs/remotes/origin/${branch}`;

/** Gives the branch's tip. A job may have waited, or be run again, so its own commit can be an old one. */
export async function fetchTip(at: Branch): Promise<string> {
  const [dir, remote] = [await dirOf(at), await at.world.repository(at.repo).remote()];
  const refs = [`+refs/heads/${at.branch}:${tipRef(at)}`, "+refs/tags/*:refs/tags/*"];
  await askRemote(dir, remote, ["fetch", "--quiet", "--recurse-submodules=no"], refs, new AbortController().signal);
  return git(dir, ["rev-parse", tipRef(at)]);
}

/** A ref for the branch as it was at `commit`, so that the release has the branch's name and its required checks. */
export async function refAt(at: Branch, commit: string): Promise<string> {
  const ref = `refs/remotes/merged/${at.branch}`;
  await git(await dirOf(at), ["update-ref", ref, commit]);
  return ref;
}

export const releasePulls = async ({ world, repo, branch }: Branch, state: "open" | "closed"): Promise<Pull[]> =>
  (await world.repository(repo).github?.pulls.releasesInto(branch, state)) ?? [];

/** The latest release pull request that was merged, if no release holds it yet. */
export async function untaggedMerge(at: Branch, pulls: Pull[]): Promise<MergedPull | undefined> {
  const dir = await dirOf(at);
  const pull = pulls.findLast((each): each is MergedPull => each.merge !== null);
  if (!pull) return;
  const { commit } = pull.merge;
  if ((await tryGit(dir, ["merge-base", "--is-ancestor", commit, tipRef(at)])).exitCode !== 0) return;
  if (commit === process.env.GITHUB_SHA) await forgetOwnTags(at, commit);
  const later = await git(dir, ["tag", "--contains", commit]);
  return later.split("\n").some((tag) => parseTag(tag)) ? undefined : pull;
}

/** The merge's own job may have failed after its push. Without those tags, it proposes the same and does the rest. */
async function forgetOwnTags(at: Branch, commit: string): Promise<void> {
  const dir = await dirOf(at);
  const listing = await git(dir, ["tag", "--points-at", commit, "--format=%(refname) %(taggeremail)"]);
  for (const [ref = "", tagger] of listing.split("\n").map((line) => line.split(" ")))
    if (tagger === `<${at.world.committer.email}>`) await git(dir, ["update-ref", "-d", ref]);
}
