import { failureOf } from "../../base/errors.ts";
import { english, type Said } from "../../base/said.ts";
import { eventsSoFar, ownEvents } from "../../engine/drive.ts";
import { newEvent } from "../../engine/log.ts";
import { say, says } from "../../messages/say.ts";
import type { Trigger } from "../../record/inputs.ts";
import { eventsOf } from "../../record/view.ts";
import { keepComment } from "../follow/comment.ts";
import type { Run } from "../run.ts";

/** The key under which a thread's run gets the review that one of its inputs asked for. */
export const reviewFor = (input: number): string => `reply/review-${input}`;

/** Keeps the pull request's one comment current, and answers the Slack thread that asked, if one did. */
export async function reportOnPull(run: Run, repo: string, pr: number): Promise<void> {
  const trigger = run.input.kind === "webhook" ? run.input.trigger : null;
  const request = trigger?.kind === "review" ? trigger : null;
  const replies = eventsOf(eventsSoFar(run), "reply").map(({ data }) => data.text);
  const own = eventsOf(ownEvents(run), "reply").at(-1)?.data.text;
  if (!own) return;
  const failure = says(own, "reply.failure") ? own : null;
  // What went wrong for Slack stays there: a pull request may be public.
  if (failure && request?.thread) return tellThread(run, request, say("reply.not_reviewed", { pr, failure }));

  // A mishap does not wipe out what was found before it.
  const standing = replies.findLast((text) => !says(text, "reply.failure"));
  const parts = [failure && say("reply.not_reviewed", { pr, failure }), standing];
  const text = parts.flatMap((part) => (part ? english(part) : [])).join("\n\n");
  const written = await keepComment(run, repo, pr, text).then(
    (id) => ({ url: `${request?.url}#issuecomment-${id}`, problem: null }),
    (error: unknown) => ({ url: request?.url ?? "", problem: failureOf(error).problem }),
  );
  if (written.problem) await run.step.note(say("progress.no_comment", { problem: written.problem }));
  if (request) await tellThread(run, request, say("reply.reviewed", { pr, text, ...written }));
}

/** It is no input there, so it neither waits for the thread's release nor holds that up. */
async function tellThread({ step, world }: Run, { thread }: Trigger & { kind: "review" }, text: Said): Promise<void> {
  if (!thread) return;
  const answer = newEvent(reviewFor(thread.input), "reply", { text });
  await step("answer", () => world.store?.receive(`${thread.run}/${answer.key}`, { id: thread.run }, [answer], null));
}
