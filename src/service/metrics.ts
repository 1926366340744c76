import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { callsIn } from "../model/logged.ts";
import type { RunEvent } from "../record/events.ts";
import { MOVES } from "../record/states.ts";
import { eventsOf, inputNumberOf } from "../record/view.ts";
import type { Queue, Store } from "../store/types.ts";

export interface Metrics {
  registry: Registry;
  /** Counts an event that this process has just appended to `log`. */
  observe(event: RunEvent, log: RunEvent[]): void;
}

const SECONDS = [0.5, 1, 2, 5, 10, 30, 60, 120, 300, 900, 3600];

export function createMetrics(store: Store, queue: Queue): Metrics {
  const registry = new Registry();
  const about = (name: string, help: string, ...labelNames: string[]) => ({
    name: `slipway_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  collectDefaultMetrics({ register: registry });
  new Gauge({
    ...about("runs", "Stored runs in each state.", "state"),
    async collect() {
      const counts = await store.countByState();
      for (const state of Object.keys(MOVES)) this.set({ state }, counts[state] ?? 0);
    },
  });
  new Gauge({
    ...about("queue_depth", "Runs that wait for a worker."),
    async collect() {
      this.set(await queue.depth());
    },
  });
  const requests = new Histogram({
    ...about("request_seconds", "From storing a request to having handled it.", "kind"),
    buckets: SECONDS,
  });
  const calls = new Histogram({
    ...about("model_call_seconds", "Model calls, by how they ended.", "ending"),
    buckets: SECONDS,
  });
  const tokens = new Counter(about("model_tokens_total", "Tokens sent to and received from the model.", "direction"));
  const cost = new Counter(about("model_cost_usd_total", "Estimated cost of model calls."));

  return {
    registry,
    observe(event, log) {
      const input = event.type === "handled" && eventsOf(log, "input")[inputNumberOf(event) - 1];
      if (input) requests.observe({ kind: input.data.kind }, (event.at - input.at) / 1000);
      for (const { call } of callsIn([event])) {
        calls.observe({ ending: "ending" in call ? call.ending : "answered" }, call.ms / 1000);
        if (!("usage" in call)) continue;
        tokens.inc({ direction: "input" }, call.usage.inputTokens);
        tokens.inc({ direction: "output" }, call.usage.outputTokens);
        cost.inc(call.usage.usd);
      }
    },
  };
}
