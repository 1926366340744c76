import { expect, test } from "vitest";
import {
  changelogEntries,
  disagreements,
  leftOut,
  renderNotes,
  writeChangelog,
  writeNotes,
} from "../../../agents/writing/index.ts";
import { inEnglish } from "../../helpers/release.ts";
import { changeOf, entryOf, jobFor, sampleRelease } from "./job.ts";

const URL = "https://github.com/acme/widgets";
const releaseOf = (changes, fields) => ({
  version: "1.1.0",
  tag: "v1.1.0",
  previous: { version: "1.0.0", tag: "v1.0.0", commit: "abc" },
  webUrl: URL,
  changes,
  ...fields,
});
const draftOf = (entries, skipped = []) => ({ entries, skipped });

async function ruleLines(changes, recentEntries = []) {
  const release = releaseOf(changes);
  const draft = await writeChangelog(jobFor({ release }, { survey: { recentEntries, described: [] } }));
  return changelogEntries(draft, release).map(({ markdown }) => markdown);
}

test("with no model, rules write notes that say what to do about a breaking change", async () => {
  const sample = await sampleRelease();
  const draft = await writeNotes(jobFor(sample));
  expect(draft).toMatchObject({ draftedBy: "rules", warnings: [] });
  expect(renderNotes(draft, sample.release).split("\n\n")).toEqual([
    "## Breaking changes",
    `- Rename the output option. Use \`--out-dir\` in place of \`--out\`. ([#3](${URL}/pull/3))`,
    "## Features",
    `- Add a CSV importer ([#1](${URL}/pull/1))`,
    "## Fixes",
    `- Stop a crash on empty tables ([#2](${URL}/pull/2))`,
    "## Contributors",
    "- Test Author",
    `**Full changelog:** ${URL}/compare/v1.0.0...v2.0.0\n`,
  ]);
});

test.each([
  [{ title: "handle <b> for @everyone" }, "Handle \\<b> for `@everyone` (#7)"],
  [{ title: "close a hole;", scope: "security", category: "security" }, "Close a hole (#7)"],
  [{ title: "useState works" }, "useState works (#7)"],
  [{ title: "accept tabs", scope: "parser" }, "parser: accept tabs (#7)"],
  [{ title: "Drop Node 18", breaking: true }, "**Breaking:** Drop Node 18 (#7)"],
  [{ title: "Stop a crash (fixes #3, #4)" }, "Stop a crash (#7)"],
  [{ title: "Stop a crash, closes #3" }, "Stop a crash (#7)"],
  [{ title: 'Revert "Add tabs (#3)"' }, 'Revert "Add tabs" (#7)'],
  [{ title: "Make #333 the colour of `(#1)`" }, "Make `#333` the colour of `(#1)` (#7)"],
  [{ id: "abc1234", pr: null, title: "A direct commit" }, "A direct commit"],
])("the rule-written line for %j", async (fields, line) =>
  expect(await ruleLines([changeOf("#7", fields)])).toEqual([line]),
);

test("rule-written lines copy the links, capitals and full stops of recent entries", async () => {
  const changes = [changeOf("#7", { title: "accept tabs" })];
  const linked = [`- fix one. ([#1](${URL}/pull/1))`, `- fix two. ([#2](${URL}/pull/2))`, "- Three"];
  expect(await ruleLines(changes, linked)).toEqual([`accept tabs. ([#7](${URL}/pull/7))`]);
  expect(await ruleLines(changes, ["Fix one (#1)"])).toEqual(["Accept tabs (#7)"]);
});

test("people are credited once, first-timers are marked, and bots and the authors of skipped changes are not", () => {
  const person = (name, login, fields) => ({ name, login, bot: false, firstTime: false, ...fields });
  const changes = [
    changeOf("#1", { authors: [person("Test Author", null), person("Test Bot", "helper[bot]", { bot: true })] }),
    changeOf("#2", { authors: [person("Test <b>Newcomer", null, { firstTime: true })] }),
    changeOf("#3", { authors: [person("Test Author", "tester")] }),
    changeOf("#4", { skipped: "documentation", authors: [person("Test Writer", null)] }),
  ];
  const notes = (fields) =>
    renderNotes(draftOf([{ section: "fixes", text: "A", changes: ["#1", "#2", "#3"] }]), releaseOf(changes, fields));
  expect(notes()).toContain("## Contributors\n\n- @tester\n- Test \\<b>Newcomer (first contribution)\n\n");
  expect(notes({ previous: null })).toContain(`Newcomer\n\n**Full changelog:** ${URL}/commits/v1.1.0`);
  expect(notes({ tag: "@acme/ui@1.1.0" })).toContain("compare/v1.0.0...%40acme/ui%401.1.0");
});

test("a direct commit is linked, and without a web address references are plain", () => {
  const changes = [changeOf("#1"), changeOf("abc1234", { commits: ["abc1234def"] })];
  const draft = draftOf([entryOf("Words", ["#1", "abc1234"])]);
  expect(renderNotes(draft, releaseOf(changes))).toContain(`[abc1234](${URL}/commit/abc1234def))`);
  expect(renderNotes(draft, releaseOf(changes, { webUrl: null }))).toBe("## Fixes\n\n- Words (#1, abc1234)\n");
});

const changes = ["#1", "#2", "#3", "#4", "#5"].map((id) => changeOf(id));
const skipped = [changeOf("#6", { skipped: "tests" }), changeOf("#7", { skipped: "chore" })];
const release = releaseOf([...changes, ...skipped]);
const notes = draftOf(
  [entryOf("a", ["#1"], { breaking: true }), entryOf("b", ["#2", "#4", "#7"])],
  [{ changes: ["#3", "#5"], reason: "internal" }],
);
const changelog = draftOf(
  [entryOf("a", ["#1", "#3", "#7"]), entryOf("b", ["#2"], { breaking: true })],
  [{ changes: ["#4", "#5"], reason: "minor" }],
);

test("every disagreement between the notes, the CHANGELOG and the version is named", () => {
  expect(inEnglish(disagreements(notes, changelog, release, { described: [] }))).toEqual([
    "In the notes but not in the CHANGELOG: #4.",
    "In the CHANGELOG but not in the notes: #3.",
    "Breaking in the notes but not in the CHANGELOG: #1.",
    "Breaking in the CHANGELOG but not in the notes: #2.",
    "Described as breaking, though 1.1.0 looks compatible with 1.0.0: #1, #2.",
  ]);
});

test("drafts that agree, with the help of what people wrote under Unreleased, raise nothing", () => {
  const rest = draftOf(notes.entries.slice(1));
  expect(disagreements(notes, rest, { ...release, version: "2.0.0" }, { described: ["#1", "#6"] })).toEqual([]);
});

test("the approver sees each skip that no writer brought back, with its reason", () => {
  expect(inEnglish(leftOut(notes, changelog, release)).map(({ id, reason }) => `${id} ${reason}`)).toEqual([
    "#3 not in the notes: internal",
    "#4 not in the CHANGELOG: minor",
    "#5 internal",
    "#6 tests",
  ]);
});
