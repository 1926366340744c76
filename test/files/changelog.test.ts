import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { parser } from "keep-a-changelog";
import { expect, test } from "vitest";
import { planChangelog, surveyChangelog } from "../../src/files/changelog.ts";
import { applyEdit } from "../../src/files/edit.ts";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";
import { NO_SETTINGS, releaseOf, releasing } from "./release.ts";

const LOG = "## 1.2.0\n\n- Old\n";
const SITE = "https://example.com/acme/widgets";
const ENTRIES = [
  { category: "fixed", markdown: "Mend it" },
  { category: "added", markdown: "Add it" },
];
const plan = ({ dir, release }, settings = {}) =>
  planChangelog(dir, release, { ...NO_SETTINGS, ...settings }, ENTRIES, "2026-03-04");

test.each([
  [{ "ChangeLog.MD": LOG }, "ChangeLog.MD"],
  [{ "ChangeLog-0.9.md": "## 0.9.0\n\n- Older\n", "ChangeLog-1.x.md": LOG }, "ChangeLog-1.x.md"],
  [{ "docs/versionhistory.md": LOG }, "docs/versionhistory.md"],
  [{ "History.md": LOG, "README.md": LOG }, "History.md"],
  [{ "CHANGELOG.md": `See ${SITE}\n`, "docs/release-notes.md": LOG }, "docs/release-notes.md"],
  [{ "CHANGES.rst": "Nothing here, see NEWS.txt\n" }, "CHANGES.rst"],
  [{ "RELEASES.md": "# How we release\n\n- Tag it\n", "changelog/1.md": LOG }, "CHANGELOG.md"],
])("among %j the changelog is %s", async (files, path) => {
  expect((await plan(releasing(files))).path).toBe(path);
});

test.each([
  ["no file", { "a.js": "" }, null],
  ["an empty file", { "CHANGELOG.md": "" }, Buffer.alloc(0)],
  ["a blank file", { "CHANGELOG.md": "\n" }, Buffer.from("\n")],
])("%s gives a changelog that Keep a Changelog's parser reads", async (_, files, before) => {
  const { section, edit } = await plan(releasing(files, { webUrl: SITE }));
  expect(section).toBe("## [1.3.0] - 2026-03-04\n\n### Added\n\n- Add it\n\n### Fixed\n\n- Mend it");
  const text = applyEdit(before, edit).toString();
  expect(parser(text).releases.map(({ version }) => version)).toEqual([undefined, "1.3.0"]);
  expect(text).toContain(`\n\n[Unreleased]: ${SITE}/compare/v1.3.0...HEAD\n[1.3.0]: ${SITE}/compare/v1.2.0...v1.3.0\n`);
});

test("a heading that is all placeholders is the pending one", async () => {
  const before = "## vX.X.X (Month DD, YYYY)\n\n- New\n\n## v1.2.0 (May 05, 2025)\n\n- Old\n";
  const { dir, release } = releasing({ "CHANGELOG.md": before });
  const { section } = await planChangelog(dir, release, NO_SETTINGS, [], "2026-03-04");
  expect(section).toBe("## v1.3.0 (March 04, 2026)\n\n- New");
});

test("a section with nothing to say stays empty where a recent one is", async () => {
  const section = async (log) => {
    const { dir, release } = releasing({ "CHANGELOG.md": log }, { updates: [{ name: "core", version: "2.0.0" }] });
    return (await planChangelog(dir, release, NO_SETTINGS, [], "2026-03-04")).section;
  };
  expect(await section(LOG)).toContain("Update `core` to 2.0.0");
  expect(await section(`${LOG}\n## 1.1.1\n\n## 1.1.0\n\n- Older\n`)).toBe("## 1.3.0");
});

test("entries get no bullets where earlier ones have none, unless those are paragraphs", async () => {
  const section = async (old) => (await plan(releasing({ "Changelog.txt": `1.2.0 - 2026-01-01\n${old}` }))).section;
  expect(await section("Read CSV\nKeep the order\n")).toBe("1.3.0 - 2026-03-04\nAdd it\nMend it");
  expect(await section("This release reads CSV, and\nkeeps the order.\n")).toContain("\n- Add it");
});

test("the setting names the file, and a package has its own", async () => {
  const files = { "CHANGELOG.md": LOG, "notes/log.md": LOG, "ui/changes.md": LOG, "api/a.js": "" };
  const { dir, release } = releasing(files);
  const pathFor = async (path) =>
    (await plan({ dir, release: { ...release, path } }, { changelog: "notes/log.md" })).path;
  expect([await pathFor(""), await pathFor("ui"), await pathFor("api")]).toEqual([
    "notes/log.md",
    "ui/changes.md",
    "api/CHANGELOG.md",
  ]);
});

