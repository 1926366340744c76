import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { checkAnalysis } from "../../agents/analysis/gate.ts";
import { explainFailures } from "../../agents/test-analysis.ts";
import { Interrupted } from "../../src/base/errors.ts";
import { fail, fakeAnthropic, inOrder, useTool, useTools } from "../fakes/anthropic.ts";
import { inEnglish } from "../helpers/release.ts";
import { writeFiles } from "../helpers/repo.ts";
import { testSteps } from "../helpers/step.ts";
import { examine, manifest, released, releaseOf } from "../testing/job.ts";

let repo, culprit, evidence;

beforeAll(async () => {
  repo = released({
    "package.json": manifest("node --test"),
    "sum.js": "exports.sum = (a, b) => a + b;\n",
    "sum.test.js":
      'require("node:test")("adds <b>", () => require("node:assert").equal(require("./sum.js").sum(1, 1), 2));',
  });
  culprit = repo.commit("Tidy sum (#7)", { "sum.js": "exports.sum = (a, b) => a - b;\n" });
  evidence = await examine(repo);
  writeFiles(repo.dir, { "sum.js": "uncommitted", ".env": "dummy-secret" });
});

const cause = (more = {}) => ({
  title: "Sum subtracts",
  failures: ["T1"],
  explanation: "`sum` now subtracts.",
  files: [],
  ...more,
});
const submit = (more) => useTool("submit_analysis", { causes: [cause(more)] });

async function explain(script, job = {}) {
  const fake = await fakeAnthropic(script);
  const { step, log } = testSteps();
  const base = {
    step,
    model: fake.model,
    dir: async () => repo.dir,
    release: releaseOf(repo),
    brief: "Explain.",
    evidence,
    jobLog: null,
  };
  const result = await explainFailures({ ...base, ...job });
  expect(fake.refused).toEqual([]);
  return { ...inEnglish(result), calls: fake.calls, log };
}

test("a scripted analyst reads the commit, never the disk, and its account is rendered as text", async () => {
  const reading = useTools(
    ["read_file", { path: "sum.js" }],
    ["read_diff", { commit: culprit.slice(0, 7) }],
    ["search_files", { text: "a - b" }],
    ["blame", { path: "sum.js", line: 1 }],
    ["read_log", { find: "AssertionError" }],
    ["read_file", { path: ".env" }],
    ["read_file", { path: join(repo.dir, ".env") }],
    ["read_diff", { commit: "--output=x" }],
  );
  const words = {
    explanation: "#7 made `sum` subtract. See [this](x).",
    files: ["sum.js:1"],
    suggestion: "Add again.",
  };
  const { analysis, warnings, calls } = await explain(inOrder(reading, submit(words)));

  expect(calls[0].documents.Failures).toContain(culprit);
  const expected = [
    "1: exports.sum = (a, b) => a - b;",
    "-exports.sum = (a, b) => a + b;",
    "sum.js:1:exports",
    "Test Author",
    "AssertionError",
    "no_such_file",
    "no_such_file",
    "unknown_commit",
  ];
  expect(calls[1].results).toEqual(expected.map((text) => expect.stringContaining(text)));
  expect(warnings).toEqual([]);
  expect(analysis).toBe(
    "**Sum subtracts**\n\n#7 made `sum` subtract. See \\[this\\](x).\n\n- Explains: adds \\<b>\n- Look at: sum.js:1\n- Next: Add again.",
  );
});

test("an invention is sent back, even after a tool's error has repeated it", async () => {
  const invented = submit({ explanation: "The fault is in lib/math.js." });
  const { analysis, calls } = await explain(inOrder(useTool("read_file", { path: "lib/math.js" }), invented, submit()));
  expect(calls[2].results[0]).toContain("The file lib/math.js is not in the evidence.");
  expect(analysis).not.toContain("math.js");
});

test("a failed job's log is evidence, other jobs' are refused, and a replay needs neither", async () => {
  const checks = [{ name: "build", state: "failed", required: true, url: null, jobId: 5 }];
  const job = {
    evidence: { ...evidence, failures: [], checks },
    jobLog: async (id) => `job ${id}: dist/out.js is missing`,
  };
  const reading = useTools(["read_job_log", { jobId: 5 }], ["read_job_log", { jobId: 6 }]);
  const first = await explain(
    inOrder(reading, submit({ failures: ["C1"], explanation: "dist/out.js is missing." })),
    job,
  );
  expect(first.calls[1].results).toEqual([expect.stringContaining("job 5"), expect.stringContaining("unknown_job")]);
  expect(first.analysis).toContain("Explains: build");

  const dir = () => Promise.reject(new Interrupted("not_recorded"));
  const replay = await explain(() => fail(529), { ...job, dir, jobLog: null, step: testSteps(first.log.events).step });
  expect(replay).toMatchObject({ analysis: first.analysis, calls: [] });
});

test("when the model fails, a warning says why", async () => {
  expect(await explain(() => fail(529))).toMatchObject({
    analysis: null,
    warnings: ["The test failures were not explained: the model was overloaded."],
  });
});

const FACTS = {
  ids: ["T1"],
  files: ["src/sum.js"],
  commits: ["abc1234def"],
  pullRequests: [7],
  seen: "adds test_adds node_modules/x/y.js",
};

test.each([
  [{ failures: ["T1", "T2"] }, "T2 is not among the failures."],
  [{ failures: ["T1", "T1"] }, "T1 is listed more than once."],
  [{ failures: [] }, "T1 is not explained."],
  [{ files: ["src/other.js:3"] }, "src/other.js:3 is not a file of the commit."],
  [{ explanation: "It broke in fed4321." }, "The commit fed4321 is not in the evidence."],
  [{ title: "Broken by #8" }, "#8 is not in this release."],
  [{ explanation: "The test `divides` fails too." }, "The test divides is not in the evidence."],
  [{ suggestion: "Mend test_divides." }, "The test test_divides is not in the evidence."],
  [{ explanation: "So 3 of 40 tests fail." }, '"3 of 40 tests" is a count. Leave counts out: code adds them.'],
  [{ explanation: "Two other tests agree." }, '"Two other tests" is a count. Leave counts out: code adds them.'],
])("the gate refuses %j", (more, problem) => {
  expect(checkAnalysis({ causes: [cause(more)] }, FACTS)).toEqual([problem]);
});

test("the gate lets ordinary prose through", () => {
  const explanation =
    "Since abc1234 (#7), sum.js:12 gives 0 where the test `adds` expects 2. Line 4 checks it, on Node.js 20, through node_modules/x/y.js and res.json(), after 1700000000 ms.";
  expect(checkAnalysis({ causes: [cause({ explanation })] }, FACTS)).toEqual([]);
});
