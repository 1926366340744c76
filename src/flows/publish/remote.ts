import { ReleaseError } from "../../base/errors.ts";
import { pinned } from "../../engine/persist.ts";
import { askRemote, remoteDefaultBranch, remoteFailed, tryRemote } from "../../history/mirror.ts";
import { isAncestor } from "../../history/repository.ts";
import { ownCommit } from "../../record/marks.ts";
import type { Job } from "./job.ts";
import { refusalOf } from "./refusal.ts";

/** The remote as it is now, seen from a git directory in which no ref is ever changed: it may be the user's own. */
export interface Origin {
  dir: string;
  /** The commit that each of these refs names, where it exists. The commits are fetched. */
  look(...refs: string[]): Promise<(string | undefined)[]>;
  /** Sets all of the refs or none. A ref with a lease is set only if it is still there; any other is never forced. */
  push(updates: RefUpdate[]): Promise<void>;
  contains(tip: string, commit: string): Promise<boolean>;
}

export interface RefUpdate {
  ref: string;
  to: string;
  /** Empty means that the ref must not exist. */
  lease?: string;
}

/** Call it only inside a step. */
export async function openOrigin({ run, proposal }: Job): Promise<Origin> {
  const { signal, world } = run;
  const repository = world.repository(proposal.repo);
  const [dir, remote] = [await repository.dir(), await repository.remote()];
  return {
    dir,
    async look(...refs) {
      const listing = await askRemote(
        dir,
        remote,
        ["ls-remote"],
        refs.flatMap((ref) => [ref, `${ref}^{}`]),
        signal,
      );
      const found = new Map(listing.split("\n").map((line) => line.split("\t").reverse() as [string, string]));
      const wanted = refs.flatMap((ref) => found.get(ref) ?? []);
      const fetch = ["fetch", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no"];
      if (wanted.length > 0) await askRemote(dir, remote, fetch, wanted, signal);
      return refs.map((ref) => found.get(`${ref}^{}`) ?? found.get(ref));
    },
    async push(updates) {
      // Marked first, because the webhook can arrive before the push returns.
      for (const { to } of updates) await world.store?.markOwn(ownCommit(to));
      const leases = updates.flatMap(({ ref, lease }) =>
        lease === undefined ? [] : `--force-with-lease=${ref}:${lease}`,
      );
      const push = ["push", "--atomic", "--no-follow-tags", "--recurse-submodules=no", ...leases];
      const { exitCode, stderr } = await tryRemote(
        dir,
        remote,
        push,
        updates.map(({ ref, to }) => `${to}:${ref}`),
        signal,
      );
      if (exitCode === 0) return;
      const refusal = refusalOf(stderr, updates[0]?.ref ?? "");
      // Whoever mends this may grant a permission, which a token that exists does not gain.
      if (refusal) repository.github?.rights.renew();
      throw refusal ?? remoteFailed(remote, stderr);
    },
    contains: (tip, commit) => isAncestor(dir, commit, tip),
  };
}

/** The branch that is released from. A proposal for a bare commit names none. */
export async function branchOf({ run, proposal, settings }: Job): Promise<string> {
  return (
    proposal.release.branch ??
    settings.branch ??
    pinned(run, { kind: "default-branch" }, null, async () => {
      const repository = run.world.repository(proposal.repo);
      const branch = await remoteDefaultBranch(await repository.dir(), await repository.remote(), run.signal);
      if (branch) return branch;
      throw new ReleaseError("no_branch", {
        problem: "The proposal is for a commit, and the remote has no default branch to put the release on.",
        fix: "Prepare the release from a branch.",
      });
    })
  );
}
