import { describe, expect, test } from "vitest";
import { memoryLog } from "../../src/engine/log.ts";
import { createSteps } from "../../src/engine/steps.ts";
import { listRules, remember } from "../../src/flows/talk/memory.ts";
import { examineSettings } from "../../src/settings/service.ts";
import { renderThread } from "../../src/slack/thread.ts";
import { openQueue } from "../../src/store/queue.ts";
import { hasPostgres, POSTGRES, query } from "../helpers/postgres.ts";
import { event, execute, newPostgres, newSqlite, onBoth, open } from "./databases.ts";

const REPO = "acme/widgets";

function runOn(store, id) {
  const log = memoryLog();
  const input = { kind: "message", by: { via: "slack", id: "U1" }, text: "", repos: [REPO], approverOf: [REPO] };
  const step = createSteps(log, new AbortController().signal, "1");
  return { id, number: 1, log, step, input, inherited: [], world: { store } };
}

onBoth((fresh) => {
  test("of 60 long rules at once 50 are stored, and the thread shows all of those", async () => {
    const store = await open(fresh());
    const texts = Array.from({ length: 60 }, (_, n) => `${(n % 2 ? "word " : "a<b& ").repeat(97)}end${n}.`);
    const tries = await Promise.allSettled(texts.map((text, n) => remember(runOn(store, `run-${n}`), REPO, text)));
    expect(tries.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(10).fill("memory_full"));

    const run = runOn(store, "list");
    await run.log.append("input/1", "input", run.input);
    await listRules(run, REPO);
    const blocks = renderThread("list", run.log.events, 0).items.map((item) => item.blocks);
    expect(new Set(JSON.stringify(blocks).match(/end\d+/g)).size).toBe(50);
  });

  test("a run that one lane is working on is not given to the other", async () => {
    const queue = await openQueue((await fresh()).databaseUrl, () => {});
    const started = [];
    let end;
    const ended = new Promise((resolve) => {
      end = resolve;
    });
    queue.work(1, (id) => started.push(id) && ended);
    queue.work(1, async (id) => void started.push(`urgent ${id}`), "urgent");
    const turns = () => expect.poll(() => started, { timeout: 60_000 });

    await queue.wake("a");
    await turns().toEqual(["a"]);
    for (const id of ["a", "b"]) await queue.wake(id, "urgent");
    await turns().toEqual(["a", "urgent b"]);
    end();
    await queue.close();
  });
});

test("a dump is called cut short wherever it was cut", async () => {
  const [source, target] = [await open(newSqlite()), await open(newSqlite())];
  await source.receive("delivery", { id: "a" }, [event("one")]);
  let dump = "";
  for await (const line of source.dump()) dump += `${line}\n`;

  for (let length = 1; length < dump.length - 1; length += 7) {
    await expect(target.restore(dump.slice(0, length).split("\n"))).rejects.toMatchObject({
      problem: expect.stringContaining("Nothing was imported: the file is cut short"),
      fix: "Make the file again with `slipway runs export`.",
    });
  }
});

test("SLIPWAY_DATABASE_URL overrules an application's DATABASE_URL, even to ask for SQLite", () => {
  const read = (own) => examineSettings({ DATABASE_URL: "mysql://app", SLIPWAY_DATABASE_URL: own });
  expect(read("sqlite")).toMatchObject({ settings: { databaseUrl: null }, problems: [] });
  expect(read("postgres://db/own")).toMatchObject({
    settings: { databaseUrl: "postgres://db/own", databaseVariable: "SLIPWAY_DATABASE_URL" },
    problems: [],
  });
});

describe.skipIf(!hasPostgres)(POSTGRES, () => {
  const chosen = { databaseVariable: "SLIPWAY_DATABASE_URL" };

  test("another program's database is left alone unless it was chosen, and then stays Slipway's", async () => {
    const options = await newPostgres();
    await execute(options, "create schema shop; create table shop.orders (id integer)");
    for (const readOnly of [false, true]) {
      await expect(open({ ...options, readOnly })).rejects.toMatchObject({
        problem: expect.stringContaining("holds 1 table of another program (orders)"),
      });
    }
    expect(await query(options.databaseUrl, "select from pg_tables where schemaname = 'public'")).toEqual([]);

    await (await open({ ...options, ...chosen })).receive("delivery", { id: "a" }, []);
    expect(await (await open(options)).due()).toEqual(["a"]);
  });

  test("another program's schema_version does not pass for Slipway's", async () => {
    const options = await newPostgres();
    await execute(options, "create table schema_version (version integer); insert into schema_version values (1)");
    await expect(open(options)).rejects.toMatchObject({ code: "foreign_database" });
    await expect(open({ ...options, ...chosen })).rejects.toThrow("names that Slipway needs: schema_version.");
  });
});
