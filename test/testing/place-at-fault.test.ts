import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { excuseFor } from "../../src/testing/diagnosis/excuses.ts";
import { unfinishedIn } from "../../src/testing/unfinished.ts";
import { examine, manifest, released } from "./job.ts";

const REFUSED = "connect ECONNREFUSED 127.0.0.1:5432";
const NO_SPACE = "ENOSPC: no space left on device, write";
const settings = { command: "sh tests.sh" };

/** A runner whose tests fail with these messages, or pass where there is none. */
const suite = (...messages) => ({
  "tests.sh": [
    `echo 1..${messages.length}`,
    ...messages.map((text, at) => `echo "${text ? "not " : ""}ok ${at + 1} t${at + 1}"; echo "# ${text}"`),
  ].join("\n"),
});

function changed(before, after = {}) {
  const repo = released(before);
  return { repo, commit: repo.commit("Change", after) };
}

test.each([
  [REFUSED, /out of reach \(connect ECONNREFUSED/],
  [NO_SPACE, /disk is full/],
  ["spawnSync pandoc ENOENT", /program pandoc was not found/],
  ["getaddrinfo EAI_AGAIN example.test", /out of reach/],
])("a test that fails with %s leaves the release unverified", async (message, cause) => {
  const result = await examine(changed(suite(message, "")).repo, { settings });
  expect(result).toMatchObject({ status: "not-run", passed: 1, headline: expect.stringMatching(cause) });
  expect(result.failures).toMatchObject([{ kind: "unknown", finding: expect.stringMatching(cause) }]);
});

test("a regression still blocks behind more refused connections than are diagnosed", async () => {
  const refused = Array(110).fill(REFUSED);
  const { repo, commit } = changed(suite(...refused, ""), suite(...refused, "expected 3"));
  const { status, failures } = await examine(repo, { settings });
  expect([status, failures[0]]).toMatchObject(["failed", { name: "t111", kind: "regression", culprit: commit }]);
  expect(failures.map(({ kind }) => kind)).not.toContain("pre-existing");
});

test.each([REFUSED, NO_SPACE, "AssertionError: expected spawn git ENOENT"])(
  "a commit that makes a passing test fail with %s is to blame",
  async (message) => {
    const { repo, commit } = changed(suite(""), suite(message));
    expect(await examine(repo, { settings })).toMatchObject({ status: "failed", failures: [{ culprit: commit }] });
  },
);

test.each([
  [{ command: "echo 'make: pandoc: No such file or directory'; exit 2" }, /program pandoc/],
  [{ setup: "echo 'npm error code EAI_AGAIN'; exit 1", command: "true" }, /out of reach/],
  [{ command: "echo 'go: go.mod requires go >= 1.99'; exit 1" }, /toolchain is too old/],
])("%j is the place's fault", async (settings, cause) => {
  const result = await examine(changed({}).repo, { settings, local: false });
  expect(result).toMatchObject({ status: "not-run", failures: [], headline: expect.stringMatching(cause) });
});

test.each([
  ["place.services", REFUSED, "any"],
  ["place.services", "Test timed out in 5000ms", "unproved"],
  ["place.services", "TypeError: sum is not a function", "old"],
  ["place.old_runtime", "TypeError: Array.fromAsync is not a function", "any"],
  ["place.old_runtime", "AssertionError: SyntaxError was expected", "old"],
])("with the lack %s, `%s` has an excuse that covers: %s", (id, message, covers) => {
  const cause = { id, args: {}, en: "It is lacking." };
  expect(excuseFor(message, { lacks: [cause], diskFull: false })).toEqual({ cause, covers });
});

test("a disk that is found full explains a report that was cut short", () => {
  expect(excuseFor("", { lacks: [], diskFull: true })).toMatchObject({ cause: { id: "excuse.disk" }, covers: "any" });
});

test("a test that is running when its file dies is named", async () => {
  const body = 'require("node:test")("dies", () => new Promise(() => setTimeout(process.exit, 200, 1)));';
  const repo = released({ "package.json": manifest("node --test"), "a.test.js": body });
  const { headline } = await examine(repo, { settings: { diagnosisMs: 0 } });
  expect(headline).toContain("never ended: dies (a.test.js)");
});

test.skipIf(!existsSync("/dev/full"))("a disk that fills outside any test is named", async () => {
  const files = {
    "package.json": manifest("node --test"),
    "a.test.js": 'require("fs").writeFileSync("/dev/full", "x");',
  };
  expect(await examine(released(files))).toMatchObject({
    status: "not-run",
    headline: expect.stringContaining("The disk is full"),
  });
});

test("when `node --test` times out, the test that hangs is named", async () => {
  const repo = released({
    "package.json": manifest("node --test --test-concurrency=1"),
    "a.test.js": 'require("node:test")("ends", () => {});',
    "b.test.js": 'require("node:test")("hangs", () => new Promise(() => setInterval(() => {}, 1000)));',
  });
  expect(await examine(repo, { settings: { timeoutMs: 5000 } })).toMatchObject({
    status: "failed",
    headline: expect.stringMatching(/timed out .* Still running: hangs \(b\.test\.js\)\.$/),
  });
});

test.each([
  ['{"Action":"run","Test":"TestA"}\n{"Action":"pass","Test":"TestA"}\n{"Action":"run","Test":"TestB"}\n', "TestB"],
  ["test a ... ok\ntest b has been running for over 60 seconds\n", "b"],
  ["tests/test_a.py .. [ 50%]\ntests/test_b.py .", "tests/test_b.py"],
])("the output %j leaves %s unfinished", (log, name) => {
  expect(unfinishedIn(log)).toEqual([name]);
});
