import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newEvent } from "../../src/engine/log.ts";
import { sweep } from "../../src/service/dispatch.ts";
import { hasPostgres } from "../helpers/postgres.ts";
import { tempDir } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { newSqlite, open } from "../store/databases.ts";
import { fleetForTest } from "./fleet.ts";

test.for([
  ["SQLite", undefined],
  ["PostgreSQL", 1],
])("on %s, Approve and Cancel do not wait while every place is in tests", async ([, workers], { skip }) => {
  if (workers && !hasPostgres) skip();
  const dir = tempDir();
  const [slow, begun] = [join(dir, "slow"), join(dir, "begun")];
  const tests = `if test -f ${slow}; then touch ${begun}; sleep 600; fi`;
  const fleet = await fleetForTest({ repos: 3, workers, tests, env: { SLIPWAY_MAX_RUNS: "1" } });
  const card = await fleet.proposal(await fleet.ask(0));
  writeFileSync(slow, "");
  await fleet.ask(1);
  await until(() => existsSync(begun));
  const queued = await fleet.ask(2);

  await fleet.ask(2, "cancel", { thread: queued });
  await fleet.publish(card);

  await expect
    .poll(fleet.store.countByState, { timeout: 60_000 })
    .toEqual({ published: 1, preparing: 1, cancelled: 1 });
});

test("a run is urgent only until its decision is handled", async () => {
  const store = await open(newSqlite());
  const by = { via: "slack", id: "U1" };
  const inputs = ["cancel", "refresh"].map((kind) => newEvent(`input/${kind}`, "input", { kind, by }));
  await store.receive("delivery", { id: "a" }, inputs);
  const lanes = [];
  const queue = { wake: async (_, lane) => lanes.push(lane) };

  await sweep(store, queue);
  await store.append("a", newEvent("1/handled", "handled", {}));
  await sweep(store, queue);
  expect(lanes).toEqual(["urgent", "ordinary"]);
});
