import pLimit from "p-limit";
import type { Lane, Queue } from "./types.ts";

/** `onError` hears of a `drive` that threw and of a lost connection. Neither stops the queue. */
export async function openQueue(databaseUrl: string | null, onError: (error: unknown) => void): Promise<Queue> {
  return databaseUrl ? (await import("./shared-queue.ts")).openSharedQueue(databaseUrl, onError) : localQueue(onError);
}

interface LocalLane {
  waiting: Set<string>;
  start?(id: string): void;
}

function localQueue(onError: (error: unknown) => void): Queue {
  const lanes: Record<Lane, LocalLane> = { urgent: { waiting: new Set() }, ordinary: { waiting: new Set() } };
  const active = new Map<string, Promise<void>>();
  let closed = false;

  return {
    async wake(id, lane = "ordinary") {
      const { waiting, start } = lanes[lane];
      if (closed || waiting.has(id)) return;
      waiting.add(id);
      if (!active.has(id)) start?.(id);
    },

    work(concurrency, drive, name = "ordinary") {
      const lane = lanes[name];
      const limit = pLimit(concurrency);
      async function turn(id: string): Promise<void> {
        if (closed || active.has(id) || !lane.waiting.delete(id)) return;
        // `drive` starts after the run is marked, since it may wake its own run at once.
        active.set(id, Promise.resolve(id).then(drive).catch(onError));
        await active.get(id);
        active.delete(id);
        for (const { waiting, start } of Object.values(lanes)) if (waiting.has(id)) start?.(id);
      }
      lane.start = (id) => void limit(turn, id).catch(onError);
      for (const id of lane.waiting) lane.start(id);
    },

    depth: async () =>
      Object.values(lanes)
        .flatMap(({ waiting }) => [...waiting])
        .filter((id) => !active.has(id)).length,

    async close() {
      closed = true;
      await Promise.all(active.values());
    },
  };
}
