import { setTimeout as sleep } from "node:timers/promises";
import { failureOf } from "../base/errors.ts";
import type { Pin } from "../record/publishing.ts";
import { eventsOf } from "../record/view.ts";
import type { Turn } from "./drive.ts";
import { eventsSoFar } from "./drive.ts";

const ATTEMPTS = 4;
// A refusal counts, because GitHub also refuses what someone else has just done, which the next look finds.
const WORTH_ANOTHER_TRY = ["github_unavailable", "github_rate_limited", "github_refused", "remote_failed"];

/**
 * A step that is tried again after a passing failure. One that writes has an `intent`. It can be cut off before it is
 * logged, so its `work` must look before it writes.
 */
export async function persist<T>(turn: Turn, key: string, intent: string | null, work: () => Promise<T>): Promise<T> {
  const step = turn.step.under(key);
  for (let attempt = 1; ; attempt++) {
    try {
      if (attempt > 1) await step(`wait-${attempt}`, () => sleep(50 * 3 ** attempt, null, { signal: turn.signal }));
      if (intent !== null) await step.under(`try-${attempt}`).intend(intent);
      return await step(`try-${attempt}`, work);
    } catch (error) {
      if (!WORTH_ANOTHER_TRY.includes(failureOf(error).code) || attempt === ATTEMPTS) throw error;
    }
  }
}

type PinOf<Kind> = Extract<Pin, { kind: Kind }>;
type Name<Kind> = { kind: Kind } & Omit<PinOf<Kind>, "value">;

export function findPinned<Kind extends Pin["kind"]>(turn: Turn, name: Name<Kind>): PinOf<Kind>["value"] | undefined {
  const fits = (pin: Pin): boolean => Object.entries(name).every(([field, value]) => Reflect.get(pin, field) === value);
  const found = eventsOf(eventsSoFar(turn), "pinned").find(({ data }) => fits(data));
  return found?.data.value as PinOf<Kind>["value"] | undefined;
}

/** Like `persist`, but the result holds for the whole run, so that Retry, or another build, uses the same objects. */
export async function pinned<Kind extends Pin["kind"]>(
  turn: Turn,
  name: Name<Kind>,
  intent: string | null,
  work: () => Promise<PinOf<Kind>["value"]>,
): Promise<PinOf<Kind>["value"]> {
  const known = findPinned(turn, name);
  if (known !== undefined) return known;
  const key = Object.values(name).join("-");
  const value = await persist(turn, key, intent, work);
  await turn.log.append(`${turn.step.path}/${key}/pinned`, "pinned", { ...name, value } as Pin);
  return value;
}
