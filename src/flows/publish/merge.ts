import { isDeepStrictEqual } from "node:util";
import { ReleaseError } from "../../base/errors.ts";
import { shortSha } from "../../base/text.ts";
import { readAt } from "../../base/tree.ts";
import { persist } from "../../engine/persist.ts";
import { editFromContents } from "../../files/edit.ts";
import { hasLogin } from "../../github/host.ts";
import type { Pull } from "../../github/pulls.ts";
import { say } from "../../messages/say.ts";
import { isSameRelease } from "../../record/packages.ts";
import type { FileEdit, Proposal } from "../../record/proposal.ts";
import type { Result } from "../../record/publishing.ts";
import { eventsOf } from "../../record/view.ts";
import { joinNotes, withNotes } from "../../views/notes.ts";
import { reply } from "../run.ts";
import { usesPull } from "./actions.ts";
import type { Job } from "./job.ts";
import { did, revisionOf } from "./job.ts";
import { changedPaths, releaseTree } from "./objects.ts";
import { offerPull, readPull } from "./pull-request.ts";
import { withEditsFrom } from "./pull-text.ts";
import { branchOf, openOrigin } from "./remote.ts";

/** Two revisions that differ at most in their words on GitHub. */
export const sameCommit = (a: Proposal | undefined, b: Proposal): boolean =>
  !!a && isSameRelease(a.release, b.release) && isDeepStrictEqual(a.edits, b.edits);

export const MERGE_REFUSED = "merge_refused";

/** The release pull request as an action: it waits until that is merged. */
export async function throughPull(job: Job): Promise<Result> {
  const { pr, landed, revision } = job.publication;
  // GitHub never sends a lost webhook again, so the pull request itself is asked.
  const pull = pr === null || landed ? null : await readPull(job, pr);
  if (pull?.merge) return acceptMerge(job, pull, pull.merge);
  if (landed) return { status: "done", said: [] };
  if (!usesPull(job) && job.approval) return { status: "skipped", why: say("skipped.no_commit") };
  const open = pull?.open && revision === job.proposal.revision ? pull.number : await offerPull(job);
  return { status: "waiting", for: say("lacks.merge", { pr: open }) };
}

async function acceptMerge(job: Job, pull: Pull, merge: NonNullable<Pull["merge"]>): Promise<Result> {
  const { run, settings } = job;
  const pr = pull.number;
  const seen = job.publication.revision === job.proposal.revision;
  // Another build may have accepted this merge, and been cut off after it had shown the revision.
  const shown = eventsOf(run.inherited, "proposal").at(-1)?.data;
  if (shown) job.proposal = shown;
  const objection = shown ? null : await takeInEdits(job, pull, merge.commit);
  if (objection) {
    const problem = `Pull request #${pr} is merged but not tagged: ${objection}.`;
    throw new ReleaseError(MERGE_REFUSED, { problem, fix: "Proposing again." });
  }

  const { revision, verdict } = job.proposal;
  const result = await did(job, "merged", [say("done.pull_merged", { pr })], { landed: merge.commit, revision });
  if (job.approval?.revision === revision) return result;
  if (seen && verdict === "ready" && hasLogin(settings.githubApprovers, merge.by)) {
    job.approval = { revision, by: { via: "github", id: merge.by }, override: null };
    await run.log.append(`${run.step.path}/approval-by-merge`, "approval", job.approval);
  } else await reply(run, say("reply.merged_unapproved", { pr, revision, verdict }));
  return result;
}

/**
 * A merge is the commit to tag if it is the tested commit with the release's own edits. Otherwise this says why not.
 * What people wrote in the changelog or the notes becomes a new revision, since nobody has approved those words yet.
 */
async function takeInEdits(job: Job, pull: Pull, merge: string): Promise<string | null> {
  const { run, proposal } = job;
  const { release, documents, next } = proposal;
  const changelogs = documents.map(({ changelog }) => changelog?.path);
  if (!sameCommit(revisionOf(run, job.publication.revision), proposal)) return `it held an earlier revision`;
  const branch = await branchOf(job);

  type Finding = { objection: string | null; edits?: FileEdit[] };
  const { objection, edits = [] } = await persist(run, "compare-merge", null, async (): Promise<Finding> => {
    const { dir, look, contains } = await openOrigin(job);
    const [tip] = await look(`refs/heads/${branch}`);
    if (!tip || !(await contains(tip, merge))) return { objection: `${shortSha(merge)} is not on ${branch}` };
    if (!(await contains(merge, release.commit))) return { objection: "the tested commit was withdrawn" };
    const differing = await changedPaths(dir, await releaseTree(dir, proposal), merge);
    const untested = differing.filter((path) => !changelogs.includes(path));
    if (untested.length > 0) {
      const more = untested.length > 5 ? ` and ${untested.length - 5} more` : "";
      return { objection: `it differs from the tested commit in ${untested.slice(0, 5).join(", ")}${more}` };
    }
    const editOf = async (path: string): Promise<FileEdit> =>
      editFromContents(path, await readAt(dir, release.commit, path), await readAt(dir, merge, path));
    return { objection: null, edits: await Promise.all(differing.map(editOf)) };
  });
  if (objection) return objection;

  const written = joinNotes(documents);
  const notes = withEditsFrom(pull.body, run, written);
  const edited = [...(notes.trim() === written.trim() ? [] : [null]), ...edits.map(({ path }) => path)];
  const revised = edited.map((file) => say("revised.in_pull", { file, pr: pull.number }));
  if (revised.length > 0) {
    const others = (planned: FileEdit[]): FileEdit[] => planned.filter(({ path }) => !edited.includes(path));
    job.proposal = {
      ...proposal,
      revision: proposal.revision + 1,
      documents: withNotes(documents, notes),
      edits: [...edits, ...others(proposal.edits)],
      next: next && { ...next, edits: others(next.edits) },
      revised,
      asMerged: true,
    };
    await run.log.append(`${run.step.path}/proposal-as-merged`, "proposal", job.proposal);
  }
  return null;
}
