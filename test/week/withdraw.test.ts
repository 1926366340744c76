import { expect, test } from "vitest";
import { withMark, withSectionFrom } from "../../src/files/changelog/released.ts";
import { startStage } from "../publish/stage.ts";

test("on GitHub: it waits for approval, marks all through a pull request, and a later patch of the old line is Latest", async () => {
  const { hosted, say, merge, commit } = await startStage([{}]);
  const { git } = hosted;
  hosted.addRelease({ tag_name: "v2.2.1", name: "v2.2.1" });
  await say("prepare");
  await say("approve 1");
  await merge();
  const notes = hosted.releases[1].body;

  expect((await say("withdraw v2.3.0")).replies.at(-1)).toContain("needs a release and a reason");
  expect((await say("withdraw v2.9: bad")).failure.fix).toContain("v2.3.0, v2.2.1");
  await say("withdraw 2.3.0: bad");
  expect((await say("withdraw v2.3.0: bad too", "test-writer", 2)).replies.at(-1)).toContain("already under way");
  await say("withdraw v2.3.0: it drops <rows>");
  expect(hosted.botComments(1).at(-1)).toMatch(
    /Withdraw acme\/widgets v2.3.0.*make v2.2.1 the Latest.*\+## .*\[YANKED\]/s,
  );
  expect([hosted.latest, hosted.releases[1].body]).toEqual(["v2.3.0", notes]);

  await say("approve 2");
  expect(hosted.botComments(1).at(-1)).toContain("**State:** withdrawn");
  expect(hosted.botComments(1).at(-1)).not.toContain("Approval will");
  expect([hosted.latest, git("tag")]).toEqual(["v2.2.1", "v2.2.1\nv2.3.0"]);
  expect(hosted.releases[1].body).toBe(`> [!CAUTION]\n> **This release is withdrawn:** it drops \\<rows>\n\n${notes}`);
  await merge();
  expect(git("show", "main:CHANGELOG.md")).toMatch(/^## \[2.3.0\] - [\d-]+ \[YANKED\]$/m);
  expect((await say("withdraw v2.3.0: again")).failure.problem).toBe("v2.3.0 is already withdrawn.");

  await commit("fix: keep rows (#30)", { "src/rows.js": "" });
  await say("hotfix #30 onto v2.2.1");
  await say("approve 1");
  await merge();
  expect(hosted.latest).toBe("v2.2.2");
});

test("it says when no release can become Latest, and a hotfix says that it is built on withdrawn code", async () => {
  const { hosted, say } = await startStage([{ publish: "direct" }]);
  hosted.addRelease({ tag_name: "v2.2.1", name: "v2.2.1" });
  hosted.latest = "v2.2.1";
  expect((await say("withdraw v2.2.1: bad")).proposal.warnings[0]).toContain(
    "No other GitHub release can become Latest",
  );
  await say("approve 1");
  expect((await say("hotfix #13")).proposal.warnings).toContain(
    "v2.2.1 was withdrawn, and this patch is built on its code.",
  );
});

test.each([
  ["CHANGES.rst", "1.1.0\n=====\n\n- B\n\n1.0.0\n=====\n", "1.1.0 [YANKED]\n==============\n\n- B\n\n1.0.0\n=====\n"],
  ["CHANGELOG.md", "\ufeff## 1.1.0 ##\r\n- B\r\n", "\ufeff## 1.1.0 [YANKED] ##\r\n- B\r\n"],
  ["CHANGELOG.md", "## 1.1.0 (yanked)\n- B\n", "## 1.1.0 (yanked)\n- B\n"],
  ["CHANGELOG.md", "## 1.1.0-rc.1\n- B\n", undefined],
])("the mark in %s: %j", async (path, before, after) =>
  expect((await withMark(path, Buffer.from(before), "1.1.0", "[YANKED]"))?.toString()).toBe(after),
);

test("a carried section keeps to version order, with its link and the file's line endings", async () => {
  const file = (...versions) =>
    Buffer.from(
      [
        ...versions.flatMap((version) => [`## [${version}]`, "", `- In ${version}`, ""]),
        ...versions.map((version) => `[${version}]: https://example.com/${version}`),
        "",
      ].join("\r\n"),
    );
  const which = { path: "CHANGELOG.md", version: "1.0.1", changes: [] };
  const carried = await withSectionFrom(file("1.0.1", "1.0.0"), file("1.1.0", "1.0.0"), which);
  expect(`${carried}`).toBe(`${file("1.1.0", "1.0.1", "1.0.0")}`);
  expect(await withSectionFrom(file("1.0.1"), carried, which)).toBe(carried);
});
