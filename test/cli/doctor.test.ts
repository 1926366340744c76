import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { openStore } from "../../src/store/open.ts";
import { sandboxProblem } from "../../src/testing/sandbox.ts";
import { startGitHub } from "../fakes/github.ts";
import { serveOnLoopback } from "../fakes/http.ts";
import { scriptedModel } from "../fakes/model.ts";
import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { slipway } from "../helpers/cli.ts";
import { hasPostgres, POSTGRES, query, startPostgres } from "../helpers/postgres.ts";
import { addRemote, createProject } from "../helpers/project.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";

const dotEnv = (env) => Object.entries(env).reduce((text, [name, value]) => `${text}${name}=${value}\n`, "");
const plain = (more) => ({ repo: "acme/plain", url: addRemote(createProject()), ...more });

async function doctor({ repos, env, files, dir = tempDir() }) {
  writeFiles(dir, { ...(repos && { "slipway.config.yml": stringify({ repos }) }), ...files });
  const { stdout, stderr, exitCode } = await slipway(["doctor"], {
    cwd: dir,
    env: { SLIPWAY_SANDBOX: "none", ...env },
  });
  const problems = [...stdout.matchAll(/^ {2}✗ (.*(?:\n {4}.*)*)/gm)].map(([, text]) => text);
  expect(stderr).toBe("");
  expect(exitCode).toBe(problems.length > 0 ? 2 : 0);
  for (const problem of problems) expect(problem).toMatch(/\n {4}Fix: \S/);
  return { stdout, problems, dir };
}

const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

async function everything(settings = "tests:\n  timeout: 5m\n") {
  const groups = { S0TEAM: [APPROVER], S0EMPTY: [] };
  const [slack, github, model] = await Promise.all([fakeSlack({ groups }), startGitHub(), scriptedModel()]);
  const hosted = github.host("acme/widgets", createProject({ files: { ".github/slipway.yml": settings } }));
  const repo = { repo: "acme/widgets", channels: [CHANNEL], approvers: [APPROVER, "S0TEAM"] };
  return { slack, github, model, hosted, repo, env: { ...slack.env, ...github.env, ...model.env } };
}

test("a sound set-up passes, and nothing is changed or paid for", async () => {
  const { slack, github, model, hosted, repo, env } = await everything();
  const refs = hosted.git("for-each-ref");
  const { stdout, problems, dir } = await doctor({ repos: [repo], files: { ".env": dotEnv(env) } });

  expect(problems).toEqual([]);
  for (const said of ["every scope", "in the channel C0001", "S0TEAM has 1 member", "with push access"])
    expect(stdout).toContain(said);
  expect(stdout).toContain(".github/slipway.yml is valid");
  expect(stdout.match(/is available/g)).toHaveLength(2);
  expect([model.calls, slack.messages, slack.refused, github.writes()]).toEqual([[], [], [], []]);
  expect(hosted.git("for-each-ref")).toBe(refs);
  expect(readdirSync(dir).sort()).toEqual([".env", "slipway.config.yml"]);
});

