// Which run a request for a release belongs to. A thread, or an issue, holds one release at a time.

import { isDeepStrictEqual } from "node:util";
import { newEvent } from "../../engine/log.ts";
import { runId } from "../../engine/stored-log.ts";
import { errorFor, say } from "../../messages/say.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { APPROVABLE_STATES, ENDED_STATES } from "../../record/states.ts";
import { subjectOf } from "../../views/proposal.ts";
import { reportToGitHub } from "../follow/report.ts";
import { prepare } from "../propose/prepare.ts";
import type { Plan } from "../propose/propose.ts";
import { refresh } from "../propose/revise.ts";
import { type Run, reply, under } from "../run.ts";

/** A run stays a hotfix, a promotion, the withdrawal of one release, or a plain release. */
const kindOf = (request: ReleaseRequest | null): unknown =>
  request?.withdraw?.tag.replace(/^v/, "") ?? (request?.hotfix ? "hotfix" : request?.promote ? "promote" : "release");

/** Asking again moves the thread's release to the branch's tip, or renumbers it. */
export function prepareInThread(run: Run, request: ReleaseRequest, plan?: Plan): Promise<void> {
  const { proposal, state, proposedFor: earlier } = run.before;
  if (!proposal) return prepare(run, request, plan);
  const { repo, path = earlier?.path, from = earlier?.from, to = earlier?.to } = request;
  const isSame = repo === proposal.repo && path === earlier?.path && kindOf(request) === kindOf(earlier);
  if (state === "published" || (!isSame && ENDED_STATES.includes(state))) return beginAnother(run, request);
  if (!isSame) throw errorFor("error.thread_taken", { name: subjectOf(proposal) });
  if (kindOf(request) !== "release")
    return isDeepStrictEqual(defined(request), earlier) ? refresh(run) : prepare(run, request);

  const { version, tags, overrides } = request.version || request.tags ? request : (earlier ?? request);
  const same = isDeepStrictEqual(
    [version, tags, from, to],
    [earlier?.version, earlier?.tags, earlier?.from, earlier?.to],
  );
  // With nothing new to say, a new revision would only make an approval lapse.
  if (same && APPROVABLE_STATES.includes(state)) return refresh(run);
  return prepare(run, { repo, path, version, tags, overrides, from, to }, plan);
}

/** As the log would keep it. */
const defined = (request: ReleaseRequest): unknown => JSON.parse(JSON.stringify(request));

/** The thread's release is over, so the next one gets a run of its own there. */
async function beginAnother(run: Run, request: ReleaseRequest): Promise<void> {
  const { id, number, input, step, world } = run;
  await reply(run, say("reply.another"));
  await step("another", async () => {
    const { thread = null } = (await world.store?.run(id)) ?? {};
    const [, channel = "", ts = ""] = thread?.split(":") ?? [];
    const name = `another:${id}:${number}`;
    const text = input.kind === "message" ? input.text : undefined;
    const events = [
      newEvent("thread", "thread", { channel, ts }),
      newEvent(`input/${name}`, "input", { kind: "prepare", by: input.by, request, text }),
    ];
    await world.store?.receive(name, { id: runId(name), thread }, events);
  });
}

export async function prepareOnIssue(run: Run, request: ReleaseRequest): Promise<void> {
  const { proposal, publication, proposedFor } = run.before;
  if (publication?.landed) return reply(run, say("reply.half_published"));
  if (proposal && kindOf(request) !== kindOf(proposedFor))
    throw errorFor("error.issue_taken", { name: subjectOf(proposal) });
  // Tests can take many minutes, and whoever asked should see that they were heard.
  await reportToGitHub(under(run, "heard"), say("reply.preparing"));
  return prepare(run, request);
}
