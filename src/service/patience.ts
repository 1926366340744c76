import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../store/types.ts";

const FIRST_HOLD_MS = 30_000;
const RENEW_MS = 2000;

/**
 * A worker that a step keeps busy for some seconds looks dead, and its run moves to another, where the same happens. So
 * one that has lost a run `losses` times holds it against the others, twice as long each time. Gives a way to let go.
 */
export async function holdRun(store: Store, id: string, epoch: number, losses: number): Promise<() => Promise<void>> {
  if (losses === 0) return async () => {};
  // If the store is down, the run's next append finds out.
  const hold = (ms: number): Promise<void> => store.hold(id, epoch, ms).catch(() => {});
  const holdMs = FIRST_HOLD_MS * 2 ** (losses - 1);
  const end = new AbortController();
  await hold(holdMs);
  const renewing = (async () => {
    while (await sleep(RENEW_MS, true, { signal: end.signal }).catch(() => false)) await hold(holdMs);
  })();
  return async () => {
    end.abort();
    await renewing;
    await hold(0);
  };
}
