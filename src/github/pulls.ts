import { z } from "zod";
import { ReleaseError } from "../base/errors.ts";
import type { PullRequest } from "../record/inputs.ts";
import { RELEASE_BRANCHES } from "../record/marks.ts";
import type { Api } from "./request.ts";
import { ifUnseen, nullIf, parseReply } from "./request.ts";

export interface Pull {
  number: number;
  url: string;
  title: string;
  body: string;
  open: boolean;
  /** The last commit of its branch that it holds. */
  head: string;
  /** Set once it is merged. `untouched` says that nothing about the pull request has changed since. */
  merge: { commit: string; by: string; untouched: boolean } | null;
}

/** What a review needs of anyone's pull request. */
export interface PullDetails extends Pull, PullRequest {
  draft: boolean;
  base: { branch: string; commit: string };
}

export interface Pulls {
  get(number: number): Promise<Pull>;
  /** For a number that a person gave, which may be an issue's or nothing's. */
  read(number: number): Promise<PullDetails>;
  /** The open pull requests from one of the repository's own branches, oldest first. */
  openFrom(branch: string): Promise<Pull[]>;
  /** The latest closed or merged ones from it, newest first. */
  closedFrom(branch: string): Promise<Pull[]>;
  /** Slipway's release pull requests into a branch, among the hundred that changed last. Oldest first. */
  releasesInto(base: string, state: "open" | "closed"): Promise<Pull[]>;
  create(pull: { head: string; base: string; title: string; body: string }): Promise<Pull>;
  update(number: number, change: { title?: string; body?: string; state?: "closed" }): Promise<void>;
  /** The paths that it touches; GitHub lists 3,000 at most. */
  paths(number: number): Promise<string[]>;
}

const shape = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string(),
  head: z.object({ sha: z.string() }),
  updated_at: z.string().nullish(),
  merged_at: z.string().nullish(),
  merge_commit_sha: z.string().nullish(),
  merged_by: z.object({ login: z.string() }).nullish(),
});

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);

const details = z.object({
  user: z.object({ login: z.string() }).nullish(),
  labels: z.array(z.object({ name: z.string() })).default([]),
  draft: z.boolean().default(false),
  head: z.object({ sha }),
  base: z.object({ ref: z.string(), sha }),
});

/** A browser saves a description with CRLF. */
export const descriptionOf = (body?: string | null): string => (body ?? "").replaceAll("\r\n", "\n");

function pullOf(reply: unknown): Pull {
  const pull = parseReply(shape, reply, "a pull request");
  const { number, html_url: url, title, merged_at: mergedAt, merge_commit_sha: commit } = pull;
  const untouched = Date.parse(pull.updated_at ?? "") <= Date.parse(mergedAt ?? "");
  // Until the merge, `merge_commit_sha` names a trial.
  const merge = mergedAt && commit ? { commit, by: pull.merged_by?.login ?? "", untouched } : null;
  return {
    number,
    url,
    title,
    body: descriptionOf(pull.body),
    open: pull.state === "open",
    head: pull.head.sha,
    merge,
  };
}

async function readDetails({ octokit, where }: Api, number: number): Promise<PullDetails> {
  const found = await octokit.pulls.get({ ...where, pull_number: number }).catch(nullIf("github_not_found"));
  if (!found) {
    const isIssue = await octokit.issues.get({ ...where, issue_number: number }).catch(ifUnseen);
    const repo = `${where.owner}/${where.repo}`;
    throw new ReleaseError("no_such_pull", {
      problem: isIssue
        ? `#${number} of ${repo} is an issue, not a pull request.`
        : `${repo} has no pull request #${number}.`,
      fix: isIssue ? "Give a pull request's number." : "Check the number, and that Slipway can see the repository.",
    });
  }
  const { user, labels, draft, base } = parseReply(details, found.data, "a pull request");
  return {
    ...pullOf(found.data),
    author: user?.login ?? null,
    labels: labels.map(({ name }) => name),
    draft,
    base: { branch: base.ref, commit: base.sha },
  };
}

async function listFrom({ octokit, where }: Api, branch: string, state: "open" | "closed"): Promise<Pull[]> {
  const { data } = await octokit.pulls.list({ ...where, state, head: `${where.owner}:${branch}` });
  // GitHub ignores a `head` that it cannot make sense of, and lists everything.
  const own = data.filter(({ head, base }) => head.ref === branch && head.repo?.id === base.repo.id);
  return own.map(pullOf).sort((a, b) => a.number - b.number);
}

async function listReleases({ octokit, where }: Api, base: string, state: "open" | "closed"): Promise<Pull[]> {
  const latest = { sort: "updated", direction: "desc", per_page: 100 } as const;
  const { data } = await octokit.pulls.list({ ...where, ...latest, state, base });
  const own = data.filter(
    (pull) => pull.head.ref.startsWith(RELEASE_BRANCHES) && pull.head.repo?.id === pull.base.repo.id,
  );
  return own.map(pullOf).sort((a, b) => a.number - b.number);
}

export const pullsOf = ({ octokit, where }: Api): Pulls => ({
  get: async (number) => pullOf((await octokit.pulls.get({ ...where, pull_number: number })).data),
  read: (number) => readDetails({ octokit, where }, number),
  openFrom: (branch) => listFrom({ octokit, where }, branch, "open"),
  closedFrom: async (branch) => (await listFrom({ octokit, where }, branch, "closed")).reverse(),
  releasesInto: (base, state) => listReleases({ octokit, where }, base, state),
  create: async (pull) => pullOf((await octokit.pulls.create({ ...where, ...pull })).data),
  update: async (number, change) =>
    void pullOf((await octokit.pulls.update({ ...where, pull_number: number, ...change })).data),
  paths: (number) =>
    octokit.paginate(octokit.pulls.listFiles, { ...where, pull_number: number, per_page: 100 }, ({ data }) =>
      data.map((file) => file.filename),
    ),
});
