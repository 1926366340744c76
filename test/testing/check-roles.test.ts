// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are expressions of GitHub Actions.
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { assignRoles } from "../../src/testing/checks/roles.ts";
import { parseWorkflow } from "../../src/testing/ci/workflow.ts";
import { inEnglish } from "../helpers/release.ts";

const PATH = ".github/workflows/ci.yml";
const RUN = { id: 1, name: "CI", path: PATH, event: "push", state: "success" };
const FILES = {
  "package.json": JSON.stringify({
    scripts: {
      ci: "npm run lint && npm run unit",
      lint: "biome check",
      unit: "vitest run",
      test: "tsc",
      a: "npm run a",
    },
  }),
  Makefile: "verify: vet cover\nvet:\n\tgo vet ./...\ncover: ## with X=1\n\t@go test -cover ./...\n",
  "ci/all.sh": "set -e\ncargo test --all\n",
  ".github/actions/suite/action.yml": stringify({ runs: { steps: [{ run: "cargo ${{ inputs.task }}" }] } }),
};

const job = (run, more) => ({
  steps: [{ uses: "actions/checkout@v5" }, typeof run === "string" ? { run } : run],
  ...more,
});
const check = (name, more) => ({ name, state: "passed", required: false, url: null, jobId: 1, run: RUN, ...more });

async function judge(jobs, checks, { settings = {}, called = {}, skipped = [] } = {}) {
  const workflows = [
    parseWorkflow(PATH, stringify({ name: "CI", on: "push", env: { MVN: "./mvnw -B" }, jobs })),
    parseWorkflow(".github/workflows/called.yml", stringify({ on: "workflow_call", jobs: called })),
  ];
  const read = async (path) => FILES[path.replace("./", "")] ?? null;
  const ci = { workflows, read, settings, branch: "main", skippedSteps: async () => skipped };
  return inEnglish(await assignRoles(ci, checks, { ofPull: async () => [], isPartial: false }));
}
const roles = async (...args) => (await judge(...args)).map(({ role }) => role).join(" ");

describe("a job is judged by what it runs", () => {
  test.each([
    ["linux", "npm run ci", "test"],
    ["linux", "make verify", "test"],
    ["linux", "bash ci/all.sh", "test"],
    ["linux", "uv run --group test python -m pytest -q", "test"],
    ["linux", "${{ env.MVN }} verify", "test"],
    ["linux", "tox -e py312", "test"],
    ["linux", "./gradlew :core:check", "test"],
    ["test", "tox -e py312 --notest", "other"],
    ["linux", "./test macos", "test"],
    ["linux", { uses: "./.github/actions/suite", with: { task: "test" } }, "test"],
    ["linux", { uses: "nick-fields/retry@v3", with: { command: "go test ./..." } }, "test"],
    ["linux", { name: "Run the tests", run: "./unknown" }, "test"],
    ["release-mode", "cargo test --release", "test"],
    ["test", "./unknown", "test"],
    ["linux", "./unknown", "other"],
    ["test", "npm test", "other"],
    ["test", "npm run a", "other"],
    ["test", "echo test && pip install pytest", "other"],
    ["test", "cargo test --no-run", "other"],
    ["test", "mvn package -DskipTests", "other"],
    ["test", "pytest || true", "other"],
    ["test", "tox -e lint", "other"],
    ["test", "mix deps.get --only test", "other"],
    ["test", "coverage combine && coverage report", "other"],
    ["test", { uses: "./.github/actions/suite", with: { task: "clippy" } }, "other"],
    ["ship", "npm publish", "ignored"],
    ["release", "npm run unit && npx semantic-release", "ignored"],
    ["test", "npm run unit && npx slipway prepare --publish --yes", "ignored"],
  ])("%s, which runs %j, is %s", async (name, run, role) => {
    expect(await roles({ [name]: job(run) }, [check(name)])).toBe(role);
  });

  test("a job with an environment is a deploy, and one that never sees the code is a bot", async () => {
    const jobs = { live: job("./go", { environment: "production" }), tidy: { steps: [{ uses: "acme/tidy@v1" }] } };
    expect(await roles(jobs, [check("live"), check("tidy")])).toBe("ignored ignored");
  });

  test("each cell of a matrix is judged by its own commands and conditions", async () => {
    const strategy = { matrix: { task: ["lint", "unit"], node: ["20", "22"] } };
    const jobs = {
      all: job("npm run ${{ matrix.task }}", { strategy }),
      some: job({ run: "pytest", if: "matrix.node == '22'" }, { strategy, name: "Node ${{ matrix.node }}" }),
    };
    const names = ["all (lint, 20)", "all (unit, 20)", "Node 20", "Node 22"];
    expect(
      await roles(
        jobs,
        names.map((name) => check(name)),
      ),
    ).toBe("other test other test");
  });

  test("a reusable workflow is followed, with its inputs", async () => {
    const calls = (task) => ({ uses: "./.github/workflows/called.yml", with: { task } });
    const called = { run: job("npm run ${{ inputs.task }}") };
    const checks = [check("one / run"), check("test / run")];
    expect(await roles({ one: calls("unit"), test: calls("lint") }, checks, { called })).toBe("test other");
  });

  test("a job that skipped its tests, or may fail, counts for nothing", async () => {
    const jobs = {
      filtered: job({ run: "pytest", if: "steps.changed.outputs.src == 'true'" }),
      nightly: job("pytest", { "continue-on-error": true }),
    };
    const checks = [check("filtered"), check("nightly", { state: "failed" })];
    expect(await roles(jobs, checks, { skipped: ["Run pytest"] })).toBe("ignored ignored");
    expect(await roles(jobs, [check("filtered"), check("nightly")])).toBe("test test");
  });
});

