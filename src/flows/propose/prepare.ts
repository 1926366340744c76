import { STANDARD_BRIEFS } from "../../../agents/plan.ts";
import { ReleaseError } from "../../base/errors.ts";
import { say } from "../../messages/say.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { folderOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { describeChanges } from "../../views/changes.ts";
import { releaseName } from "../../views/proposal.ts";
import { move, type Run } from "../run.ts";
import { begin } from "./claim.ts";
import { type Facts, gatherFacts, loadAsMerged, loadRelease } from "./facts.ts";
import { messageOf, type Plan, propose } from "./propose.ts";

/**
 * From a request to a proposal. Without `plan`, code has read the request by itself, so the tests start while the
 * main agent is still writing its briefs.
 */
export async function prepare(run: Run, request: ReleaseRequest, plan?: Plan): Promise<void> {
  const { before } = run;
  requireUntagged(run);
  // With nothing to fall back on, Retry must know what was asked even if git fails. Otherwise a bad request
  // must leave the proposal standing.
  if (!before.proposal) {
    await announce(run, request);
    await move(run, "preparing");
  }
  if (request.withdraw) return (await import("./withdrawal.ts")).proposeWithdrawal(run, request, request.withdraw);
  const isNumbered = request.version || request.tags;
  const [settled, release] = isNumbered ? [request, await loadRelease(run, request)] : await loadAsMerged(run, request);
  await start(run, settled, release, before.proposal ? planAgain(before.proposal, release, plan) : plan);
}

const announce = ({ log, step }: Run, request: ReleaseRequest, key = "request"): Promise<unknown> =>
  log.append(`${step.path}/${key}`, "request", request, { repo: request.repo });

/** Tests that passed on this very commit need not run again. */
export function planAgain({ release: old, verdict, briefs }: Proposal, release: Release, plan?: Plan): Plan {
  const tested = old.commit === release.commit && folderOf(old) === folderOf(release) && old.branch === release.branch;
  return { briefs, keepTests: tested && verdict === "ready" && !release.nothingToRelease, ...plan };
}

/** Once its tag is out, another version or commit would leave that tag without its release. */
export function requireUntagged({ before: { state, proposal, publication } }: Run): void {
  if (state === "cancelled" || !proposal || !publication?.tagPushed) return;
  throw new ReleaseError("tag_pushed", {
    problem: `${releaseName(proposal.release)} is already pushed, so only its notes can change.`,
    fix: "Retry finishes it.",
  });
}

export async function start(run: Run, request: ReleaseRequest, release: Release, plan?: Plan): Promise<void> {
  const facts = await gatherFacts(run, request, release);
  if (!(await begin(run, request.repo, release))) return;
  await announce(run, request);
  // The first announcement was made before the merge had settled the version.
  if (facts.merged) await announce(run, request, "request-as-merged");
  await propose(run, facts, plan ?? planWithModel(run, facts));
}

async function planWithModel(run: Run, { request, release, lead }: Facts): Promise<Plan> {
  const briefs = STANDARD_BRIEFS;
  if (!run.model || release.nothingToRelease) return { briefs };
  const step = run.step.under("plan", "main");
  await step.note(say("progress.planning"));
  const { plan } = await import("../../../agents/main.ts");
  const { version, tag, branch, path } = lead;
  const outcome = await plan(
    { step, model: run.model },
    {
      message: messageOf(run),
      target: { repo: request.repo, version, tag, to: branch ?? request.to, path },
      changes: describeChanges(release),
    },
  );
  if (outcome.ending === "accepted") return { briefs: outcome.value.briefs };
  return { briefs, warning: say("rules.plan", { why: outcome.reason }) };
}
