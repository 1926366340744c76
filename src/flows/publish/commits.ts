// The commits of a release. Each is made once, and any worker can put it back.

import { pinned } from "../../engine/persist.ts";
import { partOf } from "../../record/packages.ts";
import type { NextVersion } from "../../record/proposal.ts";
import type { GitObject } from "../../record/publishing.ts";
import type { Job } from "./job.ts";
import { messagesFor } from "./messages.ts";
import { editedTree, makeCommit, releaseTree, restore } from "./objects.ts";

/** The same commit for a revision, whoever asks and however often. */
export function releaseCommit({ run, proposal }: Job): Promise<GitObject> {
  const { repo, release, revision } = proposal;
  return pinned(run, { kind: "commit", revision }, null, async () => {
    const dir = await run.world.repository(repo).dir();
    const tree = await releaseTree(dir, proposal);
    return makeCommit(
      dir,
      run.world.committer,
      tree,
      [release.commit],
      (await messagesFor(dir, repo, partOf(release), release)).commit,
    );
  });
}

export async function restoreCommit(dir: string, { proposal }: Job, commit: GitObject): Promise<void> {
  await releaseTree(dir, proposal);
  await restore(dir, commit);
}

/** The one that moves on to a development version. `open` gives a git directory that holds `parent`. */
export const nextCommit = (
  { run, proposal: { revision } }: Job,
  { edits, message }: NextVersion,
  parent: string,
  open: () => Promise<string>,
): Promise<GitObject> =>
  pinned(run, { kind: "next", revision, parent }, null, async () => {
    const dir = await open();
    return makeCommit(dir, run.world.committer, await editedTree(dir, parent, edits), [parent], message);
  });

export async function restoreNext(
  dir: string,
  { edits }: NextVersion,
  parent: string,
  commit: GitObject,
): Promise<void> {
  await editedTree(dir, parent, edits);
  await restore(dir, commit);
}
