import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fail, inOrder, say, useTool } from "../fakes/anthropic.ts";
import { BRIEFS, roleOf, scriptedModel } from "../fakes/model.ts";
import { slipway } from "../helpers/cli.ts";
import { createProject, passingTest } from "../helpers/project.ts";
import { tempDir } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";

const prepare = (repo, args, env) => slipway(["prepare", ...args], { cwd: repo.dir, env });
const failingTest = passingTest("parses dates", 'throw new Error("off by a day");');

test("with no credentials, rules draft a proposal, the tests really run, and nothing changes", async () => {
  const repo = createProject();
  const { json, exitCode, stderr } = await prepare(repo, ["--json"]);
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    version: "2.3.0",
    tag: "v2.3.0",
    previousTag: "v2.2.1",
    commit: repo.git("rev-parse", "HEAD"),
    verdict: "ready",
    changes: [
      { id: "#12", pr: 12, category: "added", breaking: false, skipped: null },
      { id: "#13", pr: 13, category: "fixed", breaking: false, skipped: null },
      { id: "#14", skipped: expect.any(String) },
    ],
    notes: { draftedBy: "rules", markdown: expect.stringContaining("Import CSV files") },
    changelog: { path: "CHANGELOG.md", draftedBy: "rules", section: expect.stringMatching(/^## \[2\.3\.0\] - \d{4}-/) },
    tests: { status: "passed", passed: 2, failed: 0, skipped: 0, failures: [] },
    warnings: [],
    usage: { calls: 0, inputTokens: 0, outputTokens: 0, usd: 0 },
  });
  expect(stderr).toContain("Test analysis: done");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("--write edits the changelog and the version file as the proposal's diff says", async () => {
  const repo = createProject();
  const { json } = await prepare(repo, ["v2.3", "--no-tests", "--write", "--json"]);
  expect(json.verdict).toBe("unverified");
  expect(repo.git("diff", "--name-only").split("\n")).toEqual(json.files.map(({ path }) => path));
  expect(readFileSync(join(repo.dir, "CHANGELOG.md"), "utf8")).toContain(json.changelog.section.trim());
  expect(JSON.parse(readFileSync(join(repo.dir, "package.json"))).version).toBe("2.3.0");
});

test("version.command replaces the built-in bump, and blocks the release when it fails", async () => {
  const repo = createProject({ files: { ".github/slipway.yml": "version:\n  command: echo $VERSION > RELEASE\n" } });
  const { json } = await prepare(repo, ["--no-tests", "--json"]);
  expect(json.files).toMatchObject([
    { path: "CHANGELOG.md" },
    { path: "RELEASE", diff: expect.stringContaining("+2.3.0") },
  ]);
  expect(existsSync(join(repo.dir, "RELEASE"))).toBe(false);

  repo.commit("chore: break the bump", { ".github/slipway.yml": "version:\n  command: echo no-bump-today; exit 3\n" });
  const broken = await prepare(repo, ["--no-tests", "--json"]);
  expect([broken.exitCode, broken.json.verdict]).toEqual([1, "blocked"]);
  expect(broken.json.warnings.join()).toContain("no-bump-today");
});

test("a red run blocks with exit code 1, whatever the summary would like to say", async () => {
  const repo = createProject();
  const culprit = repo.commit("fix: parse dates (#15)", { "test/dates.test.js": failingTest });
  const model = await scriptedModel({
    summary: () => useTool("submit_summary", { summary: "Ready to ship!" }),
    analyst: () => fail(529),
  });
  const { json, exitCode } = await prepare(repo, ["--json"], model.env);
  expect(exitCode).toBe(1);
  expect(json).toMatchObject({
    commit: culprit,
    verdict: "blocked",
    tests: { passed: 2, failed: 1 },
    notes: { draftedBy: "model" },
  });
  expect(json.summary).toContain("1 failed");
});

test("only chores give nothing to release, and neither the tests nor the writers are troubled", async () => {
  const repo = createProject();
  repo.tag("v2.3.0");
  repo.commit("ci: tidy", { ".github/workflows/ci.yml": "on: push\n" });
  const model = await scriptedModel();
  const { json, exitCode } = await prepare(repo, ["--json"], model.env);
  expect([exitCode, json.verdict, json.tests.status, model.calls.map(roleOf)]).toEqual([
    0,
    "nothing-to-release",
    "not-run",
    ["reader", "reviewer"],
  ]);
});

test("the three agents' conversations overlap, each with its own prompt and no word of the others", async () => {
  const repo = createProject({ files: { "test/dates.test.js": failingTest } });
  const roles = ["notes", "changelog", "analyst"];
  // No sub-agent is answered until all three have asked, so running them in turn would hang.
  const held = (reply) => (call, good) =>
    until(() => roles.every((role) => model.callsBy(role).length > 0)).then(() => (reply ?? good)(call));
  const model = await scriptedModel({ notes: held(), changelog: held(), analyst: held(() => say("No.", "refusal")) });
  const { json } = await prepare(repo, ["--json"], model.env);

  const calls = roles.map((role) => model.callsBy(role)[0]);
  expect(new Set(calls.map(({ system }) => system)).size).toBe(3);
  const sent = calls.map(({ body }) => JSON.stringify(body));
  expect(sent.map((body) => body.match(/Scripted brief for [\w-]+/g))).toEqual(
    ["release-notes", "changelog", "test-analysis"].map((agent) => [`Scripted brief for ${agent}`]),
  );
  expect(sent.map((body) => body.includes("off by a day"))).toEqual([false, false, true]);
  expect(calls.map(({ body }) => body.model)).toEqual(Array(3).fill("claude-sonnet-5-6"));
  expect(model.callsBy("plan")[0].body.model).toBe("claude-haiku-5-5");
  expect(json).toMatchObject({ notes: { draftedBy: "model" }, changelog: { draftedBy: "model" }, usage: { calls: 6 } });
  expect(model.refused).toEqual([]);
});

test("tests start without waiting for the plan, and a green run needs no analyst", async () => {
  const mark = join(tempDir(), "tests-began");
  const marking = passingTest("marks", `require("node:fs").writeFileSync(${JSON.stringify(mark)}, "");`);
  const repo = createProject({ files: { "test/mark.test.js": marking } });
  const model = await scriptedModel({ plan: (call, good) => until(() => existsSync(mark)).then(() => good(call)) });
  const { json } = await prepare(repo, ["--json"], { ...model.env, SLIPWAY_PLANNER_MODEL: "claude-opus-5-6" });
  expect(json).toMatchObject({ verdict: "ready", warnings: [], summary: "Scripted summary of the release." });
  expect(model.callsBy("analyst")).toEqual([]);
  expect(model.callsBy("plan")[0].body.model).toBe("claude-opus-5-6");
});

test("a plan for another version, or without an agent, is sent back with every fault", async () => {
  const repo = createProject();
  const bad = useTool("submit_plan", { repo: "acme/other", version: "9.0.0", briefs: BRIEFS.slice(1) });
  const model = await scriptedModel({ plan: (call, good) => (call.results.length > 0 ? good(call) : bad) });
  const { json } = await prepare(repo, ["--no-tests", "--json"], model.env);
  expect(model.callsBy("plan")[1].results[0]).toMatch(/no brief for release-notes.*acme\/other.*9\.0\.0/);
  expect(json).toMatchObject({ version: "2.3.0", warnings: [] });
});

describe("a finished, labelled proposal still comes when the model", () => {
  let n = 0;
  test.each([
    ["is overloaded", () => fail(529), /overloaded/],
    ["refuses", () => say("No.", "refusal"), /refused/],
    ["is cut off", (call, good) => ({ ...good(call), stop_reason: "max_tokens" }), /cut off/],
    ["answers nonsense", () => say("Bananas."), /without handing in/],
    ["never stops calling tools", () => useTool("read_change", { change: `#${++n}` }), /turns/],
  ])("%s", async (_, all, reason) => {
    const model = await scriptedModel({ all });
    const { json, exitCode } = await prepare(createProject(), ["--json"], model.env);
    expect(exitCode).toBe(0);
    expect(json).toMatchObject({ verdict: "ready", notes: { draftedBy: "rules" }, changelog: { draftedBy: "rules" } });
    expect(json.notes.markdown).toContain("Import CSV files");
    expect(json.warnings.filter((warning) => reason.test(warning))).toHaveLength(5);
    expect(model.refused).toEqual([]);
  });

  test("fails for one writer alone", async () => {
    const model = await scriptedModel({ notes: inOrder(fail(529)) });
    const { json } = await prepare(createProject(), ["--no-tests", "--json"], model.env);
    expect([json.notes.draftedBy, json.changelog.draftedBy]).toEqual(["rules", "model"]);
  });

  test("would cost more than the run may spend", async () => {
    const model = await scriptedModel();
    const { json } = await prepare(createProject(), ["--no-tests", "--json"], {
      ...model.env,
      SLIPWAY_RUN_BUDGET_USD: "0",
    });
    expect([json.notes.draftedBy, model.calls.length]).toEqual(["rules", 0]);
    expect(json.warnings.join()).toContain("SLIPWAY_RUN_BUDGET_USD");
  });
});

test("no model is contacted without a key, or with --no-model", async () => {
  const repo = createProject();
  const model = await scriptedModel();
  await prepare(repo, ["--no-tests"], { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_AUTH_TOKEN: "dummy-other-token" });
  await prepare(repo, ["--no-tests", "--no-model"], model.env);
  expect([model.calls, model.refused]).toEqual([[], []]);
});

test("plain output has the whole proposal, and a commit title cannot steer the terminal", async () => {
  const repo = createProject();
  repo.commit("fix: clear \x1b[2Jthe cache (#15)");
  const { stdout } = await prepare(repo, ["--no-tests"]);
  for (const part of [
    "v2.3.0: unverified",
    "Previous tag  v2.2.1",
    "── Release notes, by rules",
    "── Left out: 1 change",
    '+  "version": "2.3.0"',
  ]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).not.toContain("\x1b");
});

describe("bad input gives its cause and fix, exit code 2, and changes nothing", () => {
  const repo = createProject();
  test.each([
    [["--repo", tempDir()], {}, /cannot be read as a git repository.*\n.*--repo/],
    [["--to", "nope"], {}, /no branch, tag or commit "nope".*\nCheck its spelling/],
    [["2.2.1"], {}, /v2\.2\.1.*\n./],
    [["2.0.0"], {}, /2\.0\.0.*\n./],
    [["soon"], {}, /soon.*\n./],
    [["--test-report", "missing.xml"], {}, /missing\.xml cannot be read: it does not exist/],
    [["--test-report", "CHANGELOG.md"], {}, /CHANGELOG\.md.*\n./],
    [["--record", "no/such/run.jsonl"], {}, /cannot be written/],
    [["--no-test"], {}, /unknown option '--no-test'\n.*--no-tests/],
    [["--yes"], {}, /--yes goes with --publish/],
    [[], { SLIPWAY_WRITER_MODLE: "x", SLIPWAY_RUN_BUDGET_USD: "five" }, /nearest is SLIPWAY_WRITER_MODEL.\n.*"five"/],
  ])("%j %j", async (args, env, message) => {
    const { stdout, stderr, exitCode } = await prepare(repo, ["--write", ...args], env);
    expect([exitCode, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("a misspelt key in the repository's settings", async () => {
    const misspelt = createProject({ files: { ".github/slipway.yml": "tests:\n  comand: npm test\n" } });
    const { stderr, exitCode } = await prepare(misspelt, []);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/line 2.*comand.*command/);
  });
});

test.each([
  "",
  "prepare",
  "replay",
  "serve",
  "worker",
  "doctor",
  "init",
  "runs",
  "runs list",
  "runs show",
  "runs export",
  "runs import",
])("`slipway %s --help` has an example", async (command) => {
  const { stdout, exitCode } = await slipway([...command.split(" ").filter(Boolean), "--help"]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`Example:\n  slipway ${command}`);
});
