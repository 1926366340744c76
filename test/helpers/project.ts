import { join } from "node:path";
import { onCleanup } from "./cleanup.ts";
import { createRepo, tempDir } from "./repo.ts";

export const passingTest = (name, body = "") =>
  `require("node:test")(${JSON.stringify(name)}, async () => { ${body} });\n`;

// Building a project takes 14 git commands, so each kind is built once and then copied.
const originals = new Map();

/** A small Node project at v2.2.1, with a feature (#12), a fix (#13) and a chore (#14) since. */
export function createProject({ files = {}, dir } = {}) {
  if (dir) return buildProject(files, dir);
  const kind = JSON.stringify(files);
  if (!originals.has(kind)) {
    originals.set(kind, buildProject(files));
    onCleanup(() => originals.delete(kind));
  }
  return originals.get(kind).copy();
}

function buildProject(files, dir) {
  const repo = createRepo(dir);
  repo.commit("chore: release 2.2.1", {
    "package.json": `${JSON.stringify({ name: "widgets", version: "2.2.1", scripts: { test: "node --test" } }, null, 2)}\n`,
    "CHANGELOG.md": "# Changelog\n\n## [2.2.1] - 2026-01-01\n\n### Fixed\n\n- Keep the order of rows (#9)\n",
    "test/rows.test.js": passingTest("keeps rows") + passingTest("sorts rows"),
    ...files,
  });
  repo.tag("v2.2.1");
  repo.commit("feat: import CSV files (#12)");
  repo.commit("fix: keep leading zeros in ids (#13)");
  repo.commit("ci: cache dependencies (#14)", { ".github/workflows/ci.yml": "on: pull_request\njobs: {}\n" });
  return repo;
}

/** Gives a repository a bare remote named origin, and returns its path. */
export function addRemote(repo) {
  const url = join(tempDir(), "widgets.git");
  repo.git("clone", "-q", "--bare", ".", url);
  repo.git("remote", "add", "origin", url);
  return url;
}
