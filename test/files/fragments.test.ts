import { expect, test } from "vitest";
import { planChangelog } from "../../src/files/changelog.ts";
import { applyEdit } from "../../src/files/edit.ts";
import { fragmentEdits } from "../../src/files/fragments/edits.ts";
import { changelogOfFragments } from "../../src/files/fragments.ts";
import { NO_SETTINGS, releasing } from "./release.ts";

const SHA = "abc1234".padEnd(40, "0");
const OLD_SHA = "1234abc".padEnd(40, "0");
const URL = "https://github.com/o/r";
const BLANK = { kind: null, issues: [], bumps: {}, commit: SHA, change: "#12" };

const news = (path, text, kind = null, ...issues) => ({ ...BLANK, tool: "news", path, text, kind, issues });
const changeset = (id, text, bump) => {
  const bumps = bump ? { a: bump } : {};
  return { ...BLANK, tool: "changesets", path: `.changeset/${id}.md`, text, bumps };
};

async function plan(files, more, added = []) {
  const { dir, release } = releasing(files, { name: "a", updateFragments: [], ...more });
  return planChangelog(dir, release, NO_SETTINGS, added, "2026-03-01");
}

test("towncrier's fragments take the headings, order and references of the last section", async () => {
  const files = {
    "pyproject.toml": '[tool.towncrier]\ndirectory = "news"\n',
    "NEWS.rst": `1.2.0 (2026-01-01)
==================

Bugfixes
--------

- :issue:\`1\`: One.

- :issue:\`2\`, :issue:\`3\`: Two.


Features
--------

- :issue:\`4\`: Three.
`,
  };
  const fragments = [
    news("news/+a.bugfix", "An orphan.", "bugfix"),
    news("news/10.bugfix", "Twice.\n\nWith more.", "bugfix", "10"),
    news("news/9.bugfix", "Twice.\n\nWith more.", "bugfix", "9"),
    news("news/11.feature", "New.", "feature", "11"),
    news("news/12.misc", "Not shown.", "misc", "12"),
  ];
  const { section } = await plan(files, { fragments }, [{ category: "added", markdown: "Reads `x`." }]);
  expect(section).toBe(`1.3.0 (2026-03-01)
==================

Bugfixes
--------

- :issue:\`9\`, :issue:\`10\`: Twice.

  With more.

- An orphan.


Features
--------

- :issue:\`11\`: New.

- Reads \`\`x\`\`.


Misc
----

- :issue:\`12\``);
});

test("towncrier's sections, issue format and wrapping hold for a first release", async () => {
  const files = {
    "towncrier.toml": `[tool.towncrier]
directory = "news"
filename = "CHANGELOG.md"
issue_format = "[{issue}](${URL}/issues/{issue})"
wrap = true
section = [{ path = "" }, { path = "web", name = "Web" }]
`,
    "CHANGELOG.md": "# Changelog\n\n<!-- towncrier release notes start -->\n",
  };
  const fragments = [news("news/web/3.feature", "Long ".repeat(14).trim(), "feature", "3")];
  const { edit } = await plan(files, { fragments });
  expect(`${applyEdit(Buffer.from(files["CHANGELOG.md"]), edit)}`).toBe(
    `${files["CHANGELOG.md"]}\n# 1.3.0 (2026-03-01)\n\n## Web\n\n### Features\n\n- ${"Long ".repeat(14).trim()}\n  ([3](${URL}/issues/3))\n`,
  );
});

test("scriv's fragments are merged by their own headings", async () => {
  const files = { "setup.cfg": "[scriv]\nformat = md\n", "CHANGELOG.md": "## 1.2.0\n\n### Added\n\n- One.\n" };
  const fragments = [
    news("changelog.d/a.md", "### Fixed\n\n- A fix.\n\n### Added\n\n- First."),
    news("changelog.d/b.md", "### Added\n\n- Second."),
  ];
  expect((await plan(files, { fragments })).section).toBe(
    "## 1.3.0\n\n### Added\n\n- First.\n- Second.\n\n### Fixed\n\n- A fix.",
  );
});

const pull = (number) => `[#${number}](${URL}/pull/${number})`;
const commit = (sha) => `[\`${sha.slice(0, 7)}\`](${URL}/commit/${sha})`;
const user = (login) => `[@${login}](https://github.com/${login})`;

test.each([
  ["- 1234abc: Old", null, "- abc1234: New\n  and more"],
  ["- Old, as in #3 before", "me", "- New\n  and more"],
  [
    `- ${pull(3)} ${commit(OLD_SHA)} Thanks ${user("o")}! - Old`,
    "me",
    `- ${pull(12)} ${commit(SHA)} Thanks ${user("me")}! - New\n  and more`,
  ],
  [
    `- ${pull(3)} ${commit(OLD_SHA)} Thanks ${user("o")}! - Old`,
    null,
    `- ${pull(12)} ${commit(SHA)} - New\n  and more`,
  ],
  [`- Old (${pull(3)}) (${user("o")}).`, null, `- New\n  and more (${pull(12)}).`],
  [`- Old (${pull(3)} by ${user("o")})`, null, `- New\n  and more (${pull(12)})`],
  ["- Old\n  Submitted by @o (See #3)", "me", "- New\n  and more\n  Submitted by @me (See #12)"],
])("a changeset is cited as in %j, by %s", async (old, login, entry) => {
  const { section } = await plan(
    { "CHANGELOG.md": `# a\n\n## 1.2.0\n\n### Patch Changes\n\n${old}\n` },
    {
      byChangesets: true,
      fragments: [changeset("x", "New\nand more", "minor")],
      changes: [{ id: "#12", title: "", commits: [], authors: [{ login }] }],
    },
  );
  expect(section).toBe(`## 1.3.0\n\n### Minor Changes\n\n${entry}`);
});

