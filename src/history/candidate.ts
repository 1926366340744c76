// The prerelease that `promote` makes stable.

import { git } from "../base/git.ts";
import { errorFor } from "../messages/say.ts";
import type { FindPullRequests } from "./changes.ts";
import { readUnshipped } from "./fixes.ts";
import { stableOf } from "./prerelease.ts";
import { isAncestor, type Repository } from "./repository.ts";
import { findTag, latestOf, NOT_RELEASES, schemeLike, type Tag, tagFor, versionTags } from "./tags.ts";
import { compareNumbers, isStable } from "./version.ts";

const FOR_RELEASES = /^(?:next|alpha|beta|rc|dev|develop|stable|releases?)\b|^v?\d+(?:[._-]|$)/;

export interface Candidate {
  tag: Tag;
  /** The stable tags that it becomes, with those of the packages that were prereleased with it. */
  tags: string[];
  branch: string;
  /** How many commits its branch has had since. */
  since: number;
}

export async function findCandidate(repo: Repository, trunk: string, named?: string): Promise<Candidate> {
  const all = versionTags(repo);
  const stableFor = (tag: Tag): Tag | undefined =>
    schemeLike(all, tag).tags.findLast(({ version }) => isStable(version) && compareNumbers(version, tag.version) >= 0);
  const isOpen = (tag: Tag): boolean => !isStable(tag.version) && !NOT_RELEASES.test(tag.name) && !stableFor(tag);
  const tag = named ? findTag(all, named) : await latestOf(repo.dir, all.filter(isOpen));
  if (!tag || (!named && (await isAbandoned(repo, tag)))) throw errorFor("error.no_candidate");
  if (isStable(tag.version)) throw errorFor("error.not_prerelease", { tag: tag.name });
  // A candidate for an older line may be promoted by name, though a higher version is out.
  const stable = stableFor(tag);
  if (stable && compareNumbers(stable.version, tag.version) === 0)
    throw errorFor("error.promoted_already", { tag: tag.name, stable: stable.name });

  const together = [tag, ...all.filter((other) => other.commit === tag.commit && isOpen(other))];
  const tags = [...new Set(together.map((each) => tagFor(schemeLike(all, each), stableOf(each.version).text)))];
  const branch = await branchWith(repo, tag, trunk);
  if (!branch) throw errorFor("error.candidate_adrift", { tag: tag.name });
  const since = Number(await git(repo.dir, ["rev-list", "--count", `${tag.commit}..refs/heads/${branch}`, "--"]));
  return { tag, tags, branch, since };
}

/** What a hotfix has given the release before it, and its branch got only after it: promoting takes that from users. */
export async function fixesLacking(
  repo: Repository,
  { tag, branch }: Candidate,
  findPullRequests?: FindPullRequests,
): Promise<{ tag: string; changes: string[] } | null> {
  const { dir, refs } = repo;
  const scheme = schemeLike(versionTags(repo), tag);
  const onto = scheme.tags.find(({ version }) => isStable(version) && compareNumbers(version, tag.version) < 0);
  const tip = refs.get(`refs/heads/${branch}`);
  if (!onto || !tip || (await isAncestor(dir, onto.commit, tag.commit))) return null;
  const { shipped } = await readUnshipped(dir, { onto, base: onto.commit, scheme }, tip, findPullRequests);
  const later = new Set((await git(dir, ["rev-list", `${tag.commit}..${tip}`, "--"])).split("\n"));
  const lacking = [...shipped].filter(({ commits }) => commits.some(({ sha }) => later.has(sha)));
  return lacking.length > 0 ? { tag: onto.name, changes: lacking.map(({ id }) => id) } : null;
}

/** The project has gone on to release a lower stable version on top of it. */
async function isAbandoned(repo: Repository, tag: Tag): Promise<boolean> {
  const stable = schemeLike(versionTags(repo), tag).tags.find(({ version }) => isStable(version));
  return !!stable && isAncestor(repo.dir, tag.commit, stable.commit);
}

/** The trunk if it has the tag. Work in progress may have it too, so any other must be named for releases, or end there. */
export async function branchWith({ dir, refs }: Repository, tag: Tag, trunk: string): Promise<string | undefined> {
  if (await isAncestor(dir, tag.commit, `refs/heads/${trunk}`)) return trunk;
  const listing = ["--sort=committerdate", "--format=%(refname:strip=2)", `--contains=${tag.commit}`, "refs/heads"];
  const names = (await git(dir, ["for-each-ref", ...listing])).split("\n");
  return (
    names.find((name) => FOR_RELEASES.test(name)) ?? names.find((name) => refs.get(`refs/heads/${name}`) === tag.commit)
  );
}
