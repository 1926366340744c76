import type { Failure } from "../base/errors.ts";
import { failureOf } from "../base/errors.ts";
import { BUILD } from "../base/package.ts";
import type { Drive, Turn } from "../engine/drive.ts";
import { drive, ownEvents } from "../engine/drive.ts";
import type { Log } from "../engine/log.ts";
import { say } from "../messages/say.ts";
import { withAllowances } from "../model/cost.ts";
import { usageIn } from "../model/logged.ts";
import type { Model } from "../model/types.ts";
import type { Input } from "../record/inputs.ts";
import { HALF_PUBLISHED_STATES, WORKING_STATES } from "../record/states.ts";
import type { RunView } from "../record/view.ts";
import { eventsOf, inputNumberOf, viewOf } from "../record/view.ts";
import { tellPeople } from "./follow/tell.ts";
import type { Run, World } from "./run.ts";
import { move, reply, under } from "./run.ts";

export interface Driving {
  id: string;
  log: Log;
  signal: AbortSignal;
  build?: string;
  leaves?: Drive["leaves"];
  /** Called for each input, with the signal that stops its work. */
  worldFor(signal: AbortSignal): World;
  handle(run: Run): Promise<void>;
  /** Called after each input, whether or not its handling failed. */
  report?(run: Run): Promise<void>;
}

/** Takes a run's inputs through the flows. It gives the time at which to call it again, or null when all is done. */
export function driveRun({ worldFor, handle, report, build = BUILD, ...driven }: Driving): Promise<number | null> {
  const { log } = driven;
  async function handleTurn(turn: Turn): Promise<void> {
    const world = worldFor(turn.signal);
    const run: Run = { ...turn, before: viewBefore(log, turn.number), world, model: await modelFor(turn, world) };
    await handle(run).catch((error: unknown) => fail(run, failureOf(error)));
    if (viewOf(log.events).state === "queued") await move(run, "answered");
    await tellPeople(run);
    // A report that fails is no reason to fail the release; its step is in the log.
    await report?.(run).catch(failureOf);
  }
  return drive({ ...driven, build, handle: handleTurn, isCancelled: (number) => isCancelled(log, number) });
}

const viewBefore = (log: Log, number: number): RunView =>
  viewOf(log.events.filter((event) => inputNumberOf(event) < number));

export const publishes = ({ kind }: Input, { state }: RunView): boolean =>
  kind === "approve" ||
  (kind === "merged" && state !== "failed") ||
  (kind === "retry" && HALF_PUBLISHED_STATES.includes(state));

/** Publishing is never cut short: half a release is worse than a whole one. It may end by proposing again, which can be. */
function isCancelled(log: Log, number: number): boolean {
  const [input, ...later] = eventsOf(log.events, "input").slice(number - 1);
  if (!input || input.data.kind === "cancel" || !later.some(({ data }) => data.kind === "cancel")) return false;
  const proposes = eventsOf(ownEvents({ log, number }), "state").some(({ data }) => data.state === "preparing");
  const before = viewBefore(log, number);
  // A look that was cut short would set no time for the next.
  if (before.follow && input.data.kind !== "message") return false;
  return proposes || !publishes(input.data, before);
}

async function modelFor({ step, log, signal }: Turn, world: World): Promise<Model | null> {
  const names = await step.under("model", "main")("names", () => world.model?.names ?? null);
  if (!names) return null;
  let connection: Promise<Model["send"]> | undefined;
  const send: Model["send"] = async (request, timeoutMs) => {
    // The log may be older than this process's settings.
    if (!world.model) return { ending: "no_key", reason: "ANTHROPIC_API_KEY is not set" };
    connection ??= world.model.connect(signal);
    return (await connection)(request, timeoutMs);
  };
  const { store, limits } = world;
  const allowances = [
    { name: "for a run (SLIPWAY_RUN_BUDGET_USD)", limitUsd: limits.runUsd, spent: () => usageIn(log.events).usd },
    { name: "for a day (SLIPWAY_DAY_BUDGET_USD)", limitUsd: limits.dayUsd, spent: () => store?.spentToday() ?? 0 },
  ];
  return { names, send: withAllowances(send, allowances, (usd) => store?.addSpend(usd)), onDrift: world.onDrift };
}

/** Work in progress ends in a state that Retry resumes. A proposal that stands is not spoilt by a later mishap. */
async function fail(run: Run, failure: Failure): Promise<void> {
  // A resumed handler may have logged its ending already.
  if (viewOf(ownEvents(run)).failure?.problem === failure.problem) return;
  const failing = under(run, "failure");
  const { state } = viewOf(run.log.events);
  if (state === "publishing") await move(failing, "stalled", { failure });
  else if (WORKING_STATES.includes(state)) await move(failing, "failed", { failure });
  else await reply(failing, say("reply.failure", failure));
}
