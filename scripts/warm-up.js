// Real runs of the built program, so that its code cache holds the functions that a release calls.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSampleRepo, startRepo } from "../examples/sample-repo.js";

export function warmUp(program) {
  const folder = mkdtempSync(join(tmpdir(), "slipway-build-"));
  try {
    for (const buildRepo of [buildSampleRepo, buildOlderRepo]) {
      const cwd = join(folder, buildRepo.name);
      buildRepo(cwd);
      const env = { PATH: process.env.PATH, WRITE_CODE_CACHE: "1" };
      execFileSync(process.execPath, [program, "prepare", "--no-model", "--no-tests"], { cwd, env, stdio: "pipe" });
    }
  } catch (error) {
    console.warn(`Slipway will start more slowly, as its code cache could not be made: ${error.message}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** What the sample lacks: releases to learn from, TOML, a changelog kept by hand, a merge and a revert. */
function buildOlderRepo(dir) {
  const { git, commit } = startRepo(dir);
  const manifest = `[project]\nname = "rows"\ndynamic = ["version"]\ndependencies = ["cells>=1.0"]\nauthors = [{ name = "Sample" }]\n`;
  let sections = "";
  for (const minor of [1, 2, 3]) {
    commit(`Fix reading row ${minor} (#${minor})`, { "pyproject.toml": manifest, "rows/read.py": `ROW = ${minor}\n` });
    commit(`docs: explain row ${minor} (#1${minor})`, { "docs/rows.md": `Row ${minor}\n` });
    sections = `## 1.${minor}.0 (2026-0${minor}-05)\n\n### Fixed\n\n* Fix reading row ${minor} (#${minor})\n\n${sections}`;
    commit(`Version 1.${minor}.0`, {
      "rows/__version__.py": `__version__ = "1.${minor}.0"\n`,
      "CHANGELOG.md": `# Changelog\n\n${sections}`,
    });
    git("tag", `1.${minor}.0`);
  }
  git("switch", "--quiet", "--create", "empty-rows");
  commit("Add `read_empty`\n\n* Keep empty rows\n\nCo-authored-by: Helper <helper@example.com>", {
    "rows/empty.py": "def read_empty(): ...\n",
    "CHANGELOG.md": `# Changelog\n\n## Unreleased\n\n### Added\n\n* Read \`empty\` rows ([#4](https://example.com/4))\n\n${sections}`,
  });
  git("switch", "--quiet", "main");
  git("merge", "--no-ff", "empty-rows", "--message", "Merge pull request #4 from sample/empty-rows\n\nRead empty rows");
  commit("Bump cells from 1.0 to 1.1 (#5)", { "requirements.txt": "cells==1.1\n" });
  git("revert", "--no-edit", "HEAD");
  commit("Speed up wide rows (#6)", { "rows/read.py": "ROW = 4\n" });
}
