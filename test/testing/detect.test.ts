import { expect, test } from "vitest";
import { readManifest } from "../../src/packages/manifest.ts";
import { detectTests } from "../../src/testing/detect.ts";
import { findFile, readProject } from "../../src/testing/project.ts";
import { callsIn } from "../../src/testing/scripts.ts";
import { inEnglish } from "../helpers/release.ts";
import { manifest, released } from "./job.ts";

async function detect(texts, path = "", settings = {}) {
  const read = Object.entries(texts).map(async ([file, text]) => [file, await readManifest(file, text)]);
  return inEnglish(
    detectTests({ files: Object.keys(texts), manifests: new Map(await Promise.all(read)) }, path, settings),
  );
}
const runnersOf = (plan) =>
  callsIn(plan.line).map(({ runner, folder }) => (folder ? `${runner} in ${folder}` : runner));
const withJest = (more = {}) => manifest("jest", { devDependencies: { jest: "*" }, ...more });

test.each([
  [{ "package.json": withJest(), "package-lock.json": "" }, "npm ci", "npm test"],
  [{ "package.json": withJest() }, "npm install", "npm test"],
  [{ "package.json": manifest("node --test") }, null, "npm test"],
  [{ "package.json": withJest(), "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm test"],
  [{ "package.json": withJest(), "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn test"],
  [
    { "package.json": withJest({ packageManager: "yarn@4.1.0" }), "yarn.lock": "" },
    "YARN_NODE_LINKER=node-modules yarn install --immutable",
    "yarn test",
  ],
  [{ "Cargo.toml": "[workspace]\n" }, "cargo fetch", "cargo test --workspace"],
  [{ "go.mod": "", "package.json": manifest("eslint .") }, "go mod download", "go test ./..."],
  [{ "pom.xml": "", mvnw: "" }, null, "./mvnw -B --fail-at-end test"],
  [{ "build.gradle.kts": "", gradlew: "" }, null, "./gradlew --no-daemon --continue test"],
  [
    { "pyproject.toml": "[project]\n[project.optional-dependencies]\ntest = []\n", "tests/test_a.py": "" },
    "python3 -m venv --system-site-packages .venv && .venv/bin/pip install pytest -e '.[test]'",
    "python3 -m pytest",
  ],
])("%j is set up with %s and tested with %s", async (files, setup, command) => {
  expect(await detect(files)).toMatchObject({ setup, command });
});

test.each([
  [{ "README.md": "" }],
  [{ "package.json": manifest('echo "Error: no test specified" && exit 1') }],
  [{ "package.json": "{ not JSON" }],
  [{ "pyproject.toml": "[project]\n" }],
])("%j has no tests", async (files) => expect(await detect(files)).toBeNull());

test.each([
  ["npm run build && vitest run", ["vitest"]],
  ["cross-env TZ='a b' NODE_OPTIONS=--require=./x/jest c8 -r lcov mocha 'test/**/*.js'", ["mocha"]],
  ["node --experimental-vm-modules node_modules/jest/bin/jest.js", ["jest"]],
  ["node --import tsx --test-reporter spec --test test/*.ts", ["node --test"]],
  ["npm run unit -- --ci && yarn e2e:a --bail", ["jest", "mocha"]],
  ["run-s build e2e:*", ["mocha", "vitest"]],
  ["cd api && uv run coverage run -m pytest 2>&1 | tee log", ["pytest in api"]],
  ["cargo +nightly test; go test ./... # && jest", ["cargo", "go"]],
  ["npm ci && echo 'jest && mocha' && pip install pytest && npx rimraf coverage/jest", []],
  ["node scripts/run.js --test", []],
  ["npm run unit --workspace a", []],
  ["jest $npm_package_config_flags", []],
  ["npm test", []],
])("the script `%s` starts %j", async (script, runners) => {
  const scripts = { build: "tsc", ci: "jest", unit: "jest", "e2e:a": "mocha", "e2e:b": "vitest" };
  expect(runnersOf(await detect({ "package.json": manifest(script, { scripts }) }))).toEqual(runners);
});

test("scripts that call each other many times over are given up on", async () => {
  const plan = await detect({ "package.json": manifest(Array(30).fill("npm test").join(" && ")) });
  expect(plan.line).toEqual(["npm test"]);
});

const MONOREPO = {
  "package.json": "{}",
  "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n  # Not released.\n  - '!packages/old'\n",
  "pnpm-lock.yaml": "",
  "packages/a/package.json": manifest("vitest"),
  "packages/b/package.json": manifest("jest"),
  "packages/old/package.json": manifest("mocha"),
};

test("a monorepo runs each member's tests, and a package's release only its own", async () => {
  expect(runnersOf(await detect(MONOREPO))).toEqual(["vitest in packages/a", "jest in packages/b"]);
  expect(await detect(MONOREPO, "packages/b")).toMatchObject({
    ...{ setup: "pnpm install --frozen-lockfile", setupFolder: "" },
    ...{ command: "pnpm test", folder: "packages/b", warnings: [] },
  });
});

test("what is left out is said", async () => {
  const plan = await detect({ "go.mod": "", "tools/go.mod": "", "py/test_a.py": "", "pytest.ini": "", Gemfile: "" });
  expect(plan.warnings[0]).toContain("Not run: the Python tests, the tests that go with Gemfile, the Go module tools.");
});

test("settings override the set-up and the command one by one", async () => {
  const files = { "package.json": withJest(), "package-lock.json": "" };
  expect(await detect(files, "", { command: "make check" })).toMatchObject({ setup: "npm ci", command: "make check" });
  expect(await detect(files, "", { setup: "make deps" })).toMatchObject({ setup: "make deps", command: "npm test" });
});

test("a manifest with a BOM, CRLF or in UTF-16 reads the same", async () => {
  const text = `\ufeff${JSON.stringify({ scripts: { test: "mocha" } }, null, 2).replaceAll("\n", "\r\n")}`;
  const repo = released({ "a/package.json": text, "b b/package.json": Buffer.from(text, "utf16le") });
  const project = await readProject(repo.dir, "HEAD");
  expect(["a", "b b"].flatMap((path) => runnersOf(detectTests(project, path)))).toEqual(["mocha in a", "mocha in b b"]);
});

test.each([
  ["", "a_test.go", "example.test/m/x", "x/a_test.go"],
  ["", "a_test.go", "example.test/m", "a_test.go"],
  ["x", "a_test.go", "example.test/m/x", "x/a_test.go"],
  ["web", "test/a.js", null, "web/test/a.js"],
  ["", "ATest.java", "org.b.ATest", "src/test/java/org/b/ATest.java"],
  ["", "gone.js", null, "gone.js"],
])("in '%s', %s of %s is %s", (folder, file, group, found) => {
  const files = [
    "a_test.go",
    "x/a_test.go",
    "test/a.js",
    "web/test/a.js",
    "src/test/java/org/a/ATest.java",
    "src/test/java/org/b/ATest.java",
  ];
  expect(findFile(files, folder, file, group)).toBe(found);
});