test.each([
  ["notes/log.md", { edit: { path: "notes/log.md" } }],
  ["../outside.md", { edit: null, path: "CHANGELOG.md" }],
])("a link to %s is followed only inside the repository", async (target, expected) => {
  const repo = createRepo();
  symlinkSync(target, join(repo.dir, "CHANGELOG.md"));
  const release = releaseOf({ commit: repo.commit("Link", { "notes/log.md": LOG }) });
  expect(await plan({ ...repo, release })).toMatchObject(expected);
});

test("a bare mirror and a subfolder of a dirty work tree give the same plan", async () => {
  const { dir, git, release } = releasing({ "CHANGELOG.md": LOG, "src/a.js": "" });
  const mirror = tempDir();
  git("clone", "-q", "--mirror", dir, mirror);
  writeFiles(dir, { "CHANGELOG.md": "## 9.0.0\n" });
  const fromMirror = await plan({ dir: mirror, release });
  expect(fromMirror.edit.action).toBe("change");
  expect(await plan({ dir: join(dir, "src"), release })).toEqual(fromMirror);
});

test("a tagged release changes nothing, and its own entries are no examples", async () => {
  const repo = releasing(
    { "CHANGELOG.md": `## Unreleased\n\n- Next\n\n## 1.3.0\n\n- Own\n\n${LOG}` },
    { tagged: true },
  );
  expect(await plan(repo)).toMatchObject({ edit: null, warnings: [], section: "## 1.3.0\n\n- Add it\n- Mend it" });
  expect((await surveyChangelog(repo.dir, repo.release, NO_SETTINGS)).recentEntries).toEqual(["Old"]);
});

test("a change is described when an entry cites it or its own commit wrote one", async () => {
  const repo = createRepo();
  const entries = ["- Held back (#1)"];
  const save = (message) =>
    repo.commit(message, { "CHANGELOG.md": `## Unreleased\n\n${entries.join("\n")}\n\n${LOG}` });
  const previousCommit = save("Release");
  const changes = [];
  const change = (pr, sha = repo.commit("Work")) => changes.push({ id: `#${pr}`, pr, title: "Work", commits: [sha] });
  for (const pr of [1, 2, 3, 4, 5]) change(pr);
  entries.push("- Exprot the table as CSV");
  change(6, save("Writes its own entry"));
  entries[1] = "- Export the table as CSV";
  change(7, save("Only mends a typo in that entry"));
  entries.push("- Support the moon");
  change(8, save("Writes an entry that is taken out again"));
  entries.splice(
    2,
    1,
    "- Cited (#2, #40)",
    `- Linked ${SITE}/pull/3`,
    "- Theirs [#5](https://example.com/other/repo/pull/5)",
  );
  const release = releaseOf({ commit: save("Write up"), previousCommit, changes, webUrl: SITE });

  expect((await surveyChangelog(repo.dir, release, NO_SETTINGS)).described).toEqual(["#2", "#3", "#6"]);
  expect((await plan({ ...repo, release })).section).not.toContain("Held back");
});

test("a change is described when an entry that cites nothing repeats its title", async () => {
  const written = "- Add CSV export.\n- Support `--dry-run` in scripts\n- Mend the pager (#9)";
  const titles = ["add CSV export", "support --dry-run", "CSV export", "add JSON export", "mend the pager", "🎉"];
  const changes = titles.map((title) => ({ id: title, pr: null, title, commits: [] }));
  const { dir, release } = releasing(
    { "CHANGELOG.md": `## Unreleased\n\n${written}\n\n${LOG}` },
    { changes, previousVersion: null },
  );
  expect((await surveyChangelog(dir, release, NO_SETTINGS)).described).toEqual(titles.slice(0, 2));
});

test("3,000 entries go into a file of 1 MB as one insertion", async () => {
  const old = Array.from(
    { length: 1000 },
    (_, i) => `## 0.${1000 - i}.0\n\n${`- ${"word ".repeat(20)}\n`.repeat(10)}\n`,
  ).join("");
  const { dir, release } = releasing({ "CHANGELOG.md": old });
  const entries = Array.from({ length: 3000 }, (_, i) => ({ category: "fixed", markdown: `Fix ${i}` }));
  const { edit, section } = await planChangelog(dir, release, NO_SETTINGS, entries, "2026-03-04");
  expect(section.split("\n")).toHaveLength(3002);
  expect(edit.splices).toEqual([{ at: 0, remove: 0, insert: `${section}\n\n` }]);
});
