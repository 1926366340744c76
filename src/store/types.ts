/** The store keeps `data` as JSON and never looks inside. A key is unique within its run. */
export interface NewEvent {
  key: string;
  type: string;
  data: unknown;
  /** The format that it was written in; missing for format 1. */
  format?: number;
}

export interface StoredEvent extends NewEvent {
  /** 1, 2, 3… within the run, with no gaps. */
  seq: number;
  /** Milliseconds since 1970. */
  at: number;
}

/** What runs are looked up by. All of it also stands in the log. */
export interface RunLabels {
  state: string;
  repo: string | null;
  branch: string | null;
  tag: string | null;
  commit: string | null;
  /** Where its conversation takes place, such as `slack:C01:1700.1` or `github:acme/widgets:12`. */
  thread: string | null;
  /** The number of its release pull request. */
  pr: number | null;
}

export interface RunRow extends RunLabels {
  id: string;
  createdAt: number;
  updatedAt: number;
}

export interface Rule {
  id: number;
  repo: string;
  text: string;
  by: string;
  at: number;
  expiresAt: number | null;
}

/** A run that is due, now or later. */
export interface Unfinished {
  id: string;
  state: string;
  /** Its events of the types that were asked for. */
  events: StoredEvent[];
}

/** Every method retries a passing outage for a bounded time, then throws `Interrupted("store_unavailable")`. */
export interface Store {
  /**
   * Stores an event from outside, in one transaction: it creates the run if need be, and makes it due at `dueAt`
   * (now, if missing; null leaves it as it is). Returns false, changing nothing, if `delivery` was received before.
   */
  receive(
    delivery: string,
    run: { id: string } & Partial<RunLabels>,
    events: NewEvent[],
    dueAt?: number | null,
  ): Promise<boolean>;
  /** Takes a due run for this worker by raising its epoch. Null when the run has nothing to do. */
  take(id: string): Promise<number | null>;
  /**
   * Appends an event and updates the labels. With an epoch older than the run's it throws
   * `Interrupted("superseded")`. If the key exists, it returns the event that is there.
   */
  append(id: string, event: NewEvent, options?: { epoch?: number; labels?: Partial<RunLabels> }): Promise<StoredEvent>;
  /** Keeps other workers from a taken run for this long, or until `receive` makes it due. */
  hold(id: string, epoch: number, ms: number): Promise<void>;
  /** Ends a turn of work: the run is next due at `dueAt`, or never, unless `receive` made it due after `seenSeq`. */
  rest(id: string, epoch: number, seenSeq: number, dueAt: number | null): Promise<void>;
  /** The runs that are due, those being worked on included, longest due first. */
  due(): Promise<string[]>;
  /** The runs that have work left, or only the one with this id. */
  unfinished(types: string[], id?: string): Promise<Unfinished[]>;

  events(id: string, afterSeq?: number): Promise<StoredEvent[]>;
  run(id: string): Promise<RunRow | null>;
  /** Newest first. */
  runs(
    filter: Partial<Omit<RunLabels, "state">> & { states?: string[]; hasTag?: boolean; limit?: number },
  ): Promise<RunRow[]>;
  /** Those that have a run. */
  repos(): Promise<string[]>;
  countByState(): Promise<Record<string, number>>;

  /** The runs whose log has grown since `markShown`, least recently changed first. */
  unshown(): Promise<{ id: string; lastSeq: number }[]>;
  markShown(id: string, seq: number): Promise<void>;

  /** Claims a repository's one publish row. Returns the id of the run that holds it. */
  claimPublish(repo: string, id: string): Promise<string>;
  releasePublish(repo: string, id: string): Promise<void>;

  /** Records something that Slipway itself wrote, such as `commit:<sha>`, so that its webhook starts nothing. */
  markOwn(mark: string): Promise<void>;
  isOwn(mark: string): Promise<boolean>;

  /** The rules that have not expired, oldest first. */
  rules(repo: string): Promise<Rule[]>;
  /** Stores a rule once for each `source`. Null if its repository has `most` rules already. */
  remember(source: string, rule: Omit<Rule, "id">, most?: number): Promise<Rule | null>;
  forget(repo: string, id: number): Promise<boolean>;

  /** Records that these tests flaked at a commit, once, and returns at how many commits each has flaked. */
  recordFlakes(repo: string, commit: string, tests: string[]): Promise<Record<string, number>>;

  addSpend(usd: number): Promise<void>;
  /** Since midnight UTC. */
  spentToday(): Promise<number>;

  /** Deletes runs in these states that last changed before `before`, and returns how many. */
  deleteRuns(states: string[], before: number): Promise<number>;
  /** Everything stored, as JSON Lines without their line breaks, from one snapshot. */
  dump(): AsyncIterable<string>;
  /** Adds what a dump holds and the store lacks: all of it or, on any error, nothing. Returns what it added. */
  restore(lines: AsyncIterable<string> | Iterable<string>): Promise<{ runs: number; events: number }>;
  /**
   * Takes the lock that only one `serve` may hold, until `close` or the process's death. False if another has it.
   * An outage frees the lock, and `onLost` is called if another has taken it by the time the database is back.
   */
  lockServe(onLost?: () => void): Promise<boolean>;
  /** Writes about as much as a request does, and takes it back. It gives up sooner than the other methods. */
  probe(): Promise<void>;
  close(): Promise<void>;
}

/** The urgent lane has places of its own, so that a full ordinary lane does not hold it up. */
export type Lane = "ordinary" | "urgent";

/** Hands due runs to workers, never one run to two at once, in whichever lanes. */
export interface Queue {
  /** Safe to call for a run that is queued or being worked on; in the second case it is worked on once more. */
  wake(id: string, lane?: Lane): Promise<void>;
  work(concurrency: number, drive: (id: string) => Promise<void>, lane?: Lane): void;
  /** How many runs wait for a worker. */
  depth(): Promise<number>;
  /** Starts no more runs, and waits for the `drive` calls in flight. */
  close(): Promise<void>;
}
