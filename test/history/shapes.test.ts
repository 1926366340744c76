// Histories as people write them, through the built program.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { peopleAmong } from "../../src/history/authors.ts";
import { slipway } from "../helpers/cli.ts";
import { onBranch, propose, readRelease, released } from "./support.ts";

function after(...messages) {
  const repo = released();
  for (const message of messages) repo.commit(message);
  return repo;
}

/** The version, and the notes' lines without the SHAs that they cite. */
async function outcome(repo) {
  const { version, notes } = await propose(repo);
  const lines = notes.markdown.split("## Contributors")[0].match(/(?<=^- ).*/gm) ?? [];
  return [version, ...lines.map((line) => line.replace(/ \(\w{7}(, \w{7})*\)$/, ""))];
}

const logOf = (...subjects) =>
  subjects
    .map((subject, n) => `commit ${`${n}`.repeat(40)}\nAuthor: T <t@example.com>\nDate:   Jan 5\n\n    ${subject}\n`)
    .join("\n");

test.each([
  [["[W-7] feat!: sort by date (#3)"], "2.0.0", "Sort by date (W-7) (#3)"],
  [["Merged in w-7 (pull request #3)\n\nfeat: sort by date\n\nApproved-by: Test Author"], "1.1.0", "Sort by date (#3)"],
  [["refactor!(cli): rename flags (#3)"], "2.0.0", "cli: rename flags (#3)"],
  [["feat: sort (#3)\n\nBreaking Change: Ties move."], "2.0.0", "sort. Ties move. (#3)"],
  [[":sparkles: :boom: Sort by date (#3)"], "2.0.0", "Sort by date (#3)"],
  [["feat：按日期排序 (#3)"], "1.1.0", "按日期排序 (#3)"],
  [["fix: keep zeros (#3)\n\nBREAKING CHANGE: None, ids still parse."], "1.0.1", "Keep zeros (#3)"],
  [["fix: keep zeros (#3)", "feat: a test page [skip changelog] (#4)"], "1.0.1", "Keep zeros (#3)"],
  [
    ["feat: new flags (#3)\n\nBREAKING CHANGE: Rename:\n\n- `a` to `b`\n- `c` to `d`"],
    "2.0.0",
    "New flags. Rename: `a` to `b`; `c` to `d` (#3)",
  ],
  [["feat: add `-h`", "feat: add `-H`"], "1.1.0", "Add `-h`", "Add `-H`"],
  [["feat: sort by date", "feat: sort by date", "feat: Sort by date."], "1.1.0", "Sort by date"],
  [
    ["fix: keep the zeros at the start of an id that was read from\na sheet\n\nMore."],
    "1.0.1",
    "Keep the zeros at the start of an id that was read from a sheet",
  ],
  [
    [`Squashed commit of the following:\n\n${logOf("Fix lost zeros", "wip", "feat: sort by date")}`],
    "1.1.0",
    "Sort by date",
    "Fix lost zeros",
  ],
  [
    ["fix: keep zeros (#7)", "fix: trim ids (#8)", "feat: sort by date (#7)"],
    "1.1.0",
    "Sort by date (#7)",
    "Keep zeros (#7)",
    "Trim ids (#8)",
  ],
  [["Fix data loss on flaky connections (#3)"], "1.0.1", "Fix data loss on flaky connections (#3)"],
  [
    ["Pinned rows stay on top (#3)", "Inline forms save (#4)"],
    "1.0.1",
    "Pinned rows stay on top (#3)",
    "Inline forms save (#4)",
  ],
  [
    ["feat: sort by date (#3)\n\n* fix: keep zeros\n\n* feat!: drop `--old`"],
    "2.0.0",
    "Drop `--old` (#3)",
    "Sort by date (#3)",
    "Keep zeros (#3)",
  ],
])("%j gives %s", async (messages, ...expected) => expect(await outcome(after(...messages))).toEqual(expected));

test.each([
  [
    "Merge branch 'topic' into 'main'\n\nSort by date\n\nBREAKING CHANGE: Ties move.\n\nSee merge request a/b!31",
    "2.0.0",
    "Sort by date. Ties move. (!31)",
  ],
  ["Merged PR 31: feat: sort by date", "1.1.0", "Sort by date (!31)"],
  ["feat: sort by date", "1.1.0", "Sort by date"],
])("the merge %j speaks for its branch", async (message, ...expected) => {
  const repo = released();
  onBranch(repo, "topic", "main", () => repo.commit("first try"));
  repo.git("merge", "-q", "--no-ff", "topic", "-m", message);
  expect(await outcome(repo)).toEqual(expected);
});

