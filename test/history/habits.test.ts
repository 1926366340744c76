import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { judge, listed, propose, readRelease, released } from "./support.ts";

const FILES = {
  docs: "docs/a.md",
  ci: ".github/workflows/a.yml",
  test: "test/a.js",
  "chore(deps)": "package-lock.json",
};
let count = 0;
function commit(repo, ...messages) {
  for (const message of messages) repo.commit(message, { [FILES[message.split(":")[0]] ?? "src/a.js"]: `${count++}` });
}

const PAST = [
  "fix(csv): keep zeros (#1)",
  "docs: explain sorting (#2)",
  "ci: cache modules (#3)",
  "chore(deps): bump left-pad to 2.0.0 (#4)",
  "docs: list the flags (#5)",
  "perf: read rows lazily (#6)",
];
const NOW = [
  "docs: add a guide (#11)",
  "ci: run on Windows (#12)",
  "fix(cli): trim ids (#13)",
  "chore(deps): bump tar to 7.0.0 (#14)",
];

function project(section, { past = PAST, now = NOW, settings, save = (text) => text } = {}) {
  const repo = released("v1.0.0", settings && { ".github/slipway.yml": settings });
  commit(repo, ...past);
  repo.git(
    "tag",
    "v1.0.1",
    repo.commit("Release 1.0.1", { "CHANGELOG.md": save(`# Changelog\n\n## 1.0.1\n\n${section}\n`) }),
  );
  commit(repo, ...now);
  return repo;
}

const FIXES = "### Bug Fixes\n\n* **csv:** keep zeros (#1)";
const DOCS = "### 📚 Documentation\n\n* explain sorting (#2)\n* list the flags (#5)";
const DEPS = "### Dependencies\n\n* **deps:** bump left-pad to 2.0.0 (#4)";
const titlesIn = async (repo, query = {}) => listed(await readRelease(repo.dir, query));

