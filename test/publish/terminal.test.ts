import { createServer } from "node:net";
import { createEmulator } from "emulate";
import { expect, test } from "vitest";
import { connectGitHub } from "../../src/github/client.ts";
import { startGitHub } from "../fakes/github.ts";
import { onCleanup } from "../helpers/cleanup.ts";
import { slipway } from "../helpers/cli.ts";
import { addRemote } from "../helpers/project.ts";
import { writeFiles } from "../helpers/repo.ts";
import { quickProject } from "./stage.ts";

const publish = (source, env, ...flags) =>
  slipway(["prepare", "--publish", "--yes", "--json", ...flags], { cwd: source.dir, env });

test("any git remote gets the commit and the tag, and the checkout stays as it was", async () => {
  const source = quickProject();
  const remote = addRemote(source);
  writeFiles(source.dir, { "package.json": "work in progress" });
  source.git("add", "package.json");
  source.git("config", "push.followTags", "true");
  source.git("tag", "-m", "Private", "private");
  const state = () => [source.git("status", "--porcelain"), source.git("for-each-ref"), source.git("diff", "--cached")];
  const before = state();

  expect((await publish(source)).exitCode).toBe(0);
  expect(source.git("-C", remote, "tag", "--points-at", "main")).toBe("v2.3.0");
  expect(source.git("-C", remote, "tag")).toBe("v2.2.1\nv2.3.0");
  expect(source.git("-C", remote, "diff", "--name-only", "main^", "main")).toBe("CHANGELOG.md\npackage.json");
  expect(state()).toEqual(before);

  const again = await publish(source, {}, "--finish", "tag", "2.3.1");
  expect([again.exitCode, again.stderr]).toEqual([
    2,
    expect.stringContaining("1 commit reached main after the tested one"),
  ]);
});

test("the built program takes titles from pull requests, and honours .github/release.yml", async () => {
  const github = await startGitHub();
  const source = quickProject({ ".github/release.yml": "changelog:\n  exclude:\n    labels: [quiet]\n" });
  const hosted = github.host("acme/widgets", source);
  source.git("remote", "set-url", "origin", `${hosted.webUrl}.git`);
  hosted.associated[source.git("rev-parse", "HEAD~2")] = [{ number: 12, title: "Import any CSV file" }];
  hosted.associated[source.git("rev-parse", "HEAD~1")] = [{ number: 13, title: "Fix ids", labels: ["quiet"] }];
  const { json } = await slipway(["prepare", "--no-tests", "--json"], { cwd: source.dir, env: github.env });
  expect(json.changes.slice(0, 2)).toMatchObject([
    { title: "Import any CSV file", skipped: null },
    { skipped: "excluded by .github/release.yml" },
  ]);
});

test("commits that were never pushed are not released", async () => {
  const source = quickProject();
  const remote = addRemote(source);
  source.commit("fix: only here");
  const { exitCode, stderr } = await publish(source);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("withdrawn, or never pushed")]);
  expect(source.git("-C", remote, "tag")).toBe("v2.2.1");
});

