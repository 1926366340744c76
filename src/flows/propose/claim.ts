import { say } from "../../messages/say.ts";
import { folderOf, isPromotion, leadOf } from "../../record/packages.ts";
import type { Release } from "../../record/release.ts";
import { APPROVABLE_STATES, ENDED_STATES, OPEN_STATES, type State } from "../../record/states.ts";
import type { RunRow, Store } from "../../store/types.ts";
import { linkToRun } from "../../views/status.ts";
import { move, type Run, reply } from "../run.ts";

/** Marks the run as preparing this release. If another run has it under way, it points there and gives false. */
export async function begin(run: Run, repo: string, release: Release): Promise<boolean> {
  const { id, before, input, step, world } = run;
  const [{ branch, commit }, { tag }] = [release, leadOf(release)];
  const mark = () =>
    move({ ...run, step: step.under("begin") }, "preparing", { labels: { repo, branch, tag, commit } });
  // Only an open run can hold a claim. One whose proposal stands is open already, and must stay as it is if refused.
  const stands = APPROVABLE_STATES.includes(before.state);
  if (!stands) await mark();
  const other = await step("claim", async () => {
    if (!world.store) return null;
    const subject = subjectOf(repo, release);
    const holder = await holderOf(world.store, subject, id);
    const left = before.proposal ? subjectOf(repo, before.proposal.release) : subject;
    if (!holder && left !== subject) await world.store.releasePublish(left, id);
    return holder;
  });
  if (!other) {
    await mark();
    return true;
  }

  await reply(run, say("reply.under_way", { tag: other.tag, link: linkToRun(other) }));
  const hasCard = before.proposal || input.kind === "retry" || input.kind === "refresh";
  if (hasCard && ENDED_STATES.includes(before.state))
    await move(run, before.state, { failure: before.failure ?? undefined });
  else if (!stands) await move(run, "answered");
  return false;
}

function subjectOf(repo: string, release: Release): string {
  const [{ branch, commit }, { tagged, tag }] = [release, leadOf(release)];
  // Its branch may go on to the next candidate meanwhile.
  if (isPromotion(release)) return `promote:${repo}:${commit}`;
  return `prepare:${repo}:${tagged ? tag : `${branch ?? commit}:${folderOf(release)}`}`;
}

/** The other open run that holds the claim, if any. A claim lapses when its run ends. */
export async function holderOf(store: Store, subject: string, id: string): Promise<RunRow | null> {
  for (;;) {
    const holder = await store.claimPublish(subject, id);
    if (holder === id) return null;
    const row = await store.run(holder);
    if (row && OPEN_STATES.includes(row.state as State)) return row;
    await store.releasePublish(subject, holder);
  }
}
