import type { Logger } from "pino";
import { Interrupted, messageOf } from "../base/errors.ts";
import { newEvent } from "../engine/log.ts";
import { storedLog } from "../engine/stored-log.ts";
import { driveRun } from "../flows/drive.ts";
import { reportToGitHub } from "../flows/follow/report.ts";
import { handle } from "../flows/handle.ts";
import type { World } from "../flows/run.ts";
import type { RunEvent } from "../record/events.ts";
import type { Input } from "../record/inputs.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import type { Lane, Store } from "../store/types.ts";
import { holdsDecision } from "./dispatch.ts";
import type { Metrics } from "./metrics.ts";
import { holdRun } from "./patience.ts";

const AFTER_A_FAULT_MS = 60_000;

export interface Worker {
  store: Store;
  build: string;
  worldFor(signal: AbortSignal): World;
  /** Fires on shutdown. */
  signal: AbortSignal;
  logger: Logger;
  metrics: Metrics;
  /** How often each run has moved to another worker while this one had it. */
  losses: Map<string, number>;
}

/** One turn of work on a run. Whatever cuts it short, the run stays due and is taken up again. */
export async function work(worker: Worker, id: string, lane: Lane = "ordinary"): Promise<void> {
  const { store, build, worldFor, signal, logger, metrics, losses } = worker;
  const epoch = signal.aborted ? null : await store.take(id);
  if (epoch === null) return;
  const runLogger = logger.child({ run: id, epoch });
  const stop = new AbortController();
  const halt = (): void => stop.abort(signal.reason);
  signal.addEventListener("abort", halt);
  if (signal.aborted) halt();

  const driveStored = async (): Promise<{ seen: number; dueAt: number | null }> => {
    const log = await storedLog(store, id, {
      epoch,
      onAppend(event) {
        metrics.observe(event, log.events);
        if (event.type === "state") runLogger.info(event.data, "moved");
        else if (event.type === "step" && event.data.failure)
          runLogger.warn({ key: event.key, ...event.data.failure }, "step failed");
        else runLogger.debug({ key: event.key }, event.type);
      },
      // The sub-agents run side by side: when one can no longer write, the others must stop too.
      onFailure: (error) => stop.abort(error),
    });
    // What follows the last decision waits for a place like any other request.
    const leaves = (number: number): boolean => {
      const left = eventsOf(log.events, "input")
        .slice(number - 1)
        .map(({ data }) => data);
      return lane === "urgent" && !holdsDecision(left, viewOf(log.events).state);
    };
    const dueAt = await driveRun({
      id,
      log,
      build,
      worldFor,
      signal: stop.signal,
      handle,
      leaves,
      report: reportToGitHub,
    });
    const handled = eventsOf(log.events, "handled").length;
    // While it waits, the inputs that it has seen wait with it. Otherwise only those that it has handled count as seen.
    const seen = eventsOf(log.events, "input").at(dueAt === null ? handled - 1 : -1)?.seq ?? 0;
    return { seen, dueAt: dueAt ?? (await lookAgain(store, id, log.events)) };
  };

  try {
    const letGo = await holdRun(store, id, epoch, losses.get(id) ?? 0);
    const driving = driveStored().finally(letGo);
    const { seen, dueAt } = await driving.catch(async (error: unknown) => {
      if (error instanceof Interrupted) throw error;
      runLogger.error({ error: messageOf(error) }, "the run met a fault, and will be tried again");
      return { seen: (await store.events(id)).at(-1)?.seq ?? 0, dueAt: Date.now() + AFTER_A_FAULT_MS };
    });
    await store.rest(id, epoch, seen, dueAt);
    if (dueAt === null) losses.delete(id);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    if (error.why === "superseded") losses.set(id, (losses.get(id) ?? 0) + 1);
    runLogger[error.why === "shutdown" ? "info" : "warn"](
      { why: error.why, detail: error.message },
      "stopped; it will resume",
    );
  } finally {
    signal.removeEventListener("abort", halt);
  }
}

/** When a published run is to look at its release next. Once that time has come, the look becomes its next input. */
async function lookAgain(store: Store, id: string, events: RunEvent[]): Promise<number | null> {
  const { seq, data } = eventsOf(events, "follow").at(-1) ?? {};
  if (!data?.next || data.next > Date.now()) return data?.next ?? null;
  const input: Input = { kind: "look", by: { via: "timer", id: "follow-up" } };
  await store.receive(`look:${id}:${seq}`, { id }, [newEvent(`input/look-${seq}`, "input", input)]);
  return null;
}
