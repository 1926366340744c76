import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inSyntaxOf } from "../../src/files/changelog/body.ts";
import { formatDateLike } from "../../src/files/changelog/dates.ts";
import { toRst } from "../../src/files/changelog/rst.ts";
import { FIX, write } from "./write.ts";

const OLD = "## 1.2.0\n\n- Old\n";
const NEW = "## 1.3.0\n\n- New fix\n\n";
const GROUPED = "## 1.2.0\n\n### Fixed\n\n- Old\n";
const SITE = "https://example.com/acme/widgets";

test("braces are escaped for MDX, except in code", () => {
  expect(inSyntaxOf({ syntax: "markdown", path: "a.mdx" }, "Add {id} and `{a}` if <3")).toBe(
    "Add \\{id\\} and `{a}` if \\<3",
  );
});

describe("the place", () => {
  test.each([
    ["nothing", ""],
    ["a BOM", "\ufeff"],
    ["front matter", "---\ntitle: Widgets 1.2.0\n---\n\n"],
    ["a title and a preamble", "# Changelog for v1.2\n\nWe follow SemVer 2.0.0.\n\n"],
    ["an insertion marker", "# Changelog\n\n<!-- insert releases here -->\n"],
    ["a heading in a code fence", "# Changelog\n\n```\n## 9.9.9\n## 1.0.0\n```\n\n"],
    ["a heading in a bullet", "# Changelog\n\n- Write\n  ## 1.0.0\n- ## Unreleased\n\n"],
    ["a heading in a comment", "<!--\n\n## 1.0.0\n\n-->\n\n"],
    ["a guide that names a version", "# Changelog\n\n## Upgrading to 1.0\n\nRead this.\n\n"],
    ["an empty Unreleased section", "## Unreleased\n\n"],
  ])("%s above the first release stays there, once", async (_, top) => {
    expect((await write(top + OLD)).text).toBe(top + NEW + OLD);
  });

  test("a backport goes in version order", async () => {
    const { text } = await write(`## 1.10.0\n\n- Later\n\n${OLD}`);
    expect(text).toBe(`## 1.10.0\n\n- Later\n\n${NEW}${OLD}`);
  });

  test("a version below all others goes last, above the footer", async () => {
    const { text } = await write("## 2.0.0\n\n- Later\n\n<!-- end -->\n");
    expect(text).toBe(`## 2.0.0\n\n- Later\n\n${NEW}<!-- end -->\n`);
  });

  test("a file that lists the oldest first grows at its end, and Unreleased stays last", async () => {
    const old = `## 1.1.0\n\n- Older\n\n${OLD}\n`;
    const { text } = await write(`${old}## Unreleased\n\n- Written`);
    expect(text).toBe(`${old}## 1.3.0\n\n- Written\n- New fix\n\n## Unreleased`);
  });

  test("a release follows its own candidates", async () => {
    const old = "## 1.3.0-rc.1\n\n- Old\n";
    expect((await write(old)).text).toBe(NEW + old);
  });

  test("a prerelease with a name of its own is not the release", async () => {
    const old = "## 1.3.0-nightly\n\n- Old\n";
    expect((await write(old)).text).toBe(NEW + old);
    expect((await write(old, { version: "1.3.0-nightly" })).edit).toBeNull();
  });

  test("the same release written twice changes nothing the second time", async () => {
    const again = await write((await write(`## Unreleased\n\n- Written\n\n${OLD}`)).text);
    expect(again).toMatchObject({ edit: null, warnings: [expect.stringContaining("already has a section for 1.3.0")] });
  });

  test("an ancestor's release of the same number is not this one", async () => {
    const old = `${OLD}\n## 1.1.0\n\n- Older\n\n## Gadgets 1.3.0 - 2014-07-02\n\n- Split off\n`;
    expect((await write(old)).text).toBe(NEW + old);
  });

  test("a title-only file takes Keep a Changelog's form", async () => {
    const top = "# Changelog\n\nSee [Keep a Changelog](https://keepachangelog.com/en/1.1.0/).\n";
    expect((await write(top)).text).toBe(`${top}\n## [1.3.0] - 2026-03-04\n\n### Fixed\n\n- New fix\n`);
  });

  test.each([
    [`# Changelog\n\nSee [the releases](${SITE}/releases).\n`, "points elsewhere"],
    [".. include:: ../NEWS.rst\n", "points elsewhere"],
    ["# Log\n\n## Spring\n\n- Tidied up\n", "no release headings"],
    ["This file is no longer maintained.\n\n## 1.0.0\n\n- Old\n", "no longer kept up"],
  ])("%j is left untouched, and the section is still offered", async (file, reason) => {
    const plan = await write(file);
    expect(plan).toMatchObject({ edit: null, warnings: [expect.stringContaining(reason)] });
    expect(plan.section).toContain("- New fix");
  });

  test("a file that lacks the previous release gets a warning", async () => {
    expect((await write("## 1.0.0\n\n- Old\n")).warnings).toEqual([expect.stringContaining("no section for 1.2.0")]);
  });
});

