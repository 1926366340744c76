import { expect, test } from "vitest";
import { readMessage } from "../../src/history/message.ts";
import { parseTitle } from "../../src/history/title.ts";
import { judge } from "./support.ts";

const judgeCommit = (text, more) => {
  const message = readMessage(text);
  return judge(message.title, { messages: [message], ...more });
};

test.each([
  ["SHOP-12 feat(ui)!: page", "page (SHOP-12)", "added", "ui", true],
  ["SHOP-12: fix: page", "page (SHOP-12)", "fixed", null, false],
  ["[SHOP-12][SHOP-13] ✨ page", "page (SHOP-12, SHOP-13)", "added", null, false],
  ["CU-86a1b2c feat!: page", "page (CU-86a1b2c)", "added", null, true],
  ["【feat】分页", "分页", "added", null, false],
  ["Draft: feat: page", "page", "added", null, false],
  ["Draft: keep unsent mail", "Draft: keep unsent mail", null, null, false],
  ["feat(breaking): page", "page", "added", "breaking", true],
  ["UTF-8 names are kept", "UTF-8 names are kept", null, null, false],
  ["[SHOP-12] Keep zeros", "[SHOP-12] Keep zeros", null, null, false],
  ["fix!(api): page", "page", "fixed", "api", true],
  ["fix（接口）！：分页", "分页", "fixed", "接口", true],
  ["♻️💥 page", "page", "refactoring", null, true],
  ["feat: :boom: page", "page", "added", null, true],
  ["feat: [BREAKING] page", "page", "added", null, true],
  ["feature/shop-12: feat!: page", "page (feature/shop-12)", "added", null, true],
  ["fix(api); page", "page", "fixed", "api", false],
  ["!feat: page", "page", "added", null, true],
  ["feat(api!): page", "page", "added", "api", true],
  ["fix(my name!): page", "page", "fixed", "my name", false],
  ["feat(api):! page", "page", "added", "api", true],
  ["fix(css): !important is kept", "!important is kept", "fixed", "css", false],
  [":alien: :boom: page", "page", null, null, true],
  [":has: is matched", ":has: is matched", null, null, false],
  ["Page by cursor (BREAKING)", "Page by cursor (BREAKING)", null, null, true],
  ["feat: page BREAKING CHANGE: no offset", "page BREAKING CHANGE: no offset", "added", null, true],
  ["fix: docs: page", "docs: page", "fixed", null, false],
])("%j reads as %j", (written, text, kind, scope, breaking) => {
  expect(parseTitle(written)).toMatchObject({ text, kind, scope, breaking });
});

test.each([
  ["Merge pull request #7 from a/topic\n\nfeat: a", "#7"],
  ["Merge branch 'topic' into 'main'\n\nfeat: a\n\nCloses #2\n\nSee merge request group/sub/b!7", "!7"],
  [
    "Merge branch '2-a' into 'main'\n\nResolve \"feat: a\"\n\nSee merge request https://gitlab.com/a/b/-/merge_requests/7",
    "!7",
  ],
  ["Merged in topic (pull request #7)\n\nfeat: a\n\n* wip\n\nApproved-by: Test Author", "#7"],
  ["Pull request #7: feat: a\n\nMerge in A/b from topic to main\n\n* commit '1a2b3c4':\n  wip", "#7"],
  ["Merged PR 7: feat: a\n\nRelated work items: #2", "!7"],
  ["Merge pull request 'feat: a' (#7) from topic into main", "#7"],
  ["Merge branch 'topic'\n\nfeat: a", null],
])("%j holds the title", (text, pull) => expect(readMessage(text)).toMatchObject({ title: "feat: a", pull }));

