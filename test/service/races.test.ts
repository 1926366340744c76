import { expect, test, vi } from "vitest";
import { newEvent } from "../../src/engine/log.ts";
import { storedLog } from "../../src/engine/stored-log.ts";
import { slackClient } from "../../src/slack/client.ts";
import { deliver } from "../../src/slack/deliver.ts";
import { createPace } from "../../src/slack/pace.ts";
import { CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { newSqlite, open } from "../store/databases.ts";

// Moments that are too short for a random kill to find.

test("a worker reads new inputs, but stops when it sees its successor's steps", async () => {
  const store = await open(newSqlite());
  const onFailure = vi.fn();
  const take = async () => storedLog(store, "a", { epoch: await store.take("a"), onAppend() {}, onFailure });
  await store.receive("first", { id: "a" }, []);
  const older = await take();
  await older.append("1/draft", "step", { startedAt: 0 });
  await store.receive("second", { id: "a" }, [
    newEvent("input/second", "input", { kind: "cancel", by: { via: "cli", id: "test" } }),
  ]);
  await older.catchUp();
  expect(older.events).toHaveLength(2);

  await (await take()).append("1/publish", "step", { startedAt: 0 });
  await expect(older.catchUp()).rejects.toMatchObject({ why: "superseded" });
  expect(onFailure).toHaveBeenCalledOnce();
  await expect(older.append("1/publish", "step", { startedAt: 0 })).rejects.toMatchObject({ why: "superseded" });
});

test("a card whose update landed unrecorded can still go back to what it said before", async () => {
  const slack = await fakeSlack();
  const client = slackClient({ botToken: slack.env.SLACK_BOT_TOKEN, apiUrl: `${slack.url}/api` });
  let shown;
  const record = async (latest) => (shown = { ...latest, at: 0 });
  const show = (text) =>
    deliver({ client, pace: createPace(), run: "a", channel: CHANNEL, shown, record }, { key: "card", text });

  await show("not finished");
  slack.fault = () => "lost";
  await expect(show("publishing")).rejects.toThrow();
  slack.fault = () => null;
  await show("not finished");
  expect(slack.messages[0].versions.map(({ text }) => text)).toEqual(["not finished", "publishing", "not finished"]);
});
