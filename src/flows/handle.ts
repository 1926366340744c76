import { ownEvents } from "../engine/drive.ts";
import { say } from "../messages/say.ts";
import { HALF_PUBLISHED_STATES } from "../record/states.ts";
import { eventsOf, offersOf } from "../record/view.ts";
import { follow, startFollowing } from "./after/follow.ts";
import { withPicks } from "./cuts/cherry-pick.ts";
import { publishes } from "./drive.ts";
import { depart } from "./follow/schedule.ts";
import { handleWebhook } from "./follow/triggers.ts";
import { editNotes } from "./propose/edit.ts";
import { prepare } from "./propose/prepare.ts";
import { refresh } from "./propose/revise.ts";
import { cancel } from "./publish/cancel.ts";
import { withUnheardPush } from "./publish/found.ts";
import { afterProposal, approve, merged, retryPublishing } from "./publish/handlers.ts";
import { type Run, reply } from "./run.ts";
import { takeOver } from "./take-over.ts";
import { converse } from "./talk/converse.ts";

/** What each kind of input does to a run. */
export async function handle(bare: Run): Promise<void> {
  const given = withPicks(bare);
  // Publishing looks at the remote for itself.
  const run = publishes(given.input, given.before) ? given : await withUnheardPush(given);
  await (run.inherited.length > 0 ? takeOver(run, dispatch) : dispatch(run));
  const proposed = eventsOf(ownEvents(run), "proposal").some(({ data }) => !data.asMerged);
  if (run.before.publication && proposed) await afterProposal(run);
  await startFollowing(run);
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
      return before.state === "stalled" && before.publication?.tagPushed && before.approval
        ? retryPublishing(run)
        : refresh(run);
    case "retry":
      // Anyone may retry, and only an approver may rerun.
      if (offersOf(before).includes("rerun")) return reply(run, say("reply.confirm_offer", { offer: "rerun" }));
      return HALF_PUBLISHED_STATES.includes(before.state) ? retryPublishing(run) : refresh(run);
    case "cancel":
      return cancel(run);
    case "approve":
      return approve(run, input);
    case "merged":
      return merged(run, input);
    case "scheduled":
      return depart(run, input.request);
    case "look":
    case "rerun":
    case "announce":
    case "carry":
      return follow(run, input.kind);
    case "webhook":
      return handleWebhook(run, input);
  }
}
