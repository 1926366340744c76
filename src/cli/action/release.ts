import { STANDARD_BRIEFS } from "../../../agents/plan.ts";
import { ReleaseError } from "../../base/errors.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { loadRelease } from "../../flows/propose/facts.ts";
import { findMerged } from "../../flows/propose/merged.ts";
import { prepare } from "../../flows/propose/prepare.ts";
import { withVersion } from "../../flows/propose/renumber.ts";
import { prepareAndOffer } from "../../flows/publish/offer.ts";
import { notesIn, runIn } from "../../flows/publish/pull-text.ts";
import { type Run, under } from "../../flows/run.ts";
import type { Pull } from "../../github/pulls.ts";
import { parseVersion } from "../../history/version.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import type { Proposal } from "../../record/proposal.ts";
import { type RunView, viewOf } from "../../record/view.ts";
import { describeRun } from "../../views/comment.ts";
import { joinNotes } from "../../views/notes.ts";
import { releaseName } from "../../views/proposal.ts";
import { setOutputs, summariseRun } from "../job.ts";
import { type LocalRun, proposeHere } from "../propose.ts";
import { approveHere, tellOutcome } from "../publish.ts";
import { proposalText, tell } from "../terminal.ts";
import { type Branch, fetchTip, type MergedPull, refAt, releasePulls, tipRef, untaggedMerge } from "./branch.ts";
import { commentOn } from "./comment.ts";
import { postToSlack } from "./slack.ts";

const DOOR = "action";
const WITHOUT_TESTS = "The workflow sets `tests: false`.";

/**
 * Publishes a release pull request that was merged, and offers what has come since in the next one. Any job does
 * both, because GitHub drops a waiting job when a newer one arrives.
 */
export async function followBranch(at: Branch): Promise<void> {
  const tip = await fetchTip(at);
  const [open = [], closed = []] = await Promise.all(
    (["open", "closed"] as const).map(async (state) =>
      (await releasePulls(at, state)).filter(({ body }) => runIn(body)),
    ),
  );
  // A pull request that was opened after the merge has taken that over.
  const merged = await untaggedMerge(at, closed);
  const isDue = merged && open.every(({ number }) => number < merged.number);
  const outcome = isDue ? await publishMerge(at, merged, merged.merge.commit === tip) : null;
  if (outcome) {
    setOutputs(outcome);
    // Also gives the job's later steps the new tags.
    if ((await fetchTip(at)) === merged?.merge.commit) return;
  }
  const offered = await offerTip(at, open);
  if (!outcome) setOutputs(offered);
}

/** Null when it cannot go out as it is, and a new pull request must finish it. */
async function publishMerge(at: Branch, pull: MergedPull, isTip: boolean): Promise<RunView | null> {
  const { world, repo, inputs } = at;
  const request = { repo, to: await refAt(at, pull.merge.commit), noTests: !inputs.tests };
  const plan = { briefs: STANDARD_BRIEFS, editedNotes: notesIn(pull.body) };
  // The words are settled, so no model is asked.
  const { run, proposal } = await proposeHere({ ...world, model: null }, request, {
    door: DOOR,
    handle: async (current) => prepare(current, await asOffered(current, request, inputs.version), plan),
  });
  const { verdict, revision, edits, release } = proposal;
  const override = inputs.override ?? (inputs.tests ? null : WITHOUT_TESTS);
  const isAllowed = verdict === "ready" || override !== null;
  if (edits.length > 0 || release.nothingToRelease || (!isAllowed && !isTip)) {
    const why = edits.length > 0 ? `${edits.map(({ path }) => path).join(", ")} must change first` : `it is ${verdict}`;
    tell(`#${pull.number} is not published as it was merged: ${why}.`);
    return null;
  }
  if (await isOut(at, proposal)) {
    tell(`${releaseName(release)} is published already.`);
    return viewOf(run.log.events);
  }

  const by = {
    via: "github",
    id: (await world.repository(repo).github?.pulls.get(pull.number))?.merge?.by ?? "",
  } as const;
  if (isAllowed) await approveHere(run, { by, revision, override });
  const view = await report(at, run, pull.number);
  if (view.state === "published") await postToSlack(inputs.slack, announcement(view, proposal, "is released"));
  else {
    setOutputs(view);
    throw new ReleaseError("not_published", {
      problem: `#${pull.number} is merged, but ${releaseName(release)} is ${view.proposal?.verdict}, so it was not published.`,
      fix: "Mend the tests and push, or run this job again. To publish it anyway, run the workflow by hand with an override.",
    });
  }
  return view;
}

/** `prepare` keeps an offered version only if the changes call for no more. One that was asked for stands anyway. */
async function asOffered(run: Run, request: ReleaseRequest, asked?: string): Promise<ReleaseRequest> {
  const look = under(run, "offered");
  const release = await loadRelease(look, request);
  const { merged } = await findMerged(look, request.repo, release);
  if (!merged?.offered) return { ...request, version: asked };
  const wasAsked = asked || parseVersion(merged.offered)?.prerelease.length;
  return wasAsked ? withVersion(request, release, merged.chosen ?? merged.offered) : request;
}

async function isOut({ world, repo }: Branch, { announced }: Proposal): Promise<boolean> {
  const published = (await world.repository(repo).github?.releases.among(announced)) ?? [];
  return announced.length > 0 && published.length === announced.length;
}

async function offerTip(at: Branch, open: Pull[]): Promise<RunView> {
  const { world, repo, inputs } = at;
  const request = { repo, to: tipRef(at), version: inputs.version, noTests: !inputs.tests };
  const { run, proposal } = await proposeHere(world, request, {
    door: DOOR,
    handle: (current) => prepareAndOffer(current, request),
  });
  const view = await report(at, run);
  const pr = view.publication?.pr;
  // All that it held was reverted, or the release is now of other packages and so has another branch.
  for (const { number } of open.filter(({ number, body }) => number !== pr && runIn(body)?.startsWith(DOOR))) {
    await world.repository(repo).github?.pulls.update(number, { state: "closed" });
    tell(`Closed #${number}, which is out of date.`);
  }
  if (pr && !open.some(({ number }) => number === pr))
    await postToSlack(inputs.slack, announcement(view, proposal, `waits in #${pr}, and is ${proposal.verdict}`));
  return view;
}

/** Shows a run in the log, in the job's summary and on its pull request, and throws if it failed. */
async function report({ world, repo }: Branch, run: LocalRun, merged?: number): Promise<RunView> {
  const view = viewOf(run.log.events);
  if (view.proposal) process.stdout.write(proposalText(view.proposal, process.stdout));
  tellOutcome(run);
  summariseRun(view);
  const pr = merged ?? view.publication?.pr;
  if (pr)
    await commentOn(world.repository(repo), pr, describeRun(view, { replies: [], commands: false, onPull: true }));
  if (view.failure) throw new ReleaseError(view.failure.code, view.failure);
  return view;
}

function announcement({ publication }: RunView, { repo, release, documents }: Proposal, news: string): string {
  const name = escapeMarkdown(`${repo} ${releaseName(release)}`);
  return `**${publication?.url ? `[${name}](${publication.url})` : name}** ${news}.\n\n${joinNotes(documents)}`;
}
