import type { Failure } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { eventsSoFar, type Turn } from "../engine/drive.ts";
import type { GitHubRepo } from "../github/repo.ts";
import type { Remote } from "../history/mirror.ts";
import type { Model, ModelNames } from "../model/types.ts";
import type { EventData } from "../record/events.ts";
import type { Proposal, TestResult } from "../record/proposal.ts";
import { canMove, type State } from "../record/states.ts";
import { eventsOf, type RunView, viewOf } from "../record/view.ts";
import type { RunSettings } from "../settings/service.ts";
import type { RepoConfig } from "../settings/types.ts";
import type { RunLabels, Store } from "../store/types.ts";
import type { Sandbox } from "../testing/types.ts";

export interface Repository {
  config: RepoConfig;
  /** Its git directory: the user's own checkout, or a mirror that has been fetched for this input. */
  dir(): Promise<string>;
  /** Where a release is pushed. */
  remote(): Promise<Remote>;
  /** Null when it is not on GitHub, or Slipway has no credentials for GitHub. */
  github: GitHubRepo | null;
  /** Null runs the repository's code as it is. */
  sandbox: Sandbox | null;
  /** It is the user's own checkout, so tests may run in place. */
  local: boolean;
}

/** Everything outside a run. Touch it only inside a step: a replay has none of it. */
export interface World {
  /** Throws for a repository that is not allowed. */
  repository(name: string): Repository;
  /** Null when there is no key. */
  model: { names: ModelNames; connect(signal: AbortSignal): Promise<Model["send"]> } | null;
  onDrift?: Model["onDrift"];
  /** For `replay --live`: the facts that were logged for an input, to be used instead of today's. */
  recorded?(input: number): (Pick<Proposal, "release" | "date"> & { tests?: TestResult; rules: string[] }) | undefined;
  /** Null in a terminal, which remembers nothing. */
  store: Store | null;
  /** False when the proposal will only be printed. */
  publishes: boolean;
  /** It writes with the token of an Actions job, whose events GitHub passes to no workflow. */
  hasJobToken?: boolean;
  /** Waits until one more test job may run. `onQueued` is called first if that is not now. */
  testSlot<T>(job: () => Promise<T>, onQueued?: () => Promise<void>): Promise<T>;
  limits: { runUsd: number; dayUsd: number; checksWaitMs: number };
  /** Who makes release commits and tags, and the key that signs them. */
  committer: { name: string; email: string; signingKey: string | null };
}

/** The SDK is slow to import, so it is loaded at the first call. */
export const modelOf = (access: RunSettings["model"]): World["model"] =>
  access && {
    names: access.names,
    connect: async (signal) => (await import("../model/client.ts")).createSend(access, signal),
  };

/** One input on its way through the flows. */
export interface Run extends Turn {
  /** Where the run stood before this input, however often its handling is resumed. */
  before: RunView;
  world: World;
  model: Model | null;
}

/** The same run with a step path of its own, and so with its own steps and reply. */
export const under = (run: Run, name: string): Run => ({ ...run, step: run.step.under(name) });

export async function move(
  { log, step }: Pick<Run, "log" | "step">,
  state: State,
  { failure, labels }: { failure?: Failure; labels?: Partial<RunLabels> } = {},
): Promise<void> {
  const key = `${step.path}/state:${state}`;
  const from = viewOf(log.events).state;
  if (!log.get(key) && from !== state && !canMove(from, state))
    throw new Error(`A run cannot go from ${from} to ${state}.`);
  await log.append(key, "state", { state, failure }, { ...labels, state });
}

/** Says something in the run's thread. A step path has one reply, and what another build answered is not said again. */
export async function reply({ log, step, inherited }: Run, text: Said, people?: string[]): Promise<void> {
  if (eventsOf(inherited, "reply").length === 0) await log.append(`${step.path}/reply`, "reply", { text, people });
}

/** Tells people something in a new message, unless the run has told them about that before. */
export async function notify(run: Run, notice: EventData["notice"]): Promise<void> {
  const told = eventsOf(eventsSoFar(run), "notice").some(({ data }) => data.about === notice.about);
  if (!told) await run.log.append(`${run.number}/notice/${notice.about}`, "notice", notice);
}

/** Has Slack post in other channels than the run's own, once in each. */
export async function announceIn(run: Run, channels: string[], text: Said): Promise<void> {
  const told = eventsOf(eventsSoFar(run), "announcement").map(({ data }) => data.channel);
  for (const channel of channels.filter((each) => !told.includes(each)))
    await run.log.append(`${run.number}/announcement/${channel}`, "announcement", { channel, text });
}