test.each([
  ["that lists them", "Release 2.0.0 (#4)\n\n* feat!: sort (#2)\n\n* fix: trim ids (#3)", { VERSION: "2.0.0" }],
  ["that has their files", "Release 2.0.0 (#4)", {}],
])("commits that were released as a squash %s are not listed again", async (_, message, files) => {
  const repo = released();
  onBranch(repo, "develop", "main", () => [repo.commit("feat!: sort (#2)"), repo.commit("fix: trim ids (#3)")]);
  repo.git("merge", "--squash", "develop");
  repo.git("tag", "v2.0.0", repo.commit(message, files));
  repo.git("switch", "-q", "develop");
  repo.commit("fix: keep zeros (#5)");
  expect(await outcome(repo)).toEqual(["2.0.1", "Keep zeros (#5)"]);
});

test("so are those of a bare squash onto a branch that had moved on, but not a later change to their files", async () => {
  const repo = released();
  onBranch(repo, "develop", "main", () => [
    repo.commit("feat!: sort", { "a.js": "1" }),
    repo.commit("fix: trim ids", { "b.js": "1" }),
    repo.commit("fix: trim names", { "b.js": "2" }),
  ]);
  repo.commit("docs: add a guide", { "README.md": "1" });
  repo.git("merge", "--squash", "develop");
  repo.git("tag", "v2.0.0", repo.commit("Merged PR 4: Sprint 12", {}));
  repo.git("switch", "-q", "develop");
  repo.commit("fix: keep zeros (#5)", { "b.js": "3" });
  expect(await outcome(repo)).toEqual(["2.0.1", "Keep zeros (#5)"]);
});

test.each([
  ["on that branch", (repo) => repo.git("switch", "-q", "develop"), "Release 2.0.0"],
  ["once it is merged", (repo) => repo.git("merge", "-q", "--no-edit", "develop"), "Release 2.0.0"],
  [
    "in its next squash",
    (repo) => repo.commit("Release (#9)\n\n* feat!: sort\n\n* fix: trim ids\n\n* fix: keep zeros"),
    "Release (#4)\n\n* feat!: sort\n\n* fix: trim ids",
  ],
])("nor are those of a squash that also set the version, %s", async (_, goOn, message) => {
  const repo = released();
  onBranch(repo, "develop", "main", () => [repo.commit("feat!: sort"), repo.commit("fix: trim ids")]);
  repo.git("merge", "--squash", "develop");
  repo.git("tag", "v2.0.0", repo.commit(message, { VERSION: "2.0.0\n" }));
  onBranch(repo, "later", "develop", () => repo.git("branch", "-f", "develop", repo.commit("fix: keep zeros")));
  goOn(repo);
  expect(await outcome(repo)).toEqual(["2.0.1", expect.stringMatching(/^Keep zeros/)]);
});

test("a hotfix that cites the same issue is no backport of other work", async () => {
  const repo = after("feat: export to PDF (#12)");
  onBranch(repo, "hotfix", "v1.0.0", () => repo.git("tag", "v1.0.1", repo.commit("fix: crash in export (#12)")));
  expect(await outcome(repo)).toEqual(["1.1.0", "Export to PDF (#12)"]);
});

test("a revert that refers to a commit, and goes back to only some of its code, leaves it listed", async () => {
  const repo = released();
  const sha = repo.commit("feat: dark mode", { "dark.js": "1", "theme.js": "dark" });
  repo.commit(`revert: start light again\n\nRefs: ${sha}`, { "theme.js": "light" });
  expect((await outcome(repo)).slice(0, 2)).toEqual(["1.1.0", "Dark mode"]);
});

test("a title that was cut before its number is taken whole from the first commit", async () => {
  const repo = after("fix: keep the zeros of an… (#3)\n\n* fix: keep the zeros of an id\n\n* wip");
  expect(await outcome(repo)).toEqual(["1.0.1", "Keep the zeros of an id (#3)"]);
});

test("a revert finds its commits in a Refs footer", async () => {
  const repo = after("fix: keep zeros (#2)");
  const shas = [repo.commit("feat: a"), repo.commit("feat: b")];
  repo.commit(`revert: too early\n\nRefs: ${shas.map((sha) => sha.slice(0, 8)).join(", ")}`);
  expect(await outcome(repo)).toEqual(["1.0.1", "Keep zeros (#2)"]);
});

