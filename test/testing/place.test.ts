import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { english } from "../../src/base/said.ts";
import { lacksOf } from "../../src/testing/setup/place.ts";
import { serveOnLoopback } from "../fakes/http.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { examine, manifest, released, withSites, workflow } from "./job.ts";

afterEach(() => vi.unstubAllEnvs());

const lacksIn = (files) => withSites(released(files), async (open) => (await lacksOf(await open())).map(english));
const NODE = { "package.json": manifest("node --test") };
const onNode = (...node) =>
  workflow([{ uses: "actions/setup-node@v4", with: { "node-version": `\${{ matrix.node }}` } }, "npm test"], {
    strategy: { matrix: { node } },
  });

/** Stand-ins for programs, which print their version and do nothing else. */
function install(folder, versions) {
  for (const [name, version] of Object.entries(versions)) {
    writeFiles(folder, { [name]: `#!/bin/sh\necho ${version}\n` });
    chmodSync(join(folder, name), 0o755);
  }
  return folder;
}

test.each([
  [
    { "package.json": manifest("a", { engines: { node: "^18 || >=22" } }) },
    "Node is 20.1.0 here, and `engines` in package.json asks for ^18 || >=22.",
  ],
  [{ "package.json": manifest("a", { engines: { node: "^18" } }) }, null],
  [{ ...NODE, ...onNode("24", "22.x", "lts/*") }, "Node is 20.1.0 here, and .github/workflows/ci.yml asks for 22.x."],
  [{ ...NODE, ...onNode("20", "22") }, null],
  [
    { "pyproject.toml": '[project]\nrequires-python = ">=3.10,<4"', "test_a.py": "" },
    "Python is 3.9.2 here, and `requires-python` in pyproject.toml asks for >=3.10,<4.",
  ],
  [{ "go.mod": "module a\n\ngo 1.21.0\n" }, "Go is 1.19 here, and `go` in go.mod asks for 1.21.0."],
  [
    { "Cargo.toml": '[package]\nrust-version = "1.80"' },
    "Rust is 1.70.0 here, and `rust-version` in Cargo.toml asks for 1.80.",
  ],
])("a runtime that is too old is named: %#", async (files, lack) => {
  const versions = {
    node: "v20.1.0",
    python3: "Python 3.9.2",
    go: "go version go1.19 linux",
    rustc: "rustc 1.70.0",
    cargo: "",
  };
  vi.stubEnv("PATH", `${install(tempDir(), versions)}:${process.env.PATH}`);
  vi.stubEnv("HOME", tempDir());
  vi.stubEnv("RUNNER_TOOL_CACHE", "");
  expect(await lacksIn(files)).toEqual(lack ? [expect.stringContaining(lack)] : []);
});

test("the workflow's version is used where a version manager has it", async () => {
  const home = tempDir();
  for (const version of ["v97.0.0", "v98.2.0", "v99.0.0"])
    install(join(home, ".nvm/versions/node", version, "bin"), { node: version });
  vi.stubEnv("HOME", home);
  const result = await examine(released({ ...NODE, ...onNode("98") }), { settings: { command: "node --version" } });
  expect(result.log).toBe("v98.2.0\n");
});

test("a failure on a Node older than `engines` leaves the release unverified", async () => {
  const repo = released({
    "package.json": manifest("node --test", { engines: { node: ">=999" } }),
    "a.test.js": 'require("node:test")("is new", () => Array.notYet());',
  });
  expect(await examine(repo)).toMatchObject({ status: "not-run", headline: expect.stringContaining(">=999") });
});

test("a service is lacking unless it listens here and the tests are told of it", async () => {
  const { port } = new URL((await serveOnLoopback((_, response) => response.end())).url);
  const services = { db: { image: "postgres:17", ports: [`${port}:5432`] } };
  const files = { ...NODE, ...workflow(["npm test"], { services, env: { SAMPLE_DB: `localhost:${port}` } }) };
  expect(await lacksIn(files)).toEqual([expect.stringContaining("do not have here: `postgres:17`")]);
  vi.stubEnv("SAMPLE_DB", "mine");
  expect(await lacksIn(files)).toEqual([]);
});

test("a failure for want of CI's service leaves the release unverified", async () => {
  const repo = released({
    ...{ ...NODE, ...workflow(["npm test"], { services: { redis: { image: "redis" } } }) },
    "a.test.js": 'require("node:test")("stores", () => { throw new Error("connect ECONNREFUSED"); });',
  });
  expect(await examine(repo)).toMatchObject({ status: "not-run", headline: expect.stringContaining("`redis`") });
});

test("a secret is lacking only if the code reads it", async () => {
  const env = { SAMPLE_KEY: `\${{ secrets.KEY }}`, SAMPLE_UPLOAD: `\${{ secrets.UPLOAD }}` };
  const files = { ...NODE, "a.test.js": "process.env.SAMPLE_KEY", ...workflow([{ run: "npm test", env }]) };
  expect(await lacksIn(files)).toEqual([expect.stringContaining("gives the tests `SAMPLE_KEY` from its secrets")]);
});
