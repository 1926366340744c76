import type { Language } from "../messages/languages.ts";

/** Who hears of releases, and who may approve them. */
export interface Owners {
  channels: string[];
  approvers: string[];
  /** Logins, and teams as `org/team`. */
  githubApprovers: string[];
}

/** One entry of the operator's `slipway.config.yml`, with the file's defaults filled in. */
export interface RepoConfig extends Owners {
  repo: string;
  /** Any git remote; null means the repository on GitHub. */
  url: string | null;
  /** Whether it is on GitHub; null leaves that to `url`. */
  github: boolean | null;
  /** The release branch; null means the remote's default branch. */
  branch: string | null;
  /** More owners for some packages, by name or folder. */
  packages?: Record<string, Owners>;
  /** How many different people must approve a revision. */
  approvals: number;
  /** Whether those who asked for a release, or edited it, may approve it. */
  selfApproval: boolean;
  /** GitHub logins by Slack id, so that nobody counts as two people. */
  people: Record<string, string>;
  /** The Slack channels that get each release's highlights. */
  announce: string[];
  /** Whether shipped pull requests, and the issues that they closed, get a comment. */
  commentOnShipped: boolean;
  /** How long CI is watched after the tag. */
  watchMinutes: number;
  /** When a release is proposed unasked. With `version`, it is such a prerelease. */
  schedule?: { cron: string; timeZone: string; version?: string };
  /** For whoever does not ask in another. */
  language: Language;
  /** Null means `pull-request` on GitHub and `direct` elsewhere. */
  publish: "direct" | "pull-request" | null;
  finish: "commit" | "tag" | "draft" | "release";
  triggers: Record<"tag" | "push" | "merge" | "checks" | "comment" | "preview" | "review", boolean>;
  sandbox: { network: boolean; env: string[]; paths: string[] };
}

export interface Config {
  /** The service replaces these when the file changes, so keep no copy. */
  repos: RepoConfig[];
}

/** The kinds of housekeeping that a project may list. */
export const TOPICS = [
  "documentation",
  "dependencies",
  "CI",
  "tests",
  "build",
  "refactoring",
  "style",
  "tooling",
  "chore",
] as const;
export type Topic = (typeof TOPICS)[number];

/** A repository's own `.github/slipway.yml`. It never grants a permission. */
export interface RepoSettings {
  tests: { setup?: string; command?: string; reports?: string[]; timeoutMs?: number; diagnosisMs?: number };
  /** Names of CI's checks, in which `*` stands for anything. They overrule the guess of which are tests. */
  checks?: { tests?: string[]; ignore?: string[] };
  /** Its path, or false for none. */
  changelog?: string | false;
  /** Add what a changelog that is kept by hand lacks, instead of suggesting it. */
  addMissingEntries?: boolean;
  /** False leaves the public API uncompared. */
  api?: boolean;
  /** The housekeeping that is listed, or left out, whatever the project has done so far. */
  changes?: { include?: Topic[]; exclude?: Topic[] };
  /** The branches that make prereleases, each with its word, such as `beta`. All others then make stable releases. */
  prereleases?: Record<string, string>;
  version: { command?: string; files?: string[]; learn?: boolean };
  /** Forms for the release commit's subject and the tag's message, with `$VERSION` and `$TAG`. */
  release: { commit?: string; tagMessage?: string };
}
