// Slack waits three seconds for each acknowledgement. A burst in one thread must not read its growing log each time.

import { slidingWindow } from "./pace.ts";

const QUIET_MS = 25;
const BURST = { calls: 5, withinMs: 5000 };
const SHARED_FOR_MS = 2000;

/** Wakes a run when its mentions pause. If they never do, the service's sweep finds it within a second. */
export function whenQuiet(wake: (id: string) => void): (id: string) => void {
  const timers = new Map<string, NodeJS.Timeout>();
  return (id) => {
    clearTimeout(timers.get(id));
    const fire = (): void => {
      timers.delete(id);
      wake(id);
    };
    timers.set(id, setTimeout(fire, QUIET_MS).unref());
  };
}

/** Each call gets a fresh answer, until a key is asked for so often that one answer has to serve for a moment. */
export function sharedInBursts<T>(): (key: string, answer: () => Promise<T>) => Promise<T> {
  const isCalm = slidingWindow(BURST.withinMs);
  const shared = new Map<string, Promise<T>>();
  return (key, answer) => {
    if (isCalm(key, BURST.calls)) return answer();
    const known = shared.get(key);
    if (known) return known;
    const fresh = answer();
    shared.set(key, fresh);
    setTimeout(() => shared.delete(key), SHARED_FOR_MS).unref();
    return fresh;
  };
}
