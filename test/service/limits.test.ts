import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MEMBER } from "../fakes/slack.ts";
import { tempDir } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { fleetForTest } from "./fleet.ts";

test("only so many runs and test jobs go at once, and whatever waits says so", async () => {
  const dir = tempDir();
  const [trace, go] = [join(dir, "trace"), join(dir, "go")];
  const fleet = await fleetForTest({
    repos: 3,
    tests: `echo begin >> ${trace}; until test -f ${go}; do sleep 0.1; done; echo end >> ${trace}`,
    env: { SLIPWAY_MAX_RUNS: "2", SLIPWAY_MAX_TEST_JOBS: "1" },
  });
  const { slack, store, service } = fleet;
  const threads = [await fleet.ask(0), await fleet.ask(1), await fleet.ask(2)];

  await slack.shows(/Queued: I will start as soon as a worker is free/, threads[2]);
  await slack.shows(/Test analysis\*: queued behind other test jobs/);
  await until(() => existsSync(trace));
  expect(await store.countByState()).toEqual({ preparing: 2, queued: 1 });
  expect(await (await fetch(`${service.url}/metrics`)).text()).toContain("\nslipway_queue_depth 1\n");

  writeFileSync(go, "");
  await Promise.all(threads.map(fleet.proposal));
  expect(readFileSync(trace, "utf8")).toBe("begin\nend\n".repeat(3));
  expect(threads.map((thread) => slack.answers(thread).length)).toEqual([1, 1, 1]);
});

/** Announces a body and sends none of it, so only a refusal that does not wait for it can answer. */
const announce = (url, bytes, headers) =>
  new Promise((resolve, reject) => {
    const post = request(url, { method: "POST", headers: { "content-length": bytes, ...headers } }, async (answer) => {
      resolve([answer.statusCode, (await answer.toArray()).join("")]);
      post.destroy();
    });
    post.on("error", reject).flushHeaders();
  });

test("each refusal names its limit", async () => {
  const env = { SLIPWAY_REQUESTS_PER_MINUTE: "2", SLIPWAY_DAY_BUDGET_USD: "1" };
  const fleet = await fleetForTest({
    repos: 2,
    mode: "http",
    env,
    // At the scripted model's price, this one reply costs more than the day's budget.
    script: { summary: (call, good) => ({ ...good(call), usage: { input_tokens: 1, output_tokens: 3_000_000 } }) },
  });
  const { slack, service, model, store } = fleet;
  const refusal = (index) => until(() => slack.ephemeral[index]?.text);

  await fleet.ask(0, "x".repeat(4001));
  expect(await refusal(0)).toBe("A request may be up to 4000 characters, and this one has 4001.");

  const slackBody = await announce(`${service.url}/slack/events`, 2 ** 20 + 1);
  expect(slackBody).toEqual([413, "A request from Slack may hold 1 MB at most.\n"]);
  const webhook = await announce(`${service.url}/github/webhooks`, 25 * 2 ** 20 + 1, { "x-hub-signature-256": "x" });
  expect(webhook).toEqual([413, "A delivery may hold 25 MB at most.\n"]);

  for (let i = 0; i < 3; i++) await fleet.ask(0, "help", { user: MEMBER });
  expect(await refusal(1)).toContain("2 requests a minute (SLIPWAY_REQUESTS_PER_MINUTE)");
  expect(await store.runs({})).toHaveLength(2);

  await fleet.proposal(await fleet.ask(0));
  const paid = model.calls.length;
  const card = await fleet.proposal(await fleet.ask(1));
  expect(slack.textOf(card)).toContain("$1.00 for a day (SLIPWAY_DAY_BUDGET_USD)");
  expect(model.calls).toHaveLength(paid);
});
