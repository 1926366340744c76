// The commands `freeze` and `unfreeze`.

import type { Upkeep } from "../../../agents/plan.ts";
import { clip } from "../../base/text.ts";
import { newEvent } from "../../engine/log.ts";
import { errorFor, say } from "../../messages/say.ts";
import { APPROVABLE_STATES } from "../../record/states.ts";
import type { RunRow } from "../../store/types.ts";
import { describeOpenRuns } from "../../views/status.ts";
import { type Run, reply } from "../run.ts";
import { endOf, storeOf } from "../talk/memory.ts";
import { freezeOn, freezesOf } from "./freeze.ts";

const LONGEST_REASON = 300;

/** A new freeze takes the place of one that is in force. */
export async function freeze(run: Run, repo: string, { reason, until }: Upkeep & { kind: "freeze" }): Promise<void> {
  if (!reason) throw errorFor("error.no_reason");
  const frozen = await run.step("freeze", async () => {
    const store = storeOf(run);
    const [text, expiresAt] = [clip(reason, LONGEST_REASON), until ? endOf(until) : null];
    const made = await store.remember(`${run.id}/${run.number}`, {
      repo: freezesOf(repo),
      text,
      by: run.input.by.id,
      at: Date.now(),
      expiresAt,
    });
    for (const { id } of await store.rules(freezesOf(repo)))
      if (made && id < made.id) await store.forget(freezesOf(repo), id);
    await redrawCards(run, repo);
    return (await freezeOn(store, repo))?.said;
  });
  await reply(run, frozen ? say("reply.frozen", { frozen }) : say("reply.not_frozen", { repo }));
}

export async function unfreeze(run: Run, repo: string): Promise<void> {
  // Looked up first, so that the answer is the same if the lifting is run twice.
  const lifted = await run.step("freeze", () => freezeOn(storeOf(run), repo));
  if (!lifted) return reply(run, say("reply.not_frozen", { repo }));
  const open = await run.step("unfreeze", async () => {
    await storeOf(run).forget(freezesOf(repo), lifted.id);
    return redrawCards(run, repo);
  });
  // An issue may be public, and these are links into Slack.
  const waiting = open.length > 0 && run.input.by.via === "slack" ? describeOpenRuns(open) : null;
  await reply(run, say("reply.unfrozen", { repo, waiting }));
}

/** A card shows the freeze as it is when the card is drawn, and any new event has it drawn again. */
async function redrawCards(run: Run, repo: string): Promise<RunRow[]> {
  const store = storeOf(run);
  const open = await store.runs({ repo, states: APPROVABLE_STATES });
  const note = newEvent(`freeze/${run.id}/${run.number}`, "note", { text: say("progress.freeze") });
  for (const { id } of open) await store.append(id, note);
  return open;
}
