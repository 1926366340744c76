import { expect, test } from "vitest";
import { createProject } from "../helpers/project.ts";
import { expectOneRelease, HEAD, opened, QUICK_TESTS, startStage } from "./stage.ts";

const reworded = (pull, words) => pull.body.replace(/import CSV files/i, words);
const changelogAt = ({ git }, ref) => `${git("show", `${ref}:CHANGELOG.md`)}\n`;

/** Does something while GitHub's webhooks are lost. */
async function unheard({ github, listen }, act) {
  github.sendWebhooksTo(null);
  await act();
  listen();
}

test("only the words that stood at the merge are published in the merger's name", async () => {
  const stage = await opened();
  const { hosted, pull, settled } = stage;
  await hosted.editPull(pull.number, reworded(pull, "Before the merge"));
  await unheard(stage, () => hosted.merge(pull.number, "test-approver"));
  const atMerge = structuredClone(pull);
  await hosted.editPull(pull.number, pull.body.replace("Before the merge", "After the merge"));
  await hosted.announcePull("closed", atMerge);
  const view = await settled();
  expectOneRelease(hosted, view);
  expect(hosted.releases[0].body).toContain("Before the merge");
  expect(view.replies).toEqual([expect.stringContaining("was edited after the merge")]);
});

test("words that may be later than the merge wait for an approval", async () => {
  const stage = await opened();
  const { hosted, pull, say } = stage;
  await unheard(stage, () => hosted.merge(pull.number, "test-approver"));
  await hosted.editPull(pull.number, reworded(pull, "Some time or other"));
  expect(await say("retry")).toMatchObject({ state: "awaiting_merge", approval: null, proposal: { revision: 2 } });
  expect(hosted.git("tag")).toBe("v2.2.1");
});

test("an edited changelog is shown, and its heading follows a new version", async () => {
  const { hosted, say, commit, settled, merge } = await opened();
  const dated = changelogAt(hosted, HEAD).replace(/(2\.3\.0\] - )\S+/, "$12030-01-01");
  await commit("Date it", { "CHANGELOG.md": dated }, HEAD);
  expect((await settled()).publication.sections["CHANGELOG.md"]).toMatch(/^## \[2\.3\.0\] - 2030-01-01\n/);
  await say("prepare 3.0.0");
  expect(hosted.botComments(1).at(-1)).toContain("[3.0.0] - 2030-01-01");

  const view = await merge();
  expectOneRelease(hosted, view);
  expect(changelogAt(hosted, "v3.0.0").match(/^## .*/gm)).toEqual([
    "## [3.0.0] - 2030-01-01",
    "## [2.2.1] - 2026-01-01",
  ]);
  expect(changelogAt(hosted, "v3.0.0")).toContain(view.proposal.documents[0].changelog.section);
});

test("a version that was set in the pull request gives way to one that is asked for later, and they are told", async () => {
  const { hosted, say, commit, merge } = await opened();
  const renumbered = (path) => [path, `${hosted.git("show", `${HEAD}:${path}`).replace("2.3.0", "3.0.0")}\n`];
  await commit("Make it a major", Object.fromEntries(["package.json", "CHANGELOG.md"].map(renumbered)), HEAD);
  expect((await say("prepare 4.0.0")).replies.at(-1)).toMatch(
    /another version in CHANGELOG.md.*package.json. It is now 4/,
  );
  expectOneRelease(hosted, await merge());
  expect(changelogAt(hosted, "v4.0.0")).not.toContain("3.0.0");
});

test("people's commits and words outlast a cancel", async () => {
  const { hosted, pull, say, commit } = await opened();
  await commit("Add a guide", { "GUIDE.md": "Read me\n" }, HEAD);
  await hosted.editPull(pull.number, reworded(pull, "Bring your spreadsheets"));
  for (const words of ["cancel", "retry", "approve 2"]) await say(words);
  expect(hosted.git("show", `${HEAD}:GUIDE.md`)).toBe("Read me");
  expect(hosted.git("log", "-1", "--format=%b", HEAD)).toMatch(/^Co-authored-by: /);
  expect(hosted.pulls[1].body).toContain("Bring your spreadsheets");
});

test("a title that quotes Slipway's own mark does not end the notes", async () => {
  function project() {
    const repo = createProject({ files: QUICK_TESTS });
    repo.commit("feat: honour `<!-- slipway:end -->` (#20)");
    return repo;
  }
  const { hosted, say, merge } = await startStage([{}], { project });
  await say("prepare");
  await say("approve 1");
  const view = await merge("test-writer");
  expectOneRelease(hosted, view);
  expect([view.proposal.revision, hosted.releases[0].body]).toEqual([1, expect.stringMatching(/slipway:end.*#13/s)]);
});

test("a pull request that is closed, reopened and merged is released, and an old closing changes nothing", async () => {
  const { hosted, pull, settled, merge } = await opened();
  await hosted.close(pull.number);
  expect((await settled()).state).toBe("cancelled");
  const closed = structuredClone(pull);
  await hosted.reopen(pull.number);
  await settled();
  await hosted.announcePull("closed", closed);
  expect(await settled()).toMatchObject({ state: "awaiting_merge", approval: null, publication: { pr: 101 } });
  expect(pull.state).toBe("open");
  expectOneRelease(hosted, await merge());
});

test("a reopening counts though the run had let go of the pull request before it was cancelled", async () => {
  const stage = await opened();
  const { hosted, pull, say, settled } = stage;
  await unheard(stage, () => hosted.close(pull.number));
  await say("prepare major");
  expect((await say("cancel")).state).toBe("cancelled");
  await hosted.reopen(pull.number);
  expect(await settled()).toMatchObject({ approval: null, publication: { pr: 101 }, state: "awaiting_merge" });
});

test("a merge after a reopening that went unheard is proposed again", async () => {
  const stage = await opened();
  const { hosted, pull, say, merge } = stage;
  await say("cancel");
  await unheard(stage, () => hosted.reopen(pull.number));
  expect(await merge()).toMatchObject({ state: "proposed", approval: null, proposal: { edits: [] } });
  expect((await say("approve 2")).state).toBe("published");
  expect(hosted.git("rev-parse", "v2.3.0^{}")).toBe(pull.merge_commit_sha);
});

test.each(["package.json", "CHANGELOG.md"])(
  "a version set in the pull request's %s is the next revision",
  async (path) => {
    const { hosted, pull, say, commit, merge } = await opened();
    await commit(
      "Make it a major",
      { [path]: `${hosted.git("show", `${HEAD}:${path}`).replace("2.3.0", "3.0.0")}\n` },
      HEAD,
    );
    await hosted.editPull(pull.number, reworded(pull, "Bring your spreadsheets"));
    expect(await merge()).toMatchObject({
      state: "proposed",
      approval: null,
      proposal: { release: { tag: "v3.0.0" } },
    });
    await say("approve 2");
    expect((await merge()).state).toBe("published");
    expect(changelogAt(hosted, "v3.0.0").match(/\d\.\d\.\d|#\d+/g)).toEqual(["3.0.0", "#12", "#13", "2.2.1", "#9"]);
    expect(JSON.parse(hosted.git("show", "v3.0.0:package.json")).version).toBe("3.0.0");
    expect(hosted.releases).toMatchObject([{ tag_name: "v3.0.0", body: expect.stringContaining("Bring your spread") }]);
  },
);
