import { newEvent } from "../engine/log.ts";
import type { Actor, Input, Trigger } from "../record/inputs.ts";
import type { Config, RepoConfig } from "../settings/types.ts";
import type { Store } from "../store/types.ts";

export interface Routing {
  config: Config;
  store: Store;
  wake(runId: string): void;
}

/** One webhook, for a repository that Slipway serves. */
export interface Delivery extends Omit<Routing, "config"> {
  id: string;
  config: RepoConfig;
  by: Actor;
}

export interface Routed {
  runIds: string[];
  /** What happens, or why nothing does, in a sentence. */
  outcome: string;
}

export const ignored = (why: string): Routed => ({ runIds: [], outcome: `Ignored: ${why}.` });

export const switchedOff = (name: keyof RepoConfig["triggers"]): Routed =>
  ignored(`\`triggers.${name}\` is off for this repository`);

export const trigger = ({ by, config }: Delivery, what: Trigger): Input => ({
  by,
  kind: "webhook",
  repo: config.repo,
  trigger: what,
});

export async function deliver(delivery: Delivery, ids: string[], input: Input, outcome: string): Promise<Routed> {
  const { id, store, config, wake } = delivery;
  const runIds: string[] = [];
  for (const run of ids) {
    // A push or a check may concern several runs. Anything else is acted on once, whichever run it would reach now.
    const shared = input.kind === "webhook" && ["push", "checks"].includes(input.trigger.kind);
    const event = newEvent(`input/${id}`, "input", input);
    if (!(await store.receive(`github:${id}${shared ? `:${run}` : ""}`, { id: run, repo: config.repo }, [event])))
      continue;
    runIds.push(run);
    wake(run);
  }
  return runIds.length > 0 ? { runIds, outcome } : ignored("this delivery was received before");
}
