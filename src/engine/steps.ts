import { failureOf, Interrupted, ReleaseError } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { english } from "../base/said.ts";
import { redact } from "../base/secrets.ts";
import type { AgentName, Step } from "../base/step.ts";
import type { EventData } from "../record/events.ts";
import type { Log } from "./log.ts";

export function createSteps(log: Log, signal: AbortSignal, path = "", agent?: AgentName): Step {
  const full = (key: string): string => (path ? `${path}/${key}` : key);
  const cached = (key: string): EventData["step"] | undefined => {
    const event = log.get(key);
    return event?.type === "step" ? event.data : undefined;
  };

  async function perform(key: string, work: () => unknown): Promise<void> {
    signal.throwIfAborted();
    if (log.replaying) throw new Interrupted("not_recorded", key);
    const startedAt = Date.now();
    let outcome: Omit<EventData["step"], "startedAt">;
    try {
      outcome = { result: await work() };
    } catch (error) {
      // Work that fails because it was stopped has no result to log.
      signal.throwIfAborted();
      outcome = { failure: failureOf(error) };
    }
    await log.append(key, "step", { startedAt, ...outcome, agent });
  }

  const step = async <T>(key: string, work: () => T | Promise<T>): Promise<T> => {
    if (!log.get(full(key))) await perform(full(key), work);
    const { result, failure } = cached(full(key)) ?? {};
    if (failure) throw new ReleaseError(failure.code, failure);
    // This build logged it, so it has the type that `work` gives.
    return result as T;
  };

  return Object.assign(step, {
    path,
    under: (segment: string, other = agent) => createSteps(log, signal, full(segment), other),
    logged: (key: string) => cached(key)?.result,
    async note(text: Said) {
      await log.append(full(`note:${redact(english(text)).slice(0, 120)}`), "note", { text, agent });
    },
    async intend(text: string) {
      signal.throwIfAborted();
      await log.append(full("intent"), "intent", { text });
    },
  });
}
