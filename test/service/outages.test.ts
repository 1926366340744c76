import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { fail } from "../fakes/anthropic.ts";
import { until } from "../helpers/service.ts";
import { channelOf, fleetForTest, held, startFleet } from "./fleet.ts";

test("Slack down at the start and mid-run, a dropped socket and a 429 only delay the card", async () => {
  const notes = held();
  const fleet = await fleetForTest({ script: { notes }, slackFault: () => "down" });
  const { slack, store } = fleet;
  await fleet.logged(/Slack does not answer/);
  slack.fault = () => null;
  const thread = await fleet.ask();
  await slack.shows(/: preparing/, thread);

  slack.fault = () => "down";
  slack.dropSocket();
  notes.open();
  await until(async () => (await store.countByState()).proposed);
  await fleet.logged(/Slack could not be updated/);

  let limited;
  slack.fault = (method) => {
    if (method !== "chat.update" || limited) return null;
    limited = Date.now();
    return "limited";
  };
  await fleet.publish(await fleet.proposal(thread));
  expect(limited).toBeDefined();
  expect(slack.answers(thread)).toHaveLength(1);
  expect(slack.refused).toEqual([]);
});

test("an overloaded model leaves the draft to rules, and GitHub's rate limit leaves a release that Retry ends", async () => {
  const fleet = await fleetForTest({ script: { all: () => fail(529) } });
  const { slack, github, hosted } = fleet;
  const card = await fleet.proposal(await fleet.ask());
  expect(slack.textOf(card)).toContain("the model was overloaded");

  github.intercept = ({ method, path }) =>
    method === "POST" && path.endsWith("/releases") ? { when: "before", fault: "rate limit" } : undefined;
  await slack.click(card, "approve");
  await slack.shows(/not finished[\s\S]*rate limit is used up/);
  expect(hosted[0].releases).toEqual([]);

  github.intercept = null;
  await slack.click(card, "retry");
  await slack.shows(/: published/);
  expect(hosted[0].releases).toMatchObject([{ tag_name: "v2.3.0", draft: false }]);
});

/** Makes every write of a process to a file fail, as a full disk does, without filling one. */
const allowWrites = ({ process }, allowed) =>
  execFileSync("prlimit", [`--pid=${process.pid}`, `--fsize=${allowed ? "unlimited" : 0}:`]);

test.skipIf(process.platform !== "linux").concurrent.for(["socket", "http"])(
  "while the disk takes no write, a mention (%s) is not acknowledged, and a run waits and then goes on (Linux only)",
  async (mode, { expect, onTestFinished }) => {
    const summary = held();
    const fleet = await startFleet({ repos: 2, mode, script: { summary } });
    onTestFinished(fleet.stop);
    const { slack, service, model, store } = fleet;
    const thread = await fleet.ask(0);
    await until(() => model.callsBy("summary")[0]);

    allowWrites(service, false);
    summary.open();
    const mention = slack.mentionPayload("prepare", { channel: channelOf(1) });
    let acknowledged = false;
    void slack.send(mention).then((ack) => (acknowledged = ack !== null));
    await fleet.logged(/store_unavailable/);
    await fleet.logged(/a mention was not stored/);
    expect([acknowledged, (await store.runs({})).length]).toEqual([false, 1]);

    allowWrites(service, true);
    expect(await slack.send(mention)).not.toBeNull();
    await Promise.all([thread, mention.event.ts].map(fleet.proposal));
    expect(slack.answers()).toHaveLength(2);
  },
);
