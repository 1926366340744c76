import { RESTING_STATES, WORKING_STATES } from "../record/states.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import { publishes } from "./drive.ts";
import { present } from "./propose/propose.ts";
import { proposeAgain } from "./publish/advance.ts";
import { retryPublishing } from "./publish/handlers.ts";
import type { Run } from "./run.ts";

/**
 * Finishes an input that an upgrade cut off. The other build's steps mean nothing to this one, so its outcomes alone
 * say how far it came. `afresh` handles the input as if it were new.
 */
export async function takeOver(run: Run, afresh: (run: Run) => Promise<void>): Promise<void> {
  const { input, before, inherited } = run;
  const now = viewOf(inherited, before);
  const states = eventsOf(inherited, "state").map(({ data }) => data.state);

  // A revision that people may have seen is never made again.
  const proposal = eventsOf(inherited, "proposal").find(({ data }) => !data.asMerged)?.data;
  if (proposal) return present(run, proposal);
  if (states.length > 0 && RESTING_STATES.includes(now.state)) return;

  if (publishes(input, before)) {
    const mergeRefused = before.publication?.pr && now.publication?.pr === null;
    if (mergeRefused || states.includes("preparing"))
      return proposeAgain({ ...run, before: { ...before, proposal: now.proposal } });
    const begun = now.approval && (!before.approval || states.length > 0);
    return begun ? retryPublishing({ ...run, before: now }) : afresh(run);
  }

  // Cancel says what stays done before it has cancelled.
  if (input.kind === "cancel" || eventsOf(inherited, "reply").length === 0) await afresh(run);
  // This build may have seen nothing to prepare where the other had begun to.
  if (states.length > 0 && WORKING_STATES.includes(viewOf(run.log.events).state)) await moveBack(run);
}

async function moveBack({ log, step, before }: Run): Promise<void> {
  const state = before.state === "queued" ? "answered" : before.state;
  await log.append(`${step.path}/moved-back`, "state", { state, failure: before.failure ?? undefined }, { state });
}
