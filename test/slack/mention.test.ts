import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SCOPES } from "../../src/slack/client.ts";
import { fail, inOrder, useTool } from "../fakes/anthropic.ts";
import { BRIEFS } from "../fakes/model.ts";
import { APPROVER, CHANNEL, MEMBER, VERIFICATION_TOKEN } from "../fakes/slack.ts";
import { startBot } from "../helpers/bot.ts";
import { ROOT, slipway } from "../helpers/cli.ts";
import { addRemote, createProject } from "../helpers/project.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";

test.each(["socket", "http"])(
  "over %s, a mention becomes one card, which shows progress and then the proposal",
  async (mode) => {
    const afterProgress = (call, good) => bot.slack.shows(/Release notes\*: writing/).then(() => good(call));
    const bot = await startBot({ mode, script: { notes: afterProgress } });
    const { slack, service, repo } = bot;
    const { thread, card } = await bot.propose("prepare <http://v2.3|v2.3>");

    expect(slack.reactions).toMatchObject([{ channel: CHANNEL, timestamp: thread, name: "eyes" }]);
    expect(slack.answers()).toEqual([card]);
    expect(card.thread_ts).toBe(thread);
    const parts = [
      "acme/widgets v2.3.0: ready",
      "v2.2.1",
      repo.git("rev-parse", "--short", "HEAD"),
      "2 passed",
      "Scripted: ",
      `run ${(await service.runs())[0].id}`,
    ];
    for (const part of [...parts, "for 6 model calls"]) expect(slack.textOf(card)).toContain(part);
    expect(await slack.read(card, "changelog")).toContain("## [2.3.0]");
    expect(await slack.read(card, "left-out")).toContain("#14");
    expect(await slack.read(card, "diff")).toContain('+  "version": "2.3.0"');
    expect(slack.buttons(card)).toEqual(["approve", "edit", "refresh", "cancel"]);
    expect(slack.refused).toEqual([]);

    const [{ id }] = await service.runs();
    const { stdout: recording } = await service.cli("runs", "export", id);
    const secrets = [
      VERIFICATION_TOKEN,
      ...Object.entries(service.env).flatMap(([name, value]) => (/TOKEN|KEY|SECRET/.test(name) ? value : [])),
    ];
    for (const secret of secrets) expect(recording + JSON.stringify(service.logs)).not.toContain(secret);
    const dir = tempDir();
    writeFiles(dir, { "run.jsonl": recording });
    const replayed = await slipway(["replay", "run.jsonl", "--json"], { cwd: dir });
    expect([replayed.stderr, replayed.json.tag, replayed.json.usage.calls]).toEqual(["", "v2.3.0", 6]);
  },
);

test("a retry and an edit of a mention start one run, and other bots start none", async () => {
  const { slack, service } = await startBot();
  const payload = slack.mentionPayload("准备发 v2.3");
  await slack.send(slack.mentionPayload("prepare", { bot_id: "B0OTHER" }));
  await Promise.all([slack.send(payload), slack.send(payload)]);
  await slack.send({
    ...payload,
    event_id: "Ev2",
    event: { ...payload.event, text: "<@U0BOT> prepare v3", edited: {} },
  });
  await slack.shows(/v2\.3\.0：就绪/);
  expect([slack.answers().length, slack.reactions.length]).toEqual([1, 1]);
  expect(await service.runs()).toHaveLength(1);
});

test("a post whose reply was lost is found by its metadata, not sent again", async () => {
  const { slack, propose } = await startBot();
  slack.fault = (method) => method === "chat.postMessage" && slack.messages.length === 0 && "lost";
  await propose();
  expect(slack.answers()).toHaveLength(1);
  expect(slack.calls.map(({ method }) => method)).toContain("conversations.replies");
});

test("a card that someone deleted is posted again", async () => {
  const { slack, propose } = await startBot();
  const { thread } = await propose();
  slack.messages.length = 0;
  await slack.mention("make it 3.0", { thread });
  expect(slack.buttons(await slack.shows(/v3\.0\.0: ready/))).toContain("approve");
});

