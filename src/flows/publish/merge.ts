import { isDeepStrictEqual } from "node:util";
import type { Failure } from "../../base/errors.ts";
import { ReleaseError } from "../../base/errors.ts";
import { listSome, shortSha } from "../../base/text.ts";
import { readAt } from "../../base/tree.ts";
import { findPinned, persist } from "../../engine/persist.ts";
import { versionsIn } from "../../files/changelog/merged.ts";
import { editFromContents } from "../../files/edit.ts";
import type { Pull } from "../../github/pulls.ts";
import { commitOf } from "../../history/repository.ts";
import { say } from "../../messages/say.ts";
import { baseOf, isPromotion, isSameRelease } from "../../record/packages.ts";
import type { FileEdit, Proposal } from "../../record/proposal.ts";
import type { Result } from "../../record/publishing.ts";
import { eventsOf } from "../../record/view.ts";
import { joinNotes, withNotes } from "../../views/notes.ts";
import { withSections } from "../../views/shown.ts";
import { standingOf } from "../approvers.ts";
import { castVote } from "../policy/approvals.ts";
import type { Run } from "../run.ts";
import { reply, under } from "../run.ts";
import { usesPull } from "./actions.ts";
import { mayPublish } from "./gate.ts";
import type { Job } from "./job.ts";
import { did, revisionOf } from "./job.ts";
import { changedPaths, releaseTree } from "./objects.ts";
import { offerPull, readPull } from "./pull-request.ts";
import { runIn, withEditsFrom } from "./pull-text.ts";
import { branchOf, openOrigin } from "./remote.ts";
import { changelogsOf, sectionsAt } from "./their-commits.ts";

/** Two revisions that differ at most in their words on GitHub. */
export const sameCommit = (a: Proposal | undefined, b: Proposal): boolean =>
  !!a && isSameRelease(a.release, b.release) && isDeepStrictEqual(a.edits, b.edits);

export const MERGE_REFUSED = "merge_refused";
export const PULL_CLOSED = "pull_closed";

/** The release pull request as an action: it waits until that is merged. */
export async function throughPull(job: Job): Promise<Result> {
  const { pr, landed, revision } = job.publication;
  // GitHub never sends a lost webhook again, so the pull request itself is asked.
  const pull = pr === null || landed ? null : await readPull(job, pr);
  if (pull?.merge) return acceptMerge(job, pull, pull.merge);
  if (landed) return { status: "done", said: [] };
  if (pull && !pull.open) return { status: "failed", failure: pullClosed(pull.number) };
  if (!usesPull(job) && job.approval) return { status: "skipped", why: say("skipped.no_commit") };
  // A pull request starts the repository's CI, so it too must pass.
  if (!pull && job.approval) await persist(job.run, "may-open", null, () => mayPublish(job));
  const open = pull && revision === job.proposal.revision ? pull.number : await offerPull(job);
  return { status: "waiting", for: say("lacks.merge", { pr: open }) };
}

const pullClosed = (pr: number): Failure => ({
  code: PULL_CLOSED,
  problem: `Pull request #${pr} is closed.`,
  fix: "Reopen it, or retry.",
});

async function acceptMerge(job: Job, pull: Pull, merge: NonNullable<Pull["merge"]>): Promise<Result> {
  const { run } = job;
  const pr = pull.number;
  const seen = job.publication.revision === job.proposal.revision;
  const atMerge = await descriptionAtMerge(run, pull);
  const offered = joinNotes(job.proposal.documents);
  // Another build may have accepted this merge, and been cut off after it had shown the revision.
  const shown = eventsOf(run.inherited, "proposal").at(-1)?.data;
  const beside = await taggedBeside(job, merge.commit);
  if (shown) job.proposal = shown;
  else await takeInEdits(job, pr, atMerge ?? pull.body, await compareMerge(job, pr, merge.commit, !!beside));
  await tellOfWordsLeftOut(job, pull, atMerge);

  const { revision, verdict, documents } = job.proposal;
  const landed = { landed: beside ?? merge.commit, revision, sections: undefined };
  const result = await did(job, "merged", [say("done.pull_merged", { pr })], landed);
  if (job.approval?.revision === revision) return result;
  const wordsStood = atMerge !== null || joinNotes(documents).trim() === offered.trim();
  if (seen && wordsStood && verdict === "ready" && (await isApprover(job, merge.by)))
    job.approval = await castVote(run, job.proposal, { by: { via: "github", id: merge.by }, override: null });
  if (job.approval?.revision !== revision) await reply(run, say("reply.merged_unapproved", { pr, revision, verdict }));
  return result;
}

