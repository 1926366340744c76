import { expect, test } from "vitest";
import { newSqlite } from "../store/databases.ts";
import { approval, click, message, startUpgrade } from "./stage.ts";

// Another build reads outcomes alone, so these longer stories are cut only between those.
const isOutcome = ({ type }) => !["step", "note", "intent"].includes(type);

async function awaitingMerge() {
  const stage = await startUpgrade(newSqlite, "pull-request");
  await stage.handle(message("prepare"));
  await stage.handle(approval(1));
  return stage;
}

test.each([
  ["test-writer", { state: "awaiting_merge", approval: null, releases: [] }],
  ["test-approver", { state: "published", releases: [{ body: expect.stringContaining("at last") }] }],
])("edits that %s merged make one revision", async (login, ending) => {
  const { hosted, cutEverywhere, merge } = await awaitingMerge();
  hosted.pulls[0].body = hosted.pulls[0].body.replace("CSV files", "CSV files, at last");
  expect(await cutEverywhere(await merge(login), isOutcome)).toMatchObject({ ...ending, revisions: [1, 2] });
});

test("a merge that is refused is proposed again once, and the old approval publishes nothing", async () => {
  const { source, hosted, cutEverywhere, merge } = await awaitingMerge();
  source.commit("fix: slip in (#20)");
  await hosted.push("main");
  const seen = await cutEverywhere(await merge("test-approver"), isOutcome);
  expect(seen).toMatchObject({ state: "proposed", approval: null, revisions: [1, 2], releases: [] });
});

test("a new revision reaches its pull request, and Cancel closes that", async () => {
  const { cutEverywhere } = await awaitingMerge();
  const pulls = (state) => [{ title: "chore: release 3.0.0", state }];
  expect(await cutEverywhere(message("make it 3.0"), isOutcome)).toMatchObject({
    revisions: [1, 2],
    pulls: pulls("open"),
  });
  expect(await cutEverywhere(click("cancel"), isOutcome)).toMatchObject({ state: "cancelled", pulls: pulls("closed") });
});

test("a rule is remembered once, and a question is answered once", async () => {
  const { cutEverywhere } = await startUpgrade(newSqlite, "direct");
  expect((await cutEverywhere(message("remember: we say workspace"))).rules).toEqual(["we say workspace"]);
  expect((await cutEverywhere(message("hello?"))).thread).toEqual([expect.any(String), "Scripted reply."]);
});
