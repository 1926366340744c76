import { join } from "node:path";
import { ReleaseError } from "../../base/errors.ts";
import { create } from "./create.ts";
import { createRepoFile, numbered, remarksOn, stepsToMove } from "./repository.ts";
import type { Survey } from "./survey.ts";
import { UNKNOWN_OWNER, value } from "./templates.ts";

const WORKFLOW = ".github/workflows/slipway.yml";

/** Writes the workflow, and gives what to say. */
export function initAction(found: Survey | null, named: string | true): string[] {
  if (!found)
    throw new ReleaseError("no_repository", {
      problem: "This folder is not a git repository.",
      fix: "Run `slipway init --action` in the repository to release.",
    });
  if (named !== true && !/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(named))
    throw new ReleaseError("bad_option", {
      problem: `"${named}" does not name an action.`,
      fix: "Say where Slipway's repository is on GitHub, as in --action acme/slipway@main.",
    });
  const { root, name, followers } = found;
  const uses = named === true ? `${/^(.+)\//.exec(name)?.[1] ?? UNKNOWN_OWNER}/slipway@main` : named;
  return [
    create(join(root, WORKFLOW), workflowFile(found, uses)),
    createRepoFile(found),
    ...remarksOn(found),
    numbered([
      ...stepsToMove(found),
      named === true && `The workflow uses ${uses}. Push Slipway's repository there, or correct that line.`,
      "On GitHub, under Settings, Actions, General, allow Actions to create pull requests.",
      followers.length > 0 &&
        `What the job's own token pushes starts no workflow. For ${followers.join(" and ")} to run, set github-token.`,
      "Commit and push. Slipway opens the release pull request, and merging that publishes it.",
    ]),
  ];
}

function workflowFile({ branch, finish, tests, carried }: Survey, uses: string): string {
  const branches = new Set([branch ?? "main", ...(carried.branches ?? [])]);
  return `name: Slipway

on:
  push:
    branches:
${[...branches].map((name) => `      - ${value(name)}`).join("\n")}
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  workflow_dispatch:
    inputs:
      override:
        description: The reason for publishing a merged release whose tests did not pass

permissions:
  contents: write
  pull-requests: write
  checks: read
  statuses: read
  actions: read

# One job at a time for a branch, and none is cut off while it publishes.
concurrency:
  group: slipway-\${{ github.ref }}

jobs:
  slipway:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: slipway
        uses: ${uses}
        with:
          override: \${{ inputs.override }}
          # Without this secret, rules write the notes.
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          # Where publishing stops, for your CI to go on: commit, tag, draft or release.
          ${finish ? `finish: ${finish.step}` : "# finish: release"}
          # ${tests ? "To publish with no evidence from tests:" : "No tests were detected. Unless your CI runs some, a merge needs an override, or this:"}
          # tests: false
          # For what Slipway pushes to start other workflows, give it an App's token or a personal one:
          # github-token: \${{ secrets.RELEASE_TOKEN }}
          # slack-token: \${{ secrets.SLACK_BOT_TOKEN }}
          # slack-channel: C0123
`;
}
