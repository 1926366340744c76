import { isDeepStrictEqual } from "node:util";
import { shortSha } from "../../base/text.ts";
import { readAt } from "../../base/tree.ts";
import { persist } from "../../engine/persist.ts";
import { editFromContents } from "../../files/edit.ts";
import type { Pull } from "../../github/pulls.ts";
import type { FileEdit, Proposal } from "../../record/proposal.ts";
import { eventsOf } from "../../record/view.ts";
import type { Job } from "./job.ts";
import { record, revisionOf } from "./job.ts";
import { changedPaths, releaseTree } from "./objects.ts";
import { withEditsFrom } from "./pull-text.ts";
import { branchOf, openOrigin } from "./remote.ts";

/** Two revisions that differ at most in their words on GitHub. */
export const sameCommit = (a: Proposal | undefined, b: Proposal): boolean =>
  a?.release.commit === b.release.commit && a.release.tag === b.release.tag && isDeepStrictEqual(a.edits, b.edits);

/**
 * Takes a merge as the commit to tag if it is the tested commit with the release's own edits, or else says why not.
 * What people wrote in the changelog or the notes becomes a new revision, since nobody has approved those words yet.
 */
export async function acceptMerge(job: Job, pull: Pull, merge: string): Promise<string | null> {
  // Another build accepted this merge, and was cut off after it had shown the revision.
  const shown = eventsOf(job.run.inherited, "proposal").at(-1)?.data;
  if (shown) job.proposal = shown;
  const objection = shown ? null : await takeInEdits(job, pull, merge);
  const merged = { done: [`merged pull request #${pull.number}`], landed: merge, revision: job.proposal.revision };
  if (!objection) await record(job, "merged", merged);
  return objection;
}

async function takeInEdits(job: Job, pull: Pull, merge: string): Promise<string | null> {
  const { run, proposal } = job;
  const { release, changelog } = proposal;
  if (!sameCommit(revisionOf(run, job.publication.revision), proposal)) return `it held an earlier revision`;
  const branch = await branchOf(job);

  type Finding = { objection: string | null; edit?: FileEdit };
  const { objection, edit } = await persist(run, "compare-merge", null, async (): Promise<Finding> => {
    const { dir, look, contains } = await openOrigin(job);
    const [tip] = await look(`refs/heads/${branch}`);
    if (!tip || !(await contains(tip, merge))) return { objection: `${shortSha(merge)} is not on ${branch}` };
    if (!(await contains(merge, release.commit))) return { objection: "the tested commit was withdrawn" };
    const differing = await changedPaths(dir, await releaseTree(dir, proposal), merge);
    const untested = differing.filter((path) => path !== changelog.path);
    if (untested.length > 0) {
      const more = untested.length > 5 ? ` and ${untested.length - 5} more` : "";
      return { objection: `it differs from the tested commit in ${untested.slice(0, 5).join(", ")}${more}` };
    }
    if (differing.length === 0) return { objection: null };
    const [before, after] = [
      await readAt(dir, release.commit, changelog.path),
      await readAt(dir, merge, changelog.path),
    ];
    return { objection: null, edit: editFromContents(changelog.path, before, after) };
  });
  if (objection) return objection;

  const markdown = withEditsFrom(pull.body, run, proposal.notes.markdown);
  const edited = [markdown.trim() !== proposal.notes.markdown.trim() && "The notes", edit && changelog.path];
  const revised = edited.flatMap((what) => (what ? `${what}: edited in pull request #${pull.number}` : []));
  if (revised.length > 0) {
    const edits = edit ? [edit, ...proposal.edits.filter(({ path }) => path !== edit.path)] : proposal.edits;
    job.proposal = {
      ...proposal,
      revision: proposal.revision + 1,
      notes: { ...proposal.notes, markdown },
      edits,
      revised,
      asMerged: true,
    };
    await run.log.append(`${run.step.path}/proposal-as-merged`, "proposal", job.proposal);
  }
  return null;
}
