import { createHash } from "node:crypto";
import { Interrupted, ReleaseError } from "../base/errors.ts";
import type { RunEvent } from "../record/events.ts";
import { readEvent } from "../record/read.ts";
import { inputNumberOf } from "../record/view.ts";
import type { NewEvent, RunLabels, Store, StoredEvent } from "../store/types.ts";
import type { Log } from "./log.ts";
import { createLog } from "./log.ts";

interface Holder {
  /** Appends fail once another worker has taken the run with a later one. */
  epoch: number;
  onAppend(event: RunEvent): void;
  onFailure(error: unknown): void;
}

const readerOf =
  (id: string) =>
  (stored: StoredEvent): RunEvent =>
    readEvent(
      stored,
      (fault) =>
        new ReleaseError("damaged_run", {
          problem: `Run ${id} cannot be read: ${fault}.`,
          fix: `Restore the database from a backup. \`slipway runs export ${id}\` prints the run as it is stored.`,
        }),
    );

export const readLog = async (store: Store, id: string, afterSeq?: number): Promise<RunEvent[]> =>
  (await store.events(id, afterSeq)).map(readerOf(id));

/** A run's log in the store, for the worker that has taken it. */
export async function storedLog(store: Store, id: string, { epoch, onAppend, onFailure }: Holder): Promise<Log> {
  const read = readerOf(id);
  const own = new Set<string>();
  const fail = (error: unknown): never => {
    onFailure(error);
    throw error;
  };
  const save = async (event: NewEvent, labels?: Partial<RunLabels>): Promise<RunEvent> => {
    // An event that could not be read back would spoil the whole run, and not only this input.
    read({ seq: (log.events.at(-1)?.seq ?? 0) + 1, at: 0, ...event });
    own.add(event.key);
    const stored = read(await store.append(id, event, { epoch, labels }).catch(fail));
    onAppend(stored);
    return stored;
  };
  // A worker that took in its successor's steps would have nothing to append, and so would never be refused.
  const load = async (afterSeq: number): Promise<RunEvent[]> => {
    const events = await readLog(store, id, afterSeq);
    const overtaken = events.some((event) => inputNumberOf(event) > 0 && !own.has(event.key));
    return overtaken ? fail(new Interrupted("superseded")) : events;
  };
  const log = createLog(save, load);
  (await readLog(store, id)).forEach(log.add);
  return log;
}

/** The same seed gives the same id, so two deliveries that race to create a run create one. */
export const runId = (seed: string): string => createHash("sha256").update(seed).digest("hex").slice(0, 12);
