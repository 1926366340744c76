import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { redact } from "../base/secrets.ts";
import type { Store } from "../store/types.ts";

const TIMEOUT_MS = 2000;

export interface Health {
  /** Adds a way for requests to arrive. It gives null while they can. */
  watch(problem: () => string | null): void;
  /** Why requests cannot arrive or be stored. */
  problems(): Promise<string[]>;
}

export function createHealth(store: Store): Health {
  const doors: (() => string | null)[] = [];
  // Callers share a probe, so that a flood of them is not a flood of writes.
  let probing: Promise<string | null> | null = null;
  async function probe(): Promise<string | null> {
    const problem = await store.probe().then(
      () => null,
      (error: unknown) => `Requests cannot be stored. ${messageOf(error)}`,
    );
    probing = null;
    return problem;
  }
  return {
    watch: (problem) => void doors.push(problem),
    async problems() {
      probing ??= probe();
      const ofStore = await Promise.race([probing, sleep(TIMEOUT_MS, "The database does not answer.", { ref: false })]);
      return [ofStore, ...doors.map((problem) => problem())].filter((text) => text !== null).map(redact);
    },
  };
}
