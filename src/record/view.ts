import type { Failure } from "../base/errors.ts";
import type { EventOf, EventType, RunEvent } from "./events.ts";
import type { ReleaseRequest } from "./inputs.ts";
import type { Proposal } from "./proposal.ts";
import type { Approval, Follow, Offer, Publication } from "./publishing.ts";
import { OPEN_STATES, type State } from "./states.ts";

export const eventsOf = <T extends EventType>(events: RunEvent[], type: T): EventOf<T>[] =>
  events.filter((event): event is EventOf<T> => event.type === type);

/** The number of the input that an event follows from; NaN for one that came from outside. */
export const inputNumberOf = ({ key }: { key: string }): number => Number(key.split("/", 1)[0]);

/** Where a run stands, derived from its log alone. */
export interface RunView {
  state: State;
  /** Why it failed or stalled. */
  failure: Failure | null;
  /** What was last asked for, which Retry goes on with. */
  request: ReleaseRequest | null;
  proposal: Proposal | null;
  /** The request that the proposal answers. A later one may have failed or been cancelled. */
  proposedFor: ReleaseRequest | null;
  /** An approval of the latest revision; one of an earlier revision has lapsed. */
  approval: Approval | null;
  /** Those who approved it before that, where it takes several. */
  votes: Approval[];
  publication: Publication | null;
  follow: Follow | null;
}

const NEW_RUN: RunView = {
  state: "queued",
  failure: null,
  request: null,
  proposal: null,
  proposedFor: null,
  approval: null,
  votes: [],
  publication: null,
  follow: null,
};

export function viewOf(events: RunEvent[], before = NEW_RUN): RunView {
  const view = { ...before };
  for (const { type, data } of events) {
    if (type === "state") Object.assign(view, { state: data.state, failure: data.failure ?? null });
    if (type === "request") view.request = data;
    if (type === "proposal")
      Object.assign(view, { proposal: data, proposedFor: view.request, approval: null, votes: [] });
    if (type === "vote") view.votes = [...view.votes, data];
    if (type === "approval") view.approval = data;
    if (type === "publication") view.publication = data;
    if (type === "follow") view.follow = data;
  }
  return view;
}

/** Someone's approval stands, so that only an approver may change or stop the release. */
export const isApproved = ({ state, approval, votes }: RunView): boolean =>
  OPEN_STATES.includes(state) && (approval !== null || votes.length > 0);

/** What an approver can ask for now, after the tag. */
export function offersOf({ follow, proposal }: RunView): Offer[] {
  const isStuck = follow?.stage === "failed" || follow?.stage === "late";
  return [
    ...(isStuck ? (["rerun"] as const) : []),
    ...(isStuck && proposal && hasAudience(proposal) ? (["announce"] as const) : []),
    ...(follow?.offersCarry ? (["carry"] as const) : []),
  ];
}

/** Whether anyone is to be told once the release is out. */
export const hasAudience = ({ after }: Proposal): boolean => !!after && after.announce.length + after.pulls.length > 0;
