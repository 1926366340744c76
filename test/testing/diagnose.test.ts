import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Interrupted } from "../../src/base/errors.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { testSteps } from "../helpers/step.ts";
import { examine, manifest, released } from "./job.ts";

/** A test file whose tests note each of their runs in `journal`. In a body, `runs` is that test's count so far. */
const suite = (
  journal,
  tests,
) => `const { test } = require("node:test"), assert = require("node:assert"), fs = require("node:fs");
const value = require("./value.js");
const journal = ${JSON.stringify(journal)};
const counted = (name, body) => test(name, () => {
  fs.appendFileSync(journal, name + "\\n");
  assert.ok(body(fs.readFileSync(journal, "utf8").split("\\n").filter((line) => line === name).length));
});
${Object.entries(tests)
  .map(([name, body]) => `counted("${name}", (runs) => ${body});`)
  .join("\n")}`;

const value = (text) => ({ "value.js": `module.exports = ${text};\n` });

function project(tests, script = "node --test") {
  const journal = join(tempDir(), "journal");
  const repo = released({ "package.json": manifest(script), "a.test.js": suite(journal, tests), ...value(1) });
  const runsOf = (name) =>
    readFileSync(journal, "utf8")
      .split("\n")
      .filter((line) => line === name).length;
  const pad = (commits) => Array.from({ length: commits }, () => repo.commit("Carry on"));
  return { repo, runsOf, pad, withTests: (more) => ({ "a.test.js": suite(journal, { ...tests, ...more }) }) };
}

const IS_ONE = { "is one": "value === 1" };

test.each([1, 60])(
  "a regression in commit %i of 60 is found in 10 runs, beside a flaky and an old failure",
  async (at) => {
    const { repo, runsOf, pad } = project({
      "parses dates": "value === 1",
      uploads: "runs > 1",
      old: "false",
      fine: "true",
    });
    pad(at - 1);
    const culprit = repo.commit("Read two-digit years (#812)", value(2));
    pad(60 - at);
    const result = await examine(repo);

    expect(result).toMatchObject({ status: "failed", passed: 1, failed: 3 });
    expect(result.failures).toMatchObject([
      { name: "parses dates", kind: "regression", culprit },
      { name: "uploads", kind: "flaky", culprit: null },
      { name: "old", kind: "pre-existing", culprit: null },
    ]);
    expect(result.failures[0].finding).toContain('(#812, "Read two-digit years", by Test Author)');
    expect(runsOf("parses dates")).toBeLessThanOrEqual(10);
    expect(runsOf("fine")).toBe(1);
  },
);

test("two regressions get their own culprits, one of them inside a merged branch", async () => {
  const { repo, pad } = project({ ...IS_ONE, "has no marker": "!fs.existsSync('marker')" });
  repo.git("checkout", "-qb", "side");
  pad(1);
  const inBranch = repo.commit("Mark", { marker: "" });
  pad(1);
  repo.git("checkout", "-q", "main");
  const onMain = repo.commit("Two", value(2));
  repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side");
  expect((await examine(repo)).failures.map(({ culprit }) => culprit)).toEqual([onMain, inBranch]);
});

test("a test added in the range is blamed on a commit only if it once passed", async () => {
  const { repo, pad, withTests } = project({ fine: "true" });
  pad(1);
  const added = repo.commit("Add tests", withTests({ ...IS_ONE, never: "false" }));
  const culprit = repo.commit("Two", value(2));
  expect((await examine(repo)).failures).toMatchObject([
    { kind: "regression", culprit },
    { kind: "unknown", culprit: null, finding: expect.stringContaining(`enabled in ${added.slice(0, 7)}`) },
  ]);
});

test("commits that do not load are stepped around, and hide a culprit that is among them", async () => {
  const around = project(IS_ONE);
  around.pad(2);
  around.repo.commit("Break", value("((("));
  around.pad(2);
  around.repo.commit("Mend", value(1));
  const culprit = around.repo.commit("Two", value(2));
  expect((await examine(around.repo)).failures).toMatchObject([{ culprit }]);

  const among = project(IS_ONE);
  among.repo.commit("Break", value("((("));
  among.repo.commit("Two", value(2));
  expect((await examine(among.repo)).failures).toMatchObject([
    { kind: "regression", culprit: null, finding: expect.stringContaining("2 commits left") },
  ]);
});

test("a file that stopped loading is bisected too", async () => {
  const { repo, pad } = project(IS_ONE);
  const culprit = repo.commit("Break", value("((("));
  pad(1);
  expect((await examine(repo)).failures).toMatchObject([{ name: "a.test.js", kind: "regression", culprit }]);
});