const UPDATED = {
  byChangesets: true,
  updates: [
    { name: "@s/b", version: "2.0.0" },
    { name: "c", version: "1.0.1" },
  ],
  updateFragments: [changeset("x", "New", "major")],
};

test.each([
  ["- Update dependencies: `c@1.0.0`", "- Update dependencies: `@s/b@2.0.0`, `c@1.0.1`"],
  ["- Updated dependencies (See #3)\n  - c@1.0.0", "- Updated dependencies (See #12)\n  - @s/b@2.0.0\n  - c@1.0.1"],
  [
    `- Updated dependencies [${commit(OLD_SHA)}]:\n  - c@1.0.0`,
    `- Updated dependencies [${commit(SHA)}]:\n  - @s/b@2.0.0\n  - c@1.0.1`,
  ],
])("updated dependencies are listed as in %j", async (old, entry) => {
  const { section } = await plan({ "CHANGELOG.md": `# a\n\n## 1.2.0\n\n### Patch Changes\n\n${old}\n` }, UPDATED);
  expect(section).toBe(`## 1.3.0\n\n### Patch Changes\n\n${entry}`);
});

test.each([
  ["## 1.2.0\n\n- First\n", "### Minor Changes\n\n- New"],
  ["## 1.2.0\n\n- Second\n\n## 1.1.0\n\n- First\n", "- New"],
])("only a habit of bare lists drops the headings: %j", async (old, body) => {
  const more = { byChangesets: true, fragments: [changeset("x", "New", "minor")] };
  expect((await plan({ "CHANGELOG.md": old }, more)).section).toBe(`## 1.3.0\n\n${body}`);
});

test("a new package's changelog is the one that changesets would write", async () => {
  const { edit } = await plan({ "a.js": "" }, { ...UPDATED, fragments: [changeset("y", "First", "minor")] });
  expect(`${applyEdit(null, edit)}`).toBe(
    "# a\n\n## 1.3.0\n\n### Minor Changes\n\n- abc1234: First\n\n### Patch Changes\n\n- Updated dependencies [abc1234]\n  - @s/b@2.0.0\n  - c@1.0.1\n",
  );
});

async function editsFor(files, fragments, section) {
  const { dir, release } = releasing(files, { name: "a" });
  const own = fragments.filter(({ tool, bumps }) => tool === "news" || bumps.a).map(({ path }) => path);
  const edits = await fragmentEdits(
    dir,
    { ...release, fragments, packages: [{ ...release, fragments: own }] },
    section,
  );
  const after = (edit) =>
    applyEdit(edit.path in files ? Buffer.from(files[edit.path]) : null, edit)?.toString() ?? null;
  return Object.fromEntries(edits.map((edit) => [edit.path, after(edit)]));
}

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const PRE = ".changeset/pre.json";
const GONE = { ".changeset/x.md": null, ".changeset/empty.md": null };
const V2 = { mode: "pre", tag: "next", initialVersions: {}, changesets: ["used"] };

test.each([
  ["are removed, unless their package waits", null, GONE],
  ["are removed with pre.json when pre mode ends", { mode: "exit" }, { ...GONE, [PRE]: null }],
  ["move to pre/", { mode: "pre" }, { ...GONE, ".changeset/pre/x.md": "x", ".changeset/pre/empty.md": "e" }],
  [
    "stay and are listed, where pre.json has a list",
    V2,
    { [PRE]: json({ ...V2, initialVersions: { a: "1.2.0" }, changesets: ["empty", "used", "x"] }) },
  ],
])("changesets %s", async (_, state, expected) => {
  const files = {
    ...{ ".changeset/x.md": "x", ".changeset/empty.md": "e", ".changeset/other.md": "o" },
    "package.json": json({ name: "a", version: "1.2.0" }),
    ...(state && { [PRE]: json(state) }),
  };
  const other = { ...changeset("other", "Later"), bumps: { b: "patch" } };
  expect(await editsFor(files, [changeset("x", "New", "patch"), changeset("empty", ""), other])).toEqual(expected);
});

test("changie's release also gets its own file", async () => {
  const files = { ".changie.yaml": "{}", ".changes/1.2.0.md": "## 1.2.0\n", ".changes/unreleased/a.yaml": "body: x" };
  expect(await editsFor(files, [news(".changes/unreleased/a.yaml", "x")], "## 1.3.0\n* x")).toEqual({
    ".changes/unreleased/a.yaml": null,
    ".changes/1.3.0.md": "## 1.3.0\n* x\n",
  });
});

test("towncrier's settings name the changelog", async () => {
  const files = { "towncrier.toml": '[tool.towncrier]\nfilename = "doc/en/log.rst"\n', "doc/en/log.rst": "" };
  const { dir, release } = releasing(files, { fragments: [news("newsfragments/1.feature", "New.")] });
  expect(await changelogOfFragments(dir, release)).toBe("doc/en/log.rst");
});
