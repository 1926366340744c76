// A promotion is tagged beside its branch, which has gone on. This gives the branch its version and its changelog.

import { readAt } from "../../base/tree.ts";
import { withSectionFrom } from "../../files/changelog/released.ts";
import { mergeLines } from "../../files/line-merge.ts";
import { releaseName } from "../../views/proposal.ts";
import type { Job } from "./job.ts";
import { changedPaths, type FileChange, makeCommit, mergeTrees, treeWith } from "./objects.ts";
import type { Origin } from "./remote.ts";
import { changelogsOf } from "./their-commits.ts";

interface Merge {
  tree: string;
  /** Git alone would give the same tree. */
  isPlain: boolean;
  /** The files in which the branch's own change stands against the release's. */
  kept: string[];
}

export async function mergeRelease({ proposal }: Job, dir: string, tip: string, commit: string): Promise<Merge> {
  const { release, edits } = proposal;
  const { tree, conflicts } = await mergeTrees(dir, tip, commit);
  const changelogs = changelogsOf(proposal);
  // Git may merge a changelog with no conflict, and so put a later entry into this release's section.
  const written = (await changedPaths(dir, release.commit, tip)).filter(
    (path) => changelogs.has(path) && edits.some((edit) => edit.path === path),
  );
  const changes: FileChange[] = [];
  const kept: string[] = [];
  for (const path of new Set([...conflicts, ...written])) {
    const [before, ours, theirs = null] = await Promise.all(
      [release.commit, commit, tip].map((at) => readAt(dir, at, path)),
    );
    const version = changelogs.get(path);
    const ids = release.changes.map(({ id }) => id);
    const bytes =
      ours &&
      theirs &&
      (version
        ? await withSectionFrom(ours, theirs, { path, version, changes: ids })
        : before && mergeLines(before, ours, theirs));
    if (!bytes) kept.push(path);
    changes.push({ path, bytes: bytes ?? theirs });
  }
  const mended = changes.length > 0 ? await treeWith(dir, tree, changes) : tree;
  return { tree: mended, isPlain: conflicts.length === 0 && mended === tree, kept };
}

export const mergeMessage = ({ proposal }: Job, branch: string): string =>
  `Merge ${releaseName(proposal.release)} into ${branch}`;

/** The head of a promotion's pull request: its commit, with the branch merged in where GitHub could not do that rightly. */
export async function mergeableHead(
  job: Job,
  origin: Origin,
  branch: string,
  commit: string,
  head?: string,
): Promise<string> {
  const [tip = commit] = await origin.look(`refs/heads/${branch}`);
  const from = head && (await origin.contains(head, commit)) ? head : commit;
  if (await origin.contains(from, tip)) return from;
  const { tree, isPlain } = await mergeRelease(job, origin.dir, tip, commit);
  return isPlain
    ? from
    : (await makeCommit(origin.dir, job.run.world.committer, tree, [from, tip], mergeMessage(job, branch))).sha;
}
