import { describe, expect, test } from "vitest";
import { write } from "./write.ts";

const SITE = "https://example.com/acme/widgets";
const OLD = "## 1.2.0\n\n- Old\n";

/** The sections of 1.2.0 and of those before it. */
const sections = (section, versions = ["1.2.0", "1.1.0", "1.0.0"]) =>
  versions
    .slice(0, -1)
    .map((version, i) => `## ${version}\n${section(version, versions[i + 1])}\n`)
    .join("\n");
const link = (to, from) => `[Full Changelog](${SITE}/compare/v${from}...${/^\d/.test(to) ? "v" : ""}${to})`;

describe("a line that every release has", () => {
  test.each([
    ["opens", (to, from, entry) => `\n${link(to, from)}\n\n${entry}`],
    ["touches the heading of", (to, from, entry) => `${link(to, from)}\n\n${entry}`],
    ["closes", (to, from, entry) => `\n${entry}\n\nAll: [${from}...${to}](${SITE}/compare/${from}...${to})`],
  ])("%s the new one too", async (_, form) => {
    const old = sections((to, from) => form(to, from, "- Old"));
    expect((await write(old)).text).toBe(`## 1.3.0\n${form("1.3.0", "1.2.0", "- New fix")}\n\n${old}`);
  });

  test("gets the new date", async () => {
    const old = sections((to, from) => `\n_2025-01-1${to[2]}_ ${link(to, from)}\n\n- Old`);
    expect((await write(old)).section).toBe(`## 1.3.0\n\n_2026-03-04_ ${link("1.3.0", "1.2.0")}\n\n- New fix`);
  });

  test("moves on under the pending heading, and is not written twice", async () => {
    const old = sections((to, from) => `\n${link(to, from)}\n\n- Old`);
    const pending = (from) => `## Unreleased\n\n${link("main", from)}\n\n`;
    const released = `## 1.3.0\n\n${link("1.3.0", "1.2.0")}\n\n- Written\n\n${old}`;
    const after = async (top, earlier) => (await write(`${top}- Written\n\n${old}`, { earlier, entries: [] })).text;
    expect(await after(pending("1.2.0"), pending("1.1.0") + old)).toBe(pending("1.3.0") + released);
    expect(await after(pending("1.2.0"), old)).toBe(released);
    expect(await after(`## Unreleased\n\n${link("1.3.0", "1.2.0")}\n\n`, old)).toBe(released);
  });

  test.each([
    [["1.2.0", "1.1.2", "1.1.1", "1.1.0", "1.0.0", "0.9.0"], "Here is 1.3.0.\n\n"],
    [["1.2.0", "1.1.0", "1.0.0", "0.9.0"], ""],
    [["1.2.5", "1.2.4", "1.2.3", "1.2.2", "1.2.1", "1.2.0"], ""],
  ])("in words, after %j, gives %j", async (versions, line) => {
    const old = sections((version) => `\nHere is ${version}.\n\n- Old`, versions);
    expect((await write(old)).section).toBe(`## 1.3.0\n\n${line}- New fix`);
  });
});

describe("what is pending", () => {
  test.each(["Edge", "Changes since last release", "Changes since 1.2.0", "HEAD (1.3.0)", "1.2.0.9000"])(
    "may stand under %s",
    async (title) => {
      const plan = await write(`## ${title}\n\n- Written\n\n${OLD}`, { earlier: OLD, entries: [] });
      expect(plan).toMatchObject({ text: `## 1.3.0\n\n- Written\n\n${OLD}`, warnings: [] });
    },
  );

  test("may stand under Perl's {{$NEXT}}", async () => {
    const old = "1.2.0  2025-01-31\n  - Old\n";
    const more = { path: "Changes", earlier: `{{$NEXT}}\n\n${old}`, entries: [] };
    const { text } = await write(`{{$NEXT}}\n  - Written\n\n${old}`, more);
    expect(text).toBe(`{{$NEXT}}\n\n1.3.0  2026-03-04\n  - Written\n\n${old}`);
  });

  test.each(["", "# Changelog\n\n"])("may have no heading, below %j", async (top) => {
    const { text } = await write(`${top}- Written\n\n${OLD}`, { earlier: top + OLD, entries: [] });
    expect(text).toBe(`${top}## 1.3.0\n\n- Written\n\n${OLD}`);
  });

  test.each([
    ["was there before", "- [Next](#next)\n- [1.2.0](#120)\n\n", `- [1.2.0](#120)\n\n${OLD}`],
    ["new words introduce", "Our rules are these.\n\n- Be brief\n\n", OLD],
    ["history does not show", "- Be brief\n\n", null],
  ])("is not a list that %s", async (_, top, earlier) => {
    expect((await write(top + OLD, { earlier })).text).toBe(`${top}## 1.3.0\n\n- New fix\n\n${OLD}`);
  });
});

test.each([
  ["* [FEATURE] A\n* [BUGFIX] B\n", "* [FEATURE] New\n* [REMOVED] Gone\n* [BUGFIX] Mended"],
  ["- **feat**: A\n- **fix**: B\n", "- **feat**: New\n- **removed**: Gone\n- **fix**: Mended"],
  ["  *) Feature: A\n  *) Bugfix: B\n", "  *) Feature: New\n  *) Removed: Gone\n  *) Bugfix: Mended"],
  ["- parser: A\n- Fix: B\n", "- New\n- Gone\n- Mended"],
])("beside %j, entries are labelled as in %j", async (old, expected) => {
  const entries = Object.entries({ added: "New", removed: "Gone", fixed: "Mended" }).map(([category, markdown]) => ({
    category,
    markdown,
  }));
  expect((await write(`## 1.2.0\n\n${old}${old}`, { entries })).section).toBe(`## 1.3.0\n\n${expected}`);
});