test.each([
  ["LF", (text) => text],
  ["a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("what a changelog with %s has listed is listed, under its headings and in its style", async (_, save) => {
  const faster = "### Performance\n\n* read rows lazily (#6)";
  const repo = project([FIXES, faster, DEPS, DOCS].join("\n\n"), {
    now: [...NOW, "perf: skip blank rows (#15)"],
    save,
  });
  const { version, changelog, notes } = await propose(repo);
  expect(version).toBe("1.0.2");
  expect(changelog.section.split(/\s*\n/).filter(Boolean)).toEqual([
    "## 1.0.2",
    "### Bug Fixes",
    "* **cli:** trim ids (#13)",
    "### Performance",
    "* skip blank rows (#15)",
    "### Dependencies",
    "* **deps:** bump tar to 7.0.0 (#14)",
    "### 📚 Documentation",
    "* add a guide (#11)",
  ]);
  expect(notes.markdown).toContain("## Other changes\n\n- add a guide (#11)");
});

test.each([
  ["- *(csv)* keep zeros", "- *(cli)* trim ids"],
  ["- [csv] Keep zeros", "- [cli] Trim ids"],
  ["- fix(csv): keep zeros", "- fix(cli): trim ids"],
  ["- Keep zeros", "- Trim ids"],
])("after %j comes %j", async (old, line) => {
  expect((await propose(project(old))).changelog.section).toContain(`\n${line} (#13)`);
});

test.each([
  ["only news", FIXES, []],
  ["titles without numbers", "- Keep zeros\n- Explain sorting\n- List the flags", ["add a guide"]],
  ["other words under a heading", "### Docs\n\n- How rows are ordered\n- A reference", ["add a guide"]],
  ["them in its credits", `${FIXES}\n\n### New Contributors\n\n- @a in #2\n- @b in #5`, []],
  ["one of two", "- Keep zeros (#1)\n- Explain sorting (#2)", []],
])("a changelog with %s adds %j", async (_, section, more) => {
  expect(await titlesIn(project(section))).toEqual([...more, "trim ids"]);
});

test("a project that lists everything lists a kind that it has not had yet, but no release commit", async () => {
  const repo = project(PAST.map((title) => `- ${title}`).join("\n"), {
    now: ["fix: a", "test: b", "chore: release 1.0.2"],
  });
  expect(await titlesIn(repo)).toEqual(["a", "b"]);
});

test("a heading for breaking changes gets those, and no others of their kind", async () => {
  const past = [
    PAST[0],
    "refactor!: drop the cache (#7)",
    "refactor: split the reader (#8)",
    "refactor: split it again (#9)",
  ];
  const now = [NOW[2], "feat!: sort by date (#15)", "refactor: split the writer (#16)"];
  const old = ["### Breaking Changes\n\n* drop the cache (#7)", FIXES, "### Internal\n\n* split the reader (#8, #9)"];
  const { changelog } = await propose(project(old.join("\n\n"), { past, now }));
  expect(changelog.section.split(/\s*\n/).filter(Boolean).slice(1)).toEqual([
    "### Breaking Changes",
    "* sort by date (#15)",
    "### Bug Fixes",
    "* **cli:** trim ids (#13)",
    "### Internal",
    "* split the writer (#16)",
  ]);
});

test("listed documentation is no reason to release, but a listed update is", async () => {
  const repo = project(`${DOCS}\n\n${DEPS}`, { now: [NOW[0]] });
  expect((await readRelease(repo.dir, {})).nothingToRelease).toBe(true);
  expect(await titlesIn(repo, { version: "patch" })).toEqual(["add a guide"]);
  commit(repo, NOW[3]);
  expect(await readRelease(repo.dir, {})).toMatchObject({ nothingToRelease: false, version: "1.0.2" });
});

test("a project that gives each squash one line gets one", async () => {
  const squash = (title, number) => `${title} (#${number})\n\n* fix: close handle ${number}`;
  const options = { past: [squash("feat: sort", 1), squash("feat: filter", 2)], now: [squash("feat: group", 3)] };
  const partsAfter = async (section) => (await readRelease(project(section, options).dir, {})).changes[0].parts;
  expect(await partsAfter("- Sort (#1)\n- Filter (#2)")).toBeUndefined();
  expect(await partsAfter("- Sort (#1)\n- Filter (#2)\n- Close handle (#2)")).toHaveLength(2);
});

test("the settings overrule the habit, and a service releases an update", async () => {
  const settings = "changes:\n  include: deps\n  exclude: [Documentation]\n";
  expect(await titlesIn(project(DOCS, { settings }))).toEqual(["trim ids", "bump tar to 7.0.0"]);
  const alone = await readRelease(project(FIXES, { settings, now: [NOW[3]] }).dir, {});
  expect(alone).toMatchObject({ nothingToRelease: false, version: "1.0.2" });
});

test("an excluded kind goes whatever its prefix, unless it is breaking or mends a vulnerability", async () => {
  const now = ["fix(deps): update a to v2", "fix(deps)!: update b to v2", "fix(deps): update c for CVE-2026-1"];
  const repo = project(FIXES, { settings: "changes: { exclude: [dependencies] }", now });
  expect(await titlesIn(repo)).toEqual(["update b to v2", "update c for CVE-2026-1"]);
});

test("an unknown kind is an error that names the known ones", async () => {
  const repo = project(FIXES, { settings: "changes: { include: [dependency-bumps] }" });
  const { stderr } = await slipway(["prepare", "--repo", repo.dir, "--no-model", "--no-tests"]);
  expect(stderr).toMatch(/changes\.include.*must be one of documentation, dependencies/s);
});

/** The section that follows one whose entries `write` made, for a pull request and a direct commit. */
async function sectionAfter(write) {
  const repo = released();
  repo.git("remote", "add", "origin", "https://github.com/a/b.git");
  const old = write(repo.commit("fix: keep zeros (#1)"), repo.commit("fix: keep blanks"));
  repo.git("tag", "v1.0.1", repo.commit("Release 1.0.1", { "CHANGELOG.md": `## 1.0.1\n\n${old}\n` }));
  const shas = [repo.commit("fix: trim ids (#2)"), repo.commit("fix: trim names")];
  return { section: (await propose(repo)).changelog.section, shas };
}
const linked = (sha) => `([${sha.slice(0, 8)}](https://github.com/a/b/commit/${sha}))`;
const bare = (sha) => `(${sha.slice(0, 7)})`;

test.each([
  ["always, with a link", (sha) => ` ${linked(sha)}`, linked],
  ["for want of a pull request", () => "", bare],
])("commits are cited as before: %s", async (_, ofPull, ofCommit) => {
  const { section, shas } = await sectionAfter((a, b) => `- keep zeros (#1)${ofPull(a)}\n- keep blanks ${ofCommit(b)}`);
  expect(section).toContain(`- trim ids (#2)${ofPull(shas[0])}\n- trim names ${ofCommit(shas[1])}`);
});

test("a scope that a heading stands for is left out as before, and others are kept", async () => {
  const updates = ["a", "b", "c"].map((name, n) => `bump lib-${name} to 2.0.0 (#${n + 4})`);
  const fixes = ["keep zeros (#1)", "keep blanks (#2)", "keep rows (#3)", "keep cells (#9)"];
  const past = [...fixes.map((fix) => `fix(csv): ${fix}`), ...updates.map((update) => `chore(deps): ${update}`)];
  const old = [
    "### Fixed",
    ...fixes.map((fix) => `- **csv:** ${fix}`),
    "### Dependencies",
    ...updates.map((update) => `- ${update}`),
  ];
  const { section } = (await propose(project(old.join("\n"), { past }))).changelog;
  expect(section.match(/^- .*/gm)).toEqual(["- **cli:** trim ids (#13)", "- bump tar to 7.0.0 (#14)"]);
});

const SORTED = ["feat: sort rows (#1)", "feat: hide rows (#2)", "fix: keep zeros (#3)", "fix: pad dates (#4)"];
const linesAfter = async (section) => {
  const repo = project(section, { past: SORTED, now: ["fix: trim ids (#11)", "feat: export rows (#12)"] });
  return (await propose(repo)).changelog.section.split(/\n+/).slice(1);
};

test("headings of any name are used where each has kept to one category", async () => {
  const german = "### Neu\n\n- Sort rows (#1)\n- Hide rows (#2)\n\n### Behoben\n\n- Keep zeros (#3)\n- Pad dates (#4)";
  expect(await linesAfter(german)).toEqual(["### Neu", "- Export rows (#12)", "### Behoben", "- Trim ids (#11)"]);
  const areas = "### Grid\n\n- Sort rows (#1)\n- Keep zeros (#3)\n\n### View\n\n- Hide rows (#2)\n- Pad dates (#4)";
  expect(await linesAfter(areas)).toEqual(["- Export rows (#12)", "- Trim ids (#11)"]);
});

test.each([
  ["documentation", "chore: update the README", "README.md"],
  ["CI", "chore(ci): cache modules", ".github/workflows/a.yml"],
  ["dependencies", "build(deps): bump actions/checkout from 4 to 5", ".github/workflows/a.yml"],
])("to include %s is to include %j", (topic, title, path) => {
  expect(judge(title, { paths: [path], choices: { include: [topic] } })).toMatchObject({ skipped: null, wanted: true });
  expect(judge(title, { paths: [path], choices: { include: ["tests"] } }).skipped).not.toBeNull();
});
