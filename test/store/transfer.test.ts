import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { TABLES } from "../../src/store/dump-format.ts";
import { event, newSqlite, onBoth, open } from "./databases.ts";

// Both fixtures were written by the first release, and hold the same data. Never make them again.
const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name));
const V1 = fixture("dump-v1.jsonl").toString().trim().split("\n");

async function dumpOf(store) {
  const lines = [];
  for await (const line of store.dump()) lines.push(line);
  return lines;
}
const rowsOf = (lines) => lines.map((line) => JSON.parse(line));

test("the first release's database opens whole, and a dump leaves out no table or column", async () => {
  const options = await newSqlite();
  const file = join(options.dataDir, "slipway.db");
  writeFileSync(file, gunzipSync(fixture("sqlite-v1.db.gz")));

  expect(rowsOf(await dumpOf(await open(options)))).toMatchObject(rowsOf(V1));

  const columns = new Sqlite(file)
    .prepare("select t.name || '.' || c.name from sqlite_schema t, pragma_table_info(t.name) c where t.type = 'table'")
    .pluck();
  const dumped = Object.entries(TABLES).flatMap(([table, { row }]) =>
    Object.keys(row.shape).map((name) => `${table}.${name}`),
  );
  expect(columns.all().sort()).toEqual([...dumped, "runs.position", "schema_version.version"].sort());
  columns.database.close();
});

onBoth((fresh) => {
  test("everything moves over, once, and carries on", async () => {
    const store = await open(fresh());
    expect(await store.restore(V1)).toEqual({ runs: 2, events: 3 });
    expect(rowsOf(await dumpOf(store))).toMatchObject(rowsOf(V1));
    expect(await store.receive("d1", { id: "a" }, [])).toBe(false);
    expect(await store.recordFlakes("acme/widgets", "def", ["uploads"])).toEqual({ uploads: 2 });
    expect(await store.append("a", event("next"), { epoch: await store.take("a") })).toMatchObject({ seq: 3 });

    const before = await dumpOf(store);
    const asWindowsSavesIt = [`\ufeff${V1[0]}`, ...V1.slice(1), ""].map((line) => `${line}\r`);
    expect(await store.restore(asWindowsSavesIt)).toEqual({ runs: 0, events: 0 });
    expect(await dumpOf(store)).toEqual(before);
  });

  test("a log of many pages is dumped in order", async () => {
    const [from, to] = [await open(fresh()), await open(newSqlite())];
    for (const id of ["b", "A", "a"])
      await from.receive(
        id,
        { id },
        Array.from({ length: 150 }, (_, n) => event(`e${n}`, n)),
      );

    expect(await to.restore(from.dump())).toEqual({ runs: 3, events: 450 });
    expect([await to.runs({}), await to.events("a")]).toEqual([await from.runs({}), await from.events("a")]);
  });

  test("a rule whose number is taken gets another", async () => {
    const store = await open(fresh());
    await store.remember("mine", { repo: "other", text: "Be brief.", by: "U1", at: 1, expiresAt: null });
    await store.restore(V1);

    expect(await store.rules("acme/widgets")).toMatchObject([{ id: 2, text: "Say CLI." }]);
  });

  test("a bad dump changes nothing", async () => {
    const store = await open(fresh());
    await store.receive("mine", { id: "b" }, [event("different")]);
    const before = await dumpOf(store);
    const edited = (from, to) => V1.map((line) => line.replace(from, to).replaceAll('"b"', '"c"'));

    for (const [lines, code, problem] of [
      [[], "bad_dump", "empty"],
      [["{}"], "bad_dump", "not a Slipway dump"],
      [edited('"version":1', '"version":99'), "dump_too_new", "version 99"],
      [edited("", "").slice(0, -1), "bad_dump", "cut short"],
      [edited(/.*"marks".*/, ""), "bad_dump", "rows"],
      [edited('"marks"', '"constructor"'), "bad_dump", "is not a row"],
      [edited('"usd":0.25', '"usd":"0.25"'), "bad_dump", "wrong usd"],
      [edited('"seq":2', '"seq":3'), "bad_dump", "out of place"],
      [edited('"last_seq":2', '"last_seq":3'), "bad_dump", "2 of its 3 events"],
      [V1, "dump_conflict", "run b"],
    ]) {
      await expect(store.restore(lines)).rejects.toMatchObject({ code, problem: expect.stringContaining(problem) });
    }
    expect(await dumpOf(store)).toEqual(before);
  });
});
