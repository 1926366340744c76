import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const test = (name, assertion) => `import assert from "node:assert/strict";
import test from "node:test";
import * as rows from "../src/rows.js";

test("${name}", () => assert.deepEqual(${assertion}));
`;
export const cell = (body) => `export const cell = (text) => ${body};\n`;
export const IMPORT_CSV =
  'export const importCsv = (text) => text.split("\\n").map((line) => line.split(",").map(cell));\n';

/** A new repository in `dir`, with functions that run git there and commit files. */
export function startRepo(dir) {
  // The user's own git settings, such as signing or hooks, must not apply here.
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: dir, env });
  function commit(message, files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), content);
    }
    git("add", "--all");
    git("commit", "--message", message);
  }

  mkdirSync(dir, { recursive: true });
  git("init", "--quiet", "--initial-branch=main");
  return { git, commit };
}

/** Builds a small repository in `dir`: v2.2.1, and then a feature, a fix and a chore. */
export function buildSampleRepo(dir) {
  const { git, commit } = startRepo(dir);
  const manifest = { name: "widgets", version: "2.2.1", type: "module", scripts: { test: "node --test" } };
  commit("chore: release 2.2.1", {
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "CHANGELOG.md": "# Changelog\n\n## [2.2.1] - 2026-01-05\n\n### Fixed\n\n- Keep the order of rows (#9)\n",
    "src/rows.js": cell("Number(text) || text"),
    "test/cell.test.js": test("reads a number", 'rows.cell("7"), 7'),
  });
  git("tag", "v2.2.1");
  commit("feat: import CSV files with `importCsv` (#12)", {
    "src/rows.js": cell("Number(text) || text") + IMPORT_CSV,
    "test/csv.test.js": test("imports CSV", 'rows.importCsv("a,1"), [["a", 1]]'),
  });
  commit("Fix ids losing their leading zeros (#13)", {
    "src/rows.js": cell("(/^[1-9]\\d*$/.test(text) ? Number(text) : text)") + IMPORT_CSV,
    "test/ids.test.js": test("keeps leading zeros", 'rows.cell("007"), "007"'),
  });
  commit("Ignore editor files (#14)", { ".gitignore": ".idea/\n" });
}
