import { setTimeout as sleep } from "node:timers/promises";
import { Queue as BullQueue, createPostgresBackend, Worker } from "bullmq";
import { Interrupted, ReleaseError } from "../base/errors.ts";
import { causeOf } from "./database.ts";
import type { Lane, Queue } from "./types.ts";

const LANES = {
  ordinary: { name: "slipway-runs", connections: 4, other: "urgent" },
  urgent: { name: "slipway-urgent", connections: 1, other: "ordinary" },
} as const;
const RETRY_MS = 1000;
// A dead worker's run moves once its lock has run out and two checks have seen that.
const STALLING = { lockDuration: 5000, stalledInterval: 2000, maxStalledCount: 1_000_000 };

/** BullMQ, on the store's own PostgreSQL database, with a queue for each lane. */
export async function openSharedQueue(url: string, onError: (error: unknown) => void): Promise<Queue> {
  const connection = { connectionString: url, connectionTimeoutMillis: 5000 };
  const open = ({ name, connections }: (typeof LANES)[Lane]) => {
    const options = { connection: { ...connection, max: connections, migrate: true } };
    return new BullQueue(name, options, createPostgresBackend).on("error", onError);
  };
  const queues = { ordinary: open(LANES.ordinary), urgent: open(LANES.urgent) };
  const both = Object.values(queues);
  try {
    await Promise.all(both.map((queue) => queue.waitUntilReady()));
  } catch (error) {
    await Promise.all(both.map((queue) => queue.close()));
    throw new ReleaseError("store_unreachable", {
      problem: `The queue in PostgreSQL cannot be opened: ${causeOf(error)}.`,
      fix: "Check that PostgreSQL is running, and that Slipway's user may create a schema.",
    });
  }
  const workers = new Set<{ close(): Promise<void> }>();
  let closed = false;

  async function stateIn(lane: Lane, id: string): Promise<string | null> {
    const job = await queues[lane].getDeduplicationJobId(id);
    return job ? queues[lane].getJobState(job) : null;
  }

  async function add(id: string, lane: Lane): Promise<void> {
    // BullMQ would drop a second job too, but only after writing an event about it.
    if ((await stateIn(lane, id)) === "waiting") return;
    const deduplication = { id, keepLastIfActive: true };
    await queues[lane].add("run", { id }, { deduplication, removeOnComplete: true, removeOnFail: true });
  }

  // A worker that starts during an outage remembers that failure for good, so another takes its place.
  async function keepWorking(concurrency: number, drive: (id: string) => Promise<void>, lane: Lane): Promise<void> {
    const { name, connections, other } = LANES[lane];
    // A job is active before it looks at the other lane, so two never both go on. If neither does, the run stays due.
    const turn = ({ data: { id } }: { data: { id: string } }): Promise<void> =>
      stateIn(other, id)
        .then((state) => (state === "active" ? undefined : drive(id)))
        .catch(onError);
    const own = { ...connection, max: connections };
    const options = { connection: own, concurrency, ...STALLING, runRetryDelay: RETRY_MS, autorun: false };
    while (!closed) {
      const worker = new Worker(name, turn, options, createPostgresBackend).on("error", onError);
      workers.add(worker);
      await worker
        .waitUntilReady()
        .then(() => worker.run())
        .catch(onError);
      await worker.close();
      workers.delete(worker);
      if (!closed) await sleep(RETRY_MS);
    }
  }

  return {
    // The run stays due in the store, so the next sweep makes up for a wake that an outage lost.
    wake: (id, lane = "ordinary") => add(id, lane).catch(onError),

    work: (concurrency, drive, lane = "ordinary") => void keepWorking(concurrency, drive, lane).catch(onError),

    async depth() {
      const counts = await Promise.all(both.map((queue) => queue.getWaitingCount())).catch((error) => {
        throw new Interrupted("store_unavailable", `The queue is unavailable: ${causeOf(error)}.`);
      });
      return counts.reduce((sum, waiting) => sum + waiting);
    },

    async close() {
      closed = true;
      await Promise.all([...workers].map((worker) => worker.close()));
      await Promise.all(both.map((queue) => queue.close()));
    },
  };
}