test.each([
  ["Back out sorting\n\nIt is slow.\n\nThis reverts commit SHA.", []],
  ['[W-7] Revert "feat: sort by date"', []],
  ["Revert SHA", []],
  ['Back out "feat: sort by date"', []],
  ['chore: revert "feat: sort by date" (#4)', []],
  ["fix: revert sorting\n\nIt is slow. This reverts commit\nSHA.", []],
  ["Sorting is slow\n\nThis reverts commit SHA (feat: sort by date, 2026-01-01).", []],
  ["fix: sort lazily\n\nThis reverts commit SHA and sorts on demand.", ["Sort by date", "Sort lazily"]],
])("after a feature, %j leaves %j", async (message, left) => {
  const repo = after("fix: keep zeros (#2)");
  repo.commit(message.replace("SHA", repo.commit("feat: sort by date")));
  expect((await outcome(repo)).slice(1).sort()).toEqual(["Keep zeros (#2)", ...left]);
});

test("a bot that quotes an upstream break makes no major", async () => {
  const repo = after("fix: keep zeros (#2)");
  const message = "chore(deps): update base to v2 (#3)\n\nBREAKING CHANGE: no shell";
  repo.commit(message, { Dockerfile: "FROM base:2" }, "--author", "renovate[bot] <bot@example.com>");
  expect(await outcome(repo)).toEqual(["1.0.1", "Keep zeros (#2)"]);
});

test.each([
  ["pyproject.toml", (name, version) => `[project]\nname = "${name}"\nversion = "${version}"\n`, "lab-v0.3.0"],
  ["package.json", (name, version) => JSON.stringify({ name, version }), "lab@0.3.0"],
  ["composer.json", (name) => JSON.stringify({ name }), "lab-v0.3.0"],
])("a folder with its own %s and tags is not the root's", async (file, manifest, tag) => {
  const repo = released("v1.0.0", { [file]: manifest("meter", "1.0.0"), [`lab/${file}`]: manifest("lab", "0.3.0") });
  repo.tag(tag);
  repo.commit("feat!: new driver (#3)", { "lab/driver.c": "1" });
  repo.commit("fix: keep zeros (#4)");
  expect(await propose(repo)).toMatchObject({
    version: "1.0.1",
    warnings: [expect.stringContaining("lab has its own")],
  });
});

test.each([
  ["helm-chart-0.3.0", "charts/shop/Chart.yaml", "name: shop\nversion: 0.3.0\n"],
  ["py-0.3.0", "bindings/python/pyproject.toml", '[project]\nname = "meter"\nversion = "0.3.0"\n'],
  ["plugin-v0.3.0", "plugin/build.gradle.kts", 'version = "0.3.0"\n'],
  ["lab/v0.3.0", "lab/Lab.csproj", "<Project><PropertyGroup><Version>0.3.0</Version></PropertyGroup></Project>"],
])("the tag %s sets the folder of %s apart, and is followed there", async (tag, manifest, text) => {
  const [repo, path] = [
    released("v1.0.0", { "package.json": '{ "name": "meter" }', [manifest]: text }),
    dirname(manifest),
  ];
  repo.tag(tag);
  repo.commit("fix!: new driver (#3)", { [`${path}/driver.c`]: "1" });
  repo.commit("fix: trim ids (#4)");
  expect(await propose(repo)).toMatchObject({ version: "1.0.1", warnings: [expect.stringContaining(`${path} has`)] });
  expect((await readRelease(repo.dir, { path })).tag).toBe(tag.replace("0.3", "0.4"));
});

test("the tags of a package that is gone are not those of a new one at the same version", async () => {
  const repo = released("old-v0.1.0", { "old/Chart.yaml": "version: 0.1.0\n" });
  repo.git(
    "tag",
    "v1.0.0",
    repo.commit("Replace it", { "old/Chart.yaml": null, "new/Chart.yaml": "version: 0.1.0\n" }),
  );
  repo.commit("feat: probes (#3)", { "new/probe.yaml": "1" });
  expect(await propose(repo)).toMatchObject({ version: "1.1.0", warnings: [] });
});

