import { describe, expect, test } from "vitest";
import { foreseeRefusals } from "../../src/cli/doctor/refusals.ts";
import { refusalOf } from "../../src/flows/publish/refusal.ts";
import { openOrigin } from "../../src/flows/publish/remote.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { readRunSettings } from "../../src/settings/service.ts";
import { startGitHub } from "../fakes/github.ts";
import { addRulesets, guardWorkflows } from "../fakes/github-access.ts";
import { sendJson } from "../fakes/http.ts";
import { createRepo } from "../helpers/repo.ts";

const { signal } = new AbortController();

async function setUp({ asApp = false } = {}) {
  const github = await startGitHub();
  const source = createRepo();
  source.commit("Start", { ".github/workflows/ci.yml": "on: push\n" });
  const hosted = github.host("acme/widgets", source);
  const app = asApp ? github.app() : null;
  const repo = connectGitHub({ apiUrl: github.apiUrl, token: github.token, app }).repo("acme/widgets");
  const repository = { github: repo, dir: async () => source.dir, remote: repo.remote };
  const job = { run: { signal, world: { repository: () => repository } }, proposal: {} };
  const push = async (to, ...refs) => (await openOrigin(job)).push(refs.map((ref) => ({ ref, to })));
  return { github, source, hosted, repo, repository, push };
}

describe("a new installation token", () => {
  test("reaches git only once GitHub knows it", async () => {
    const { github, source, hosted, push } = await setUp({ asApp: true });
    github.access.newTokens = [401, 404];
    const sha = source.commit("More");
    await push(sha, "refs/heads/main");
    expect(hosted.git("rev-parse", "main")).toBe(sha);
  });

  test("may be turned away after it has worked, and the comment is still written once", async () => {
    const { github, hosted, repo } = await setUp({ asApp: true });
    github.access.newTokens = [null, null, 403];
    await repo.comments.keep(1, "name", "Hello");
    expect(hosted.botComments(1)).toEqual(["<!-- slipway:name -->\nHello"]);
  });
});

describe("a refused push", () => {
  test("names the missing Workflows permission, and passes as soon as that is granted", async () => {
    const { github, source, hosted, push } = await setUp({ asApp: true });
    guardWorkflows(hosted);
    const sha = source.commit("Edit CI", { ".github/workflows/ci.yml": "on: pull_request\n" });
    await expect(push(sha, "refs/tags/v1")).rejects.toMatchObject({
      code: "workflows_denied",
      problem: expect.stringContaining("ci.yml"),
      fix: expect.stringContaining("Workflows: write"),
    });
    github.access.permissions.workflows = "write";
    await push(sha, "refs/tags/v1");
    expect(hosted.has("refs/tags/v1")).toBe(true);
  });

  const PULL = "Changes must be made through a pull request.";
  const SIGNED = "Commits must have verified signatures.";
  const CREATION = "Cannot create ref due to creations being restricted.";
  test.each([
    [{ "refs/heads/main": [PULL] }, "branch_protected", `main is protected, so the push was refused: ${PULL}`, /pull/],
    [{ "refs/heads/*": [SIGNED] }, "push_refused", `GitHub's rules refused the branch main: ${SIGNED}`, /SIGNING_KEY/],
    [{ "refs/tags/*": [CREATION] }, "push_refused", `GitHub's rules refused the tag v1: ${CREATION}`, /bypass/],
    [
      { "refs/heads/main": [PULL], "refs/tags/*": [CREATION] },
      "push_refused",
      `GitHub's rules refused the branch main: ${PULL} GitHub's rules refused the tag v1: ${CREATION}`,
      /bypass/,
    ],
  ])("gives the reasons of %j", async (rules, code, problem, fix) => {
    const { source, hosted, push } = await setUp();
    addRulesets(hosted, rules);
    const pushed = push(source.commit("More"), "refs/heads/main", "refs/tags/v1");
    await expect(pushed).rejects.toMatchObject({ code, problem, fix: expect.stringMatching(fix) });
  });

  test("is not blamed on a rule that was bypassed, nor a lost connection on any rule", () => {
    const printed = [
      "error: GH013: Repository rule violations found for refs/tags/v1.   ",
      `- ${CREATION}`,
      "Bypassed rule violations for refs/heads/main:",
      `- ${PULL}`,
    ];
    const stderr = printed.map((line) => `remote: ${line}\n`).join("");
    expect(refusalOf(stderr, "refs/heads/main").problem).toBe(`GitHub's rules refused the tag v1: ${CREATION}`);
    expect(refusalOf("fatal: the remote end hung up unexpectedly", "refs/heads/main")).toBeNull();
  });

  test("names the scope that a classic token lacks", () => {
    const stderr =
      " ! [remote rejected] main (refusing to allow a Personal Access Token to create or update workflow `.github/workflows/a.yml` without `workflow` scope)";
    expect(refusalOf(stderr, "refs/heads/main").code).toBe("workflows_denied");
  });
});

describe("a reply that is not GitHub's", () => {
  const page = (status, type) => (response) => response.writeHead(status, { "content-type": type }).end("<h1>Hi</h1>");
  test.each([
    ["a page", page(200, "text/html")],
    ["a page that says 404", page(404, "text/html")],
    ["bytes", page(200, "application/octet-stream")],
    ["nothing", (response) => response.writeHead(204).end()],
    ["null", (response) => sendJson(response, 200, null)],
  ])("is a passing failure when it is %s", async (_, fault) => {
    const { github, repo } = await setUp();
    const { id } = await repo.releases.createDraft("v1", {});
    github.intercept = ({ write }) => write && { when: "before", fault };
    await expect(repo.releases.update(id, "v1", { draft: false })).rejects.toMatchObject({
      code: "github_unavailable",
      fix: expect.stringContaining("proxy"),
    });
  });

  test("is not taken for a comment, or for an answer about pull requests", async () => {
    const { github, repo } = await setUp();
    github.intercept = () => ({ when: "before", fault: (response) => sendJson(response, 200, { status: "ok" }) });
    await expect(repo.comments.keep(1, "name", "Hello")).rejects.toMatchObject({ code: "github_unavailable" });
    await expect(repo.findPullRequests(["a"])).rejects.toMatchObject({ code: "github_unavailable" });
  });
});

test("doctor foresees what a dry run of a push cannot show", async () => {
  const { github, source, repository } = await setUp({ asApp: true });
  const rules = [{ type: "required_signatures" }, { type: "pull_request" }];
  github.intercept = ({ path }) =>
    path.endsWith("/rules/branches/main") && { when: "before", fault: (response) => sendJson(response, 200, rules) };
  const config = { branch: null, publish: "direct" };
  const found = await foreseeRefusals({ ...repository, config }, { signingKey: null }, source.dir, signal);
  expect(found.map(({ text }) => text)).toEqual(
    [/Workflows: write/, /signed commits on main/, /direct pushes to main/].map((said) => expect.stringMatching(said)),
  );
});

test("commits are credited to nobody's account unless an address is set", () => {
  expect(readRunSettings({}).committer.email).toMatch(/\.invalid$/);
});
