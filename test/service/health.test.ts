import { sql } from "kysely";
import { expect, test } from "vitest";
import { createHealth } from "../../src/service/health.ts";
import { retrying } from "../../src/store/database.ts";
import { probe } from "../../src/store/probe.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { newSqlite, onBoth, open } from "../store/databases.ts";

onBoth((fresh) => {
  test("a sound store is healthy unless a door is shut, and probes leave nothing in it", async () => {
    const store = await open(fresh());
    const health = createHealth(store);
    expect(await health.problems()).toEqual([]);
    health.watch(() => "Slack cannot be heard.");
    expect(await health.problems()).toEqual(["Slack cannot be heard."]);

    const lines = [];
    for await (const line of store.dump()) lines.push(line);
    expect(lines.at(-1)).toBe('{"end":0}');
  });
});

test("a full SQLite database, which still answers reads, is unhealthy until it has room", async () => {
  const options = await newSqlite();
  await open(options);
  const database = await openSqlite(options.dataDir, false);
  const health = createHealth({ probe: () => retrying(database, 0)(() => probe(database.db)) });

  await sql`pragma max_page_count = 1`.execute(database.db);
  expect(await health.problems()).toEqual([expect.stringMatching(/^Requests cannot be stored.*disk is full/)]);
  await sql`pragma max_page_count = 100000`.execute(database.db);
  expect(await health.problems()).toEqual([]);
  await database.close();
});
