import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../helpers/repo.ts";
import { examine, manifest, released } from "./job.ts";

/** A repository in which the second of three commits since the release makes `change`. */
function brokenBy(files, change) {
  const repo = released(files);
  repo.commit("Before");
  const culprit = repo.commit("Break", change);
  repo.commit("After");
  return { repo, culprit };
}

const PASSING = 'require("node:test")("works", () => {});';
const tap = (second) => `echo "TAP version 13"; echo "ok 1 opens"; echo "${second} 2 closes"; echo 1..2\n`;

test("a compile error before the runner is bisected, and its first error is shown", async () => {
  const { repo, culprit } = brokenBy(
    { "package.json": manifest("node --check lib.js && node --test"), "lib.js": "", "a.test.js": PASSING },
    { "lib.js": "let = = 1;" },
  );
  expect(await examine(repo)).toMatchObject({
    status: "failed",
    failures: [{ name: "npm test", kind: "regression", culprit, message: expect.stringMatching(/^SyntaxError/) }],
  });
});

test("a lint step after the tests is bisected past a commit that never reached it", async () => {
  const settings = { command: "sh tests.sh && ! grep -n TODO lib.txt" };
  const repo = released({ "tests.sh": tap("ok"), "lib.txt": "" });
  repo.commit("Before");
  repo.commit("Fail a test", { "tests.sh": `${tap("not ok")}exit 1` });
  repo.commit("Mend it", { "tests.sh": tap("ok") });
  const culprit = repo.commit("Leave a note", { "lib.txt": "TODO" });
  expect(await examine(repo, { settings })).toMatchObject({ status: "failed", passed: 2, failures: [{ culprit }] });
});

test.each([
  ["an unknown runner", { command: "sh check.sh" }, "exit 2"],
  ["a set-up", { setup: "sh check.sh", command: "true" }, "exit 2"],
  ["a script that is gone", { command: "sh check.sh" }, "./scripts/gone"],
])("%s is bisected by its exit code", async (_, settings, script) => {
  const { repo, culprit } = brokenBy({ "check.sh": "" }, { "check.sh": script });
  expect(await examine(repo, { settings, local: false })).toMatchObject({
    status: "failed",
    failures: [{ name: "sh check.sh", kind: "regression", culprit }],
  });
});

test("a dependency that cannot be installed blocks, though the set-up was only guessed", async () => {
  const { repo, culprit } = brokenBy(
    { "package.json": manifest("true") },
    { "package.json": manifest("true", { dependencies: { gone: "file:gone.tgz" } }) },
  );
  expect(await examine(repo)).toMatchObject({ status: "failed", failures: [{ kind: "regression", culprit }] });
});

test("a command that failed at the last release blames no commit", async () => {
  const { repo } = brokenBy({}, {});
  expect(await examine(repo, { settings: { command: "exit 2" } })).toMatchObject({
    status: "failed",
    failures: [{ kind: "pre-existing", culprit: null }],
  });
});

test("a command that fails once is flaky, but one that only mends its own copy is not", async () => {
  const { repo } = brokenBy({}, {});
  const secondTime = (mark) => ({ settings: { command: `test -e ${mark} || ! touch ${mark}` }, local: false });
  expect(await examine(repo, secondTime(join(tempDir(), "mark")))).toMatchObject({
    status: "passed",
    failures: [{ kind: "flaky" }],
  });
  expect(await examine(repo, secondTime("mark"))).toMatchObject({ status: "failed" });
});

test("TAP from an unknown runner is counted, and its failed test is bisected", async () => {
  const { repo, culprit } = brokenBy({ "tests.sh": tap("ok") }, { "tests.sh": tap("not ok") });
  expect(await examine(repo, { settings: { command: "sh tests.sh" } })).toMatchObject({
    ...{ status: "failed", passed: 1, failed: 1, warnings: [] },
    failures: [{ name: "closes", kind: "regression", culprit }],
  });
});

test.each([
  ["echo 'ok 1 file copied'", "passed", 0],
  ["echo 1..2; echo ok 1", "failed", 1],
])("`%s` has %s with %i tests", async (command, status, passed) => {
  expect(await examine(released({}), { settings: { command } })).toMatchObject({ status, passed });
});

test("a test that fails three times and then passes is flaky", async () => {
  const runs = join(tempDir(), "runs");
  const script = `echo >>${runs}; echo 1..1; [ $(wc -l <${runs}) -gt 3 ] && echo ok 1 races || echo not ok 1 races`;
  const { repo } = brokenBy({ "tests.sh": script }, {});
  expect(await examine(repo, { settings: { command: "sh tests.sh" } })).toMatchObject({
    status: "passed",
    failures: [{ name: "races", kind: "flaky" }],
  });
});
