import { type Failure, failureOf, ReleaseError } from "../../base/errors.ts";
import { git, tryGit } from "../../base/git.ts";
import { count, shortSha } from "../../base/text.ts";
import { persist } from "../../engine/persist.ts";
import { say } from "../../messages/say.ts";
import { taggedIn, tagsOf } from "../../record/packages.ts";
import type { GitObject, Publication, Result } from "../../record/publishing.ts";
import { releaseName } from "../../views/proposal.ts";
import { nextCommit, releaseCommit, releaseTag, restoreCommit, restoreNext } from "./commits.ts";
import { mayPublish } from "./gate.ts";
import type { Job } from "./job.ts";
import { did, record } from "./job.ts";
import { makeCommit, restore } from "./objects.ts";
import { branchOf, type Origin, openOrigin, type RefUpdate } from "./remote.ts";

const MOST_ARRIVALS = 30;

type Stall = { failure: Failure } & Pick<Publication, "offer" | "arrived">;

/** Puts the release commit on its branch and tags it, in one push of whatever is not there yet. */
export async function land(job: Job): Promise<Result> {
  const { run, proposal, settings } = job;
  const { release, revision } = proposal;
  const { landed, route } = job.publication;
  const branch = await branchOf(job);
  const branchRef = `refs/heads/${branch}`;
  const commit = landed || proposal.edits.length === 0 ? null : await releaseCommit(job);
  const target = landed ?? commit?.sha ?? release.commit;

  const open = async (): Promise<[Origin, tip: string | undefined, ...tagged: (string | undefined)[]]> => {
    const origin = await openOrigin(job);
    const [tip, ...tagged] = await origin.look(branchRef, ...tagsOf(release).map((tag) => `refs/tags/${tag}`));
    if (commit) await restoreCommit(origin.dir, job, commit);
    return [origin, tip, ...tagged];
  };
  let fetched: string | undefined;
  const withTarget = async (): Promise<string> => (fetched ??= (await open())[0].dir);
  const next = commit && settings.finish !== "commit" ? proposal.next : null;
  const following = next && (await nextCommit(job, next, target, withTarget));
  const tags = new Map<string, GitObject>();
  for (const bumped of settings.finish === "commit" ? [] : taggedIn(release))
    tags.set(bumped.tag, await releaseTag(job, bumped, target, withTarget));

  const stall = await persist(
    run,
    "push",
    `push ${releaseName(release)} to ${branch}`,
    async (): Promise<Stall | null> => {
      const [origin, tip, ...found] = await open();
      const tagged = new Map(tagsOf(release).map((name, index) => [name, found[index]]));
      const onBranch = tip !== undefined && (await origin.contains(tip, target));
      if (onBranch && [...tags.keys()].every((name) => tagged.get(name) === target)) return null;
      for (const [name, at] of tagged) if (at && at !== target) throw tagTaken(name, at);
      await mayPublish(job);

      const updates: RefUpdate[] = [];
      if (!onBranch) {
        if (!tip || !commit || !(await origin.contains(tip, release.commit))) return withdrawn(branch, target, job);
        if (next && following) await restoreNext(origin.dir, next, target, following);
        const last = following?.sha ?? target;
        const to = tip === release.commit ? last : await mergeBack(job, origin, tip, last, branch);
        if (!to || (to !== last && route !== "merge-back")) return moved(job, origin, tip, branch, to !== null);
        updates.push({ ref: branchRef, to, lease: tip });
      }
      for (const [name, object] of tags) {
        if (tagged.get(name)) continue;
        await restore(origin.dir, object);
        updates.push({ ref: `refs/tags/${name}`, to: object.sha });
      }
      try {
        await origin.push(updates);
        return null;
      } catch (error) {
        const failure = failureOf(error);
        if (failure.code !== "branch_protected") throw error;
        return { failure, offer: settings.onGitHub ? "pull-request" : null, arrived: [] };
      }
    },
  );

  if (stall) {
    await record(job, "refused", { offer: stall.offer, arrived: stall.arrived });
    return { status: "failed", failure: stall.failure };
  }
  const said = [
    ...(commit ? [say("done.commit", { commit: shortSha(target), branch, merged: route === "merge-back" })] : []),
    ...[...tags.keys()].map((tag) => say("done.tag", { tag })),
    ...(next ? [say("done.next", { version: next.version })] : []),
  ];
  return did(job, "landed", said, {
    landed: target,
    tagPushed: tags.size > 0,
    revision,
    ...(next && { movedOn: true }),
  });
}

/** A merge of the release commit into the moved branch; null when they conflict, or when CI would release that merge. */
async function mergeBack(
  job: Job,
  { dir }: Origin,
  tip: string,
  commit: string,
  branch: string,
): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(dir, ["merge-tree", "--write-tree", tip, commit]);
  if (exitCode !== 0 || job.settings.finish === "commit") return null;
  const message = `Merge ${releaseName(job.proposal.release)} into ${branch}`;
  return (await makeCommit(dir, job.run.world.committer, stdout.toString().trim(), [tip, commit], message)).sha;
}

async function moved({ proposal }: Job, { dir }: Origin, tip: string, branch: string, merges: boolean): Promise<Stall> {
  const arrived = (await git(dir, ["log", "--format=%h %s", `${proposal.release.commit}..${tip}`, "--"])).split("\n");
  const more = arrived.length > MOST_ARRIVALS ? [`and ${arrived.length - MOST_ARRIVALS} more`] : [];
  const failure = {
    code: "branch_moved",
    problem: `${count(arrived.length, "commit")} reached ${branch} after the tested one, so nothing was pushed.`,
    fix: `Refresh to take in what arrived${merges ? ", or release the approved commit and merge it back" : ""}.`,
  };
  return { failure, offer: merges ? "merge-back" : null, arrived: [...arrived.slice(0, MOST_ARRIVALS), ...more] };
}

// Merging back is not offered: it would bring back the commits that someone withdrew.
const withdrawn = (branch: string, target: string, { proposal, publication }: Job): Stall => ({
  failure: {
    code: "commit_withdrawn",
    problem: `The remote's ${branch} does not hold ${shortSha(publication.landed ? target : proposal.release.commit)}: it was withdrawn, or never pushed.`,
    fix: "Push that commit, or refresh the proposal.",
  },
  offer: null,
  arrived: [],
});

const tagTaken = (tag: string, commit: string): ReleaseError =>
  new ReleaseError("tag_taken", {
    problem: `${tag} already exists, at ${shortSha(commit)}, and Slipway never moves a tag.`,
    fix: "Refresh the proposal, or choose another version.",
  });
