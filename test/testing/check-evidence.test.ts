import { deflateRawSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkEvidence } from "../../src/cli/doctor/evidence.ts";
import { whatTurned } from "../../src/flows/propose/evidence.ts";
import { testRelease } from "../../src/flows/propose/tests.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { readRelease } from "../../src/history/release.ts";
import { partOf } from "../../src/record/packages.ts";
import { readRepoSettings } from "../../src/settings/repo.ts";
import { readCiFailures } from "../../src/testing/checks/failures.ts";
import { describeTests } from "../../src/views/proposal.ts";
import { startGitHub } from "../fakes/github.ts";
import { fineGrainedToken } from "../fakes/github-checks.ts";
import { sendJson } from "../fakes/http.ts";
import { inEnglish } from "../helpers/release.ts";
import { testSteps } from "../helpers/step.ts";
import { manifest, released } from "./job.ts";

const TITLE_ON_PULLS = { ".github/workflows/title.yml": "on: pull_request\njobs: {pr-title: {steps: [{run: ./t}]}}\n" };

/** A commit on the fake GitHub. Its one test passes here unless `green` is false. */
async function setUp({ green = true, files = {}, fineGrained = false } = {}) {
  const fake = await startGitHub();
  const tap = `1..1\n${green ? "ok" : "not ok"} 1 - adds\n`;
  const source = released({ "package.json": manifest(`cat results.tap && ${green}`), "results.tap": tap, ...files });
  const sha = source.commit("fix: one");
  const hosted = fake.host("acme/widgets", source);
  const token = fineGrained ? fineGrainedToken(fake) : fake.token;
  const github = connectGitHub({ apiUrl: fake.apiUrl, token, app: null }).repo("acme/widgets");
  const dir = async () => source.dir;
  const release = await readRelease(source.dir, {});
  const settings = await readRepoSettings(source.dir, sha);
  const repository = () => ({ github, dir, sandbox: null, local: true });
  const world = { repository, store: null, testSlot: (work) => work(), limits: { checksWaitMs: 0 } };
  const facts = { request: { repo: "acme/widgets" }, release, lead: partOf(release), settings, dir };

  /** Adds a job in a workflow run of its own. With no conclusion, it has not ended. */
  function add(name, conclusion, { event = "push", head_sha = sha, status, run = {}, ...more } = {}) {
    const id = hosted.nextId();
    const state = { head_sha, conclusion, status: status ?? (conclusion ? "completed" : "in_progress") };
    hosted.workflowRuns.push({ id, check_suite_id: id, workflow_id: name, name, event, ...state, ...run });
    hosted.checkRuns.push({ id, name, app: { slug: "github-actions" }, check_suite: { id }, ...state, ...more });
    return id;
  }
  const tests = () => testRelease({ ...testSteps(), signal: new AbortController().signal, world }, facts);
  const turned = async (shown) =>
    inEnglish(await whatTurned({ world }, { repo: "acme/widgets", release, tests: shown }));
  return { fake, hosted, github, world, sha, add, tests, turned };
}

const refuse = (fake, pattern) => {
  const fault = (response) => sendJson(response, 403, { message: "Resource not accessible by integration" });
  fake.intercept = ({ path }) => (pattern.test(path) ? { when: "before", fault } : null);
};

test("green checks that are no tests do not stand for a failing test", async () => {
  const { add, tests } = await setUp({ green: false });
  add("update_release_draft", "success");
  add("Header rules", "success", { app: { id: 7, slug: "netlify" } });
  add("test", "skipped");
  const result = await tests();
  expect(result).toMatchObject({ status: "failed", evidence: ["run"] });
  expect(describeTests(result)).toContain("Evidence: tests run by Slipway, since no check is a test.");
});

test("a failed schedule and a deploy that waits for a person neither block nor delay green tests", async () => {
  const { add, tests, world } = await setUp();
  world.limits.checksWaitMs = 1_800_000;
  add("test", "success");
  add("test", "failure", { event: "schedule" });
  add("deploy-production", null, { status: "waiting" });
  add("live", null, { status: "waiting" });
  const result = await tests();
  expect(result).toMatchObject({ status: "passed", evidence: ["checks"], warnings: [] });
  expect(describeTests(result)).toContain(
    "Tests in CI: test. Not counted: test (started by schedule), deploy-production (a deploy, a preview or a bot), live (waits for a person).",
  );
});

test("a job that runs Slipway is not blocked by its own first try", async () => {
  const { add, tests } = await setUp();
  add("test", "success");
  add("go", "failure");
  vi.stubEnv("GITHUB_RUN_ID", String(add("go", null)));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await tests()).toMatchObject({ status: "passed", checks: [{ name: "test" }] });
});

test("a failed test blocks although only the linter is required, unless the settings ignore it", async () => {
  const { add, tests, hosted } = await setUp({ files: { ".github/slipway.yml": "checks:\n  ignore: e2e*\n" } });
  hosted.requiredByProtection.main = ["lint"];
  add("lint", "success");
  add("e2e (firefox)", "failure");
  add("unit", "failure");
  expect(inEnglish(await tests())).toMatchObject({
    status: "failed",
    headline: expect.stringMatching(/^CI checks: unit failed\./),
  });
});

