import { expect, test } from "vitest";
import { planChangelog } from "../../src/files/changelog.ts";
import { applyEdit } from "../../src/files/edit.ts";
import { NO_SETTINGS, releasing } from "./release.ts";

const fragment = (issue, kind, text) => {
  return { tool: "news", path: `newsfragments/${issue}.${kind}`, text, kind, issues: [issue], bumps: {} };
};
const FEATURE = fragment("3", "feature", "Read CSV.");
const MARKDOWN = 'filename = "LOG.md"\ntitle_format = "## {version}"\n';
const NEW = "## 1.3.0\n\n### Features\n\n- Read CSV. (#3)\n";
const OLD = "## 1.2.0\n\n### Features\n\n- Old. (#1)\n";
const MARKER = "<!-- towncrier release notes start -->\n";

/** The path and the text of the changelog after the release. */
async function written(settings, files = {}, more = {}) {
  const { dir, release } = releasing(
    { "pyproject.toml": `[tool.towncrier]\n${settings}`, ...files },
    { fragments: [FEATURE], webUrl: "https://example.com/o/r", ...more },
  );
  const { path, edit } = await planChangelog(dir, release, NO_SETTINGS, [], "2026-03-01");
  return [path, `${applyEdit(path in files ? Buffer.from(files[path]) : null, edit)}`];
}

test("with no settings and no changelog, NEWS.rst is made as towncrier makes it", async () => {
  const fragments = [FEATURE, fragment("4", "bugfix", "Keep zeros.")];
  expect(await written('[project]\nname = "widget"\n', {}, { fragments })).toEqual([
    "NEWS.rst",
    `widget 1.3.0 (2026-03-01)
=========================

Features
--------

- Read CSV. (#3)


Bugfixes
--------

- Keep zeros. (#4)
`,
  ]);
});

test("a file that is named is made though another changelog exists, and NEWS.rst is not", async () => {
  expect(await written(MARKDOWN, { "CHANGELOG.md": OLD })).toEqual(["LOG.md", NEW]);
  expect(await written("", { "CHANGELOG.md": OLD })).toEqual(["CHANGELOG.md", `${NEW}\n${OLD}`]);
});

test("each release may have a file of its own, with the project's underlines", async () => {
  const settings = 'filename = "doc/{version}.rst"\ntitle_format = "{name} {version}"\nname = "Gizmo"\n';
  expect(await written(`${settings}underlines = ["*", "="]`)).toEqual([
    "doc/1.3.0.rst",
    "Gizmo 1.3.0\n***********\n\nFeatures\n========\n\n- Read CSV. (#3)\n",
  ]);
});

test("an earlier section outranks title_format", async () => {
  const [, text] = await written('filename = "LOG.md"\ntitle_format = "# Version {version}"', { "LOG.md": OLD });
  expect(text).toBe(`${NEW}\n${OLD}`);
});

test("an issue format that defines a link is cited by its label", async () => {
  const [, text] = await written(`${MARKDOWN}issue_format = "[#{issue}]: https://example.com/{issue}"`);
  expect(text).toBe("## 1.3.0\n\n### Features\n\n- Read CSV. ([#3])\n\n[#3]: https://example.com/3\n");
});

test.each([
  ["words that point elsewhere", "", `# Log\n\nSee https://example.com.\n\n${MARKER}`, "\nOlder ones are lost.\n"],
  ["a note on the older releases", "", MARKER, `\nThese were written by hand.\n\n${OLD}`],
  ["a marker of the project's own", 'start_string = "<!-- here -->\\n"', "# Log\n\n<!-- here -->\n", "\n## Thanks\n"],
  ["a marker of two lines", 'start_string = "Log\\n===\\n\\n"', "Log\n===\n", "\nSee https://example.com.\n"],
])("the section goes below the marker, in a file with %s", async (_, settings, above, below) => {
  const [, text] = await written(MARKDOWN + settings, { "LOG.md": above + below });
  expect(text).toBe(`${above}\n${NEW}${below}`);
});

test("a backport keeps to version order", async () => {
  const above = `${MARKER}\n${OLD.replace("1.2.0", "2.0.0")}\n`;
  expect((await written(MARKDOWN, { "LOG.md": above + OLD }))[1]).toBe(`${above}${NEW}\n${OLD}`);
});

test.each(["../NEWS.rst", "/NEWS.rst", ".git/NEWS.rst"])("%s is refused as the changelog", async (path) => {
  await expect(written(`filename = "${path}"`)).rejects.toThrow(`name ${path} as the changelog`);
});
