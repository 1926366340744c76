import type { FindPullRequests } from "../history/changes.ts";
import { type Remote, remoteAt } from "../history/mirror.ts";
import type { Check, CheckOutput } from "../testing/types.ts";
import { type CheckSource, type OnUnseen, readChecks, unseenSources } from "./checks.ts";
import { readAnnotations, readJobLog, readReportArchives, readSkippedSteps } from "./checks-actions.ts";
import { readPullChecks } from "./checks-pull.ts";
import { closedIssues } from "./closed-issues.ts";
import { type Comments, commentsOf } from "./comments.ts";
import { findPullRequests } from "./find-pull-requests.ts";
import { type Pulls, pullsOf } from "./pulls.ts";
import { type Releases, releasesOf } from "./releases.ts";
import { type Api, type Bearer, nullIf } from "./request.ts";
import { type Rights, rightsOf } from "./rights.ts";
import { type Runs, runsOf } from "./runs.ts";
import { type Teams, teamsOf } from "./teams.ts";

export interface Credentials extends Bearer {
  /** An App's permissions. Null for a token. */
  granted(): Promise<Record<string, string> | null>;
  /** Whose name Slipway's comments carry. */
  login(): Promise<string>;
  /** Null when only the repository can tell. */
  mayPush(): Promise<boolean | null>;
}

export interface GitHubRepo extends CheckOutput {
  findPullRequests: FindPullRequests;
  /** The latest attempt of each check run and status, and what `branch` requires but the commit lacks. */
  checks(commit: string, branch: string | null, onUnseen?: OnUnseen): Promise<Check[]>;
  pullChecks(commit: string): Promise<Check[]>;
  unseenSources(branch: string | null): Promise<CheckSource[]>;
  skippedSteps(jobId: number): Promise<string[]>;
  /** The clone URL, with fresh credentials. */
  remote(): Promise<Remote>;
  access(): Promise<{ push: boolean }>;
  hasWriteAccess(login: string): Promise<boolean>;
  closedIssues(pulls: number[]): Promise<Map<number, number[]>>;
  runs: Runs;
  pulls: Pulls;
  releases: Releases;
  comments: Comments;
  rights: Rights;
  teams: Teams;
}

export function openRepo(api: Api, credentials: Credentials): GitHubRepo {
  const { octokit, where } = api;
  let cloneUrl: string | undefined;
  return {
    findPullRequests: (commits) => findPullRequests(api, commits),
    checks: (commit, branch, onUnseen) => readChecks(api, commit, branch, onUnseen),
    pullChecks: (commit) => readPullChecks(api, commit),
    unseenSources: (branch) => unseenSources(api, branch),
    jobLog: (jobId) => readJobLog(api, jobId),
    skippedSteps: (jobId) => readSkippedSteps(api, jobId),
    annotations: (checkRunId) => readAnnotations(api, checkRunId),
    reportArchives: (runId) => readReportArchives(api, runId),
    async remote() {
      cloneUrl ??= (await octokit.repos.get(where)).data.clone_url;
      return remoteAt(cloneUrl, `x-access-token:${await credentials.token()}`);
    },
    async access() {
      const { permissions } = (await octokit.repos.get(where)).data;
      return { push: (await credentials.mayPush()) ?? permissions?.push === true };
    },
    async hasWriteAccess(username) {
      const found = await octokit.repos
        .getCollaboratorPermissionLevel({ ...where, username })
        .catch(nullIf("github_not_found"));
      return ["admin", "maintain", "write"].includes(found?.data.permission ?? "none");
    },
    closedIssues: (pulls) => closedIssues(api, pulls),
    runs: runsOf(api),
    pulls: pullsOf(api),
    releases: releasesOf(api),
    comments: commentsOf(api, credentials.login),
    rights: rightsOf(api, credentials),
    teams: teamsOf(api),
  };
}