describe("a required check that runs only on pull requests", () => {
  test("is read from the commit's pull request, and blocks nothing when there is none", async () => {
    const { add, tests, hosted, sha } = await setUp({ files: TITLE_ON_PULLS });
    hosted.requiredByProtection.main = ["test", "pr-title"];
    add("test", "success");
    expect(inEnglish(await tests())).toMatchObject({
      status: "passed",
      warnings: [expect.stringContaining("pr-title")],
    });

    const head_sha = hosted.git("rev-parse", "v1.0.0");
    hosted.pulls.push({ number: 7, merged_at: "2026-01-01T00:00:00Z", merge_commit_sha: sha, head: { sha: head_sha } });
    add("pr-title", "failure", { event: "pull_request", head_sha });
    expect((await tests()).headline.en).toContain("required pr-title failed on pull request #7.");
    add("pr-title", "success", { event: "pull_request", head_sha });
    expect(await tests()).toMatchObject({ status: "passed", warnings: [], checks: [{ name: "test" }, { pull: 7 }] });
  });

  test.each([
    ["main", "checks"],
    ["v1.0.0", "run"],
  ])("and tested the files of %s leaves the evidence to the %s", async (tested, evidence) => {
    const { add, tests, hosted, sha } = await setUp();
    hosted.requiredByProtection.main = ["test"];
    const head_sha = hosted.git("commit-tree", `${tested}^{tree}`, "-m", "The pull request's head");
    hosted.pulls.push({ number: 7, merged_at: "2026-01-01T00:00:00Z", merge_commit_sha: sha, head: { sha: head_sha } });
    add("test", "success", { event: "pull_request", head_sha });
    expect(await tests()).toMatchObject({ status: "passed", evidence: [evidence] });
  });
});

describe("a test that fails only in CI", () => {
  function zipOf(name, text) {
    const [data, local, central, end] = [deflateRawSync(text), Buffer.alloc(30), Buffer.alloc(46), Buffer.alloc(22)];
    central.writeUInt16LE(8, 10);
    central.writeUInt32LE(data.length, 20);
    central.writeUInt16LE(name.length, 28);
    end.write("PK\x05\x06");
    end.writeUInt32LE(local.length + data.length, 16);
    return Buffer.concat([local, data, central, Buffer.from(name), end]);
  }

  test("is named from the job's log, its annotations or its run's report", async () => {
    const { add, tests, hosted } = await setUp();
    const stamp = (line) => `2026-01-01T00:00:00.0000000Z ${line}\n`;
    hosted.jobLogs[add("test (windows)", "failure")] = ["1..1", "not ok 1 - joins paths"].map(stamp).join("");
    const failure = { annotation_level: "failure", start_line: 2, message: "expected 1" };
    const annotations = [
      { ...failure, path: ".github" },
      { ...failure, path: "a.test.js", title: "rounds" },
    ];
    add("test (macos)", "failure", { annotations });
    const report = '<testsuite><testcase name="sorts"><failure message="out of order"/></testcase></testsuite>';
    const artifacts = [
      { id: 1, name: "test-videos", zip: Buffer.from("not a zip") },
      { id: 2, name: "junit", zip: zipOf("out/junit.xml", report) },
    ];
    add("test (linux)", "failure", { run: { artifacts } });
    expect(inEnglish((await tests()).failures)).toMatchObject([
      { name: "joins paths", finding: "It failed in CI, in test (windows). The tests pass here." },
      { name: "rounds", file: "a.test.js", line: 2, message: "expected 1" },
      { name: "sorts", message: expect.stringContaining("out of order") },
    ]);
  });

  test.each([
    ["FAILED tests/test_a.py::test_sum - assert 1 == 2", "tests/test_a.py::test_sum"],
    ["    --- FAIL: TestSum/empty (0.00s)", "TestSum/empty"],
    ["\x1b[41m FAIL \x1b[49m a.test.ts > sum > adds", "sum > adds"],
    ["  ● sum › adds", "sum › adds"],
    ["✖ adds (1.2ms)", "adds"],
  ])("is named from the line %j", async (line, name) => {
    const github = { jobLog: async () => `2026-01-01T00:00:00.1Z ${line}\r\n` };
    expect(await readCiFailures([{ name: "test", jobId: 1 }], github)).toMatchObject([{ name, checks: ["test"] }]);
  });
});

test("a fine-grained token reads jobs in place of check runs, and doctor says what it cannot read", async () => {
  const { add, tests, hosted, github, fake } = await setUp({ fineGrained: true });
  add("test", "success");
  add("Close old issues", "failure", { event: "schedule" });
  expect(inEnglish(await tests())).toMatchObject({
    status: "passed",
    evidence: ["checks"],
    warnings: [expect.stringContaining("read check runs")],
  });
  hosted.requiredByProtection.main = ["audit"];
  expect(inEnglish(await tests())).toMatchObject({
    status: "not-run",
    headline: "CI checks: required audit cannot be read.",
  });

  expect(await checkEvidence(github, "main")).toMatchObject({
    text: expect.stringContaining("check runs cannot be read"),
  });
  refuse(fake, /actions\/runs$/);
  expect(await checkEvidence(github, "main")).toMatchObject({
    status: "problem",
    fix: expect.stringContaining("Actions"),
  });
});

test("evidence has turned when a check that counts fails or runs again, with or without a record of the checks", async () => {
  const { add, tests, turned, fake } = await setUp();
  add("test", "success", { run: { head_branch: "main" } });
  const shown = await tests();
  const unrecorded = { ...shown, checks: undefined, evidence: undefined };
  add("deploy", "failure");
  add("test", null, { run: { head_branch: "v1.0.1", status: "completed" } });
  expect([await turned(shown), await turned(unrecorded)]).toEqual([null, null]);

  add("test", null, { run: { head_branch: "main" } });
  expect(await turned(shown)).toBe("Since the proposal, test is running again.");
  add("test", "failure", { run: { head_branch: "main" } });
  expect(await turned(unrecorded)).toBe("Since the proposal, test failed.");
  expect(await turned({ ...shown, checks: [{ ...shown.checks[0], state: "failed" }] })).toBeNull();

  refuse(fake, /check-runs|actions/);
  await expect(turned(shown)).rejects.toMatchObject({ code: "github_denied" });
});
