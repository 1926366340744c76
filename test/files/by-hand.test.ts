import { describe, expect, test } from "vitest";
import { survey as surveyForInit } from "../../src/cli/init/survey.ts";
import { repoFile } from "../../src/cli/init/templates.ts";
import { planChangelog, surveyChangelog } from "../../src/files/changelog.ts";
import { inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";
import { NO_SETTINGS, releaseOf, releasing } from "./release.ts";

const LOG = "## 1.2.0 - 2025-01-31\n\n- Old\n";
const FIX = [{ category: "fixed", markdown: "Mend it" }];
const plan = (dir, release, entries = FIX, settings = {}) =>
  planChangelog(dir, release, { ...NO_SETTINGS, ...settings }, entries, "2026-03-04").then(inEnglish);

describe("who keeps it", () => {
  test.each([
    ["an entry is pending", `## Unreleased\n\n- Written\n\n${LOG}`, true],
    ["only prose is pending", `## Unreleased\n\nThis is a rewrite.\n\n${LOG}`, true],
    ["the version has an undated section, as all do", "## 1.3.0\n\n- Written\n\n## 1.2.0\n\n- Old\n", true],
    ["the version has its dated section", `## 1.3.0 - 2026-03-01\n\n- Written\n\n${LOG}`, true],
    ["the pending section is an empty form", `## Unreleased\n\n### Fixed\n\n- Nothing yet\n\n${LOG}`, false],
    ["nothing is pending", LOG, false],
  ])("when %s", async (_, file, byHand) => {
    const { dir, release } = releasing({ "CHANGELOG.md": file });
    expect((await surveyChangelog(dir, release, NO_SETTINGS)).byHand).toBe(byHand);
  });

  test("a change with a fragment is described", async () => {
    const fragments = [{ text: "Words", kind: "bugfix", bumps: {}, change: "#4" }];
    const { dir, release } = releasing({ "CHANGELOG.md": LOG }, { fragments });
    expect(await surveyChangelog(dir, release, NO_SETTINGS)).toMatchObject({ byHand: true, described: ["#4"] });
  });

  test("an entry that is asked for joins an undated section of the version", async () => {
    const { dir, release } = releasing({ "CHANGELOG.md": "## 1.3.0\n\n- Written\n\n## 1.2.0\n\n- Old\n" });
    expect((await plan(dir, release)).section).toBe("## 1.3.0\n\n- Written\n- Mend it");
    expect((await plan(dir, release, [])).edit).toBeNull();
  });
});

test.each([
  [
    "CHANGELOG.md",
    "## Unreleased\r\n\r\nNeeds Node 20.\r\n\r\n### Fixed\r\n\r\n- **Pager:** keep `a_b` in\r\n  [Vec<T>](https://example.com/doc) ([#1])\r\n",
    [
      { text: "Needs Node 20.", kind: "intro", changes: [] },
      { text: "Pager: keep `a_b` in Vec<T> (https://example.com/doc) (#1)", kind: "fixed", changes: ["#1"] },
    ],
  ],
  [
    "CHANGES.rst",
    "Unreleased\n----------\n\n- Make ``load`` call :func:`~a.parse`. :pr:`1`\n",
    [{ text: "Make `load` call `a.parse`. (#1)", kind: null, changes: ["#1"] }],
  ],
  [
    "CHANGELOG.md",
    "## Unreleased\n\n- The exporter writes empty tables ([#2](https://example.com/a/b/pull/2))\n",
    [{ text: "The exporter writes empty tables (#2)", kind: null, changes: [] }],
  ],
  [
    "History.md",
    "## Unreleased\n\n* Bugfixes\n  * The exporter now writes empty tables\n  * Something else\n",
    [
      { text: "The exporter now writes empty tables", kind: "fixed", changes: ["#1"] },
      { text: "Something else", kind: "fixed", changes: [] },
    ],
  ],
])("the words in %s are read as plain text, each with its change", async (path, file, written) => {
  const changes = [{ id: "#1", pr: 1, title: "Write empty tables in exporter", commits: [] }];
  const { dir, release } = releasing({ [path]: file }, { changes, previousVersion: null });
  expect((await surveyChangelog(dir, release, NO_SETTINGS)).written).toEqual(written);
});

test("a release with nothing for users lists its dependencies", async () => {
  const { dir, release } = releasing({ "CHANGELOG.md": LOG });
  const updates = [{ name: "core", version: "2.0.0" }];
  const changes = [{ pr: 4, title: "Bump zlib", category: "changed", skipped: { id: "skip.dependencies" } }];
  expect((await plan(dir, { ...release, updates }, [])).section).toMatch(/\n- Update `core` to 2.0.0$/);
  expect((await plan(dir, { ...release, changes }, [])).section).toMatch(/\n- Bump zlib \(#4\)$/);
});

describe("a changelog that has fallen behind", () => {
  function behind(file, versions) {
    const repo = createRepo();
    const commit = repo.commit("Start", file ? { "CHANGELOG.md": file } : { "a.js": "" });
    for (const version of versions) repo.tag(`v${version}`);
    const [version, previousVersion] = versions.slice(-2);
    const beforePrevious = { version, tag: `v${version}`, commit };
    const facts = { commit, version: "2.0.0", previousVersion, previousCommit: commit, beforePrevious };
    return { ...repo, release: releaseOf(facts) };
  }

  test("by two releases is left alone, until someone names it or writes in it", async () => {
    const { dir, release, commit } = behind(LOG, ["1.2.0", "1.3.0", "1.4.0"]);
    expect(await plan(dir, release)).toMatchObject({
      edit: null,
      warnings: [expect.stringContaining("abandoned, since it ends at 1.2.0 and lacks the 2 releases")],
    });
    expect(repoFile(await surveyForInit(dir))).toContain("ends at 1.2.0, 2 releases ago.\n# changelog: false\n");
    expect((await plan(dir, release, FIX, { changelog: "CHANGELOG.md" })).edit).not.toBeNull();
    const revived = commit("Write", { "CHANGELOG.md": `## Unreleased\n\n- Written\n\n${LOG}` });
    expect((await plan(dir, { ...release, commit: revived })).edit).not.toBeNull();
  });

  test.each([
    ["one release", LOG, ["1.2.0", "1.3.0"]],
    ["patches, which it never lists", `${LOG}\n## 1.1.0\n`, ["1.2.1", "1.2.2"]],
    ["prereleases", LOG, ["2.0.0-rc.1", "2.0.0-rc.2"]],
  ])("by %s is still kept", async (_, file, versions) => {
    const { dir, release } = behind(file, versions);
    expect((await plan(dir, release)).edit).toMatchObject({ action: "change" });
    expect(repoFile(await surveyForInit(dir))).toContain("# changelog: CHANGELOG.md\n");
  });

  test("init suggests none for a project that has released without one", async () => {
    const { dir } = behind(null, ["1.0.0", "1.1.0"]);
    expect(repoFile(await surveyForInit(dir))).toContain("2 releases were made without one.\n# changelog: false\n");
  });
});

describe("several packages", () => {
  const ofCli = "## [1.2.0](https://example.com/compare/cli-v1.1.0...cli-v1.2.0)\n\n- Old\n";

  test.each([
    ["none has a changelog", { "a.js": "" }, [null, null]],
    ["one has its own", { "cli/CHANGELOG.md": LOG }, ["cli/CHANGELOG.md", "core/CHANGELOG.md"]],
    ["one's releases are in the root's", { "CHANGELOG.md": ofCli }, ["CHANGELOG.md", null]],
    ["both name the root's", { "CHANGELOG.md": `${ofCli}\nAlso core-v1.2.0.` }, ["CHANGELOG.md", null]],
  ])("when %s", async (_, files, edited) => {
    const { dir, release } = releasing(files);
    const siblings = ["cli", "core"].map((name) => ({
      name,
      path: name,
      tag: `${name}-v1.3.0`,
      previous: { version: "1.2.0", tag: `${name}-v1.2.0` },
    }));
    const plans = await Promise.all(siblings.map((each) => plan(dir, { ...release, ...each, siblings })));
    expect(plans.map(({ edit }) => edit?.path ?? null)).toEqual(edited);
  });

  test("the whole repository's releases may be listed in one package's folder", async () => {
    const files = { "packages/main/CHANGELOG.md": `${LOG}\n## 1.1.0\n`, "packages/extra/CHANGELOG.md": LOG };
    const { dir, release } = releasing(files, { beforePrevious: { version: "1.1.0" } });
    expect((await plan(dir, release)).edit.path).toBe("packages/main/CHANGELOG.md");
  });
});
