import { expect, test } from "vitest";
import { bumpFor } from "../../src/history/bump.ts";
import { judge } from "./support.ts";

test.each([
  ["feat(ui): dark mode (#1)", "dark mode", "added"],
  ["Fix: the thing", "the thing", "fixed"],
  ["perf: faster", "faster", "changed"],
  ["✨ Dark mode", "Dark mode", "added"],
  [":bug: Empty input", "Empty input", "fixed"],
  ["🗑️ The old flag", "The old flag", "deprecated"],
  ["[BUGFIX] Empty input [skip ci]", "Empty input", "fixed"],
  ["parser: don't hang on empty input", "parser: don't hang on empty input", "fixed"],
  ["Impl `Hash` for `Key`", "Impl `Hash` for `Key`", "added"],
  ["Wake the reader when a permit returns", "Wake the reader when a permit returns", "fixed"],
  ["Deprecate --old", "Deprecate --old", "deprecated"],
  ["chore: drop support for Node 18", "drop support for Node 18", "removed"],
  ["Bump MSRV to 1.80", "Bump MSRV to 1.80", "changed"],
  ["Update wording of the `test` command", "Update wording of the `test` command", "changed"],
  ["chore(deps): bump a for CVE-2026-1234", "bump a for CVE-2026-1234", "security"],
  ["Prevent path traversal", "Prevent path traversal", "security"],
])("%j is listed as %j under %s", (written, title, category) => {
  expect(judge(written)).toMatchObject({ title, category, skipped: null, breaking: false });
});

test.each([
  ["docs: intro", {}, "documentation"],
  ["fixup! fix: empty input", {}, "a correction of another commit"],
  ["♻️ Split the file", {}, "refactoring"],
  ["Release v1.2.0", { body: "Fixes CVE-2026-1234" }, "release preparation"],
  ["widgets 1.2.0", { paths: ["package.json"] }, "release preparation"],
  ["1.2.0", {}, "release preparation"],
  [
    "Bump a from 1.0 to 2.0",
    { author: "a[bot]", paths: ["package.json"], body: "BREAKING CHANGE: theirs" },
    "dependency update",
  ],
  ["Fix typo in a comment", {}, "documentation"],
  ["Add more cases", { paths: ["test/a.test.js", "README.md"] }, "tests"],
  ["Fix the cache", { paths: [".github/workflows/a.yml"] }, "CI"],
  ["fix: typo", { paths: ["README.md"] }, "documentation"],
  ["Explain how to report a vulnerability", { paths: ["SECURITY.md"] }, "documentation"],
  ["Fix a", { labels: ["skip-changelog"] }, "labelled skip-changelog"],
  ['Revert "ci: cache"', {}, "CI"],
])("%j with %j is skipped as %s", (title, more, skipped) => expect(judge(title, more).skipped).toBe(skipped));

test.each([
  ["Support 3.13.0", { paths: ["setup.py"] }],
  ["Unicode 16.0.0", {}],
  ["feat: a guide", { paths: ["guide.md"] }],
  ["Add a client", { paths: ["src/main/java/com/example/Client.java"] }],
  ["Only add a readme key if there is a README", { paths: ["src/init.py", "tests/test_init.py"] }],
  ["Fix the order of entries in the lock file", {}],
  ["deps: require installer 1.0", { paths: ["pyproject.toml"] }],
  ["Fix a", { labels: ["area: ci", "needs tests"] }],
  ["Bump a", { labels: ["security"], author: "a[bot]", paths: ["package-lock.json"] }],
])("%j with %j is listed", (title, more) => expect(judge(title, more).skipped).toBeNull());

test.each([
  ["chore!: need Node 20", {}, true],
  ["Release 2.0.0", { body: "* feat: a\n\nBREAKING CHANGE: b" }, true],
  ["💥 New format", {}, true],
  ["BREAKING CHANGE: new format", {}, true],
  ["Rework", { labels: ["breaking-change", "skip-changelog"], paths: ["docs/a.md"] }, true],
  ["Rework", { body: "* fix(a)!: b" }, true],
  ["Rework", { body: "BREAKING CHANGE: none" }, false],
  ["Rework", { body: "<!--\nBREAKING CHANGE: describe it\n-->" }, false],
  ["Avoid breaking long lines", { labels: ["non-breaking"] }, false],
])("%j with %j is breaking: %s", (title, more, breaking) => {
  expect(judge(title, more)).toMatchObject({ breaking, skipped: null });
});

test.each([
  ["fix: a", "1.0.0", "patch"],
  ["feat: a", "1.0.0", "minor"],
  ["fix!: a", "1.0.0", "major"],
  ["fix!: a", "0.4.0", "minor"],
  ["ci: a", "1.0.0", null],
])("%j after %s brings the bump %s", (title, previous, bump) => expect(bumpFor(judge(title), previous)).toBe(bump));

test.each([
  ["deps: left-pad@2.0.0", ["package.json"], "dependency update"],
  ["[pre-commit.ci] auto fixes from pre-commit.com hooks", ["src/a.py"], "code style"],
])("%j, in %j, is skipped as %s", (title, paths, reason) => expect(judge(title, { paths }).skipped).toBe(reason));

test("a feature that is named like a release's paperwork is listed", () => {
  expect(judge("Version history").skipped).toBeNull();
});

test("a prerelease's commit is not breaking for the section that it adds", () => {
  const paths = ["CHANGELOG.md", "package.json"];
  expect(judge("chore(main): release 2.0.0-rc.1", { paths, stated: "breaking" })).toMatchObject({
    breaking: false,
    skipped: "release preparation",
  });
});
