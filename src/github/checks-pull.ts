import { together } from "../base/step.ts";
import type { Check } from "../testing/types.ts";
import { readChecks } from "./checks.ts";
import { findPullRequests } from "./find-pull-requests.ts";
import { type Api, ifUnseen } from "./request.ts";

/** The checks of the pull request that brought a commit. A commit that was pushed directly has none. */
export async function readPullChecks(api: Api, commit: string): Promise<Check[]> {
  const pull = await mergedPull(api, commit);
  if (!pull) return [];
  const treeOf = async (commit_sha: string): Promise<string | undefined> =>
    (await api.octokit.git.getCommit({ ...api.where, commit_sha }).catch(ifUnseen))?.data.tree?.sha;
  const [checks, tested, merged] = await together([
    readChecks(api, pull.head.sha, null),
    treeOf(pull.head.sha),
    treeOf(commit),
  ]);
  return checks.map((check) => ({ ...check, pull: pull.number, otherTree: !tested || tested !== merged }));
}

async function mergedPull(api: Api, commit: string): Promise<{ number: number; head: { sha: string } } | undefined> {
  const { octokit, where } = api;
  const listed = await octokit.repos
    .listPullRequestsAssociatedWithCommit({ ...where, commit_sha: commit })
    .catch(ifUnseen);
  const merged = listed?.data.filter(({ merged_at }) => merged_at);
  if (merged) return merged.find(({ merge_commit_sha }) => merge_commit_sha === commit) ?? merged[0];
  const found = (await findPullRequests(api, [commit]).catch(ifUnseen))?.get(commit);
  return found && (await octokit.pulls.get({ ...where, pull_number: found.number }).catch(ifUnseen))?.data;
}