test("long notes are cut on the card and whole behind a button, and a commit title pings no one", async () => {
  const repo = createProject();
  repo.commit("feat: tell <!channel> and `<@U0MEMBER>` about @here (#15)");
  repo.commit("chore: quiet <!everyone> (#16)");
  for (let n = 100; n < 190; n++) repo.commit(`fix: mend the ${"very ".repeat(12)}odd case number ${n} (#${n})`);
  const { slack, propose } = await startBot({ repo });
  const { card } = await propose();
  const notes = await slack.read(card, "notes", { user: MEMBER });

  expect(slack.textOf(card)).toContain("&lt;!channel&gt;");
  expect(slack.textOf(card)).not.toContain("number 189");
  for (let n = 100; n < 190; n++) expect(notes).toContain(`number ${n}`);
  expect([slack.pings().filter((ping) => ping !== `<@${APPROVER}>`), slack.refused]).toEqual([[], []]);
});

test("the main agent plans a sentence, and a channel sees only its own repositories", async () => {
  const secret = createProject();
  secret.commit("feat: the hidden merger (#99)");
  const decide = inOrder(
    useTool("read_unreleased", { repo: "acme/secret" }),
    useTool("submit_plan", { repo: "acme/secret", briefs: BRIEFS }),
    useTool("submit_plan", { repo: "acme/widgets", version: "2.2.1", briefs: BRIEFS }),
    useTool("submit_plan", { repo: "acme/widgets", branch: "main", version: null, briefs: BRIEFS }),
  );
  const others = [{ repo: "acme/secret", url: addRemote(secret), channels: ["C0002"] }];
  const { slack, model, propose } = await startBot({ script: { decide }, others });
  const { card } = await propose("can we ship what's on main?");

  expect(slack.textOf(card)).toContain("acme/widgets v2.3.0: ready");
  const told = model.callsBy("decide").flatMap(({ results }) => results);
  expect(told).toEqual(
    [/no repository acme\/secret/, /no repository acme\/secret/, /v2\.2\.1/].map((fault) =>
      expect.stringMatching(fault),
    ),
  );
  expect(JSON.stringify(model.calls)).not.toContain("hidden merger");
  expect([slack.answers().length, model.callsBy("plan").length]).toEqual([1, 0]);

  await slack.mention("prepare", { channel: "C0003" });
  await slack.mention("prepare", { user_team: "T0OTHER" });
  await until(() => slack.ephemeral.length === 2);
  expect(slack.ephemeral.map(({ text }) => text).join()).toMatch(
    /No repository is set up.*only for people in this workspace/,
  );
});

test("a question is answered from git and starts nothing", async () => {
  const decide = (call) =>
    call.results[0] ? useTool("reply", { text: call.results[0] }) : useTool("read_unreleased", { repo: "widgets" });
  const { slack, service, model } = await startBot({ script: { decide } });
  const answer = await slack.shows(/import CSV files/i, await slack.mention("what would a release contain?"));
  expect(slack.buttons(answer)).toEqual([]);
  expect([slack.messages.length, model.calls.length]).toEqual([1, 2]);
  await until(async () => (await service.runs())[0].state === "answered");
  expect(model.calls[0].tools.length).toBeLessThanOrEqual(10);
});

test("with two repositories it asks which, and goes on from the answer, even when the model is down", async () => {
  const others = [{ repo: "acme/gears", url: addRemote(createProject()), channels: [CHANNEL] }];
  const { slack, say } = await startBot({ others, script: { all: () => fail(529) } });
  const thread = await slack.mention("prepare v2.3");
  await slack.shows(/Which repository do you mean: acme\/widgets or acme\/gears\?/, thread);
  expect(await say(thread, "gears", /acme\/gears v2\.3\.0: ready/)).toContain(
    "Rules read the request: the model was overloaded",
  );
});

test("a bad request shows its cause and fix, and can be asked again in the thread", async () => {
  const { slack, say } = await startBot();
  const thread = await slack.mention("prepare from nowhere");
  const failed = await slack.shows(/no branch, tag or commit "nowhere".*Check its spelling/, thread);
  expect(slack.buttons(failed)).toEqual(["retry"]);
  await say(thread, "prepare", /v2\.3\.0: ready/);
  expect(slack.buttons(failed)).toEqual([]);
  expect(await say(thread, "order a pizza", /did not understand/)).toContain("no model");
});

test("the manifest asks for exactly the scopes that are used", () => {
  expect(parse(readFileSync(join(ROOT, "manifest.yml"), "utf8")).oauth_config.scopes.bot).toEqual(SCOPES);
});
