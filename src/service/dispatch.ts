// Which lane a run is woken in, and what is said while an input waits.

import { newEvent } from "../engine/log.ts";
import { say } from "../messages/say.ts";
import { type Input, inputSchema } from "../record/inputs.ts";
import { HALF_PUBLISHED_STATES } from "../record/states.ts";
import type { Lane, Queue, Store, Unfinished } from "../store/types.ts";

const TYPES = ["input", "build", "handled"];
// A shorter wait is not worth a message.
const SAY_AFTER_MS = 3000;
// A message has its own placeholder in the thread, and nobody waits for an answer to a webhook.
const BUTTONS: Input["kind"][] = ["approve", "cancel", "edit", "refresh", "retry"];
const PUBLISHING_STATES: string[] = [...HALF_PUBLISHED_STATES, "publishing"];

/** Whether these inputs hold a decision to publish or to stop, which must not wait for other runs. */
export const holdsDecision = (inputs: Input[], state: string): boolean =>
  inputs.some(
    ({ kind }) =>
      ["approve", "cancel", "merged"].includes(kind) || (kind === "retry" && PUBLISHING_STATES.includes(state)),
  );

interface Pending {
  number: number;
  input: Input;
  begun: boolean;
}

function pendingIn({ events }: Unfinished): Pending[] {
  const keys = new Set(events.map(({ key }) => key));
  return events
    .filter(({ type }) => type === "input")
    .flatMap(({ data }, index) => {
      const number = index + 1;
      // One that cannot be read is the worker's to report.
      const input = keys.has(`${number}/handled`) ? undefined : inputSchema.safeParse(data).data;
      return input ? { number, input, begun: keys.has(`${number}/build`) } : [];
    });
}

function laneOf(run: Unfinished | undefined): Lane {
  const inputs = run ? pendingIn(run).map(({ input }) => input) : [];
  return run && holdsDecision(inputs, run.state) ? "urgent" : "ordinary";
}

export async function wakeRun(store: Store, queue: Queue, id: string): Promise<void> {
  const [run] = await store.unfinished(TYPES, id);
  await queue.wake(id, laneOf(run));
}

/** The queue only delivers. What is due is in the store, so a run that was never queued, or was dropped, is found here. */
export async function sweep(store: Store, queue: Queue): Promise<Unfinished[]> {
  const runs = await store.unfinished(TYPES);
  const byId = new Map(runs.map((run) => [run.id, run]));
  await Promise.all((await store.due()).map((id) => queue.wake(id, laneOf(byId.get(id)))));
  return runs;
}

/** Gives a function for each sweep's runs, which says once that a click has not been taken up. */
export function waitTeller(store: Store, now = Date.now): (runs: Unfinished[]) => Promise<void> {
  // Counted from when this process first saw it, so that a restart does not announce what it is about to take up.
  let sayAt = new Map<string, number>();
  return async (runs) => {
    const next = new Map<string, number>();
    for (const run of runs) {
      const pending = pendingIn(run);
      for (const [index, { number, input, begun }] of pending.entries()) {
        const { kind } = input;
        const isRepeat = kind !== "edit" && pending[index - 1]?.input.kind === kind;
        if (begun || isRepeat || !BUTTONS.includes(kind)) continue;
        const key = `reply/queued:${run.id}:${number}`;
        const at = sayAt.get(key) ?? now() + SAY_AFTER_MS;
        const isTime = at <= now();
        const text = say("reply.queued", { kind, behindOwnWork: index > 0 });
        if (isTime) await store.append(run.id, newEvent(key, "reply", { text }));
        next.set(key, isTime ? Number.POSITIVE_INFINITY : at);
      }
    }
    sayAt = next;
  };
}
