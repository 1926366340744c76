import { pino } from "pino";
import { expect, test } from "vitest";
import { checkSlack } from "../../src/cli/doctor/slack.ts";
import { parseConfig } from "../../src/settings/config.ts";
import { readServiceSettings } from "../../src/settings/service.ts";
import { startSlack } from "../../src/slack/app.ts";
import { CHANNEL, fakeSlack, MEMBER } from "../fakes/slack.ts";
import { onCleanup } from "../helpers/cleanup.ts";
import { until } from "../helpers/service.ts";
import { newSqlite, open } from "../store/databases.ts";

/** The listeners alone, in this process. */
async function listen(options) {
  const [slack, store] = await Promise.all([fakeSlack(options), open(newSqlite())]);
  const config = parseConfig(Buffer.from(JSON.stringify({ repos: [{ repo: "acme/widgets", channels: [CHANNEL] }] })));
  const deps = { config, store, wake() {}, logger: pino({ level: "silent" }), requestsPerMinute: 2 };
  const app = await startSlack(readServiceSettings(slack.env).slack, deps);
  onCleanup(app.stop);
  return { slack, store, app };
}

test("a socket that drops is opened again after any refusal, and says why it is deaf meanwhile", async () => {
  const { slack, store, app } = await listen();
  expect(app.problem()).toBeNull();
  slack.fault = (method) => method === "apps.connections.open" && "invalid_auth";
  slack.dropSocket();
  await until(() => app.problem() === "Slack refused SLACK_APP_TOKEN (invalid_auth).");
  slack.fault = () => null;
  await slack.mention("prepare");
  expect([app.problem(), slack.connections(), (await store.runs({})).length]).toEqual([null, 1, 1]);
});

test("one person's flood leaves everyone else their answers", async () => {
  const { slack } = await listen();
  for (let n = 0; n < 90; n++) await slack.mention("help", { user: MEMBER });
  await slack.mention("prepare", { channel: "C0OTHER" });
  const answer = await until(() => slack.ephemeral.find(({ user }) => user !== MEMBER));
  expect(answer.text).toContain("No repository is set up");
  expect(slack.refused).toEqual([]);
});

test("on Enterprise Grid the organisation's members are heard, and another organisation's are not", async () => {
  const { slack, store } = await listen({ grid: true });
  await slack.mention("prepare");
  await slack.mention("prepare", { user: MEMBER, user_team: "E0OTHER" });
  await until(() => slack.ephemeral[0]);
  expect(slack.ephemeral).toMatchObject([{ user: MEMBER, text: "I work only for people in this workspace." }]);
  expect(await store.runs({})).toHaveLength(1);
});

test("doctor says when a workspace refuses files", async () => {
  const slack = await fakeSlack();
  slack.uploads = false;
  const found = await checkSlack(readServiceSettings(slack.env).slack, []);
  expect(found.at(-1)).toMatchObject({ status: "unset", text: expect.stringContaining("file_uploads_disabled") });
});
