import { stringify } from "yaml";
import { repoSettingsOf } from "../moving/report.ts";
import type { Survey } from "./survey.ts";

/** Stands for an owner that the person has to fill in. */
export const UNKNOWN_OWNER = "YOUR_ORG";

export const value = (text: string): string =>
  stringify(text, { lineWidth: 0, blockQuote: false })
    .trim()
    .replace(/\s*\n\s*/g, " ");

export const FORM = `${UNKNOWN_OWNER}/YOUR_REPO`;

/** The repository's name in the settings, which has an owner even if its origin has none. */
export const nameOf = ({ name, origin }: Survey): string =>
  name.includes("/") ? name : `${origin ? "local" : UNKNOWN_OWNER}/${name.replace(/[^\w.-]+/g, "-")}`;

/** Its lines under `repos`, not yet indented. */
export function entryOf(found: Survey | string): string {
  if (typeof found === "string") return `- repo: ${value(found)}\n`;
  const { origin, branch, finish } = found;
  const elsewhere = origin && !/^(\w+:\/\/)?([^/@]+@)?github\.com[:/]/i.test(origin);
  return [
    `- repo: ${value(nameOf(found))}`,
    elsewhere && `  url: ${value(origin)}`,
    `  # branch: ${value(branch ?? "main")}`,
    finish && `  # Suggested because ${finish.why.replace(/\s+/g, " ")}\n  finish: ${finish.step}`,
  ]
    .filter(Boolean)
    .join("\n")
    .concat("\n");
}

export const indent = (lines: string, by: number): string => lines.replace(/^(?=.)/gm, " ".repeat(by));

export const configFile = (
  entries: string[],
): string => `# Who may release what. Slipway reads this file from the folder that it is started in, and again when it changes.

# For every repository that does not set them itself.
defaults:
  # The Slack channels that can see and release it, by id, such as [C0123].
  channels: []
  # The Slack users and user groups that can approve, by id, such as [U0123, S0123].
  approvers: []
  # The GitHub logins and teams that can approve, such as [octocat, acme/releasers].
  githubApprovers: []
  # How the release commit lands: pull-request, the default on GitHub, or direct.
  # publish: direct
  # Where publishing stops, for your CI to go on: commit, tag, draft or release.
  # finish: release

# \`slipway init OWNER/NAME\` adds one. One that is not on GitHub needs a \`url\`, which may be any git remote.
repos:
${indent(entries.join(""), 2)}`;

/** What was detected is a comment: naming a value changes what Slipway does, even if it is the same. */
export function repoFile(found: Survey): string {
  const { tests, moves } = found;
  const carried = repoSettingsOf(found.carried);
  return [
    `# How this repository is tested and versioned. Slipway detects all of it, so set only what it gets wrong.
# It is read from the commit being released, and never grants a permission.`,
    Object.keys(carried).length > 0 &&
      `# Carried over from ${moves.map(({ tool }) => tool).join(" and ")}.\n${stringify(carried, { lineWidth: 0 }).trimEnd()}`,
    `tests:
  # ${tests ? "This is what was detected." : "No test command was detected. This is an example."}
  # Without \`command\`, GitHub's checks are the evidence where a commit has them. Name one, and Slipway runs it.
${tests?.setup ? `  # setup: ${value(tests.setup)}\n` : ""}  # command: ${value(tests?.command ?? "make test")}
  # Examples: the reports that it writes, and how long it may take.
  # reports: [reports/*.xml]
  # timeout: 20m`,
    !("changelog" in carried) && changelogSetting(found),
    !carried.version &&
      `version:
  # More files that hold the version, or a command that sets it.
  # files: [src/version.txt]
  # command: ./bump.sh $VERSION`,
  ]
    .filter(Boolean)
    .join("\n\n")
    .concat("\n");
}

function changelogSetting({ changelog, noChangelog }: Survey): string {
  if (noChangelog)
    return `# To keep no changelog. Suggested because ${noChangelog.replace(/\s+/g, " ")}\n# changelog: false`;
  const found = changelog
    ? "This changelog was found."
    : "No changelog was found, so the first release will start one.";
  return `# ${found}\n# changelog: ${value(changelog ?? "CHANGELOG.md")}`;
}

export const ENV_EXAMPLE = `# The bot's variables. They go into .env in its own folder, which stays out of git.
# Each part is optional, and an empty value sets nothing.

# Slack: the Bot User OAuth Token (xoxb-…), from OAuth & Permissions.
SLACK_BOT_TOKEN=
# For Socket Mode: an app-level token (xapp-…) with connections:write, from Basic Information.
SLACK_APP_TOKEN=
# Or for HTTP: the Signing Secret, from the same page.
SLACK_SIGNING_SECRET=

# GitHub: a token, or else an App's id and its private key, in double quotes.
GITHUB_TOKEN=
GITHUB_APP_ID=
GITHUB_PRIVATE_KEY=
# The secret of the webhook that points at /github/webhooks.
GITHUB_WEBHOOK_SECRET=
# For Enterprise Server: its address, ending in /api/v3.
GITHUB_API_URL=

# Without a key, rules write everything.
ANTHROPIC_API_KEY=
# SLIPWAY_RUN_BUDGET_USD=5
# SLIPWAY_DAY_BUDGET_USD=100

# HOST=127.0.0.1
# PORT=3000
# SLIPWAY_DATA_DIR=.slipway
# For several machines: PostgreSQL's address. Without it, runs are kept in SQLite.
SLIPWAY_DATABASE_URL=
`;
