import { ReleaseError } from "../base/errors.ts";
import { keepSecret } from "../base/secrets.ts";
import { asApp } from "./app.ts";
import { type Credentials, type GitHubRepo, openRepo } from "./repo.ts";
import { createOctokit, newPace, nullIf, type Pace } from "./request.ts";

export interface GitHubAccess {
  /** Null means github.com. Enterprise Server's ends in `/api/v3`. */
  apiUrl: string | null;
  token: string | null;
  app: { id: string; privateKey: string } | null;
}

export interface GitHub {
  /** `signal` ends its requests and its waits for a rate limit. */
  repo(name: string, signal?: AbortSignal): GitHubRepo;
}

export function connectGitHub({ apiUrl, token, app }: GitHubAccess): GitHub {
  const baseUrl = (apiUrl ?? "https://api.github.com").replace(/\/+$/, "");
  const credentialsFor = app ? asApp(baseUrl, app) : withToken(baseUrl, token);
  // An App has a rate limit for each account that installed it.
  const paces = new Map<string, Pace>();
  return {
    repo(name, signal) {
      const [owner = "", repo = ""] = name.split("/");
      const account = app ? owner.toLowerCase() : "";
      const pace = paces.get(account) ?? newPace();
      paces.set(account, pace);
      const credentials = credentialsFor({ owner, repo });
      const octokit = createOctokit(baseUrl, credentials, pace, signal);
      return openRepo({ octokit, where: { owner, repo } }, credentials);
    },
  };
}

function withToken(baseUrl: string, token: string | null): () => Credentials {
  if (!token)
    throw new ReleaseError("github_credentials", {
      problem: "Slipway has no credentials for GitHub.",
      fix: "Set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_PRIVATE_KEY.",
    });
  keepSecret(token);
  const octokit = createOctokit(baseUrl, { token: async () => token }, newPace());
  let login: string | undefined;
  return () => ({
    token: async () => token,
    // The token of an Actions job belongs to no user.
    login: async () =>
      (login ??=
        (await octokit.users.getAuthenticated().catch(nullIf("github_denied")))?.data.login ?? "github-actions[bot]"),
    mayPush: async () => null,
    granted: async () => null,
  });
}
