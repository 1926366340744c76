import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withEntriesAdded } from "../../src/files/changelog/picked.ts";
import { findLine } from "../../src/history/maintenance.ts";
import { openRepository } from "../../src/history/repository.ts";
import { sandboxProblem } from "../../src/testing/sandbox.ts";
import { createProject, passingTest } from "../helpers/project.ts";
import { createRepo } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { quickProject, startStage } from "../publish/stage.ts";
import { startTeam } from "./stage.ts";

const cited = (text) => text.match(/#\d+/g);
const rows = (...lines) => ({ "src/rows.js": `${lines.join("\n")}\n` });

test("through a squashed pull request, on a new branch in the project's form, and main does not list it again", async () => {
  const project = () => {
    const repo = quickProject();
    repo.git("tag", "v2.1.0", "v2.2.1");
    repo.git("branch", "release/2.1", "v2.2.1");
    return repo;
  };
  const { service, github, hosted, say, merge, commit } = await startStage([{}], { project });
  const { git } = hosted;
  const direct = (await commit("fix: close the file", { "src/file.js": "" })).slice(0, 7);
  const { proposal } = await say(`hotfix ${direct} and #13`);
  expect(proposal).toMatchObject({ verdict: "ready", release: { tag: "v2.2.2", branch: "release/2.2" } });
  expect(github.writes().filter((write) => !write.includes("comments"))).toEqual([]);

  // The picks were in the mirror alone.
  rmSync(join(service.dir, ".slipway/mirrors"), { recursive: true });
  await say("approve 1");
  expect(git("rev-parse", "release/2.2")).toBe(git("rev-parse", "v2.2.1"));
  expect((await merge()).state).toBe("published");
  expect(git("diff", "--name-only", "v2.2.1", "v2.2.2")).toBe("CHANGELOG.md\npackage.json\nsrc/file-3.js\nsrc/file.js");

  expect((await say("carry")).replies.at(-1)).toBe("Merge pull request #102 to give main the changelog section.");
  expect((await say("carry")).replies.at(-1)).toContain("offered once");
  await merge();
  const next = (await say("prepare", "test-approver", 2)).proposal;
  expect(next).toMatchObject({
    release: { version: "2.3.0" },
    warnings: [expect.stringContaining("there are no counts")],
  });
  expect(next.documents[0].notes.markdown.match(/^- .*\(.*/gm)).toEqual([expect.stringContaining("#12")]);
  await say("approve 1", "test-approver", 2);
  expect(hosted.pulls.at(-1).title).toBe("chore: release 2.3.0");
});

test("it tests the picked code, and a conflict names what is missing and writes nothing", async () => {
  const project = () => quickProject(rows("a", "b", "c", "d", "e", "f"));
  const { github, hosted, say, commit } = await startStage([{ publish: "direct" }], { project });
  await commit("refactor: rename b (#20)", rows("a", "B", "c", "d", "e", "f"));
  await commit("refactor: rename f (#21)", rows("a", "B", "c", "d", "e", "F"));
  await commit("fix: mend B (#22)", rows("a", "B!", "c", "d", "e", "F"));
  await commit("fix: a bad one (#23)", { broken: "" });
  await commit("fix: mend the tests (#24)", { broken: null });
  const { failure } = await say("hotfix #22");
  expect(failure.problem).toBe(
    '#22 does not apply to v2.2.1: it conflicts in src/rows.js. It probably needs #20 ("refactor: rename b"), which v2.2.1 lacks. Nothing was written.',
  );
  expect(failure.fix).toContain("`hotfix #20 #22 onto v2.2.1`");
  expect((await say("hotfix #23")).proposal.verdict).toBe("blocked");
  expect(github.writes().filter((write) => !write.includes("comments"))).toEqual([]);

  await say("hotfix #22 #20 onto 2.2.1");
  expect((await say("approve 2")).state).toBe("published");
  expect(hosted.git("show", "v2.2.2:src/rows.js")).toBe("a\nB!\nc\nd\ne\nf");
  expect(hosted.git("log", "-1", "--format=%an: %b", "v2.2.2^")).toMatch(/^Test Author: \(cherry picked from commit/);

  const open = hosted.openPull({ head: "2.2.x", title: "Not merged" }).number;
  for (const [command, answer] of [
    ["hotfix #22", "#22 has shipped: v2.2.2 has it"],
    ["hotfix #13 onto v2.2.1", "v2.2.2 has followed v2.2.1"],
    ["hotfix #13 onto v9.0", "There is no release v9.0"],
    [`hotfix #${open}`, `#${open} is not merged into main`],
    ["hotfix #999", "has no pull request #999"],
    ["promote", "no prerelease that waits"],
    ["promote v2.2.1", "is stable already"],
  ])
    expect((await say(command)).failure?.problem, command).toContain(answer);
});

const noSandbox = await sandboxProblem();

test.skipIf(noSandbox)(
  "the sandbox runs the picks, though they are on no branch, and names the one at fault",
  async () => {
    const env = () => ({ SLIPWAY_SANDBOX: "bubblewrap" });
    const { say, commit } = await startStage([{}], { env, project: () => createProject() });
    await commit("fix: break the rows (#20)", {
      "test/rows.test.js": passingTest("keeps rows", "throw new Error('lost')"),
    });
    expect((await say("hotfix #13")).proposal).toMatchObject({ verdict: "ready", tests: { passed: 2 } });
    const { verdict, tests } = (await say("hotfix #13 #20")).proposal;
    expect([verdict, tests.failures[0].finding]).toEqual(["blocked", expect.stringMatching(/broke in \w+ \(#20/)]);
  },
);

test("a merged branch with its own changelog entry is picked, carried, and gone from the waiting proposal", async () => {
  const log = (...entries) => ({
    "CHANGELOG.md": `# Changelog\n\n## Unreleased\n\n${entries.map((entry) => `- ${entry}\n`).join("")}${entries.length ? "\n" : ""}## 2.2.1 - 2026-01-01\n\n- Keep the order of rows (#9)\n`,
  });
  const project = () => {
    const repo = quickProject(log());
    repo.commit("docs: note the importer", log("Import CSV files (#12)"));
    repo.git("checkout", "-qb", "quotes");
    repo.commit("Read quotes", { "src/quotes.js": "1" });
    repo.commit("Note it", log("Import CSV files (#12)", "Quotes in cells are kept, see #29"));
    repo.git("checkout", "-q", "main");
    repo.git("merge", "--no-ff", "quotes", "-m", "Merge pull request #30 from acme/quotes\n\nFix quoted cells");
    return repo;
  };
  const { slack, hosted, propose, press, ask } = await startTeam({}, { project });
  const waiting = await propose("prepare");
  await ask("drop #13", /but that code still ships/, { thread: waiting.thread });
  await slack.shows(/Needs attention.*the code still ships: #13/s);
  expect(await slack.read(waiting.card, "notes")).toContain("#30");
  await ask("hotfix #30", /This thread is about acme\/widgets v2.3.0/, { thread: waiting.thread });
  await ask("hotfix", /needs the changes to take/);

  const { card } = await propose("hotfix #30");
  const offer = await press(card, "approve", /Shall I carry/);
  await slack.shows(/Already released, so taken out of the unreleased entries/, waiting.thread);
  await press(offer, "carry", /has the section now/);
  expect(hosted.git("log", "-1", "--format=%s", "v2.2.2^")).toBe("Fix quoted cells (#30)");
  expect(hosted.git("show", "main:CHANGELOG.md")).toMatch(
    /^# Changelog\n\n## Unreleased\n\n- Import CSV files \(#12\)\n\n## 2.2.2 - .*\n\n- Quotes in cells are kept, see #29\n\n## 2.2.1/,
  );
  const tip = hosted.git("rev-parse", "--short=7", "main");
  await until(
    () => slack.textOf(waiting.card).includes(`|${tip}> on main`) && slack.buttons(waiting.card).includes("approve"),
  );
  expect(cited(await slack.read(waiting.card, "notes"))).toEqual(["#12"]);
});

test("with changesets, the version is carried too, so that main's next patch is a new one", async () => {
  const changeset = (name) => ({ [`.changeset/${name}.md`]: `---\n"widgets": patch\n---\n\nMend the ${name}\n` });
  const project = () => quickProject({ ".changeset/config.json": "{}" });
  const { say, commit } = await startStage([{ publish: "direct" }], { project });
  await commit("Mend rows (#20)", changeset("rows"));
  await commit("Mend cells (#21)", changeset("cells"));
  await say("hotfix #21");
  await say("approve 1");
  expect((await say("prepare", "test-approver", 2)).failure.fix).toContain("Say `carry` in that hotfix's thread");
  await say("carry");
  const { release, documents } = (await say("prepare")).proposal;
  expect([release.version, documents[0].notes.markdown.match(/Mend the \w+/g)]).toEqual(["2.2.3", ["Mend the rows"]]);
});

const unreleased = (body) => ({
  "CHANGELOG.md": `# Changelog\n\n## Unreleased\n\n${body}## 2.2.1 - 2026-01-01\n\n### Fixed\n\n- Keep the order of rows (#9)\n`,
});
const WAYS_TO_NOTE = {
  entries: [
    unreleased(""),
    unreleased("### Added\n\n- Rows can be sorted\n\n"),
    unreleased("### Added\n\n- Rows can be sorted\n\n### Fixed\n\n- Cells keep\n  their quotes\n\n"),
  ],
  towncrier: [
    { "towncrier.toml": '[tool.towncrier]\ndirectory = "news"\nfilename = "CHANGELOG.md"\n' },
    { "news/20.feature.md": "Rows can be sorted\n" },
    { "news/21.bugfix.md": "Cells keep their quotes\n" },
  ],
  changesets: [
    { ".changeset/config.json": "{}" },
    { ".changeset/rows.md": '---\n"widgets": minor\n---\n\nRows can be sorted\n' },
    { ".changeset/cells.md": '---\n"widgets": patch\n---\n\nCells keep their quotes\n' },
  ],
};

test.each(Object.entries(WAYS_TO_NOTE))(
  "with %s, the next release does not list a fix that was never carried, and it can be carried later",
  async (_, [setup, feature, fix]) => {
    const { hosted, say, commit } = await startStage([{ publish: "direct" }], { project: () => quickProject(setup) });
    await commit("feat: sort rows (#20)", { ...feature, "src/rows.js": "" });
    await commit("fix: mend cells (#21)", { ...fix, "src/cells.js": "" });
    await say("hotfix #21");
    expect((await say("approve 1")).proposal.documents[0].notes.markdown).toContain("Cells keep");

    await say("prepare", "test-approver", 2);
    const { proposal, state } = await say("approve 1", "test-approver", 2);
    expect([state, proposal.release.tag]).toEqual(["published", "v2.3.0"]);
    expect(proposal.warnings.filter((each) => /Already released/.test(each))).toEqual([
      expect.stringContaining("taken out of the unreleased entries or fragments: #21."),
    ]);
    const outline = (text) => text.match(/Rows can be|cells|^#+ (Fixed|Bugfixes|Patch)|(?<=^## \W?)2\.\d\.\d/gim);
    expect(outline(proposal.documents[0].notes.markdown)).toEqual(["Rows can be"]);
    expect(outline(proposal.documents[0].changelog.section)).toEqual(["2.3.0", "Rows can be"]);
    expect(hosted.git("grep", "-lE", "Cells keep|Rows can be", "main")).toBe("main:CHANGELOG.md");
    expect(hosted.git("show", "main:CHANGELOG.md")).not.toContain("Cells keep");

    await say("carry");
    expect(hosted.git("show", "main:CHANGELOG.md")).toMatch(/2\.3\.0.*Rows can be.*2\.2\.2.*Cells keep.*2\.2\.1/s);
    expect(JSON.parse(hosted.git("show", "main:package.json")).version).toBe("2.3.0");
  },
);

test("an entry that was reworded after its hotfix stays, with a warning", async () => {
  const { say, commit } = await startStage([{ publish: "direct" }], { project: () => quickProject(unreleased("")) });
  await commit("fix: mend cells (#21)", { ...unreleased("- Cells keep quotes (#21)\n\n"), "src/cells.js": "" });
  await say("hotfix #21");
  await say("approve 1");
  await commit("fix: mend rows too (#22)", {
    ...unreleased("- Cells and rows keep quotes (#21, #22)\n\n"),
    "a.js": "",
  });
  const { documents, warnings } = (await say("prepare")).proposal;
  expect(documents[0].changelog.section).toContain("Cells and rows keep quotes");
  expect(warnings).toContainEqual(expect.stringContaining("and so listed again: #21"));
});

test("a channel that has one package cannot withdraw another's release", async () => {
  const { ask } = await startTeam({ packages: { ui: { channels: ["C0UI"] } } });
  for (const command of ["withdraw v2.2.1: bad", "promote", "hotfix #13 onto core@1.0.0"])
    await ask(command, /this channel has ui. Name a release of one of those/, { channel: "C0UI" });
  await ask("withdraw ui@1.0.0: bad", /There is no release ui@1.0.0/, { channel: "C0UI" });
});

test.each([
  [[], "2.2.x", true],
  [["2.1.x", "fix-2.2", "dependabot/npm/left-2.2"], "2.2.x", true],
  [["2-1-stable"], "2-2-stable", true],
  [["release-2.1"], "release-2.2", true],
  [["v1.x"], "v2.x", true],
  [["release/2.1", "v2.2.x"], "v2.2.x", false],
  [["2.x"], "2.x", false],
  [["stable"], "stable", false],
])("with the branches %j, the hotfix goes on %s", async (branches, branch, isNew) => {
  const repo = createRepo();
  for (const version of ["1.0.0", "2.1.0", "2.2.1"]) {
    repo.commit(version);
    repo.tag(`v${version}`);
  }
  for (const name of branches) repo.git("branch", name);
  const trunk = { commit: repo.commit("Later"), branch: "main" };
  expect(await findLine(await openRepository(repo.dir), trunk)).toMatchObject({ branch, isNew, next: "v2.2.2" });
});

test.each([
  ["", "## Unreleased\n\n### Fixed\n\n- Ours\n\n"],
  ["## Unreleased\n\n", "## Unreleased\n\n### Fixed\n\n- Ours\n\n"],
  [
    "## Unreleased\n\n### Fixed\n\n- Old\n\n### Security\n\n- Safe\n\n",
    "## Unreleased\n\n### Fixed\n\n- Old\n- Ours\n\n### Security\n\n- Safe\n\n",
  ],
])("a pick's entry alone goes into a changelog that has %j", async (had, has) => {
  const file = (open) => Buffer.from(`# Changelog\n\n${open}## 1.0.0\n\n- First\n`.replaceAll("\n", "\r\n"));
  const trunk = (ours) => file(`## Unreleased\n\n### Added\n\n- Theirs\n\n### Fixed\n\n- Another\n${ours}\n`);
  expect(`${await withEntriesAdded("CHANGELOG.md", trunk(""), trunk("- Ours\n"), file(had))}`).toBe(`${file(has)}`);
});
