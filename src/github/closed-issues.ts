import { z } from "zod";
import { type Api, parseReply } from "./request.ts";

const PULLS_PER_REQUEST = 50;

const issue = z.object({
  number: z.number(),
  closed: z.boolean(),
  repository: z.object({ nameWithOwner: z.string() }),
});
const pull = z.object({ closingIssuesReferences: z.object({ nodes: z.array(issue.nullable()) }).nullable() });
const answer = z.object({ repository: z.record(z.string(), pull.nullable()) });

/** By each of these numbers that is a pull request's, the repository's own issues that it closed. */
export async function closedIssues({ octokit, where }: Api, numbers: number[]): Promise<Map<number, number[]>> {
  const own = `${where.owner}/${where.repo}`.toLowerCase();
  const found = new Map<number, number[]>();
  for (let start = 0; start < numbers.length; start += PULLS_PER_REQUEST) {
    const batch = numbers.slice(start, start + PULLS_PER_REQUEST);
    const query = `query ($owner: String!, $repo: String!) {
      repository(owner: $owner, name: $repo) { ${batch.map((number) => `p${number}: pullRequest(number: ${number}) { ...closing }`).join("\n")} }
    }
    fragment closing on PullRequest { closingIssuesReferences(first: 25) { nodes { number closed repository { nameWithOwner } } } }`;
    // A commit's `(#12)` may be an issue's number. GitHub then sends an error beside the other answers.
    const data = await octokit
      .graphql(query, where)
      .catch((error: { data?: unknown }) => error.data ?? Promise.reject(error));
    const { repository } = parseReply(answer, data, "closed issues");
    for (const number of batch) {
      const issues = repository[`p${number}`]?.closingIssuesReferences?.nodes;
      const closed = issues?.flatMap((each) =>
        each?.closed && each.repository.nameWithOwner.toLowerCase() === own ? each.number : [],
      );
      if (closed) found.set(number, closed);
    }
  }
  return found;
}
