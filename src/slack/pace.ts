/** Counts what was done in the last `windowMs`, for each key. */
export function slidingWindow(windowMs: number): (key: string, most: number) => boolean {
  const times = new Map<string, number[]>();
  /** Counts one more and gives true, unless there are `most` already. */
  return (key, most) => {
    // Keys are in the order of their last use, so the forgotten ones come first.
    for (const [old, used] of times) {
      if ((used.at(-1) ?? 0) > Date.now() - windowMs) break;
      times.delete(old);
    }
    const recent = (times.get(key) ?? []).filter((time) => time > Date.now() - windowMs);
    const allowed = recent.length < most;
    times.delete(key);
    times.set(key, allowed ? [...recent, Date.now()] : recent);
    return allowed;
  };
}

export interface Pace {
  /** Whether a method may be called now. Decoration gets half the allowance, and so yields to what matters. */
  may(method: string, options?: { decoration?: boolean }): boolean;
  /** The same, for a call that one person caused. Past their first few it is decoration, so others keep a share. */
  mayFor(user: string, method: string): boolean;
  mayPost(channel: string): boolean;
  /** Slack asked for a wait. */
  hold(method: string, seconds: number): void;
}

// Slack allows a workspace 50 calls a minute of the methods used here, and a channel one post a second.
const CALLS_A_MINUTE = 48;
const CALLS_FOR_EACH = 3;

export function createPace(): Pace {
  // A little over the period, since a request can be delayed on its way.
  const minute = slidingWindow(61_000);
  const second = slidingWindow(1100);
  const heldUntil = new Map<string, number>();
  const free = (method: string): boolean => (heldUntil.get(method) ?? 0) <= Date.now();
  const may: Pace["may"] = (method, { decoration } = {}) =>
    free(method) && minute(method, decoration ? CALLS_A_MINUTE / 2 : CALLS_A_MINUTE);
  return {
    may,
    mayFor: (user, method) => may(method, { decoration: !minute(`${method} ${user}`, CALLS_FOR_EACH) }),
    mayPost: (channel) => free("chat.postMessage") && second(channel, 1),
    hold: (method, seconds) => void heldUntil.set(method, Date.now() + seconds * 1000),
  };
}
