import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { detectTests } from "../../src/testing/detect.ts";
import { readProject } from "../../src/testing/project.ts";
import { hasFreshModules } from "../../src/testing/setup/node-modules.ts";
import { findProgram } from "../../src/testing/setup/programs.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { canRun, examine, manifest, released, withSites } from "./job.ts";

afterEach(() => vi.unstubAllEnvs());

/** A folder of stand-ins for programs. */
function programs(scripts) {
  const bin = tempDir();
  for (const [name, script] of Object.entries(scripts)) {
    writeFiles(bin, { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(bin, name), 0o755);
  }
  return bin;
}

describe("the checkout's node_modules", () => {
  const asking = (range) => ({ "package.json": manifest("node --test", { dependencies: { a: range } }) });
  const lock = (packages) =>
    JSON.stringify({
      packages: Object.fromEntries(Object.entries(packages).map(([name, each]) => [`node_modules/${name}`, each])),
    });
  const A = { version: "1.0.0", integrity: "sha512-a", dependencies: { b: "*" } };
  const B = { version: "1.0.0" };
  const INSTALLED = {
    "node_modules/a/package.json": '{"version": "1.0.0"}',
    "node_modules/b/package.json": '{"version": "1.0.0"}',
    "node_modules/.package-lock.json": lock({ a: A, b: B }),
    "node_modules/.pnpm/lock.yaml": "a: 1.0.0\n",
  };
  const locked = (packages) => ({ ...asking("^1"), "package-lock.json": lock(packages) });

  test.each([
    ["a range that they meet", asking("^1"), true],
    ["a later range", asking("^2"), false],
    ["a branch of a repository", asking("github:acme/a#next"), false],
    ["a new dependency", { "package.json": manifest("node --test", { dependencies: { a: "1", c: "1" } }) }, false],
    ["one dependency fewer", { "package.json": manifest("node --test", { dependencies: { b: "1" } }) }, false],
    ["the same lock", locked({ a: A, b: B, c: { version: "1.0.0", optional: true } }), true],
    ["a later indirect dependency", locked({ a: A, b: { version: "1.0.1" } }), false],
    ["a prerelease", locked({ a: A, b: { version: "1.0.0-rc.1" } }), false],
    ["other contents", locked({ a: { ...A, integrity: "sha512-other" }, b: B }), false],
    ["a lock with one package fewer", locked({ a: A }), false],
    ["the same pnpm lock", { ...asking("^1"), "pnpm-lock.yaml": "a: 1.0.0\n" }, true],
    ["another pnpm lock", { ...asking("^1"), "pnpm-lock.yaml": "a: 1.0.1\n" }, false],
  ])("under %s", async (_, files, isFresh) => {
    const { dir } = released(files);
    writeFiles(dir, INSTALLED);
    const project = await readProject(dir, "HEAD");
    expect(await hasFreshModules({ dir, commit: "HEAD", project, plan: detectTests(project) })).toBe(isFresh);
  });

  test.each(["stale", "reinstalled"])("%s, do not hide a bump that breaks a test", async (state) => {
    vi.stubEnv("npm_config_offline", "true");
    vi.stubEnv("npm_config_audit", "false");
    const packed = (version) => {
      const dir = tempDir();
      writeFiles(dir, {
        "package/package.json": `{"name": "a", "version": "${version}.0.0"}`,
        "package/index.json": `${version}`,
      });
      return {
        [`a${version}.tgz`]: execFileSync("tar", ["-czf", "-", "-C", dir, "package"]),
        ...asking(`file:a${version}.tgz`),
      };
    };
    const install = () => execFileSync("npm", ["install", "--no-package-lock"], { cwd: repo.dir });
    const check = 'require("node:test")("is one", () => require("node:assert").equal(require("a"), 1));';
    const repo = released({ ...packed(1), "a.test.js": check });
    if (state === "stale") install();
    const culprit = repo.commit("Bump", packed(2));
    if (state === "reinstalled") install();
    expect(await examine(repo)).toMatchObject({ status: "failed", failures: [{ kind: "regression", culprit }] });
    expect(readFileSync(join(repo.dir, "node_modules/a/index.json"), "utf8")).toBe(state === "stale" ? "1" : "2");
  });
});

test("an install serves every commit with the same lock, and each is built anew", async () => {
  const journal = join(tempDir(), "journal");
  const npm = `echo $1 >>${journal}; test $1 = run || { mkdir node_modules; cp package-lock.json node_modules/lock; }; cp code built`;
  vi.stubEnv("PATH", `${programs({ npm })}:${process.env.PATH}`);
  const json = (version) => manifest("true", { version, dependencies: { a: "1" }, scripts: { prepare: "build" } });
  const repo = released({ "package.json": json("1.0.0"), "package-lock.json": "A", code: "1" });
  const commits = [
    repo.git("rev-parse", "HEAD"),
    repo.commit("Bump", { "package-lock.json": "B", code: "2" }),
    repo.commit("Revert", { "package.json": json("1.1.0"), "package-lock.json": "A", code: "3" }),
  ];
  const seen = [];
  await withSites(repo, async (open) => {
    for (const commit of commits)
      seen.push((await (await open(commit)).run("cat node_modules/lock built", 10_000)).log);
  });
  expect(seen).toEqual(["A1", "B2", "A3"]);
  expect(readFileSync(journal, "utf8")).toBe("ci\nci\nrun\n");
});

test("Corepack starts a pnpm that is not installed", async () => {
  const bin = programs({ corepack: 'echo "corepack $*, pinning $COREPACK_ENABLE_AUTO_PIN"' });
  for (const name of ["git", "rm", "mkdir"]) symlinkSync(findProgram(name), join(bin, name));
  const repo = released({ "package.json": manifest("./check", { packageManager: "pnpm@9.0.0" }) });
  vi.stubEnv("PATH", bin);
  expect(await examine(repo)).toMatchObject({ status: "passed", log: "corepack pnpm test, pinning 0\n" });
});

test("a pnpm workspace may be a list on one line, with no package.json above it", async () => {
  const repo = released({
    "pnpm-workspace.yaml": 'packages: ["packages/*"]\n',
    "packages/a/package.json": manifest("jest"),
  });
  const { line } = detectTests(await readProject(repo.dir, "HEAD"));
  expect(line).toContainEqual(expect.objectContaining({ runner: "jest", folder: "packages/a" }));
});

const hasPytest = canRun("python3", "-c", "import pytest");
describe.skipIf(!hasPytest)(`the user's Python${hasPytest ? "" : " (skipped: pytest is not installed)"}`, () => {
  /** It has pytest, and cannot make an environment. */
  function offline() {
    const python = execFileSync("python3", ["-c", "import sys; print(sys.executable, end='')"]);
    vi.stubEnv("PATH", `${programs({ python3: `test "$2" != venv && exec ${python} "$@"` })}:${process.env.PATH}`);
  }
  const PROJECT = '[project]\nname = "sample-x"\nversion = "1.0.0"\n';

  test("is not taken for one that has the project installed", async () => {
    offline();
    const body = 'from importlib.metadata import version\ndef test_version():\n    assert version("sample-x")\n';
    expect(await examine(released({ "pyproject.toml": PROJECT, "test_a.py": body }))).toMatchObject({
      status: "not-run",
      headline: expect.stringContaining("no current install of `sample-x`"),
    });
  });

  test("is not used with another version of a dependency", async () => {
    offline();
    const repo = released({ "requirements.txt": "packaging<1\n", "test_a.py": "def test_a(): pass\n" });
    expect(await examine(repo)).toMatchObject({ status: "not-run", passed: 0 });
  });

  test("runs a pytest whose cache is turned off", async () => {
    const options = '[tool.pytest.ini_options]\naddopts = "-p no:cacheprovider --strict-config"\n';
    const repo = released({ "pyproject.toml": PROJECT + options, "test_a.py": "def test_a(): pass\n" });
    expect(await examine(repo)).toMatchObject({ status: "passed", passed: 1 });
    expect(existsSync(join(repo.dir, ".pytest_cache"))).toBe(false);
  });
});
