import { ReleaseError } from "../base/errors.ts";
import { git, tryGit } from "../base/git.ts";
import type { Repository } from "./repository.ts";
import type { Scheme, Tag } from "./tags.ts";
import { compareNumbers, compareVersions, isStable, type Version } from "./version.ts";

const TAGS = "refs/tags/";
const TRUNKS = ["main", "master", "trunk", "develop"].flatMap((name) => [
  `refs/heads/${name}`,
  `refs/remotes/origin/${name}`,
]);
// Git sets every tag against each one that is named, so for more it is quicker to ask about all.
const MOST_NAMED = 128;

/** Finds out which of `tags` `commit` contains. One question then serves any number of packages. */
export async function learnAncestry({ dir, refs, ancestry }: Repository, commit: string, tags: Tag[]): Promise<void> {
  const known = ancestry(commit);
  const open = tags.map(({ name }) => TAGS + name).filter((ref) => !known.has(ref));
  if (open.length === 0) return;
  const isFew = open.length <= MOST_NAMED;
  const listed = await git(dir, [
    "for-each-ref",
    "--format=%(refname)",
    `--merged=${commit}`,
    ...(isFew ? open : [TAGS]),
  ]);
  const merged = new Set(listed.split("\n"));
  for (const ref of isFew ? open : refs.keys()) known.set(ref, merged.has(ref));
}

/** The release that `asked` follows, or with no version asked for, the latest one that `commit` builds on. */
export async function findPrevious(
  repo: Repository,
  { tags }: Scheme,
  asked: Version | null,
  commit: string,
): Promise<Tag | undefined> {
  const stable = tags.filter(({ version }) => isStable(version));
  if (asked) {
    // A stable release tells all that happened since the last stable one, prereleases included.
    const lower = (isStable(asked) ? stable : tags).filter(({ version }) => compareVersions(version, asked) < 0);
    return firstRelated(repo, lower, commit);
  }
  const highest = await highestAncestor(
    repo,
    tags.filter(({ version }) => !/nightly|canary|snapshot/i.test(version.text)),
    commit,
  );
  const contained =
    highest && !isStable(highest.version) ? await unlessAbandoned(repo, highest, stable, commit) : highest;
  // Releases cut from side branches count too: all of them for the trunk, and elsewhere those of the branch's own line.
  const onTrunk = TRUNKS.some((ref) => repo.refs.get(ref) === commit);
  const beside = stable.filter(({ version }) =>
    contained
      ? compareVersions(version, contained.version) > 0 &&
        (onTrunk || compareNumbers(version, contained.version, 2) === 0)
      : true,
  );
  return (await firstRelated(repo, beside, commit)) ?? contained;
}

/** When the project went on to release a lower stable version on top of a prerelease, it has given that one up. */
async function unlessAbandoned(repo: Repository, prerelease: Tag, stable: Tag[], commit: string): Promise<Tag> {
  const lower = stable.filter(({ version }) => compareVersions(version, prerelease.version) < 0);
  const latest = await highestAncestor(repo, lower, commit);
  const builtOnIt =
    latest && latest.commit !== prerelease.commit && (await highestAncestor(repo, [prerelease], latest.commit));
  return builtOnIt ? latest : prerelease;
}

/** Tags fetched from another project share no history with this one. */
async function firstRelated({ dir, ancestry }: Repository, tags: Tag[], commit: string): Promise<Tag | undefined> {
  for (const tag of tags) {
    if (ancestry(commit).get(TAGS + tag.name)) return tag;
    const { exitCode, stderr } = await tryGit(dir, ["merge-base", tag.commit, commit]);
    if (exitCode === 0) return tag;
    if (exitCode > 1) {
      throw new ReleaseError("git_failed", {
        problem: `The tag ${tag.name} cannot be read: ${stderr.trim()}`,
        fix: "Fetch it again, or name the start with --from.",
      });
    }
  }
  return undefined;
}

/** The highest of `tags` that `commit` contains. Asking about a few at a time spares git a walk of all history. */
export async function highestAncestor(repo: Repository, tags: Tag[], commit: string): Promise<Tag | undefined> {
  const known = repo.ancestry(commit);
  const own = tags.find((tag) => tag.commit === commit);
  const higher = own ? tags.slice(0, tags.indexOf(own)) : tags;
  let size = 2;
  for (const [place, tag] of higher.entries()) {
    if (!known.has(TAGS + tag.name)) {
      await learnAncestry(repo, commit, higher.slice(place, place + size));
      size *= 4;
    }
    if (known.get(TAGS + tag.name)) return tag;
  }
  return own;
}