/** A promotion's merge holds whatever has landed since the candidate. The commit that was offered is then tagged instead. */
async function taggedBeside(job: Job, merge: string): Promise<string | undefined> {
  const { run, proposal, publication } = job;
  if (!isPromotion(proposal.release)) return undefined;
  const branch = await branchOf(job);
  const hasMovedOn = await persist(run, "moved-on", null, async () => {
    const { dir, look } = await openOrigin(job);
    await look(`refs/heads/${branch}`);
    return (await commitOf(dir, `${merge}^`)) !== proposal.release.commit;
  });
  return hasMovedOn ? findPinned(run, { kind: "commit", revision: publication.revision ?? 0 })?.sha : undefined;
}

const isApprover = ({ run, proposal: { repo, release } }: Job, login: string): Promise<boolean> =>
  run.step("merger", async () => (await standingOf(run.world.repository(repo), login, release)).approver);

/** A description can still be edited after the merge. Null when nothing says what it was then. */
const descriptionAtMerge = ({ step, log }: Run, { number, body, merge }: Pull): Promise<string | null> =>
  step("description", async () => {
    // The merge's own webhook may be waiting behind the input that found it.
    await log.catchUp();
    const sent = eventsOf(log.events, "input").flatMap(({ data }) =>
      data.kind === "merged" && data.pr === number ? (data.body ?? []) : [],
    );
    return sent[0] ?? (merge?.untouched ? body : null);
  });

async function tellOfWordsLeftOut({ run }: Job, { number: pr, body }: Pull, atMerge: string | null): Promise<void> {
  const aside = under(run, "left-out");
  if (!runIn(atMerge ?? body)) await reply(aside, say("reply.marks_gone", { pr }));
  else if (atMerge !== null && atMerge !== body) await reply(aside, say("reply.edited_after_merge", { pr }));
}

interface Edited {
  edits: FileEdit[];
  sections: Record<string, string>;
}

/** A merge is the commit to tag if it is the tested commit with the release's own edits, and people's to changelogs. */
async function compareMerge(job: Job, pr: number, merge: string, isUntagged: boolean): Promise<Edited> {
  const { run, proposal } = job;
  const { commit } = proposal.release;
  const refusal = (objection: string): ReleaseError =>
    new ReleaseError(MERGE_REFUSED, {
      problem: `Pull request #${pr} is merged but not tagged: ${objection}.`,
      fix: "Proposing again.",
    });
  if (!sameCommit(revisionOf(run, job.publication.revision), proposal)) throw refusal("it held an earlier revision");
  const branch = await branchOf(job);
  const changelogs = changelogsOf(proposal);

  return persist(run, "compare-merge", null, async () => {
    const { dir, look, contains } = await openOrigin(job);
    const [tip] = await look(`refs/heads/${branch}`);
    if (!tip || !(await contains(tip, merge))) throw refusal(`${shortSha(merge)} is not on ${branch}`);
    if (!(await contains(merge, baseOf(proposal.release)))) throw refusal("the tested commit was withdrawn");
    if (isUntagged) return { edits: [], sections: {} };
    const differing = await changedPaths(dir, await releaseTree(dir, proposal), merge);
    const untested = differing.filter((path) => !changelogs.has(path));
    if (untested.length > 0) throw refusal(`it differs from the tested commit in ${listSome(untested, 5)}`);

    const edits: FileEdit[] = [];
    for (const path of differing) {
      const [before, after] = [await readAt(dir, commit, path), await readAt(dir, merge, path)];
      const known = [changelogs.get(path), ...(await versionsIn(path, before))];
      const [newest] = await versionsIn(path, after);
      if (newest && !known.includes(newest)) throw refusal(`${path} calls the release ${newest}`);
      edits.push(editFromContents(path, before, after));
    }
    return { edits, sections: await sectionsAt(dir, merge, changelogs, differing) };
  });
}

/** What people wrote in the changelog or the notes becomes a new revision, since nobody has approved those words yet. */
async function takeInEdits(job: Job, pr: number, body: string, { edits, sections }: Edited): Promise<void> {
  const { run, proposal } = job;
  const { documents, next } = proposal;
  const written = joinNotes(documents);
  const notes = withEditsFrom(body, run, written);
  const edited = [...(notes.trim() === written.trim() ? [] : [null]), ...edits.map(({ path }) => path)];
  if (edited.length === 0) return;
  const others = (planned: FileEdit[]): FileEdit[] => planned.filter(({ path }) => !edited.includes(path));
  job.proposal = {
    ...proposal,
    revision: proposal.revision + 1,
    documents: withSections(withNotes(documents, notes), sections),
    edits: [...edits, ...others(proposal.edits)],
    next: next && { ...next, edits: others(next.edits) },
    revised: edited.map((file) => say("revised.in_pull", { file, pr })),
    asMerged: true,
  };
  await run.log.append(`${run.step.path}/proposal-as-merged`, "proposal", job.proposal);
}
