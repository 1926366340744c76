import { spawn } from "node:child_process";
import { createHmac, generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { tempDir } from "../helpers/repo.ts";
import { accessOf } from "./github-access.ts";
import { must, Refusal } from "./github-answers.ts";
import { hostRepo } from "./github-repo.ts";
import { answerGraphql, answerRest } from "./github-rest.ts";
import { sendJson, serveOnLoopback } from "./http.ts";

const FAULTS = {
  "5xx": (response) => sendJson(response, 502, { message: "Server Error" }),
  "rate limit": (response) =>
    sendJson(response, 403, { message: "You have exceeded a secondary rate limit." }, { "retry-after": "1" }),
  "lost reply": (response) => response.destroy(),
};

/**
 * A strict GitHub Enterprise Server on loopback: REST, GraphQL and git over real bare repositories, and webhooks once
 * `sendWebhooksTo` is called. `intercept(call)` may wait, or return `{when: "before" | "after", fault}`.
 */
export async function startGitHub() {
  const root = tempDir();
  const repos = new Map();
  const tokens = new Map([["ghp_dummyPersonalToken", "test-bot"]]);
  const access = accessOf();
  let keys, hook;
  let deliveries = Promise.resolve();

  const github = {
    token: "ghp_dummyPersonalToken",
    secret: "dummy-webhook-secret",
    tokens,
    access,
    /** Every request, as `{method, path, write, body}`. A push also has `refs`, the first update that it asks for. */
    calls: [],
    /** Every webhook sent, as `{name, payload, id, status, text}`. */
    delivered: [],
    /** For each `org/team`, the state of each login's membership: `active` or `pending`. */
    teams: {},
    intercept: null,
    writes: () => github.calls.filter(({ write }) => write).map(({ method, path }) => `${method} ${path}`),
    app() {
      keys ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
      return { id: "42", privateKey: keys.privateKey.export({ type: "pkcs1", format: "pem" }) };
    },
    /** Hosts a copy of `source`, a repository from `createRepo`, and makes it that one's `origin`. */
    host(name, source) {
      repos.set(name, hostRepo({ name, source, root, url, emit: github.emit }));
      return repos.get(name);
    },
    sendWebhooksTo(address) {
      hook = address;
    },
    /** Resolves once every webhook so far has been answered. */
    quiet: () => deliveries,
    /** Resolves once this webhook, and all before it, have been answered. */
    emit(name, payload, id = randomUUID()) {
      const address = hook;
      const send = async () => {
        const body = JSON.stringify(payload);
        const signature = `sha256=${createHmac("sha256", github.secret).update(body).digest("hex")}`;
        const headers = { "x-github-event": name, "x-github-delivery": id, "x-hub-signature-256": signature };
        // GitHub never sends a failed delivery again.
        const response = await fetch(address, { method: "POST", body, headers }).catch(() => null);
        github.delivered.push({ name, payload, id, status: response?.status, text: await response?.text() });
        return github.delivered.at(-1);
      };
      if (address) deliveries = deliveries.then(send);
      return deliveries;
    },
  };

  function loginOf(header = "") {
    const [scheme, value = ""] = header.split(" ");
    const [head, claims, signature] = value.split(".");
    if (keys && !value.startsWith("ghs_") && signature) {
      const signed = verify(
        "sha256",
        Buffer.from(`${head}.${claims}`),
        keys.publicKey,
        Buffer.from(signature, "base64url"),
      );
      return signed ? "app" : undefined;
    }
    return tokens.get(scheme === "Basic" ? atob(value).split(":")[1] : value);
  }

  function answerApi({ method, headers }, { pathname, searchParams }, login, body) {
    if (!login) throw new Refusal(401, "Bad credentials");
    access.admit(headers.authorization);
    if (headers["x-github-api-version"] !== "2022-11-28") throw new Refusal(400, "This fake wants the version pinned.");
    if (pathname === "/api/graphql") return answerGraphql(repos, body);
    const path = pathname.replace("/api/v3", "");
    if ((login === "app") !== /^\/app\b|\/installation$/.test(path)) throw new Refusal(401, "Wrong kind of token");
    if (path === "/app") return { body: { slug: "test-app" } };
    if (path === "/user" && login.endsWith("[bot]")) throw new Refusal(403, "Resource not accessible by integration");
    if (path === "/user") return { body: { login } };
    if (path === "/app/installations/7/access_tokens") {
      const token = `ghs_42_${randomUUID()}.dummy.token`;
      tokens.set(token, "test-app[bot]");
      const expires_at = new Date(Date.now() + 3_600_000).toISOString();
      return { status: 201, body: { token, expires_at, permissions: access.mint(token) } };
    }
    const [, team, member] = /^\/orgs\/([^/]+\/teams\/[^/]+)(?:\/memberships\/([^/]+))?$/.exec(path) ?? [];
    const members = team && must(github.teams[team.replace("/teams/", "/")]);
    if (members) return { body: member ? { role: "member", state: must(members[member]) } : { id: 1 } };
    const [, name, rest] = /^\/repos\/([^/]+\/[^/]+)(.*)/.exec(path) ?? [];
    if (!repos.has(name)) throw new Refusal(404, "Not Found");
    return answerRest(repos.get(name), `${method} ${decodeURIComponent(rest)}`, { query: searchParams, body, login });
  }

  async function answerGit({ method, headers }, { pathname, search }, login, bytes) {
    if (!login) return { status: 401, text: "", headers: { "www-authenticate": 'Basic realm="GitHub"' } };
    access.admit(headers.authorization);
    const env = {
      ...access.gitEnv(headers.authorization),
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"] ?? "",
      REMOTE_USER: login,
      REQUEST_METHOD: method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: headers["content-type"] ?? "",
      HTTP_CONTENT_ENCODING: headers["content-encoding"] ?? "",
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    backend.stdin.on("error", () => {}).end(bytes);
    const output = Buffer.concat(await backend.stdout.toArray());
    const split = output.indexOf("\r\n\r\n");
    const { Status = "200", ...rest } = Object.fromEntries(
      `${output.subarray(0, split)}`.split("\r\n").map((line) => line.split(": ")),
    );
    if (pathname.endsWith("/git-receive-pack")) repos.get(pathname.slice(1).split(".git/")[0])?.announcePushes(login);
    return { status: Number.parseInt(Status, 10), headers: rest, text: output.subarray(split + 4) };
  }

  const { url } = await serveOnLoopback(async (request, response, bytes) => {
    const address = new URL(request.url, url);
    const { pathname: path } = address;
    if (path.startsWith("/logs/"))
      return response.writeHead(200, { "content-type": "text/plain" }).end(address.searchParams.get("text"));
    const isGit = !path.startsWith("/api/");
    const write = request.method !== "GET" && !/graphql$|access_tokens$|git-upload-pack$/.test(path);
    const call = { method: request.method, path, write, body: isGit || bytes.length === 0 ? null : JSON.parse(bytes) };
    if (isGit && write) call.refs = /[0-9a-f]{40} refs\/[^\0]+/.exec(bytes.toString("latin1"))?.[0];
    github.calls.push(call);
    const { when, fault } = (await github.intercept?.(call)) ?? {};
    if (when === "before") return (FAULTS[fault] ?? fault)(response);

    const login = loginOf(request.headers.authorization);
    let answer;
    try {
      answer = isGit ? await answerGit(request, address, login, bytes) : answerApi(request, address, login, call.body);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      answer = { status: error.status, body: { message: error.message, errors: error.errors } };
    }
    const { status = 200, body, text, headers, next } = answer;
    if (next) address.searchParams.set("page", next);
    if (when === "after") (FAULTS[fault] ?? fault)(response);
    else if (body === undefined) response.writeHead(status, headers).end(text);
    else sendJson(response, status, body, next ? { link: `<${address}>; rel="next"` } : {});
  });
  const apiUrl = `${url}/api/v3`;
  const env = { GITHUB_API_URL: apiUrl, GITHUB_TOKEN: github.token, GITHUB_WEBHOOK_SECRET: github.secret };
  return Object.assign(github, { url, apiUrl, env });
}