test("an App and a Slack app from before the work after a tag are told what each feature needs", async () => {
  const { slack, github, repo, env } = await everything();
  const { id, privateKey } = github.app();
  const asApp = { ...env, GITHUB_TOKEN: "", GITHUB_APP_ID: id, GITHUB_PRIVATE_KEY: privateKey };
  const { stdout, problems } = await doctor({ repos: [repo], env: asApp });
  expect(problems).toEqual([]);
  expect(stdout).toContain("needs Actions: write, which Slipway lacks");

  slack.absentFrom.push("C0NEWS");
  const wanting = await doctor({ repos: [{ ...repo, announce: ["C0NEWS"], commentOnShipped: true }], env: asApp });
  expect(wanting.problems).toEqual(
    matching(/C0NEWS.*invite/s, /commentOnShipped` needs Issues: write and Pull requests/),
  );
});

test("what is optional and unset is said, and fails nothing", async () => {
  const { stdout, problems } = await doctor({ repos: [plain()] });
  expect(problems).toEqual([]);
  for (const said of ["SLACK_BOT_TOKEN is not set", "No token or App", "ANTHROPIC_API_KEY is not set", "no approvers"])
    expect(stdout).toContain(said);
});

test("every problem is reported at once, each with its fix", async () => {
  const { slack, hosted, repo, env } = await everything("test:\n  command: make\n");
  slack.scopes = slack.scopes.filter((scope) => scope !== "files:write");
  slack.absentFrom.push("C0002");
  hosted.readOnly = true;
  const { problems } = await doctor({
    repos: [
      { ...repo, channels: [CHANNEL, "C0002"], approvers: ["S0GONE", "S0EMPTY"] },
      { repo: "acme/missing" },
      { repo: "acme/mistyped", chanels: [CHANNEL] },
    ],
    env: { ...env, PORT: "eighty", SLIPWAY_PLANNER_MODEL: "claude-unknown", SLIPWAY_DATA_DIR: "taken" },
    files: { taken: "" },
  });
  expect(problems).toEqual(
    matching(
      /PORT is "eighty"/,
      /line \d+: unknown key "chanels"/,
      /lacks 1 scope: files:write/,
      /C0002 \(not_in_channel\)[\s\S]*\/invite/,
      /S0GONE \(no_such_subteam\)/,
      /S0EMPTY is empty/,
      /acme\/widgets: GitHub gives Slipway no push access/,
      /acme\/widgets: .github\/slipway.yml, line 1: unknown key "test"/,
      /acme\/missing: .*404/,
      /no model claude-unknown[\s\S]*SLIPWAY_PLANNER_MODEL/,
      /taken is a file/,
    ),
  );
});

test("refused credentials are named, and never printed", async () => {
  const { github, repo, env } = await everything();
  const names = ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "GITHUB_TOKEN", "ANTHROPIC_API_KEY"];
  const wrong = Object.fromEntries(names.map((name) => [name, `dummy-wrong-${name}`]));
  const url = `${github.url.replace("//", "//bot:dummy-wrong-password@")}/acme/widgets.git`;
  const { stdout, problems } = await doctor({ repos: [{ ...repo, url }, { repo: url }], env: { ...env, ...wrong } });
  expect(problems).toEqual(
    matching(/must be owner\/name/, /SLACK_BOT_TOKEN/, /SLACK_APP_TOKEN/, /GITHUB_TOKEN/, /Git's/, /ANTHROPIC_API_KEY/),
  );
  expect(stdout).not.toContain("dummy-wrong");
});

test("a fault in .env stops only the checks that depend on it", async () => {
  const { github, repo, env } = await everything();
  const faulty = `${dotEnv(env)}GITHUB_WEBHOK_SECRET=dummy-secret\nSLIPWAY_MAX_RUNS=many\ndummy-stray-secret\n`;
  const { stdout, problems } = await doctor({
    repos: [repo, plain()],
    env: { SLIPWAY_LOG_LEVLE: "info" },
    files: { ".env": faulty },
  });
  expect(problems).toEqual(matching(/GITHUB_WEBHOK_SECRET/, /not NAME=value/, /SLIPWAY_LOG_LEVLE/, /SLIPWAY_MAX_RUNS/));
  for (const said of ["in the channel C0001", "is available", "acme/plain: git can fetch", "acme/widgets: not checked"])
    expect(stdout).toContain(said);
  expect(github.calls).toEqual([]);
  expect(stdout).not.toContain("dummy");
});

test("a long value under a mistyped name is one problem, and no piece of it is shown", async () => {
  const key = "-----BEGIN PRIVATE KEY-----\ndummyFirstLine\ndummyLastLine==\n-----END PRIVATE KEY-----";
  const { stdout, problems, dir } = await doctor({
    repos: [plain()],
    files: { ".env": `GITHUB_PRIVAT_KEY="${key}"\n` },
  });
  expect(problems).toEqual(matching(/line 1: unknown key "GITHUB_PRIVAT_KEY"/));
  expect(stdout).toContain(`${join(dir, ".slipway")} can be written to`);
  expect(stdout).not.toContain("dummy");
});

test("with no slipway.config.yml the tokens are still checked", async () => {
  const slack = await fakeSlack({ mode: "http" });
  const { stdout, problems } = await doctor({ env: slack.env });
  expect(problems).toEqual(matching(/no slipway.config.yml[\s\S]*slipway init/));
  expect(stdout).toContain("SLACK_BOT_TOKEN works");
});

test("an App's credentials, a missing branch, a missing remote and a name left to fill in", async () => {
  const { github, repo } = await everything();
  const { id, privateKey } = github.app();
  const env = { GITHUB_API_URL: github.apiUrl, GITHUB_APP_ID: id, GITHUB_PRIVATE_KEY: privateKey };
  expect((await doctor({ repos: [repo, { repo: "YOUR_ORG/YOUR_REPO" }], env })).problems).toEqual(
    matching(/YOUR_REPO: this name is still to be filled in/),
  );
  const repos = [plain({ branch: "stable" }), { repo: "acme/gone", url: join(tempDir(), "gone.git") }];
  expect((await doctor({ repos })).problems).toEqual(matching(/no branch stable/, /acme\/gone: Git's exchange/));
});

test("a remote that can be read but not pushed to is a problem", async () => {
  const { github, repo, env } = await everything();
  let pushing = 0;
  const refuse = (response) => response.writeHead(403).end();
  // The fake is not told which service a request is for, but a push is all that follows the fetch.
  github.intercept = ({ path }) =>
    path.endsWith("/info/refs") && ++pushing > 3 ? { when: "before", fault: refuse } : null;
  expect((await doctor({ repos: [repo], env })).problems).toEqual(matching(/can fetch main, but not push: .*403/));
});

test("a service that is down is a problem, and not a crash", async () => {
  const { slack, model } = await everything();
  const { url } = await serveOnLoopback((_, response) => response.writeHead(503).end());
  const env = { ...slack.env, ...model.env, SLACK_API_URL: url, ANTHROPIC_BASE_URL: url };
  expect((await doctor({ repos: [plain()], env })).problems).toEqual(matching(/503/, /503/, /model's API failed/));
});

test("the sandbox is really tried", async () => {
  const why = await sandboxProblem();
  const repos = [plain()];
  const { problems } = await doctor({ repos, env: { SLIPWAY_SANDBOX: "bubblewrap" } });
  expect(problems).toHaveLength(why ? 1 : 0);

  const bin = tempDir();
  writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho no namespaces >&2; exit 1\n", { mode: 0o755 });
  const broken = await doctor({ repos, env: { SLIPWAY_SANDBOX: "bubblewrap", PATH: `${bin}:${process.env.PATH}` } });
  expect(broken.problems).toEqual(matching(/cannot be sandboxed[\s\S]*SLIPWAY_SANDBOX=none/));
});

test("SQLite is opened, and a damaged file is a problem", async () => {
  const [dir, repos] = [tempDir(), [plain()]];
  await (await openStore({ dataDir: join(dir, ".slipway"), databaseUrl: null })).close();
  expect((await doctor({ repos, dir })).stdout).toContain("SQLite holds 0 runs");
  const files = { ".slipway/slipway.db": "not a database ".repeat(100) };
  expect((await doctor({ repos, files })).problems).toEqual(matching(/is damaged/));
});

describe.skipIf(!hasPostgres)(POSTGRES, () => {
  test("an empty database is left empty, and a wrong password is a problem", async () => {
    const [url, repos] = [await (await startPostgres()).newDatabase(), [plain()]];
    expect((await doctor({ repos, env: { DATABASE_URL: url } })).stdout).toContain("set up the tables in PostgreSQL");
    expect(await query(url, "select 1 from pg_tables where schemaname = 'public'")).toEqual([]);
    const { stdout, problems } = await doctor({ repos, env: { DATABASE_URL: url.replace("dummy-", "dummy-wrong-") } });
    expect(problems).toEqual(matching(/password authentication failed/));
    expect(stdout).not.toContain("dummy");
  });
});
