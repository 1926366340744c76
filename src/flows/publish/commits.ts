// The commits and tags of a release. Each is made once, and any worker can put it back.

import { eventsSoFar } from "../../engine/drive.ts";
import { pinned } from "../../engine/persist.ts";
import { partOf } from "../../record/packages.ts";
import type { NextVersion } from "../../record/proposal.ts";
import type { GitObject } from "../../record/publishing.ts";
import type { Tagged } from "../../record/release.ts";
import { eventsOf } from "../../record/view.ts";
import type { Job } from "./job.ts";
import { commitSubject, tagMessage } from "./messages.ts";
import { editedTree, makeCommit, makeTag, releaseTree, restore } from "./objects.ts";

/** The same commit for a revision, whoever asks and however often. */
export function releaseCommit({ run, proposal }: Job): Promise<GitObject> {
  const { repo, release, revision } = proposal;
  return pinned(run, { kind: "commit", revision }, null, async () => {
    const dir = await run.world.repository(repo).dir();
    const tree = await releaseTree(dir, proposal);
    return makeCommit(dir, run.world.committer, tree, [release.commit], await commitSubject(dir, repo, release));
  });
}

/** A release commit that this run has made, for whichever revision. */
export const madeCommit = ({ run }: Job, sha: string): GitObject | undefined =>
  eventsOf(eventsSoFar(run), "pinned")
    .flatMap(({ data }) => (data.kind === "commit" ? data.value : []))
    .find((made) => made.sha === sha);

export async function restoreCommit(dir: string, { proposal }: Job, commit: GitObject): Promise<void> {
  await releaseTree(dir, proposal);
  await restore(dir, commit);
}

/** `open` gives a git directory that holds `target`. */
export const releaseTag = (
  { run, proposal: { repo, release, revision } }: Job,
  bumped: Tagged,
  target: string,
  open: () => Promise<string>,
): Promise<GitObject> =>
  pinned(run, { kind: "tag", revision, name: bumped.tag, target }, null, async () => {
    const dir = await open();
    return makeTag(dir, run.world.committer, bumped.tag, target, await tagMessage(dir, repo, partOf(release, bumped)));
  });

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
