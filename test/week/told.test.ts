import { expect, test } from "vitest";
import { APPROVER, MEMBER } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { SECOND, startTeam } from "./stage.ts";

const ALL = `<@${MEMBER}> <@${APPROVER}> <@${SECOND}>`;

test("people are told once that it is ready, blocked, lapsed and published, and not of each revision", async () => {
  const { slack, ask, expecting, commit, merge, told } = await startTeam({ publish: "pull-request" });
  let lost = 0;
  slack.fault = (method, { text }) => method === "chat.postMessage" && /is ready for/.test(text) && !lost++ && "lost";
  const { thread_ts: thread } = await ask("prepare", /is ready for approval/, { user: MEMBER });
  const card = await slack.shows(/v2.3.0: ready/);
  await ask("make it 3.0", /Revision 2 is on the card/, { thread });
  await expecting(/is blocked/, () => commit("fix: break the tests", { broken: "" }));
  await slack.shows(/v3.0.0: blocked/);
  await slack.click(card, "approve");
  await slack.submit(await until(() => slack.views[0]), () => "It is known");
  await slack.shows(/waiting for its pull request/);
  await expecting(/has lapsed/, () => commit("fix: mend the tests", { broken: null }));
  await expecting(/is published/, () => merge());
  expect(told(thread)).toEqual([
    `${ALL} acme/widgets v2.3.0 is ready for approval.`,
    expect.stringMatching(`^${ALL} acme/widgets v3.0.0 is blocked. .*exited with code 1`),
    expect.stringMatching(`^${ALL} The approval of acme/widgets v3.0.0 has lapsed.*It is ready`),
    expect.stringMatching(/^<http.*releases\/tag\/v3.0.0\|acme\/widgets v3.0.0> is published.$/),
  ]);
  expect([lost, slack.refused]).toEqual([1, []]);
});

test("a request that fails is told, since its card only changes", async () => {
  const { slack, ask } = await startTeam();
  const { thread_ts: thread } = await ask("promote", /could not make a proposal for acme\/widgets/);
  await slack.shows(/no prerelease that waits/, thread);
});

test("a stall is told once, however often Retry meets it", async () => {
  const { slack, hosted, ask, press, settled, told } = await startTeam();
  hosted.protect("main");
  await ask("prepare", /is ready for approval/);
  const card = await slack.shows(/v2.3.0: ready/);
  await press(card, "approve", /has stalled. main is protected/);
  await slack.click(await slack.shows(/not finished/), "retry");
  await settled();
  await ask("status", /stalled \(run/, { thread: card.thread_ts });
  expect(told()).toHaveLength(2);
});
