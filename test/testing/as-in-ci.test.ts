import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { testJobsAt } from "../../src/testing/ci/jobs.ts";
import { planTests } from "../../src/testing/ci/plan.ts";
import { readProject } from "../../src/testing/project.ts";
import { inEnglish } from "../helpers/release.ts";
import { writeFiles } from "../helpers/repo.ts";
import { examine, manifest, released, workflow } from "./job.ts";

async function planOf(files, path = "", settings = {}) {
  const { dir } = released(files);
  const project = await readProject(dir, "HEAD");
  return inEnglish(planTests(project, path, settings, await testJobsAt(dir, "HEAD", project)));
}

const scripts = {
  build: "tsc",
  lint: "eslint .",
  cover: "c8 mocha all",
  coverage: "c8 mocha",
  "build:site": "tsc && npm run up",
  up: "gh-pages deploy",
};
const NODE = {
  "package.json": manifest("mocha", { scripts, devDependencies: { mocha: "*" } }),
  "package-lock.json": "{}",
  "tools/gen.js": "",
  Makefile: "build: send\n\ttsc\nsend:\n\tscp a host:\n",
  "build.sh": "tsc\nnpm publish\n",
};
const GUESS = { setup: "npm ci", build: null, command: "npm test" };

describe("the steps that are taken from a workflow", () => {
  test.each([
    [
      ["npm ci --legacy-peer-deps", "npm run lint", "npm run build", "npm run cover", "npm run build -- --docs"],
      { setup: "npm ci --legacy-peer-deps", build: "npm run build", command: "npm run cover" },
    ],
    [
      ["npm i -g npm@11", "npm ci\nnpm i --no-save a@2\nnpm run test"],
      { ...GUESS, setup: "npm ci && npm i --no-save a@2" },
    ],
    [
      [{ run: "node gen.js", "working-directory": "./tools/", env: { MODE: "a b" } }, "npm test"],
      { build: "(export MODE='a b'; cd tools && node gen.js)" },
    ],
    [["npm run coverage"], GUESS],
    [["npm run build && npm publish", "npm run build:site", "make build", "./build.sh", "npm test"], GUESS],
    [[{ run: "npm run build", env: { KEY: `\${{ secrets.KEY }}` } }, "npm test"], GUESS],
    [[{ run: "npm run build", if: "github.event_name == 'release'" }, "cp a ~/.npmrc", "cp a ../b", "npm test"], GUESS],
    [["npm run build", `npx mocha --shard \${{ matrix.shard }}`], { ...GUESS, build: "npm run build" }],
    [
      ["npm test", "npm run test:e2e"],
      { ...GUESS, warnings: [expect.stringContaining("also runs `npm run test:e2e`")] },
    ],
  ])("%j", async (steps, plan) => expect(await planOf({ ...NODE, ...workflow(steps) })).toMatchObject(plan));

  test("none from a deployment, a tag's workflow, another system or a broken file", async () => {
    const steps = ["npm run build", "npm run cover"];
    const files = {
      ...workflow(steps, { environment: "production" }, { name: "a" }),
      ...workflow(steps, { "runs-on": "windows-latest" }, { name: "b" }),
      ...workflow(steps, {}, { name: "c", on: { push: { tags: ["v*"] } } }),
      ".github/workflows/d.yml": "jobs: [",
    };
    expect(await planOf({ ...NODE, ...files })).toMatchObject(GUESS);
  });

  test("one job's share of the tests does not stand for all", async () => {
    const shares = { ...workflow(["go test ./a"], {}, { name: "a" }), ...workflow(["go test ./b"], {}, { name: "b" }) };
    expect(await planOf({ "go.mod": "", ...shares })).toMatchObject({ command: "go test ./..." });
  });

  test("those of the repository's own action, and the variables that are written out", async () => {
    const action = {
      ".github/actions/up/action.yml": "runs:\n  steps:\n    - run: npm run build\n      shell: bash\n",
    };
    const env = { TZ: "UTC", TOKEN: `\${{ secrets.TOKEN }}`, PATH: "bin" };
    const plan = await planOf({
      ...NODE,
      ...action,
      ...workflow([{ uses: "./.github/actions/up" }, "npm test"], { env }),
    });
    expect([plan.build, plan.env]).toEqual(["npm run build", { TZ: "UTC" }]);
  });

  test("the settings overrule them", async () => {
    const files = { ...NODE, ...workflow(["npm run build", "npm run cover"]) };
    expect(await planOf(files, "", { command: "mocha" })).toMatchObject({ build: null, command: "mocha" });
    expect(await planOf(files, "", { setup: "make" })).toMatchObject({ setup: "make", build: null });
  });

  test("pip installs into an environment of its own", async () => {
    const files = {
      "setup.py": "",
      "test_a.py": "",
      ...workflow(["python -m pip install -e .[ci]", "uv run pytest -q"]),
    };
    expect(await planOf(files)).toMatchObject({
      setup: "python3 -m venv --system-site-packages .venv && pip install -e .[ci]",
      command: "python3 -m pytest -q",
    });
  });

  test("where nothing can be guessed, only a job that is wholly plain is taken", async () => {
    expect(await planOf(workflow(["make", "make check"]))).toMatchObject({ build: "make", command: "make check" });
    expect(await planOf(workflow(["sudo apt-get install libfoo", "make check"]))).toBeNull();
  });
});

describe("a project whose tests need a build", () => {
  const built = (ci) =>
    released({
      ".gitignore": "dist\n",
      "package.json": manifest("node --test", { scripts: { build: "mkdir -p dist && cp one.json dist/" } }),
      "one.json": "1",
      "a.test.js": 'require("node:test")("is one", () => require("node:assert").equal(require("./dist/one.json"), 1));',
      ...ci,
    });
  const CI = workflow(["npm run build", "npm test"]);

  test("is built as in CI", async () => {
    expect(await examine(built(CI))).toMatchObject({ status: "passed", passed: 1 });
  });

  test.each([CI, {}])("does not pass on the checkout's old output, which is left alone: %#", async (ci) => {
    const repo = built(ci);
    repo.commit("Two", { "one.json": "2" });
    writeFiles(repo.dir, { "dist/one.json": "1" });
    const { failures } = await examine(repo, { settings: { diagnosisMs: 0 } });
    expect(failures).toMatchObject([{ name: "is one", message: expect.stringContaining("2 == 1") }]);
    expect(readFileSync(join(repo.dir, "dist/one.json"), "utf8")).toBe("1");
  });

  test("is unverified if its build needs a secret", async () => {
    const repo = built(workflow([{ run: "npm run build", env: { KEY: `\${{ secrets.KEY }}` } }, "npm test"]));
    expect(await examine(repo)).toMatchObject({
      status: "not-run",
      headline: expect.stringContaining("first runs `npm run build`"),
    });
  });

  test("is unverified if only the checkout shows that there is a build", async () => {
    const repo = built({
      ".gitignore": "/made/\n",
      "package.json": manifest("node --test"),
      "a.test.js": 'require("node:test")("loads", () => require("./made/one.json"));',
    });
    writeFiles(repo.dir, { "made/one.json": "1" });
    expect(await examine(repo)).toMatchObject({ status: "not-run", headline: expect.stringContaining("use `made`") });
  });

  test("is blocked by a build that fails", async () => {
    const repo = built(CI);
    repo.git("rm", "-q", "one.json");
    repo.commit("Remove", {});
    expect(await examine(repo, { settings: { diagnosisMs: 0 } })).toMatchObject({ status: "failed", passed: 0 });
  });
});
