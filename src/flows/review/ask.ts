import { ReleaseError } from "../../base/errors.ts";
import { newEvent } from "../../engine/log.ts";
import { persist } from "../../engine/persist.ts";
import { runId } from "../../engine/stored-log.ts";
import { say } from "../../messages/say.ts";
import type { Trigger } from "../../record/inputs.ts";
import { type Run, reply } from "../run.ts";
import { readPull } from "./pull.ts";

/** The one run that keeps a pull request's comment, whoever asks and however often. */
export const runOfPullComment = (repo: string, number: number): string => runId(`preview:${repo}#${number}`);

interface Request {
  pr?: number;
  /** The issue on which it was made. */
  here?: number;
  trusted: boolean;
}

/** Passes the request to the pull request's own run, so that a release in this one neither waits nor pays for it. */
export async function askForReview(run: Run, repo: string, { pr, here, trusted }: Request): Promise<void> {
  const wanted = pr ?? here;
  if (wanted === undefined)
    throw new ReleaseError("no_number", { problem: "Which pull request?", fix: "Give its number: `review #12`." });
  const { url } = await persist(run, "pull", null, () => readPull(run, repo, wanted));
  if (wanted !== here) await reply(run, say("reply.reviewing", { pr: wanted, url }));

  const { by } = run.input;
  const thread = by.via === "slack" ? { run: run.id, input: run.number } : undefined;
  const trigger: Trigger = { kind: "review", pr: wanted, url, trusted, thread };
  const name = `review:${run.id}:${run.number}`;
  const input = newEvent(`input/${name}`, "input", { by, kind: "webhook", repo, trigger });
  await run.step("pass-on", () =>
    run.world.store?.receive(name, { id: runOfPullComment(repo, wanted), repo }, [input]),
  );
}