test.each([
  ["Keep the order of the columns in an export that is\nresumed (#4)\n\nMore.", / that is resumed \(#4\)$/],
  ["Keep the order of the columns in an exported file when it is opened with\nExcel", /with Excel$/],
  ["Keep the order of col… (#4)\n\n…umns\n\nMore.", /of columns \(#4\)$/],
  ["Keep zeros\nThey were lost.", /^Keep zeros$/],
  ["Keep the order of the columns in an export that has been resumed\n- and rows", /resumed$/],
])("the subject of %j is whole", (text, subject) => expect(readMessage(text).subject).toMatch(subject));

test.each([
  [
    "BREAKING-CHANGE: a is gone.\n\nUse b.\n\nBefore: `a()`\n\nRefs: #2\nSigned-off-by: T <t@example.com>",
    ["a is gone. Use b. Before: `a()`"],
  ],
  ["BREAKING CHANGES:\n\n* a is gone\n* b is gone\n\nCo-authored-by: T <t@example.com>", ["a is gone; b is gone"]],
  ["BREAKING CHANGE: a is gone\nBREAKING CHANGE: so is b", ["a is gone", "so is b"]],
  ["BREAKING CHANGE: write\n\n```js\nb();\n```", ["write `b();`"]],
  ["breaking change: a is gone", ["a is gone"]],
  ["**Breaking changes:** a is gone", ["a is gone"]],
  ["BREAKING CHANGE：旧接口已删除", ["旧接口已删除"]],
  ["BREAKING CHANGE: None of the old flags work", ["None of the old flags work"]],
  ["BREAKING CHANGE: No longer reads a", ["No longer reads a"]],
  ["BREAKING CHANGE a is gone", ["a is gone"]],
  ["BREAKING CHANGE - a is gone", ["a is gone"]],
  ["⚠️ BREAKING CHANGE: a is gone", ["a is gone"]],
  ["It is no\nBREAKING CHANGE since a works", []],
  ["BREAKING CHANGE footers were lost", []],
  ["BREAKING CHANGE: N/A", []],
  ["BREAKING CHANGE: no breaking changes.", []],
  ["BREAKING CHANGES:\n\n- none", []],
  ["This is not a\nbreaking change: a still works", []],
  ["## Breaking changes\n\n## Tests", []],
  ["- [ ] Breaking change: needs a major", []],
  ["They write:\n\n> BREAKING CHANGE: theirs", []],
  ["```\nBREAKING CHANGE: an example\n```", []],
  ["```\n\nBREAKING CHANGE: after a stray fence", ["after a stray fence"]],
  ["<details>\nBREAKING CHANGE: theirs\n</details>\n\nBREAKING CHANGE: ours", ["ours"]],
])("the body %j breaks %j", (body, breaks) => {
  expect(readMessage(`fix: a\n\n${body}`).breaks).toEqual(breaks);
  expect(readMessage(`fix: a\r\n\r\n${body.replaceAll("\n", "\r\n")}\r\n`).breaks).toEqual(breaks);
});

test.each([
  ["fix(deps): update a to v2\n\nBREAKING CHANGE: theirs", "renovate[bot]", false],
  ["Update a to v2\n\n### Release Notes\n\n* feat!: theirs", "Test Author", false],
  ["Bump a to 2.0\n\nFrom their changelog:\n\nBREAKING CHANGE: theirs", "Test Author", false],
  ["chore(deps): update a to v2\n\nBREAKING CHANGE: needs Node 20", "Test Author", true],
  ["feat: a\n\nBREAKING CHANGE: ours", "copilot-swe-agent[bot]", true],
])("%j by %s is breaking: %s", (text, author, breaking) => {
  expect(judgeCommit(text, { author, paths: ["chart/values.yaml"] }).breaking).toBe(breaking);
});

test.each([
  ["[no changelog] fix: a", "marked [no changelog]"],
  ["fix: a\n\n#skip-changelog", "marked #skip-changelog"],
  ["fix: a (skip changelog)", "marked (skip changelog)"],
  ["fix: a\n\nOnly on staging. [skip changelog]", "marked [skip changelog]"],
  ["fix: a\n\nChangelog: skip", "marked Changelog: skip"],
  ["fix: a\n\nWrite [skip changelog] in a title to leave it out.", null],
  ["fix: honour `[skip changelog]` in titles", null],
])("%j is skipped as %s", (text, skipped) => expect(judgeCommit(text).skipped).toBe(skipped));

test("a squash gives entries to what its title does not cover, and none to its afterthoughts", () => {
  const commits = ["feat: add pages", "fix: lint", "fix: address review", "test: pages", "fix(csv): keep zeros"];
  const list = [...commits, "refactor!: drop offset\n\nBREAKING CHANGE: use cursor", "tidy"].map((each) => `* ${each}`);
  expect(judgeCommit(["feat: page long lists (#3)", ...list].join("\n\n"))).toMatchObject({
    breaking: true,
    parts: [
      { title: "page long lists", category: "added", breaking: false },
      { title: "keep zeros", scope: "csv", category: "fixed", breaking: false },
      { title: "drop offset", breaking: true, advice: "use cursor" },
    ],
  });
});

test("a chore that squashes a feature is that feature, unless it touches no code", () => {
  const text = "chore: sprint 12 (#3)\n\n* feat: dark mode\n\n* ci: cache";
  expect(judgeCommit(text)).toMatchObject({ category: "added", skipped: null, parts: [{ title: "dark mode" }] });
  expect(judgeCommit(text, { paths: ["docs/a.md"] }).skipped).toBe("chore");
});

test.each([
  ["Breaking Changes: None for existing users", false],
  ["Breaking Changes: None\nTesting: by hand", false],
  ["Breaking Changes: ❌ None", false],
  ["Breaking changes: 0", false],
  ["BREAKING CHANGE: (none)", false],
  ["BREAKING CHANGE(api): ids are text", true],
  ["> [!WARNING]\n> BREAKING CHANGE: ids are text", true],
  ["Breaking changes: this is backwards compatible", false],
  ["Breaking change:\n- [ ] Yes\n- [x] No", false],
  ["- [x] 🐛 Bug fix\n- [ ] feat: A feature\n- [ ] 💥 Breaking change", false],
  ["- [x] Breaking changes are documented", false],
  ["- ✨ Cleaner output\n- 🔒 No security impact", false],
  ["Breaking change:\n- [x] Yes\n- [ ] No", true],
  ["- [ ] Bug fix\n- [x] Breaking change (fix or feature that changes behaviour)", true],
  ["BREAKING CHANGE: `None` return values are gone", true],
  ["BREAKING CHANGE: 0.5 is no longer rounded up", true],
])("a fix with the body %j is one fix, and breaking: %s", (body, breaking) => {
  const meaning = judgeCommit(`fix: trim ids\n\n${body}`);
  expect(meaning).toMatchObject({ category: "fixed", breaking });
  expect(meaning.parts).toBeUndefined();
});

test.each([
  ["Release 1.1.0\n\n* Add coupons\n\n* Fix rounding\n\n* Add tests", ["Add coupons", "Fix rounding"]],
  ["Fix typo\n\n* Fix typo\n\n* Fix the example\n\n* Fix crash on an empty cart", ["Fix crash on an empty cart"]],
  ["Feature/w 12\n\n* feat: coupons\n\n* wip", ["coupons"]],
  ["Release 1.1.0\n\n### Added\n- Add coupons\n- Add gift cards", undefined],
])("the squash %j has the entries %j", (text, titles) =>
  expect(judgeCommit(text).parts?.map(({ title }) => title)).toEqual(titles),
);

test("the release notes below a feature's title are its own, though it sounds like an update", () => {
  expect(judgeCommit("feat: upgrade the API to v2\n\n## Release Notes\n\nBREAKING CHANGE: no offset").breaking).toBe(
    true,
  );
});

test("examples in the message of a change to the docs are no commits", () => {
  const text = "docs: explain titles\n\nExamples:\n\n* feat: add a thing\n* feat!: drop a thing";
  expect(judgeCommit(text, { paths: ["CONTRIBUTING.md"] })).toMatchObject({
    breaking: false,
    skipped: "documentation",
  });
});

test("advice goes on past a line that names an option", () => {
  const { breaks } = readMessage(
    "feat: a\n\nBREAKING CHANGE: Options:\npage-size: now limit\nsigned-off-by: T <t@example.com>",
  );
  expect(breaks).toEqual(["Options: page-size: now limit"]);
});

test("a title that gives no category takes that of its commits", () => {
  expect(judgeCommit("Coupon codes\n\n* feat: coupon codes\n\n* fix: lint")).toMatchObject({ category: "added" });
});

test("a commit that its own squash reverts says nothing, unless it is then applied again", () => {
  const squash = (...commits) => judgeCommit(["fix: pad dates", "feat!: page", ...commits].join("\n\n* "));
  expect(squash('Revert "feat!: page"')).toEqual(judgeCommit("fix: pad dates"));
  expect(squash('Revert "feat!: page"', 'Reapply "feat!: page"').breaking).toBe(true);
  expect(squash('Revert "feat!: page"', 'Revert "Revert "feat!: page""').breaking).toBe(true);
});

test("a break that a person adds to a bot's update counts", () => {
  const text =
    "fix(deps): update got to v2\n\n* fix(deps): update got to v2\n\n* feat!: require Node 20\n\nCo-authored-by:";
  const by = (helper) => judgeCommit(`${text} ${helper} <a@example.com>`, { author: "renovate[bot]" }).breaking;
  expect([by("Test Person"), by("renovate[bot]")]).toEqual([true, false]);
});

test.each(["Changelog-None", "```release-note\nNONE\n```"])("%j asks for no entry", (marker) =>
  expect(judgeCommit(`fix: a banner\n\n${marker}`).skipped).toMatch(/none/i),
);
