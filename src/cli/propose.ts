import { ReleaseError } from "../base/errors.ts";
import { memoryLog } from "../engine/log.ts";
import type { Driving } from "../flows/drive.ts";
import { prepare } from "../flows/propose/prepare.ts";
import type { World } from "../flows/run.ts";
import type { Actor, ReleaseRequest } from "../record/inputs.ts";
import type { Proposal } from "../record/proposal.ts";
import { viewOf } from "../record/view.ts";
import { driveHere } from "./local.ts";
import { progressView } from "./terminal.ts";

/** A run whose log is in memory. */
export type LocalRun = Pick<Driving, "id" | "log" | "worldFor">;

export interface Proposing {
  by?: Actor;
  /** What the run's id starts with. */
  door?: string;
  /** Shows no progress. */
  quiet?: boolean;
  /** In place of a plain `prepare`. */
  handle?: Driving["handle"];
}

export const localActor = (): Actor => ({ via: "cli", id: process.env.GITHUB_ACTOR ?? process.env.USER ?? "local" });

// It need not be secret, and node:crypto takes as long to load as git takes to read a small release.
const randomId = (): string => Math.random().toString(16).slice(2, 10).padEnd(8, "0");

/** Makes a proposal in this process, or throws what prevented one. */
export async function proposeHere(
  world: World,
  request: ReleaseRequest,
  { by = localActor(), door = "local", quiet, handle = (current) => prepare(current, request) }: Proposing = {},
): Promise<{ run: LocalRun; proposal: Proposal }> {
  const progress = progressView();
  const log = memoryLog([], quiet ? undefined : progress.show);
  const run = { id: `${door}-${randomId()}`, log, worldFor: () => world };
  await log.append("input/prepare", "input", { kind: "prepare", by, request });
  await driveHere({ ...run, handle }).finally(progress.clear);
  const { proposal, failure } = viewOf(log.events);
  if (proposal) return { run, proposal };
  throw failure ? new ReleaseError(failure.code, failure) : new Error("The run made no proposal.");
}
