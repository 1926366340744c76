// One sequence's world, and the model: what people did and saw, kept apart from what Slipway logged.

import type { Remote, Webhook } from "./remote.ts";
import type { Card, Stage } from "./stage.ts";

/** Where people follow one release: a Slack thread about a branch, or the card that a pushed tag started. */
export interface Thread {
  /** Its branch or its tag. */
  name: string;
  run: string;
  /** Each card that it has shown, oldest first. */
  cards: Card[];
  /** Someone cancelled it, and nobody has asked for it again. */
  calledOff: boolean;
}

/** What a person said yes to, by a click or by merging. */
export interface Consent {
  thread: Thread;
  tag: string;
  notes: string;
  /** The commit whose checks were the evidence. */
  tested: string;
  /** The files that differ from that commit, as they would be released. */
  files: Record<string, string>;
  override: boolean;
  cancelled: boolean;
}

export interface Scene {
  remote: Remote;
  stage: Stage;
  threads: Map<string, Thread>;
  consents: Consent[];
  /** A word from each commit that a person made. */
  committed: string[];
  /** The tags that people pushed. */
  foreign: Set<string>;
  /** What has been checked already: each tag's commit, each published release's notes, and Latest. */
  known: { tags: Map<string, string>; notes: Map<string, string>; latest: string };
  /** Webhooks that are still on their way. */
  late: Webhook[];
  /** Slipway may have missed something for good. */
  lostAny: boolean;
  /** For the benchmark's counts. */
  reached: Set<string>;
  /** A number that no other step of the sequence gets. */
  next(): number;
}

export const cardIn = (thread: Thread | undefined): Card | undefined => thread?.cards.at(-1);

/** The newest release pull request of a branch. */
export const pullInto = ({ remote }: Scene, branch: string) =>
  remote.hosted.pulls.findLast(({ base }) => base.ref === branch);

export const changedBetween = ({ git }: Remote, from: string, to: string): string[] =>
  git("diff", "--name-only", from, to).split("\n").filter(Boolean);
