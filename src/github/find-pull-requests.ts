import { failureOf, ReleaseError } from "../base/errors.ts";
import { together } from "../base/step.ts";
import type { PullRequest } from "../record/inputs.ts";
import { type Api, unexpectedReply } from "./request.ts";

const COMMITS_PER_REQUEST = 50;

const FRAGMENT = `fragment pulls on Commit {
  associatedPullRequests(first: 5) {
    nodes {
      number title body mergedAt
      mergeCommit { oid }
      repository { nameWithOwner }
      author { __typename login }
      labels(first: 30) { nodes { name } }
    }
  }
}`;

interface Found {
  number: number;
  title: string;
  body: string;
  mergedAt: string | null;
  mergeCommit: { oid: string } | null;
  repository: { nameWithOwner: string };
  author: { __typename: string; login: string } | null;
  labels: { nodes: ({ name: string } | null)[] } | null;
}

type Answer = { nameWithOwner: string } & Record<
  `c${number}`,
  { associatedPullRequests?: { nodes: (Found | null)[] } | null } | null
>;

export async function findPullRequests(api: Api, commits: string[]): Promise<Map<string, PullRequest>> {
  const batches = Array.from({ length: Math.ceil(commits.length / COMMITS_PER_REQUEST) }, (_, i) =>
    commits.slice(i * COMMITS_PER_REQUEST, (i + 1) * COMMITS_PER_REQUEST),
  );
  return new Map((await together(batches.map((batch) => findBatch(api, batch)))).flat());
}

async function findBatch({ octokit, where }: Api, commits: string[]): Promise<[string, PullRequest][]> {
  const lookups = commits.map((sha, i) => `c${i}: object(oid: ${JSON.stringify(sha)}) { ...pulls }`);
  const query = `query ($owner: String!, $repo: String!) {
    repository(owner: $owner, name: $repo) { nameWithOwner ${lookups.join("\n")} }
  } ${FRAGMENT}`;
  const answer = await octokit.graphql<{ repository?: Answer } | undefined>(query, where).catch(queryFailed);
  const repository = answer?.repository;
  if (!repository) throw unexpectedReply("pull requests");

  return commits.flatMap((sha, i) => {
    // A commit also belongs to open pull requests, to later merges between branches, and to those of a fork's parent.
    const merged = (repository[`c${i}`]?.associatedPullRequests?.nodes ?? [])
      .flatMap((pull) => (pull?.mergedAt && pull.repository.nameWithOwner === repository.nameWithOwner ? pull : []))
      .sort((a, b) => String(a.mergedAt).localeCompare(String(b.mergedAt)));
    const pull = merged.find(({ mergeCommit }) => mergeCommit?.oid === sha) ?? merged[0];
    if (!pull) return [];
    const { number, title, body, author } = pull;
    const labels = pull.labels?.nodes.flatMap((label) => label?.name ?? []) ?? [];
    const login = author && (author.__typename === "Bot" ? `${author.login}[bot]` : author.login);
    return [[sha, { number, title, body, labels, author: login }]];
  });
}

function queryFailed(error: unknown): never {
  if (error instanceof ReleaseError) throw error;
  throw new ReleaseError("github_refused", {
    problem: `GitHub did not list the pull requests: ${failureOf(error).problem.replace(/\s+/g, " ")}`,
    fix: "Check that the token or the App may read the repository's pull requests.",
  });
}
