import { ReleaseError } from "../base/errors.ts";
import { pause } from "../engine/wait.ts";
import type { Job } from "./job.ts";

const LOOKS = 60;
// Publishing logs a step every few seconds, and git's own time limit is shorter than this.
const ABANDONED_MS = 30 * 60_000;

/** Waits for the repository's one publish row. The run must be `publishing`, or another takes the row from it. */
export async function takeTurn({ run, proposal: { repo } }: Job): Promise<void> {
  const { step, id } = run;
  for (let look = 1; look <= LOOKS; look++) {
    const holder = await step(`claim-${look}`, async () => {
      const { store } = run.world;
      const holder = (await store?.claimPublish(repo, id)) ?? id;
      if (!store || holder === id) return id;
      const row = await store.run(holder);
      if (row?.state === "publishing" && Date.now() - row.updatedAt < ABANDONED_MS) return holder;
      await store.releasePublish(repo, holder);
      return store.claimPublish(repo, id);
    });
    if (holder === id) return;
    await step.note(`Waiting for run ${holder} to finish publishing`);
    await pause(step, `turn-${look}`, Math.min(look * 500, 15_000));
  }
  throw new ReleaseError("publish_busy", {
    problem: `Another release of ${repo} is still being published.`,
    fix: "Retry when it has ended.",
  });
}

export const endTurn = ({ run, proposal }: Job): Promise<void> =>
  run.step("free-publish-row", () => run.world.store?.releasePublish(proposal.repo, run.id));
