import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { newEvent } from "../../src/engine/log.ts";
import { openStore } from "../../src/store/open.ts";
import { hasPostgres, POSTGRES } from "../helpers/postgres.ts";
import { startService, until } from "../helpers/service.ts";
import { fleetForTest, held, postgres } from "./fleet.ts";

const hasMirror = ({ dir }) => existsSync(join(dir, ".slipway/mirrors/acme+widgets0.git"));

describe.skipIf(!hasPostgres)(POSTGRES, () => {
  test("a killed worker's run moves to one with another disk, which also finds a run that was never queued", async () => {
    const summary = held();
    const fleet = await fleetForTest({ repos: 2, workers: 1, script: { summary } });
    const { model, service, workers, hosted, databaseUrl } = fleet;
    const thread = await fleet.ask();
    await until(() => model.callsBy("summary")[0]);
    await fleet.addWorker();
    await workers[0].kill();
    summary.open();

    await fleet.publish(await fleet.proposal(thread));
    expect(hosted[0].releases).toMatchObject([{ tag_name: "v2.3.0", draft: false }]);
    expect(["notes", "summary"].map((role) => model.callsBy(role).length)).toEqual([1, 2]);
    expect([service, ...workers].map(hasMirror)).toEqual([false, true, true]);

    // As if `serve` had died between storing a request and queueing it.
    await service.kill();
    const store = await openStore({ databaseUrl });
    onTestFinished(store.close);
    const input = { kind: "prepare", by: { via: "cli", id: "test" }, request: { repo: "acme/widgets1" } };
    await store.receive("unqueued", { id: "unqueued" }, [newEvent("input/unqueued", "input", input)]);
    await until(async () => (await store.run("unqueued")).state === "proposed");
    expect((await workers[1].kill("SIGTERM")).exitCode).toBe(0);
  });

  test("a worker that was paused while publishing writes nothing more when it goes on", async () => {
    const fleet = await fleetForTest({ workers: 1 });
    const { slack, github, store, hosted } = fleet;
    const [paused] = fleet.workers;
    const card = await fleet.proposal(await fleet.ask());
    const stopped = new Promise((resolve) => {
      github.intercept = ({ method, path }) => {
        if (method !== "POST" || !path.endsWith("/releases")) return;
        github.intercept = null;
        resolve(paused.process.kill("SIGSTOP"));
      };
    });
    await slack.click(card, "approve");
    await stopped;

    await fleet.addWorker();
    await slack.shows(/: published/);
    const [{ id }] = await store.runs({});
    const work = async () => (await store.events(id)).filter(({ type }) => type !== "shown");
    await until(async () => (await work()).at(-1).key === "2/handled");
    const before = [await work(), github.writes()];

    paused.process.kill("SIGCONT");
    await until(() => paused.logs.some(({ why }) => why === "superseded"));
    expect([await work(), github.writes()]).toEqual(before);
    expect(hosted[0].releases).toMatchObject([{ tag_name: "v2.3.0", draft: false }]);
  });

  test("a restart of the database mid-run ends no process and loses no run, and /healthz shows it", async () => {
    const notes = held();
    const fleet = await fleetForTest({ workers: 1, script: { notes } });
    const health = () =>
      Promise.all([fleet.service, ...fleet.workers].map(async ({ url }) => (await fetch(`${url}/healthz`)).status));
    const thread = await fleet.ask();
    await until(() => fleet.model.callsBy("notes")[0]);

    await (await postgres()).stop("immediate");
    notes.open();
    const during = await health().finally((await postgres()).start);
    await fleet.publish(await fleet.proposal(thread));
    expect([during, await health()]).toEqual([
      [503, 503],
      [200, 200],
    ]);
    expect(fleet.slack.answers(thread)).toHaveLength(1);
    expect((await fleet.service.cli("serve")).stderr).toContain("Another `slipway serve` is using this database");
  });

  test("a serve whose lock another took during a restart of the database stops, and says why", async () => {
    const { service, repos, databaseUrl } = await fleetForTest({ workers: 0 });
    service.process.kill("SIGSTOP");
    await (await postgres()).restart();
    const other = await startService({ repos, env: { DATABASE_URL: databaseUrl } });
    onTestFinished(() => other.kill());

    const { exitCode, stderr } = await service.kill("SIGCONT");
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("took over this database during an outage")]);
    expect((await fetch(`${other.url}/healthz`)).status).toBe(200);
  });

  test("export and import move everything from SQLite, and a waiting proposal is approved in PostgreSQL", async () => {
    const fleet = await fleetForTest();
    const { slack, service, repos, hosted, model } = fleet;
    await fleet.ask(0, "remember: we say workspace");
    const card = await fleet.proposal(await fleet.ask());
    await service.kill("SIGTERM");
    const { stdout: dump } = await service.cli("runs", "export");
    expect(dump).toContain("we say workspace");
    writeFileSync(join(service.dir, "all.jsonl"), dump);

    service.env.DATABASE_URL = await (await postgres()).newDatabase();
    expect((await service.cli("runs", "import", "all.jsonl")).stdout).toMatch(/^Imported 2 runs/);
    const rows = (text) => text.split("\n").sort();
    expect(rows((await service.cli("runs", "export")).stdout)).toEqual(rows(dump));

    const [, worker] = await Promise.all([
      service.start(),
      startService({ repos, env: service.env, command: ["worker"] }),
    ]);
    fleet.workers.push(worker);
    await fleet.publish(card);
    expect(hosted[0].releases).toMatchObject([{ tag_name: "v2.3.0", draft: false }]);
    expect([slack.answers(card.thread_ts).length, model.calls.length]).toEqual([1, 6]);
  });
});