describe("the style", () => {
  test.each([
    ["## [1.2.0] - 2025-01-31 [YANKED]", "## [1.3.0] - 2026-03-04"],
    ['## v1.2.0 "Otter" (January 31st, 2025)', "## v1.3.0 (March 4th, 2026)"],
    ["## 1.2.0 (2025-01-31, last for Node 18)", "## 1.3.0 (2026-03-04)"],
    ["## Widgets 1.2.0 (31 Jan 2025) ##", "## Widgets 1.3.0 (4 Mar 2026) ##"],
    ["## 2025.01.31, Version 1.2.0", "## 2026.03.04, Version 1.3.0"],
    ["## [1.2.0/0.4.0] - 2025-01-31", "## [1.3.0] - 2026-03-04"],
    ["##1.2.0", "##1.3.0"],
    ["1.2.0 / 2025-01-31\n==================", "1.3.0 / 2026-03-04\n=================="],
    ['<a name="1.2.0"></a>\n# 1.2.0', '<a name="1.3.0"></a>\n# 1.3.0'],
    ["## Version 1.2.0\n\n_2025-01-31_", "## Version 1.3.0\n\n_2026-03-04_"],
    [`## [1.2.0](${SITE}/compare/v1.1.0..v1.2.0)`, `## [1.3.0](${SITE}/compare/v1.2.0..v1.3.0)`],
    [`## [1.2.0](${SITE}/milestone/7)`, "## 1.3.0"],
    ["v1.2.0 - January 31, 2025", "v1.3.0 - March 4, 2026"],
    ["**1.2.0**", "**1.3.0**"],
  ])("after %j comes %j", async (old, heading) => {
    expect((await write(`${old}\n\n* Old\n`)).text).toBe(`${heading}\n\n* New fix\n\n${old}\n\n* Old\n`);
  });

  test.each([
    ["Changes", "1.2.0  2025-01-31\n\t- Old\n", "1.3.0  2026-03-04\n\t- New fix\n\n"],
    ["History.rdoc", "=== 1.2.0\n\n* Old\n", "=== 1.3.0\n\n* New fix\n\n"],
    ["NEWS", "Changes in 1.2.0:\n\n  * Old\n", "Changes in 1.3.0:\n\n  * New fix\n\n"],
    [
      "CHANGES.rst",
      ".. _v1-2-0:\n\n=====\n1.2.0\n=====\n\n- Old\n",
      ".. _v1-3-0:\n\n=====\n1.3.0\n=====\n\n- New fix\n\n",
    ],
  ])("%s keeps its own form", async (path, old, added) => {
    expect((await write(old, { path })).text).toBe(added + old);
  });

  test.each([
    [["31/01/2025"], "04/03/2026"],
    [["02/01/2025", "12/25/2024"], "03/04/2026"],
    [["02/01/2025"], "2026-03-04"],
    [["2025-1-31"], "2026-3-4"],
    [["May 12, 2025", "Apr 02, 2025"], "Mar 04, 2026"],
    [["Friday, 31st of January 2025"], "Wednesday, 4th of March 2026"],
    [["2025年1月31日"], "2026年3月4日"],
  ])("dates like %j give %s", (samples, date) => expect(formatDateLike(samples, "2026-03-04")).toBe(date));

  test("where patches have their own heading level, a minor release takes a minor's", async () => {
    const { section } = await write(`### 1.2.1\n\n- Patch\n\n${OLD}`, { previousVersion: "1.2.1" });
    expect(section).toBe(NEW.trim());
  });

  test("category names, spacing and rules between releases are the file's own", async () => {
    const old = "## 1.2.0\n**🐛 Bug fixes:**\n+ A\n\n+ B\n\n---\n\n## 1.1.0\n**Features:**\n+ C\n";
    const entries = [...FIX, ...FIX, { category: "added", markdown: "X" }, { category: "removed", markdown: "Y" }];
    const added =
      "## 1.3.0\n**Features:**\n+ X\n\n**Removed:**\n+ Y\n\n**🐛 Bug fixes:**\n+ New fix\n\n+ New fix\n\n---\n\n";
    expect((await write(old, { entries })).text).toBe(added + old);
  });

  test("a Changesets file sorts entries by their bump", async () => {
    const entries = [...FIX, { category: "removed", markdown: "**Breaking:** X" }];
    const { section } = await write("## 1.2.0\n\n### Patch Changes\n\n- Old\n", { entries });
    expect(section).toBe("## 1.3.0\n\n### Major Changes\n\n- **Breaking:** X\n\n### Patch Changes\n\n- New fix");
  });

  test.each(["1.3", "2026.01.05", "1.3.0rc1"])(
    "the version %s and a bare #12 are written as they are",
    async (version) => {
      const { section } = await write(OLD, {
        version,
        entries: [{ category: "fixed", markdown: "Mend `a #12 b` #12 $&" }],
      });
      expect(section).toBe(`## ${version}\n\n- Mend \`a #12 b\` #12 $&`);
    },
  );

  test.each([
    ["Use `a_b`s ([#1](https://example.com/1))", "Use ``a_b``\\ s (`#1 <https://example.com/1>`__)"],
    ["**Breaking:** \\<b\\> \\*args, a\\|b &lt; name_ x_y", "**Breaking:** <b> \\*args, a\\|b < name\\_ x_y"],
  ])("%s becomes reStructuredText", (markdown, rst) => expect(toRst(markdown)).toBe(rst));
});

