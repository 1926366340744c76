/** Each state of a run, and where it may go next. */
export const MOVES = {
  queued: ["answered", "preparing", "cancelled"],
  /** It replied or asked something, and started no release. */
  answered: ["preparing"],
  preparing: ["answered", "waiting_for_checks", "proposed", "nothing_to_release", "failed", "cancelled"],
  waiting_for_checks: ["preparing", "proposed", "failed", "cancelled"],
  proposed: ["preparing", "publishing", "awaiting_merge", "stalled", "cancelled"],
  nothing_to_release: ["preparing"],
  failed: ["preparing", "cancelled"],
  cancelled: ["preparing"],
  publishing: ["published", "awaiting_merge", "stalled", "preparing"],
  /** Its release pull request is open, or is merged and still needs an approval. */
  awaiting_merge: ["preparing", "publishing", "stalled", "cancelled"],
  /** Publishing stopped short: the branch moved or is protected, or a write failed. */
  stalled: ["publishing", "awaiting_merge", "preparing", "cancelled"],
  published: [],
} as const;

export type State = keyof typeof MOVES;

export const STATES = Object.keys(MOVES) as State[];

/** A release in one of these states is under way. */
export const OPEN_STATES: State[] = [
  "preparing",
  "waiting_for_checks",
  "proposed",
  "publishing",
  "awaiting_merge",
  "stalled",
];

/** The agents are at work. */
export const WORKING_STATES: State[] = ["preparing", "waiting_for_checks"];

/** A proposal stands, and waits for a person. */
export const APPROVABLE_STATES: State[] = ["proposed", "awaiting_merge", "stalled"];

/** Retry goes on publishing from these, and proposes again from any other. */
export const HALF_PUBLISHED_STATES: State[] = ["awaiting_merge", "stalled"];

/** An input that has moved a run to one of these has done its work. */
export const RESTING_STATES: State[] = [...APPROVABLE_STATES, "nothing_to_release", "failed", "cancelled", "published"];

export const ENDED_STATES: State[] = ["answered", "nothing_to_release", "failed", "cancelled", "published"];

export const canMove = (from: State, to: State): boolean => (MOVES[from] as readonly State[]).includes(to);
