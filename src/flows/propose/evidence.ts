import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Run } from "../run.ts";

/** Reads the commit's checks afresh, and says what is worse than the proposal showed. Call it inside a step. */
export async function whatTurned(run: Run, proposal: Proposal): Promise<Said | null> {
  const { repo, release, tests } = proposal;
  const checks = (await run.world.repository(repo).github?.checks(release.commit, release.branch)) ?? [];
  const anyRequired = checks.some(({ required }) => required);
  const turned = checks.filter(
    ({ state, required }) => (required || !anyRequired) && (state === "failed" || state === "pending"),
  );
  if (turned.length === 0 || tests.status !== "passed") return null;
  return say("checks.troubled", { checks: turned.map(({ name, state, required }) => ({ name, state, required })) });
}