test("no commit is blamed for a test that fails only in the user's checkout", async () => {
  const { repo, pad } = project({ clean: "!fs.existsSync('.env')" });
  pad(2);
  writeFiles(repo.dir, { ".env": "", ".git/info/exclude": ".env\n" });
  expect(await examine(repo)).toMatchObject({ status: "failed", failures: [{ kind: "unknown", culprit: null }] });
});

test("build output left in the user's checkout fails no test", async () => {
  const { repo, pad } = project({ clean: "!fs.existsSync('target/stale')" });
  pad(2);
  writeFiles(repo.dir, { "target/stale": "" });
  expect(await examine(repo)).toMatchObject({ status: "passed", failures: [] });
});

test("a rerun in which the test did not run is no pass", async () => {
  const repo = released({
    "package.json": manifest("node --test"),
    "a.test.js": 'require("node:test")("at " + process.hrtime.bigint(), () => { throw new Error("no"); });',
  });
  expect(await examine(repo)).toMatchObject({ status: "failed", failures: [{ kind: "unknown" }] });
});

test("a spent budget gives what is known", async () => {
  const { repo, pad } = project(IS_ONE);
  repo.commit("Two", value(2));
  pad(3);
  const { log, step } = testSteps();
  await examine(repo, { step });
  const untilPrevious = structuredClone(
    log.events.slice(0, log.events.findIndex(({ key }) => key === "1/previous") + 1),
  );
  untilPrevious.at(-1).data.result.ms = 3_600_000;
  expect((await examine(repo, { step: testSteps(untilPrevious).step })).failures).toMatchObject([
    { kind: "regression", culprit: null, finding: expect.stringMatching(/4 commits left.*tests\.diagnosis/) },
  ]);
});

test("a flaky test alone is a warning, with how often it has flaked", async () => {
  const { repo } = project({ uploads: "runs > 1", fine: "true" });
  const recordFlakes = async (tests) => Object.fromEntries(tests.map((name) => [name, 3]));
  expect(await examine(repo, { recordFlakes })).toMatchObject({
    status: "passed",
    failures: [{ kind: "flaky", finding: "It passed on a rerun. It has flaked 3 times so far." }],
    warnings: ["Flaky: uploads."],
  });
});

test.each([
  ["true", "passed"],
  ["false", "failed"],
])("a flaky test does not hide `&& %s` after it", async (next, status) => {
  const { repo } = project({ uploads: "runs > 1" }, `node --test && ${next}`);
  expect(await examine(repo)).toMatchObject({ status, failures: [{ kind: "flaky" }] });
});

test("a test that another test breaks is not flaky, though it passes alone", async () => {
  const { repo } = project({ pollutes: "(globalThis.dirty = true)", victim: "!globalThis.dirty" });
  expect(await examine(repo)).toMatchObject({
    status: "failed",
    failures: [{ name: "victim", kind: "unknown", finding: expect.stringContaining("passed alone") }],
    warnings: [],
  });
});

test("a test that fails every other time is still only a warning", async () => {
  const { repo, runsOf } = project({ uploads: "runs % 2 === 0" });
  expect(await examine(repo)).toMatchObject({ status: "passed", failures: [{ kind: "flaky" }] });
  expect(runsOf("uploads")).toBe(4);
});

test("a flaky test that ends its run early does not hide a later failure", async () => {
  const { repo } = project({ uploads: "runs > 1 || !(globalThis.bailed = true)", later: "globalThis.bailed" });
  expect(await examine(repo)).toMatchObject({ status: "failed", headline: expect.stringContaining("failed: later") });
});

test.each([{}, value(1)])("started in a subfolder, with %j uncommitted, it tests the whole commit", async (edits) => {
  const { repo } = project(IS_ONE);
  const culprit = repo.commit("Two", { ...value(2), "docs/a.md": "A" });
  writeFiles(repo.dir, edits);
  const { status, failures } = await examine(repo, { dir: async () => join(repo.dir, "docs") });
  expect([status, failures]).toMatchObject(["failed", [{ file: "a.test.js", culprit }]]);
});

test("a resumed run repeats no finished test run, and a replay needs no repository", async () => {
  const { repo, runsOf, pad } = project(IS_ONE);
  const culprit = repo.commit("Two", value(2));
  pad(3);
  const first = testSteps();
  let slots = 0;
  const slot = (work) => (++slots > 4 ? Promise.reject(new Interrupted("shutdown")) : work());
  await expect(examine(repo, { step: first.step, slot })).rejects.toThrow(Interrupted);
  expect(runsOf("is one")).toBe(4);

  const second = testSteps(first.log.events);
  const result = await examine(repo, { step: second.step });
  expect(result.failures).toMatchObject([{ culprit }]);
  expect(runsOf("is one")).toBe(6);
  const dir = () => Promise.reject(new Interrupted("not_recorded"));
  expect(await examine(repo, { step: testSteps(second.log.events).step, dir })).toEqual(result);
});