test("in an Actions job, each run keeps the one pull request current, and the run after its merge releases it", async () => {
  const github = await startGitHub();
  const source = quickProject();
  const hosted = github.host("acme/widgets", source);
  source.git("remote", "set-url", "origin", `${hosted.webUrl}.git`);
  source.git("config", `http.${github.url}/.extraHeader`, `Authorization: Basic ${btoa("x-access-token:expired")}`);
  await publish(source, github.env);
  source.commit("fix: mend it (#20)");
  source.git("push", "-q", hosted.dir, "main");
  expect((await publish(source, github.env)).json.publication).toMatchObject({ state: "awaiting_merge", pr: 101 });
  expect(hosted.pulls.map(({ body }) => body.match(/CSV|#20\b/g))).toEqual([["CSV", "#20"]]);

  const merge = await hosted.merge(101, "test-writer");
  source.git("pull", "-q", hosted.dir, "main");
  const { json } = await publish(source, github.env);
  expect(hosted.git("rev-parse", "v2.3.0^{}")).toBe(merge);
  expect(hosted.releases).toMatchObject([{ tag_name: "v2.3.0", draft: false, body: json.notes.markdown }]);
});

test("the run after the merge releases the version and the words that the pull request had", async () => {
  const github = await startGitHub();
  const source = quickProject();
  const hosted = github.host("acme/widgets", source);
  source.git("remote", "set-url", "origin", `${hosted.webUrl}.git`);
  await publish(source, github.env, "3.0.0");
  await hosted.editPull(101, hosted.pulls[0].body.replace(/import CSV files/i, "Bring your spreadsheets"));
  const merge = await hosted.merge(101, "test-writer");
  source.git("pull", "-q", hosted.dir, "main");
  await publish(source, github.env);
  expect([hosted.git("rev-parse", "v3.0.0^{}"), hosted.pulls.length]).toEqual([merge, 1]);
  expect(hosted.releases).toMatchObject([{ tag_name: "v3.0.0", body: expect.stringContaining("Bring your spread") }]);
});

test("a check that fails between the proposal and the push ends the command with 1", async () => {
  const github = await startGitHub();
  const source = quickProject();
  const hosted = github.host("acme/widgets", source);
  source.git("remote", "set-url", "origin", `${hosted.webUrl}.git`);
  hosted.requiredByProtection.main = ["test"];
  const check = { id: 1, name: "test", head_sha: source.git("rev-parse", "HEAD"), status: "completed", html_url: null };
  hosted.checkRuns.push({ ...check, conclusion: "success", app: { id: 1, slug: "some-ci" } });
  github.intercept = ({ path }) => {
    if (path.endsWith("/info/refs")) hosted.checkRuns[0].conclusion = "failure";
  };
  const { exitCode, json } = await publish(source, github.env, "--mode", "direct");
  expect([exitCode, json.verdict, hosted.git("tag")]).toEqual([1, "blocked", "v2.2.1"]);
});

test("an independent emulator of GitHub takes the App's release, pull request and comment", async () => {
  const probe = createServer();
  await new Promise((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  const apiUrl = `http://127.0.0.1:${port}`;
  const permissions = {
    contents: "write",
    pull_requests: "write",
    issues: "write",
    checks: "read",
    statuses: "read",
    actions: "read",
  };
  const app = {
    app_id: 42,
    slug: "test-app",
    name: "Test App",
    permissions,
    installations: [{ installation_id: 7, account: "acme" }],
  };
  const seed = {
    github: { users: [{ login: "acme" }], repos: [{ owner: "acme", name: "widgets", auto_init: true }], apps: [app] },
  };
  const emulator = await createEmulator({ service: "github", port, baseUrl: apiUrl, seed });
  onCleanup(() => emulator.close());
  const privateKey = emulator.generatedSecrets[0].value;

  // It serves no git, so the checkout's address leads to a bare repository on disk.
  const source = quickProject();
  source.git("config", `url.${addRemote(source)}.insteadOf`, "git@127.0.0.1:acme/widgets.git");
  source.git("remote", "set-url", "origin", "git@127.0.0.1:acme/widgets.git");
  const env = { GITHUB_API_URL: apiUrl, GITHUB_APP_ID: "42", GITHUB_PRIVATE_KEY: privateKey };
  const { json, stderr, exitCode } = await publish(source, env, "--mode", "direct");
  expect(exitCode, stderr).toBe(0);

  const repo = connectGitHub({ apiUrl, token: null, app: { id: "42", privateKey } }).repo("acme/widgets");
  expect(await repo.releases.of("v2.3.0")).toMatchObject([{ draft: false, body: json.notes.markdown }]);
  const { number } = await repo.pulls.create({
    head: "slipway/release-main",
    base: "main",
    title: "Release",
    body: "One",
  });
  await repo.pulls.update(number, { body: "Two" });
  expect(await repo.pulls.openFrom("slipway/release-main")).toMatchObject([{ number, body: "Two", merge: null }]);
  expect(await repo.comments.keep(number, "name", "Two")).toBe(await repo.comments.keep(number, "name", "Three"));
});