describe("old bytes", () => {
  const odd = "## 1.2.0\n\n- Caf\u00e9  \n\n\n  *\tOdd\n+ Odder";
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  test.each([
    ["CRLF", (text) => Buffer.from(crlf(text))],
    ["CR", (text) => Buffer.from(text.replaceAll("\n", "\r"))],
    ["Latin-1", (text) => Buffer.from(text, "latin1")],
    ["UTF-16", (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le")],
    ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("%s is kept, and new lines follow it", async (_, save) => {
    const { bytes } = await write(save(`# Log\n\n${odd}`), { entries: [] });
    expect(bytes).toEqual(save(`# Log\n\n## 1.3.0\n\n${odd}`));
  });

  test("whatever the file, no line is lost and a second run changes nothing", async () => {
    const lines = [
      "",
      "",
      "# Log",
      "## Unreleased",
      "## 1.2.0",
      "## 1.1.0",
      "## 2.0.0",
      "### Fixed",
      "Fixes:",
      "- A",
      "  - B",
    ];
    const more = [
      "- Nothing yet",
      "Text",
      "<!-- c -->",
      "---",
      "```\n## 1.0.0\n```",
      `[1.2.0]: ${SITE}/v1.2.0`,
      "</details>",
    ];
    const files = fc
      .array(fc.constantFrom(...lines, ...more), { maxLength: 14 })
      .map((parts) => `${parts.join("\n")}\n`);
    const check = async (file, earlier) => {
      const { text, warnings } = await write(file, { earlier });
      if (!text) return void expect(warnings).toHaveLength(1);
      const left = text.split("\n");
      // A pending heading that turns into the release's takes its empty form with it.
      const spare = ["## Unreleased", "### Fixed", "Fixes:", "- Nothing yet", "<!-- c -->", "---"];
      const mayGo = (line) => !line || (earlier.includes("1.2.0") && spare.includes(line));
      for (const line of file.split("\n").filter((line) => !mayGo(line)))
        expect(left.splice(left.indexOf(line), 1)).toEqual([line]);
      expect((await write(text)).edit).toBeNull();
    };
    await fc.assert(fc.asyncProperty(files, files, check), { seed: 1, numRuns: 500 });
  });
});

describe("Unreleased", () => {
  test.each(["[Unreleased]", "TBD", "dev", "Unreleased Changes", "Next release"])(
    "entries under %s move down word for word",
    async (name) => {
      const written = "Intro.\n\n* Written  by\n  a person\n\n  ```\n  ## 1.0.0\n  ```\n";
      const { text } = await write(`## ${name}\n\n${written}\n${OLD}`);
      expect(text).toBe(`## ${name}\n\n## 1.3.0\n\n${written}* New fix\n\n${OLD}`);
    },
  );

  test("moved and new entries share their category headings", async () => {
    const entries = [...FIX, { category: "added", markdown: "New feature" }];
    const { section } = await write(`## Unreleased\n\n### Bug fixes\n\n- Written\n\n${GROUPED}`, { entries });
    expect(section).toBe("## 1.3.0\n\n### Bug fixes\n\n- Written\n- New fix\n\n### Added\n\n- New feature");
  });

  test.each([
    "- Nothing yet!",
    "_No unreleased changes._",
    "* Your contribution here.",
    "- [Describe it.]",
    "<!-- Add here -->",
  ])("the placeholder %s stays", async (line) => {
    expect((await write(`## Unreleased\n\n${line}\n\n${OLD}`)).text).toBe(`## Unreleased\n\n${line}\n\n${NEW}${OLD}`);
  });

  test.each(["- Nothing is printed in quiet mode", "- No longer prints changes", "- None is accepted in `load`"])(
    "%s is no placeholder",
    async (line) => expect((await write(`## Unreleased\n\n${line}\n\n${OLD}`)).section).toContain(line),
  );

  test("a form of empty headings stays whole", async () => {
    const { text } = await write(`## Unreleased\n\n### Added\n\n### Fixed\n\n- Written\n\n${GROUPED}`);
    expect(text).toBe(
      `## Unreleased\n\n### Added\n\n### Fixed\n\n## 1.3.0\n\n### Fixed\n\n- Written\n- New fix\n\n${GROUPED}`,
    );
  });

  test("an entry that was there at the previous tag stays, with a warning", async () => {
    const earlier = `## Unreleased\n\n### Fixed\n\n- Held\n\n${GROUPED}`;
    const { text, warnings } = await write(earlier.replace("- Held", "- Written\n- Held"), { earlier });
    expect(text).toBe(
      `## Unreleased\n\n### Fixed\n\n- Held\n\n## 1.3.0\n\n### Fixed\n\n- Written\n- New fix\n\n${GROUPED}`,
    );
    expect(warnings).toEqual(['CHANGELOG.md: 1 entry stays under Unreleased, held back since v1.2.0 ("Held").']);
  });

  test("a reStructuredText version that says Unreleased becomes the release", async () => {
    const old = "Version 1.2.0\n-------------\n\nReleased 2025-01-31\n\n-   Old\n";
    const file = `Version 1.3.0\n-------------\n\nUnreleased\n\n-   Written\n\n${old}`;
    const { text } = await write(file, {
      path: "CHANGES.rst",
      earlier: file,
      entries: [{ category: "fixed", markdown: "`a`" }],
    });
    expect(text).toBe(`Version 1.3.0\n-------------\n\nReleased 2026-03-04\n\n-   Written\n-   \`\`a\`\`\n\n${old}`);
  });

  test.each(["1.2.1 - In progress", "1.2.1 (Next)", "1.2.1 (2026-XX-XX)", "1.2.1-dev"])(
    "%s becomes the release",
    async (title) => {
      const { text, warnings } = await write(`## ${title}\n\n- Written\n\n${OLD}`);
      expect(text).toBe(`## 1.3.0\n\n- Written\n- New fix\n\n${OLD}`);
      expect(warnings).toEqual([expect.stringContaining("becomes 1.3.0")]);
    },
  );

  test("a later version's section stays while its entries are held back", async () => {
    const top = "## 2.0.0 (unreleased)\n\n- Held\n\n";
    expect((await write(top + OLD, { earlier: top + OLD })).text).toBe(top + NEW + OLD);
  });
});

describe("a pending section that people wrote", () => {
  const dated = "## 1.2.0 (2025-01-31)\n\n- Old\n";
  const released = `## 1.3.0 (2026-03-04)\n\n- Written\n\n${dated}`;
  const date = async (file, earlier, more) => (await write(file, { earlier, entries: [], ...more })).text;

  test.each([
    "[1.x] (date goes here)",
    "1.3.x\n\nUnreleased",
    "1.x",
    "1.3.0\n\nWork in progress",
    "1.3.0 (PENDING)",
    "(PENDING)",
    "1.3.0",
    "1.3.0 - ReleaseDate",
    "Latest Changes",
    "x.y.z",
  ])("under %j gets its date, and no heading stays where the last release left none", async (title) => {
    expect(await date(`## ${title}\n\n- Written\n\n${dated}`, dated)).toBe(released);
  });

  test("a heading over a series of releases is not pending", async () => {
    expect(await date(`# 1.x\n\n${dated}`, dated)).toBe(`# 1.x\n\n## 1.3.0 (2026-03-04)\n\n${dated}`);
  });

  test.each(["## Unreleased\n\n", "## 1.x (unreleased)\n\n", "## Unreleased\n\n- Nothing yet!\n\n"])(
    "%j stays, as at the last release",
    async (left) => {
      const file = `${left.split("\n")[0]}\n\n- Written\n\n${dated}`;
      expect(await date(file, left + dated)).toBe(left + released);
    },
  );

  test("a form that does not stay loses its empty parts, and its link becomes the release's", async () => {
    const link = (label, range) => `[${label}]: ${SITE}/compare/${range}\n`;
    const [old, footer] = ["## [1.2.0]\n\n- Old\n\n", link("1.2.0", "v1.1.0...v1.2.0")];
    const form = "## [Unreleased]\n\n### Added\n\n<!-- Features -->\n\n### Fixed\n\n- Written\n\n";
    expect(await date(form + old + link("Unreleased", "v1.2.0...HEAD") + footer, old + footer)).toBe(
      `## [1.3.0]\n\n### Fixed\n\n- Written\n\n${old}${link("1.3.0", "v1.2.0...v1.3.0")}${footer}`,
    );
  });

  test("a date that follows the prose is set there", async () => {
    const section = (title, day) => `## ${title}\n\nThanks to Ann.\n\n_${day}_\n\n- Written\n\n`;
    const old = section("1.2.0", "2025-01-31");
    expect(await date(section("Unreleased", "2026-01-01") + old, old)).toBe(section("1.3.0", "2026-03-04") + old);
  });

  test("where categories are bullets, a new entry goes below its own", async () => {
    const { section } = await write("## 1.2.0\n\n* Bugfixes\n  * Old\n");
    expect(section).toBe("## 1.3.0\n\n* Bugfixes\n  * New fix");
  });
});

describe("link definitions", () => {
  const link = (label, from, to) => `[${label}]: ${SITE}/compare/${from}...${to}\n`;
  const [older, newer] = [link("1.2.0", "v1.1.0", "v1.2.0"), link("1.3.0", "v1.2.0", "v1.3.0")];
  const [old, added] = ["## [1.2.0]\n\n- Old\n\n", "## [1.3.0]\n\n- New fix\n\n"];

  test("a footer gains one, and Unreleased moves on", async () => {
    const { text } = await write(`## [Unreleased]\n\n${old}${link("unreleased", "v1.2.0", "HEAD")}${older}`);
    expect(text).toBe(`## [Unreleased]\n\n${added}${old}${link("unreleased", "v1.3.0", "HEAD")}${newer}${older}`);
  });

  test("an Unreleased link that compares something else stays", async () => {
    const branches = link("Unreleased", "main", "develop");
    expect((await write(`## [Unreleased]\n\n${old}${branches}${older}`)).text).toContain(branches + newer + older);
  });

  test("a rising footer gains it last", async () => {
    const file = `${old}## [1.1.0]\n\n${link("1.1.0", "v1.0.0", "v1.1.0")}${older}`;
    expect((await write(file)).text).toBe(added + file + newer);
  });

  test("where each release has its own, so does the new one", async () => {
    const file = `${old}${older}\n## [1.1.0]\n`;
    expect((await write(file)).text).toBe(`${added}${newer}\n${file}`);
  });

  test("a first release links to its tag", async () => {
    const file = `## [Unreleased]\n\n- Written\n\n[Unreleased]: ${SITE}/commits/main\n`;
    const { text } = await write(file, { previousVersion: null, entries: [] });
    expect(text).toBe(
      `${file.replace("- Written", "## [1.3.0] - 2026-03-04\n\n$&")}[1.3.0]: ${SITE}/releases/tag/v1.3.0\n`,
    );
  });
});
