import { pino } from "pino";
import { expect, test } from "vitest";
import { newEvent } from "../../src/engine/log.ts";
import { work } from "../../src/service/worker.ts";
import { onBoth, open } from "../store/databases.ts";

onBoth((fresh) => {
  test("a worker that lost a run while it was busy keeps it the next time, so the run ends", async () => {
    const store = await open(fresh());
    const input = { kind: "cancel", by: { via: "slack", id: "U1" } };
    await store.receive("delivery", { id: "a" }, [newEvent("input/1", "input", input)]);
    // At each write of this worker, another finds it silent and tries to take the run.
    const contested = { ...store, append: (...args) => store.take("a").then(() => store.append(...args)) };
    const worker = {
      ...{ store: contested, build: "test", worldFor: () => ({}), signal: new AbortController().signal },
      ...{ logger: pino({ enabled: false }), metrics: { observe() {} }, losses: new Map() },
    };

    await work(worker, "a");
    expect(await store.due()).toEqual(["a"]);

    await work(worker, "a");
    expect((await store.run("a")).state).toBe("cancelled");
    expect(await store.unfinished(["input"])).toEqual([]);
  });
});
