import { createAppAuth } from "@octokit/auth-app";
import { messageOf, ReleaseError } from "../base/errors.ts";
import { keepSecret } from "../base/secrets.ts";
import type { Credentials } from "./repo.ts";
import { type Api, createOctokit, newPace, unexpectedReply } from "./request.ts";

// GitHub's servers learn of a new token one by one, and until then answer 401, 403 or 404.
const SPREADS_MS = 5000;
const SPREADS_AT_MOST_MS = 20_000;
const RENEW_BEFORE_END_MS = 5 * 60_000;

interface Grant {
  token: string;
  permissions: Record<string, string>;
  madeAt: number;
  endsAt: number;
}

/** An App's credentials for each repository. Each token opens one repository, and is renewed before its hour is over. */
export function asApp(baseUrl: string, app: { id: string; privateKey: string }): (where: Api["where"]) => Credentials {
  const sign = createAppAuth({ appId: app.id, privateKey: app.privateKey });
  const jwt = async (): Promise<string> => (await sign({ type: "app" }).catch(unusableKey)).token;
  const octokit = createOctokit(baseUrl, { token: jwt }, newPace());
  let login: string | undefined;

  async function install(where: Api["where"]): Promise<Grant> {
    // Asked each time, because an App that is installed anew has another id.
    const { id } = (await octokit.apps.getRepoInstallation(where)).data;
    if (!id) throw unexpectedReply("the App's installation");
    const { data } = await octokit.apps.createInstallationAccessToken({
      installation_id: id,
      repositories: [where.repo],
    });
    if (!data.token) throw unexpectedReply("the App's token");
    keepSecret(data.token);
    const madeAt = Date.now();
    // Git does not try again, so a token is handed out only once it has opened the repository.
    const untried = { token: async () => data.token, isNew: () => Date.now() - madeAt < SPREADS_AT_MOST_MS };
    await createOctokit(baseUrl, untried, newPace()).repos.get(where);
    return { token: data.token, permissions: { ...data.permissions }, madeAt, endsAt: Date.parse(data.expires_at) };
  }

  function credentialsOf(where: Api["where"]): Credentials {
    let held: Grant | undefined;
    let coming: Promise<Grant> | undefined;
    const grant = async (): Promise<Grant> => {
      if (held && held.endsAt - Date.now() > RENEW_BEFORE_END_MS) return held;
      coming ??= install(where).finally(() => (coming = undefined));
      held = await coming;
      return held;
    };
    return {
      token: async () => (await grant()).token,
      isNew: () => held !== undefined && Date.now() - held.madeAt < SPREADS_MS,
      renew() {
        held = undefined;
      },
      login: async () => (login ??= await botLogin()),
      mayPush: async () => (await grant()).permissions.contents === "write",
      granted: async () => (await grant()).permissions,
    };
  }

  async function botLogin(): Promise<string> {
    const slug = (await octokit.apps.getAuthenticated()).data?.slug;
    if (!slug) throw unexpectedReply("the App");
    return `${slug}[bot]`;
  }

  const known = new Map<string, Credentials>();
  return (where) => {
    const name = `${where.owner}/${where.repo}`;
    const credentials = known.get(name) ?? credentialsOf(where);
    known.set(name, credentials);
    return credentials;
  };
}

function unusableKey(error: unknown): never {
  throw new ReleaseError("github_credentials", {
    problem: `The GitHub App's private key cannot sign (${messageOf(error)}).`,
    fix: "Set GITHUB_PRIVATE_KEY to the whole .pem file from the App's settings.",
  });
}
