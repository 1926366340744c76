import { ownEvents } from "../engine/drive.ts";
import { say } from "../messages/say.ts";
import { canMove, HALF_PUBLISHED_STATES } from "../record/states.ts";
import { eventsOf } from "../record/view.ts";
import { handleWebhook } from "./follow/triggers.ts";
import { editNotes } from "./propose/edit.ts";
import { prepare } from "./propose/prepare.ts";
import { refresh } from "./propose/revise.ts";
import { afterProposal, approve, merged, retryPublishing, withdraw } from "./publish/handlers.ts";
import { move, type Run, reply } from "./run.ts";
import { takeOver } from "./take-over.ts";
import { converse } from "./talk/converse.ts";

/** What each kind of input does to a run. */
export async function handle(run: Run): Promise<void> {
  await (run.inherited.length > 0 ? takeOver(run, dispatch) : dispatch(run));
  const proposed = eventsOf(ownEvents(run), "proposal").some(({ data }) => !data.asMerged);
  if (run.before.publication && proposed) await afterProposal(run);
}

async function dispatch(run: Run): Promise<void> {
  const { input, before } = run;
  switch (input.kind) {
    case "message":
      return converse(run, input);
    case "prepare":
      return prepare(run, input.request);
    case "edit":
      return editNotes(run, input.revision, input.notes);
    case "refresh":
      return refresh(run);
    case "retry":
      return HALF_PUBLISHED_STATES.includes(before.state) ? retryPublishing(run) : refresh(run);
    case "cancel":
      return cancel(run);
    case "approve":
      return approve(run, input);
    case "merged":
      return merged(run, input);
    case "webhook":
      return handleWebhook(run, input);
  }
}

async function cancel(run: Run): Promise<void> {
  const { state, publication } = run.before;
  if (state === "published") return reply(run, say("reply.cancel_published"));
  if (!canMove(state, "cancelled")) return reply(run, say("reply.cancel_nothing"));
  if (publication) await withdraw(run);
  await move(run, "cancelled");
}
