import { Interrupted } from "../base/errors.ts";
import type { Step } from "../base/step.ts";

export class Waiting extends Interrupted {
  readonly until: number;

  constructor(until: number) {
    super("waiting");
    this.until = until;
  }
}

/** Gives up the worker for a while, or until something wakes the run. On resuming, the pause is in the log. */
export async function pause(step: Step, key: string, ms: number): Promise<void> {
  const resumed = step.logged(`${step.path}/${key}`) !== undefined;
  const until = await step(key, () => Date.now() + ms);
  if (!resumed) throw new Waiting(until);
}
