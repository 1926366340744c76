import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import type { CheckSource } from "../../github/checks.ts";
import { say, says } from "../../messages/say.ts";
import { isPicked } from "../../record/packages.ts";
import type { Proposal, ShownCheck } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { decisive, listed } from "../../testing/checks/weigh.ts";
import type { Check } from "../../testing/types.ts";
import type { Repository, Run } from "../run.ts";

/** The commit's checks with their roles, and GitHub's refusal of each source that may not be read. For use in a step. */
export async function readEvidence(
  { github, dir }: Repository,
  { commit, branch }: Release,
  { checks: settings = {} }: RepoSettings,
): Promise<{ checks: Check[]; refusals: Map<CheckSource, unknown> }> {
  const refusals = new Map<CheckSource, unknown>();
  const reported = (await github?.checks(commit, branch, (source, refusal) => refusals.set(source, refusal))) ?? [];
  if (!github || (reported.length === 0 && !settings.tests)) return { checks: [], refusals };
  const { assignRoles, readCi } = await import("../../testing/checks/roles.ts");
  const ci = await readCi(await dir(), commit, { settings, branch, skippedSteps: github.skippedSteps });
  const checks = await assignRoles(ci, reported, {
    ofPull: () => github.pullChecks(commit),
    isPartial: refusals.has("checks") || refusals.has("statuses"),
  });
  return { checks, refusals };
}

export const shownCheck = ({ name, state, required, url, role = "test", why, pull }: Check): ShownCheck => ({
  ...{ name, state, required, url, role },
  ...(why && { why }),
  ...(pull && { pull }),
});

/** Reads the commit's checks afresh, and says what is worse than the proposal showed. Call it inside a step. */
export async function whatTurned(run: Run, { repo, release, tests }: Proposal): Promise<Said | null> {
  const repository = run.world.repository(repo);
  // Whoever asked for no tests, or gave reports, chose to do without the checks.
  const doesWithout =
    says(tests.headline, "untested.asked", "untested.needless") || tests.evidence?.includes("reports");
  if (!repository.github || doesWithout || isPicked(release) || (!tests.checks && tests.status === "failed"))
    return null;

  const settings = await readRepoSettings(await repository.dir(), release.commit);
  const wereRead = tests.checks !== undefined || says(tests.headline, "checks.passed");
  const now = await readEvidence(repository, release, settings).catch((error: unknown) => {
    if (failureOf(error) && wereRead) throw error;
  });
  if (!now) return null;
  const shown = (tests.checks ?? []).filter(({ role, state }) => role !== "ignored" && state !== "missing");
  const [refusal] = now.refusals.values();
  const isThere = ({ name }: ShownCheck): boolean =>
    now.checks.some((check) => check.name === name && check.state !== "missing");
  if (refusal && !shown.filter(({ state }) => state !== "pending").every(isThere)) throw refusal;

  const wasShown = ({ name }: Check, ...states: Check["state"][]): boolean =>
    shown.some((check) => check.name === name && states.includes(check.state));
  // With no record of its checks, an unverified proposal may have shown any of them as unfinished.
  const showsPending = tests.checks !== undefined || tests.status === "passed";
  const turned = decisive(now.checks, !!settings.tests.command).filter((check) =>
    check.state === "failed"
      ? !wasShown(check, "failed")
      : check.state === "pending" && showsPending && !wasShown(check, "pending", "failed"),
  );
  return turned.length > 0 ? say("checks.turned", listed(turned)) : null;
}
