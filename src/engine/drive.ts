import { Interrupted } from "../base/errors.ts";
import type { Step } from "../base/step.ts";
import type { RunEvent } from "../record/events.ts";
import type { Input } from "../record/inputs.ts";
import { eventsOf, inputNumberOf } from "../record/view.ts";
import type { Log } from "./log.ts";
import { createSteps } from "./steps.ts";
import { Waiting } from "./wait.ts";

const LOOK_FOR_CANCEL_MS = 500;

/** The handling of one input. It is run again from its start after any interruption, so it acts only through steps. */
export interface Turn {
  /** The run's. */
  id: string;
  /** The input's: 1 for the run's first. */
  number: number;
  input: Input;
  log: Log;
  step: Step;
  /** What other builds logged for this input before an upgrade cut them off. */
  inherited: RunEvent[];
  /** Fires on cancel, on shutdown and when another worker takes the run. */
  signal: AbortSignal;
}

export interface Drive {
  id: string;
  log: Log;
  signal: AbortSignal;
  build: string;
  handle(turn: Turn): Promise<void>;
  /** Whether a later input has called off the one with this number. */
  isCancelled(number: number): boolean;
  /** Whether to leave the input with this number, and those after it, to another call. */
  leaves?(number: number): boolean;
}

/**
 * Handles a run's inputs in order, each once. Starting, resuming and replaying are all this function. It gives the
 * time at which to call it again, or null when nothing is left to do.
 */
export async function drive({ id, log, signal, build, handle, isCancelled, leaves }: Drive): Promise<number | null> {
  for (let number = 1; ; number++) {
    if (log.get(`${number}/handled`)) continue;
    await log.catchUp();
    const input = eventsOf(log.events, "input")[number - 1]?.data;
    if (!input) return null;
    if (leaves?.(number)) return Date.now();

    signal.throwIfAborted();
    const { path, inherited } = await beginTake(log, number, build);
    const cancelled = (): boolean => isCancelled(number);
    const watch = watchForCancel(log, cancelled);
    const stop = AbortSignal.any([signal, watch.signal]);
    try {
      await handle({ id, number, input, log, step: createSteps(log, stop, path), inherited, signal: stop });
    } catch (error) {
      if (error instanceof Waiting) return error.until;
      // In a replay, the recorded steps of a cancelled input simply end.
      if (!(error instanceof Interrupted && ["cancelled", "not_recorded"].includes(error.why) && cancelled()))
        throw error;
    } finally {
      watch.end();
    }
    await log.append(`${number}/handled`, "handled", {});
  }
}

/** A build resumes its own steps. After another build's, it goes on under keys that no one has used. */
async function beginTake(log: Log, number: number, hash: string): Promise<{ path: string; inherited: RunEvent[] }> {
  const own = ownEvents({ log, number });
  // Format 1 did not log its build.
  const last = eventsOf(own, "build").at(-1)?.data ?? { hash: null, take: own.length > 0 ? 1 : 0 };
  const take = last.hash === hash ? last.take : last.take + 1;
  const path = take === 1 ? `${number}` : `${number}/take-${take}`;
  const { seq } = await log.append(`${path}/build`, "build", { hash, take });
  return { path, inherited: own.filter((event) => event.seq < seq) };
}

function watchForCancel(log: Log, cancelled: () => boolean): { signal: AbortSignal; end(): void } {
  const controller = new AbortController();
  const check = (): void => {
    if (!log.replaying && cancelled()) controller.abort(new Interrupted("cancelled"));
  };
  check();
  // If the store is down, the run's next append finds out.
  const timer = setInterval(() => log.catchUp().then(check, () => {}), LOOK_FOR_CANCEL_MS);
  return { signal: controller.signal, end: () => clearInterval(timer) };
}

/** Whether this build alone handled a run's inputs, and so can use all of its steps. */
export function isWrittenBy(build: string, events: RunEvent[]): boolean {
  const builds = eventsOf(events, "build");
  const begun = new Set(builds.map(inputNumberOf));
  return (
    builds.every(({ data }) => data.hash === build && data.take === 1) &&
    events.every((event) => !inputNumberOf(event) || begun.has(inputNumberOf(event)))
  );
}

/** What has followed from the inputs up to this one. In a replay, the rest of the log is there already. */
export const eventsSoFar = ({ log, number }: Pick<Turn, "log" | "number">): RunEvent[] =>
  log.events.filter((event) => inputNumberOf(event) <= number);

/** What has followed from this input alone. */
export const ownEvents = ({ log, number }: Pick<Turn, "log" | "number">): RunEvent[] =>
  log.events.filter((event) => inputNumberOf(event) === number);