test.each([
  ["ci/circleci: unit-tests", "test"],
  ["test (release)", "test"],
  ["ci/circleci: build", "other"],
  ["test-types", "other"],
  ["codecov/project/tests", "ignored"],
  ["Publish test results", "ignored"],
])("outside Actions, %s is %s", async (name, role) => {
  expect(await roles({}, [check(name, { jobId: null, run: undefined })])).toBe(role);
});

test("the settings overrule the guess, but bring in no nightly twin", async () => {
  const jobs = { unit: job("pytest"), verify: job("./unknown"), flaky: job("pytest") };
  const nightly = { run: { ...RUN, event: "schedule" } };
  const checks = [
    check("unit"),
    check("verify (20)"),
    check("verify (20)", nightly),
    check("flaky", { required: true }),
  ];
  const judged = await judge(jobs, checks, { settings: { tests: ["Verify", "e2e*"], ignore: ["CI / fl*"] } });
  expect(judged.map(({ name, role, state }) => `${name} ${role} ${state}`)).toEqual([
    "unit other passed",
    "verify (20) test passed",
    "verify (20) ignored passed",
    "flaky ignored passed",
    "e2e* test missing",
  ]);
});

test("an unfinished run is awaited only for tests that have yet to start", async () => {
  const run = { ...RUN, state: "in_progress" };
  const standIn = check("CI", { state: "pending", jobId: null, standsIn: true, run });
  const jobs = { build: job("make vet"), unit: job("pytest", { needs: "build" }), ship: job("npm publish") };
  expect(await roles(jobs, [check("build", { run }), standIn])).toBe("other test");
  expect(await roles(jobs, [check("build", { run }), check("unit", { run }), standIn])).toBe("other test");
  expect((await judge(jobs, [check("build", { run }), check("unit", { run }), standIn])).at(-1).name).toBe("unit");
});

test.each(["", "jobs: [", "jobs: 3", "on: *nowhere", "jobs: {a: {steps: x, needs: {b: c}}}"])(
  "the workflow %j has no steps",
  (source) => expect(parseWorkflow(PATH, source).jobs.flatMap(({ steps }) => steps)).toEqual([]),
);
