import { type Failure, failureOf, ReleaseError } from "../../base/errors.ts";
import { git, tryGit } from "../../base/git.ts";
import { count, shortSha } from "../../base/text.ts";
import { persist } from "../../engine/persist.ts";
import { say } from "../../messages/say.ts";
import { baseOf, isPromotion, leadOf, taggedIn, tagsOf } from "../../record/packages.ts";
import type { GitObject, Publication, Result } from "../../record/publishing.ts";
import { releaseName } from "../../views/proposal.ts";
import { mergeMessage, mergeRelease } from "./bring-back.ts";
import { madeCommit, nextCommit, releaseCommit, releaseTag, restoreCommit, restoreNext } from "./commits.ts";
import { mayPublish } from "./gate.ts";
import type { Job } from "./job.ts";
import { did, record } from "./job.ts";
import { makeCommit, restore } from "./objects.ts";
import { branchOf, type Origin, openOrigin, type RefUpdate } from "./remote.ts";

const MOST_ARRIVALS = 30;

type Stall = { failure: Failure } & Pick<Publication, "offer" | "arrived">;

/** Where the branch goes. `kept` is there when that is a merge: the files that stay as the branch has them. */
type Move = { to: string; kept?: string[] };

/** Puts the release commit on its branch and tags it, in one push of whatever is not there yet. */
export async function land(job: Job): Promise<Result> {
  const { run, proposal, settings } = job;
  const { release, revision } = proposal;
  const { landed, route } = job.publication;
  const branch = await branchOf(job);
  const branchRef = `refs/heads/${branch}`;
  const commit = landed || proposal.edits.length === 0 ? null : await releaseCommit(job);
  const target = landed ?? commit?.sha ?? release.commit;
  // A squash has put its changes on the branch, but not the commit that is tagged.
  const beside = landed && isPromotion(release) ? madeCommit(job, landed) : undefined;
  const own = commit ?? beside;
  const isUnpushed = !landed && target !== baseOf(release);

  const open = async (): Promise<[Origin, tip: string | undefined, ...tagged: (string | undefined)[]]> => {
    const origin = await openOrigin(job);
    const [tip, ...tagged] = await origin.look(branchRef, ...tagsOf(release).map((tag) => `refs/tags/${tag}`));
    if (own) await restoreCommit(origin.dir, job, own);
    return [origin, tip, ...tagged];
  };
  let fetched: string | undefined;
  const withTarget = async (): Promise<string> => (fetched ??= (await open())[0].dir);
  const next = commit && settings.finish !== "commit" ? proposal.next : null;
  const following = next && (await nextCommit(job, next, target, withTarget));
  const tags = new Map<string, GitObject>();
  for (const bumped of settings.finish === "commit" ? [] : taggedIn(release))
    tags.set(bumped.tag, await releaseTag(job, bumped, target, withTarget));

  const pushed = await persist(
    run,
    "push",
    `push ${releaseName(release)} to ${branch}`,
    async (): Promise<Stall | Omit<Move, "to">> => {
      const [origin, tip, ...found] = await open();
      const tagged = new Map(tagsOf(release).map((name, index) => [name, found[index]]));
      const onBranch = !!beside || (tip !== undefined && (await origin.contains(tip, target)));
      if (onBranch && [...tags.keys()].every((name) => tagged.get(name) === target)) return {};
      for (const [name, at] of tagged) if (at && at !== target) throw tagTaken(name, at);
      await mayPublish(job);

      if (!onBranch && !isUnpushed) return withdrawn(branch, target, job);
      if (next && following) await restoreNext(origin.dir, next, target, following);
      const move = onBranch ? null : await moveOf(job, origin, branch, tip, following?.sha ?? target);
      if (move && "failure" in move) return move;
      const updates: RefUpdate[] = move ? [{ ref: branchRef, to: move.to, lease: tip ?? "" }] : [];
      for (const [name, object] of tags) {
        if (tagged.get(name)) continue;
        await restore(origin.dir, object);
        updates.push({ ref: `refs/tags/${name}`, to: object.sha });
      }
      try {
        await origin.push(updates);
        return { kept: move?.kept };
      } catch (error) {
        const failure = failureOf(error);
        if (failure.code !== "branch_protected") throw error;
        return { failure, offer: settings.onGitHub ? "pull-request" : null, arrived: [] };
      }
    },
  );

  if ("failure" in pushed) {
    await record(job, "refused", { offer: pushed.offer, arrived: pushed.arrived });
    return { status: "failed", failure: pushed.failure };
  }
  const { kept } = pushed;
  const said = [
    ...(isUnpushed
      ? [say("done.commit", { commit: shortSha(target), branch, merged: !!kept || route === "merge-back" })]
      : []),
    ...(kept?.length ? [say("done.kept", { branch, paths: kept })] : []),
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

/** How the branch, which is at `tip`, comes to hold `commit`. */
async function moveOf(
  job: Job,
  origin: Origin,
  branch: string,
  tip: string | undefined,
  commit: string,
): Promise<Move | Stall> {
  const { run, proposal, publication, settings } = job;
  const { release } = proposal;
  const { dir, contains } = origin;
  // A hotfix's branch may be new, or not have caught up with the release that it maintains.
  const mended = release.cut?.kind === "hotfix" && leadOf(release).previous?.commit;
  if (tip === baseOf(release) || (mended && (!tip || (await contains(mended, tip))))) return { to: commit };
  if (!tip || !(await contains(tip, baseOf(release)))) return withdrawn(branch, commit, job);

  // CI would release the merge.
  const merge = settings.finish === "commit" ? null : await mergeBack(job, dir, tip, commit);
  if (!merge || !(isPromotion(release) || publication.route === "merge-back"))
    return moved(job, origin, tip, branch, merge !== null);
  const { sha } = await makeCommit(dir, run.world.committer, merge.tree, [tip, commit], mergeMessage(job, branch));
  return { to: sha, kept: merge.kept };
}

/** The release merged into the moved branch; null when they conflict. A promotion expects that, and settles it. */
async function mergeBack(
  job: Job,
  dir: string,
  tip: string,
  commit: string,
): Promise<{ tree: string; kept: string[] } | null> {
  if (isPromotion(job.proposal.release)) return mergeRelease(job, dir, tip, commit);
  const { exitCode, stdout } = await tryGit(dir, ["merge-tree", "--write-tree", tip, commit]);
  return exitCode === 0 ? { tree: stdout.toString().trim(), kept: [] } : null;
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
    problem: `The remote's ${branch} does not hold ${shortSha(publication.landed ? target : baseOf(proposal.release))}: it was withdrawn, or never pushed.`,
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
