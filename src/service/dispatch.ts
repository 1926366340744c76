// Which lane a run is woken in.

import { type Input, inputSchema } from "../record/inputs.ts";
import { HALF_PUBLISHED_STATES } from "../record/states.ts";
import type { Lane, Queue, Store, Unfinished } from "../store/types.ts";

const TYPES = ["input", "handled"];
const PUBLISHING_STATES: string[] = [...HALF_PUBLISHED_STATES, "publishing"];

/** Whether these inputs hold a decision to publish or to stop, which must not wait for other runs. */
export const holdsDecision = (inputs: Input[], state: string): boolean =>
  inputs.some(
    (input) =>
      ["approve", "cancel", "merged"].includes(input.kind) ||
      (input.kind === "retry" && PUBLISHING_STATES.includes(state)) ||
      // Closing the release pull request cancels.
      (input.kind === "webhook" && input.trigger.kind === "pull" && state === "awaiting_merge"),
  );

function laneOf(run: Unfinished | undefined): Lane {
  if (!run) return "ordinary";
  const handled = run.events.filter(({ type }) => type === "handled").length;
  const pending = run.events.filter(({ type }) => type === "input").slice(handled);
  // One that cannot be read is the worker's to report.
  const inputs = pending.flatMap(({ data }) => inputSchema.safeParse(data).data ?? []);
  return holdsDecision(inputs, run.state) ? "urgent" : "ordinary";
}

export async function wakeRun(store: Store, queue: Queue, id: string): Promise<void> {
  const [run] = await store.unfinished(TYPES, id);
  await queue.wake(id, laneOf(run));
}

/** The queue only delivers. What is due is in the store, so a run that was never queued, or was dropped, is found here. */
export async function sweep(store: Store, queue: Queue): Promise<void> {
  const runs = new Map((await store.unfinished(TYPES)).map((run) => [run.id, run]));
  await Promise.all((await store.due()).map((id) => queue.wake(id, laneOf(runs.get(id)))));
}
