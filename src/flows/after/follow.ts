// After the tag, a run goes on by short looks. Each is an input of its own, so nothing waits behind a slow workflow.

import { eventsSoFar } from "../../engine/drive.ts";
import { say } from "../../messages/say.ts";
import { withdrawnRelease } from "../../record/marks.ts";
import { leadOf } from "../../record/packages.ts";
import type { After } from "../../record/proposal.ts";
import type { Follow, Offer } from "../../record/publishing.ts";
import { offersOf, viewOf } from "../../record/view.ts";
import { subjectOf } from "../../views/proposal.ts";
import { refreshOthers } from "../publish/amend.ts";
import { type Job, openJob } from "../publish/job.ts";
import { notify, type Run, reply, under } from "../run.ts";
import { carry } from "./carry.ts";
import { announce, tellShipped } from "./spread.ts";
import { giveNotes, rerun, watch, watchFrom } from "./watch.ts";

const logFollow = ({ log, step }: Run, follow: Follow): Promise<unknown> =>
  log.append(`${step.path}/follow`, "follow", follow);

/** Sets the first look, if this input has published the release. */
export async function startFollowing(outer: Run): Promise<void> {
  const { state, proposal, publication } = viewOf(eventsSoFar(outer));
  if (outer.before.state === "published" || state !== "published" || !proposal) return;
  const run = under(outer, "follow");
  const { release, after } = proposal;
  if (release.cut) await refreshOthers(await openJob(run, proposal, publication), "published");
  if (!after || viewOf(run.inherited).follow) return;
  const now = await run.step("now", Date.now);
  const owesNotes = after.leftToCi !== null;
  const fresh = { failed: [], rerun: [], untold: null, told: 0, owesNotes, offersCarry: after.carry !== null };
  await logFollow(run, { ...fresh, ...watchFrom(now, after), next: now });
}

/** A look, or an offer that an approver has taken. */
export async function follow(run: Run, asked: Offer | "look"): Promise<void> {
  const { proposal, publication, follow: before } = run.before;
  if (asked !== "look" && !offersOf(run.before).includes(asked))
    return reply(run, say("reply.not_on_offer", { offer: asked }));
  if (!proposal?.after || !before) return;
  const { repo, release, after } = proposal;
  const job = await openJob(run, proposal, publication);
  if (asked === "carry") {
    await carry(job);
    await logFollow(run, { ...before, offersCarry: false });
    return;
  }

  const isWithdrawn = await run.step("withdrawn", () =>
    run.world.store?.isOwn(withdrawnRelease(repo, leadOf(release).tag)),
  );
  if (isWithdrawn) {
    if (asked !== "look") await reply(run, say("reply.withdrawn_already", { tag: leadOf(release).tag }));
    await logFollow(run, { ...before, stage: "out", said: null, next: null });
    return;
  }
  await logFollow(
    run,
    asked === "rerun" ? await rerun(job, after, before) : await goOn(job, after, before, asked === "announce"),
  );
  if (before.offersCarry && after.carry) {
    const text = say("notice.carry", { name: subjectOf(proposal), branch: after.carry });
    await notify(run, { about: "carry", text, offers: ["carry"] });
  }
}

const LOOK_MS = { soonest: 5000, latest: 120_000, betweenComments: 300_000 };

async function goOn(job: Job, after: After, before: Follow, regardless: boolean): Promise<Follow> {
  const { run } = job;
  const now = await run.step("now", Date.now);
  let state: Follow = regardless ? { ...before, stage: "out", said: null } : before;
  if (regardless) await reply(run, say("reply.announcing"));
  if (state.stage !== "out") state = await watch(job, after, state, now);
  // CI may still be writing to its release while it runs.
  if (state.owesNotes && state.stage !== "watching") state = { ...state, owesNotes: !(await giveNotes(job)) };
  if (state.stage === "out") {
    if (before.stage !== "out") await announce(job, after);
    state = await tellShipped(job, after, state, now);
  }

  if (state.stage === "out" && state.untold?.length !== 0) return { ...state, next: now + LOOK_MS.betweenComments };
  if (now >= state.until || state.stage === "late" || (state.stage === "out" && !state.owesNotes))
    return { ...state, next: null };
  // Most workflows that fail do so early. A webhook brings a look sooner.
  const watched = now - (state.until - after.minutes * 60_000);
  return {
    ...state,
    next: Math.min(state.until, now + Math.max(LOOK_MS.soonest, Math.min(Math.round(watched / 3), LOOK_MS.latest))),
  };
}
