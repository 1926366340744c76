import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { until } from "../helpers/service.ts";
import { quickProject, startStage } from "../publish/stage.ts";
import { FAILURE, NEWS, RELEASE_WORKFLOW, startTeam, withWorkflow } from "./stage.ts";

test("with no webhook, CI's release gets the approved notes before it is announced, and a closed channel is named", async () => {
  const config = { finish: "tag", announce: ["C0CLOSED", NEWS], triggers: { checks: false } };
  const { slack, hosted, propose, press, expecting, news } = await startTeam(config, { project: withWorkflow });
  slack.absentFrom.push("C0CLOSED");
  const { card } = await propose("prepare");
  expect(slack.textOf(card)).toContain("give these notes to the release that CI makes");
  await press(card, "approve", /My part of acme\/widgets v2.3.0 is done/);
  await slack.shows(/Watching release.yml until \d\d:\d\d UTC/);

  // Its run on the branch delivers nothing.
  await hosted.endWorkflow(hosted.startWorkflow(RELEASE_WORKFLOW, "v2.3.0", { head_branch: "main" }), FAILURE);
  const release = hosted.addRelease({ tag_name: "v2.3.0", body: "Made by CI" });
  await expecting(/would not let me post in <#C0CLOSED>/, () =>
    hosted.endWorkflow(hosted.startWorkflow(RELEASE_WORKFLOW, "v2.3.0")),
  );
  expect(release.body).toContain("Import CSV files");
  expect(news()).toEqual([expect.stringContaining("v2.3.0> is out")]);
  expect(slack.notices().map(slack.textOf).join()).not.toContain("failed");
  await until(() => !slack.textOf(card).includes("Not done"));
});

test("when time runs out it says what is missing, and an approver may watch on, rerun or announce", async () => {
  const config = { announce: [NEWS], watchMinutes: 0.05 };
  const { env } = await scriptedModel({ decide: () => useTool("give_command", { command: { kind: "announce" } }) });
  const { slack, hosted, propose, press, ask, expecting, news } = await startTeam(config, {
    project: withWorkflow,
    env,
  });
  const { thread, card } = await propose("prepare");
  await ask("rerun", /nothing to rerun/, { thread });
  const late = await press(
    card,
    "approve",
    /release.yml has not started. I have stopped looking, and nothing is announced/,
  );
  const run = hosted.startWorkflow(RELEASE_WORKFLOW, "v2.3.0");
  await press(late, "rerun", /release.yml is still running/);
  const failure = await expecting(/failed in the job/, () => hosted.endWorkflow(run, FAILURE));
  await ask("just tell everyone", /click its button on the card, or say `announce`/, { thread });
  await ask("status", /published \(run \w+\)\. release.yml failed in the job publish/, { thread });
  await ask("retry", /click its button on the card, or say `rerun`/, { thread });
  hosted.actionsAreReadOnly = true;
  await press(failure, "rerun", /could not be rerun.*Actions: write/);
  expect([news(), slack.buttons(late)]).toEqual([[], []]);
  await press(failure, "announce", /is out/);
  await until(() => slack.buttons(card).length + slack.buttons(failure).length === 0);
});

test("a release that is withdrawn while its workflow runs is never announced", async () => {
  const { hosted, propose, press, settled, store } = await startTeam({ announce: [NEWS] }, { project: withWorkflow });
  await press((await propose("prepare")).card, "approve", /is published/);
  await press((await propose("withdraw v2.3.0: too soon")).card, "approve", /is withdrawn/);
  await hosted.endWorkflow(hosted.startWorkflow(RELEASE_WORKFLOW, "v2.3.0"));
  await settled();
  const events = await store.events((await store.runs({ tag: "v2.3.0" }))[0].id);
  expect(events.findLast(({ type }) => type === "follow").data).toMatchObject({ stage: "out", next: null });
  expect(events.filter(({ type }) => type === "announcement")).toEqual([]);
});

test("comments go out thirty at a time, not to an issue that a commit only cites, and past a locked one", async () => {
  const project = () => {
    const repo = quickProject();
    for (let n = 20; n < 50; n++) repo.commit(`fix: case ${n} (#${n})`);
    return repo;
  };
  const { github, hosted, say, settled } = await startStage([{ publish: "direct", commentOnShipped: true }], {
    project,
  });
  hosted.issues.push({ number: 13, state: "closed", user: {} });
  const locked = (response) =>
    response.writeHead(403, { "content-type": "application/json" }).end('{"message":"Locked"}');
  github.intercept = ({ write, path }) => write && path.endsWith("/14/comments") && { when: "before", fault: locked };
  await say("prepare");
  await say("approve 1");
  const { follow, events } = await until(async () => {
    const view = await settled();
    return view.follow.untold && view;
  });
  expect(follow).toMatchObject({ told: 29, untold: [{ issue: 48 }, { issue: 49 }] });
  expect(follow.next - events.findLast(({ type }) => type === "input").at).toBeGreaterThanOrEqual(300_000);
  expect([12, 13, 14, 47].map((issue) => hosted.botComments(issue).length)).toEqual([1, 0, 0, 1]);
  expect(events.findLast(({ type }) => type === "notice").data.text.en).toMatch(/#14 could not be told.*Locked/);
});