test.each(["meter/build.gradle", "meter/meter.gemspec"])(
  "the project's older tags do not set %s apart",
  async (file) => {
    const repo = released("meter-0.9.0", { [file]: "" });
    repo.git("remote", "add", "origin", "https://github.com/a/meter.git");
    repo.git("tag", "1.0.0", repo.commit("Release 1.0.0"));
    repo.commit("feat: new driver (#3)", { "meter/driver.c": "1" });
    expect(await propose(repo)).toMatchObject({ version: "1.1.0", warnings: [] });
  },
);

test("accounts tell people of one first name apart, and accents do not", () => {
  const account = (name, login) => ({ name, email: `1+${login}@users.noreply.github.com` });
  const identities = [
    account("Test", "test-a"),
    account("Test", "test-b"),
    { name: "Tést Person", email: "a@example.com" },
    { name: "Test Person", email: "b@example.com" },
    account("Acme Machine", "acmemachine"),
    account("Test Talbot", "testtalbot"),
  ];
  const people = [...new Set(identities.map(peopleAmong(identities)))].filter(({ bot }) => !bot);
  expect(people.map(({ name, login }) => login ?? name)).toEqual(["test-a", "test-b", "Tést Person", "testtalbot"]);
});

test("credits name each person once, by the mailmap, and nobody else", async () => {
  const mailmap = "Test Person <new@example.com> <old@example.com>\nTest Person <new@example.com> <home@example.com>\n";
  const repo = released("v1.0.0", { ".mailmap": mailmap });
  const others = [
    "tp <home@example.com>",
    "Claude <noreply@anthropic.com>",
    "Claude <claude@example.com>",
    "Copilot <1+Copilot@users.noreply.github.com>",
    "Slipway <s@example.com>",
    "Junie <junie@jetbrains.com>",
    "GitLab CI <ci@example.com>",
  ];
  repo.commit("fix: a", undefined, "--author", "tperson99 <old@example.com>");
  repo.commit(`fix: b\n\n${others.map((other) => `Co-authored-by: ${other}`).join("\n")}`);
  repo.commit("fix: c", undefined, "--author", "tauthor <author@example.com>");
  repo.commit("docs: d", undefined, "--author", "Test Writer <writer@example.com>");
  expect((await propose(repo)).notes.markdown.split("## Contributors\n\n")[1]).toBe(
    "- Test Person (first contribution)\n- Test Author\n- Claude (first contribution)\n",
  );
});

async function written(repo, path) {
  await slipway(["prepare", "--repo", repo.dir, "--no-model", "--no-tests", "--no-api", "--write"]);
  return readFileSync(join(repo.dir, path), "utf8");
}

test("a version that was raised a commit before each tag is raised again", async () => {
  const setup = (version) => ({ "setup.py": `setup(name="a", version="${version}")\n` });
  const repo = released("v1.0.0", setup("1.0.0"));
  for (const version of ["1.1.0", "1.2.0"]) {
    repo.commit(`Bump to ${version}`, setup(version));
    repo.git("tag", `v${version}`, repo.commit("Update the changelog", { "CHANGELOG.md": `## ${version}\n\n- A\n` }));
  }
  repo.commit("fix: a");
  expect(await written(repo, "setup.py")).toContain('"1.2.1"');
});

test("a version file that a hotfix on another branch left behind is raised", async () => {
  const manifest = (version) => ({ "package.json": JSON.stringify({ name: "a", version }) });
  const repo = released("v2.2.1", manifest("2.2.1"));
  repo.commit("feat: a");
  onBranch(repo, "hotfix", "v2.2.1", () => repo.git("tag", "v2.2.2", repo.commit("Release 2.2.2", manifest("2.2.2"))));
  expect(await written(repo, "package.json")).toContain('"2.3.0"');
});

test("a Maven module's pin on its sibling moves with it", async () => {
  const id = (name) => `<groupId>g</groupId><artifactId>${name}</artifactId><version>1.0.0</version>`;
  const module = (name, more = "") =>
    `<project><parent>${id("all")}</parent><artifactId>${name}</artifactId>${more}</project>`;
  const repo = released("v1.0.0", {
    "pom.xml": `<project>${id("all")}<modules><module>a</module><module>b</module></modules></project>`,
    "a/pom.xml": module("a"),
    "b/pom.xml": module("b", `<dependencies><dependency>${id("a")}</dependency></dependencies>`),
  });
  repo.commit("fix: a");
  expect((await written(repo, "b/pom.xml")).match(/\d\.\d\.\d/g)).toEqual(["1.0.1", "1.0.1"]);
});
