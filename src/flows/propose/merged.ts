// A release pull request that is merged but has no tag. Whichever run proposes next goes on from what it holds.

import { failureOf } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import type { Said } from "../../base/said.ts";
import { readAt } from "../../base/tree.ts";
import { versionsIn } from "../../files/changelog/merged.ts";
import { surveyChangelog } from "../../files/changelog.ts";
import type { Pull } from "../../github/pulls.ts";
import { readPackage } from "../../history/packages.ts";
import { ownerOf, parseTag } from "../../history/tags.ts";
import { compareVersions, parseVersion } from "../../history/version.ts";
import { say } from "../../messages/say.ts";
import { releaseBranch } from "../../record/marks.ts";
import { documentedIn, folderOf, isPromotion, leadOf, partOf } from "../../record/packages.ts";
import type { Release } from "../../record/release.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import { revisionIn } from "../publish/pull-text.ts";
import type { Run } from "../run.ts";

export interface Merged {
  pr: number;
  body: string;
  commit: string;
  /** The last revision has taken it in already. */
  known: boolean;
  /** For a release of one package: the version that Slipway offered, and the one that people put in its place. */
  offered?: string;
  chosen?: string;
  /** The version of the section that the changelog has for it. */
  written?: string;
}

export const findMerged = (run: Run, repo: string, release: Release): Promise<{ merged?: Merged; warning?: Said }> =>
  run.step("merged-pull", async () => {
    try {
      const pull =
        run.world.publishes && !leadOf(release).tagged && !isPromotion(release)
          ? await untaggedPull(run, repo, release)
          : null;
      if (!pull?.merge) return {};
      const { commit } = pull.merge;
      const known = !!run.before.proposal && hasCommit(run.before.proposal.release, commit);
      const versions = documentedIn(release).length === 1 && (await versionsOf(run, repo, release, pull));
      return { merged: { pr: pull.number, body: pull.body, commit, known, ...versions } };
    } catch (error) {
      return { warning: say("merged.unread", { problem: failureOf(error).problem }) };
    }
  });

export const hasCommit = ({ changes }: Release, commit: string | undefined): boolean =>
  changes.some(({ commits }) => commits.includes(commit ?? ""));

async function untaggedPull({ world, signal }: Run, repo: string, release: Release): Promise<Pull | null> {
  const { github, config, dir, remote } = world.repository(repo);
  if (!github) return null;
  const { remoteDefaultBranch } = await import("../../history/mirror.ts");
  const base = release.branch ?? config.branch ?? (await remoteDefaultBranch(await dir(), await remote(), signal));
  const pulls = await github.pulls.closedFrom(releaseBranch(base ?? "", folderOf(release)));
  const pull = pulls.find(({ merge }) => merge);
  if (!pull?.merge || !hasCommit(release, pull.merge.commit)) return null;
  // A stable release's range also holds the merges of its prereleases.
  const later = (await git(await dir(), ["tag", "--contains", pull.merge.commit])).split("\n");
  const owners = release.packages.map(({ tag }) => ownerIn(tag ?? ""));
  return later.some((tag) => ownerIn(tag) !== null && owners.includes(ownerIn(tag))) ? null : pull;
}

function ownerIn(tag: string): string | null {
  const parsed = parseTag(tag);
  return parsed && ownerOf(parsed.prefix);
}

export function isAbove(version: string | null | undefined, other: string | null | undefined): boolean {
  const [a, b] = [parseVersion(version ?? ""), parseVersion(other ?? "")];
  return !!a && (!b || compareVersions(a, b) > 0);
}

async function versionsOf(
  run: Run,
  repo: string,
  release: Release,
  { title, body }: Pull,
): Promise<Pick<Merged, "offered" | "chosen" | "written">> {
  const dir = await run.world.repository(repo).dir();
  const lead = partOf(release);
  const { commit, path, previous } = lead;
  const isNew = (version?: string | null): version is string => isAbove(version, previous?.version);
  const own = revisionIn(body, run)?.release;
  const named = title.split(/[\s():,]+/).map((word) => parseTag(word)?.version.text);
  const offered = own ? leadOf(own).version : named.find(isNew);

  const changelog = (await surveyChangelog(dir, lead, await readRepoSettings(dir, commit))).path;
  const tags = await git(dir, ["tag", "--merged", commit]);
  const tagged = tags.split("\n").map((tag) => parseTag(tag)?.version.text);
  const listed = await versionsIn(changelog, await readAt(dir, commit, changelog));
  const written = listed.filter(isNew).find((version) => !tagged.includes(version));
  const [now, then] = await Promise.all(
    [commit, previous?.commit].map(async (at) => (at ? (await readPackage(dir, at, path)).version : null)),
  );
  const stated = [now === then || tagged.includes(now ?? "") ? null : now, written].filter(isNew);
  return { offered, written, chosen: stated.find((version) => isAbove(version, offered) || isAbove(offered, version)) };
}
