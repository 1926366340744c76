import { expect, test } from "vitest";
import { parseCommand } from "../../src/flows/talk/parse.ts";
import { APPROVER, MEMBER } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { startStage } from "../publish/stage.ts";
import { SECOND, startTeam } from "./stage.ts";

const THIRD = "U0THIRD";

test("two approvals are two people's, of one revision, and neither is its asker's or its editor's", async () => {
  const approvers = [APPROVER, SECOND, THIRD, "U0FOURTH"];
  const { slack, hosted, propose, ask, press, refusal } = await startTeam({
    approvers,
    approvals: 2,
    selfApproval: false,
  });
  const { thread, card } = await propose("prepare");
  expect(slack.textOf(card)).toContain("It takes 2 approvers");
  await press(card, "approve", /asked for this release or edited it/);
  await press(card, "approve", /That is 1 of 2/, { user: SECOND });
  await press(card, "approve", /That is 1 of 2/, { user: SECOND });

  const asMember = { user: MEMBER, thread };
  for (const action of ["cancel", "edit", "refresh"])
    expect(await refusal(() => slack.click(card, action, asMember))).toContain("only an approver can change or cancel");
  expect(await refusal(() => slack.mention("cancel", asMember))).toContain("only an approver");
  await ask("make it 3.0", /only an approver can change or cancel/, asMember);

  await ask("make it 3.0", /has lapsed/, { user: SECOND, thread });
  await slack.shows(/v3.0.0: ready/);
  await press(card, "approve", /asked for this release or edited it/, { user: SECOND });
  await press(card, "approve", /That is 1 of 2/, { user: THIRD });
  expect(hosted.git("tag")).toBe("v2.2.1");
  await press(card, "approve", /v3.0.0> is published/, { user: "U0FOURTH" });
  await slack.shows(/: published.*approved by <@U0THIRD>.*approved by <@U0FOURTH>/s);
});

test("someone in Slack and someone on GitHub are two people only if `people` says so", async () => {
  const githubApprovers = ["test-approver", "second"];
  const { slack, say, press } = await startTeam({ approvals: 2, githubApprovers, people: { [SECOND]: "Second" } });
  await say("prepare");
  const card = await slack.shows(/v2.3.0: ready/);
  await press(card, "approve", /That is 1 of 2/);
  expect((await say("approve 1")).replies.at(-1)).toContain("an approver in Slack may be one on GitHub too");
  expect((await say("approve 1", "second")).state).toBe("published");
});

test("a freeze refuses approvals until it is overridden, which is recorded", async () => {
  const { slack, hosted, propose, ask, press, override } = await startTeam();
  const { card } = await propose("prepare");
  await ask("freeze: audit", /Only an approver/, { user: MEMBER });
  await ask("freeze", /needs a reason/);
  await ask("freeze until Friday: audit", /Friday is not a day to come. Write it as YYYY-MM-DD/);
  await ask("freeze until 2999-01-05: the *audit*", /frozen until 2999-01-05: the \*audit/);
  await ask("status", /Under way.*is frozen/s);
  await press(card, "approve", /That approval was refused.*audit/);
  expect(hosted.git("tag")).toBe("v2.2.1");
  expect(slack.textOf(card)).toMatch(/Needs attention.*is frozen/s);
  await override(card, "despite-freeze", "A customer waits", /is published/);
  await slack.shows(new RegExp(`The freeze was overridden by <@${APPROVER}>: A customer waits`));
});

test("a freeze holds a merge, and lifting it publishes nothing", async () => {
  const { slack, hosted, propose, ask, press, merge, commit, settled, refusal } = await startTeam({
    publish: "pull-request",
  });
  const { card } = await propose("prepare");
  await slack.click(card, "approve");
  await slack.shows(/waiting for its pull request/);
  await ask("freeze: audit", /is frozen/);
  await merge();
  await slack.shows(/has stalled. Nothing was published. acme\/widgets is frozen: audit/);
  await ask("unfreeze", /no longer frozen.*v2.3.0: stalled/s);
  await ask("unfreeze", /is not frozen/);
  await commit("fix: a later one (#20)");
  await settled();
  await until(() => slack.buttons(card).join() === "retry,refresh,cancel");
  expect(await refusal(() => slack.click(card, "retry", { user: MEMBER }))).toContain("Only");
  expect(hosted.git("tag")).toBe("v2.2.1");
  await press(card, "retry", /is published/);
});

test("on GitHub, a freeze expires, and an override holds for one freeze only", async () => {
  const { hosted, say, merge } = await startStage([{}]);
  const lastReply = async (...said) => (await say(...said)).replies.at(-1);
  await say("prepare");
  expect(await lastReply("freeze: audit", "test-writer")).toContain("Only an approver");
  await say("freeze: audit");
  expect(await lastReply("approve 1")).toContain("`/slipway approve 1 despite freeze: REASON`");
  expect((await say("approve 1 despite freeze: urgent")).approval.freeze.reason).toBe("urgent");
  expect(await lastReply("prepare 3.0", "test-writer")).toContain("only an approver");
  await say("freeze: an outage");
  expect((await merge()).failure.code).toBe("frozen");

  const end = Date.now() + 8000;
  expect(await lastReply(`freeze until ${new Date(end).toISOString().slice(0, 19)}Z: nearly over`)).toContain("UTC");
  await until(() => Date.now() > end);
  expect(hosted.git("tag")).toBe("v2.2.1");
  expect((await say("retry")).state).toBe("published");
});

test.each([
  [
    "freeze for gears until 2027-01-05 18:00: at 9: audit",
    { repo: "gears", until: "2027-01-05 18:00", reason: "at 9: audit" },
  ],
  ["冻结至 2027-01-05：年终审计，勿动", { until: "2027-01-05", reason: "年终审计，勿动" }],
  ["freeze until `2027-01-05` for gears: audit", { repo: "gears", until: "2027-01-05", reason: "audit" }],
  ["freeze until 2027-01-05T18:00+01:00: audit", { until: "2027-01-05T18:00+01:00", reason: "audit" }],
  ["freeze until 2027-01-05:24 hours", { until: "2027-01-05", reason: "24 hours" }],
  ["freeze until end of day: audit", { until: "end of day", reason: "audit" }],
  ["`freeze: audit`", { reason: "audit" }],
])("%s", (text, parts) => expect(parseCommand(text)).toEqual({ kind: "freeze", ...parts }));
