// A plan's shares as the packages of a release.
import { posix } from "node:path";
import { say, says } from "../../messages/say.ts";
import type { Bumped, Change, Tagged } from "../../record/release.ts";
import { unspent } from "../insight.ts";
import type { Repository } from "../repository.ts";
import { ownerOf, tagFor } from "../tags.ts";
import { compareVersions, isStable } from "../version.ts";
import type { Follower, Share, Subject } from "./types.ts";

/** First comes the package that people would name a release after: the one with plain tags, the repository's namesake, or the busiest. */
export function byProminence<T>({ webUrl }: Repository, items: T[], subjectOf: (item: T) => Subject): T[] {
  const project = posix.basename(webUrl ?? "").toLowerCase();
  const ranksOf = ({ path, name, scheme, members }: Subject): number[] => [
    Number(!path || !ownerOf(scheme.prefix)),
    Number(!members[0]?.manifest.isPrivate),
    Number(posix.basename(name ?? path).toLowerCase() === project),
    scheme.tags.length,
  ];
  const ranked = items.map((item) => ({ item, ranks: ranksOf(subjectOf(item)) }));
  ranked.sort((a, b) => b.ranks.map((rank, index) => rank - (a.ranks[index] ?? 0)).find(Boolean) ?? 0);
  return ranked.map(({ item }) => item);
}

/** Its own, and those of the packages that take its version. */
export const foldersOf = ({ path, followers }: Subject): string[] => [
  path,
  ...followers.map(({ member }) => member.path),
];

/** A change that several packages have is given as it matters most. */
export function unionOf(shares: Share[], order: string[]): Change[] {
  if (shares[0] && shares.length === 1) return shares[0].changes;
  const weight = ({ skipped, breaking, breaksApi }: Change): number =>
    says(skipped, "skip.other_package") ? 0 : skipped ? 1 : breaking ? 4 : breaksApi ? 3 : 2;
  const union = new Map<string, Change | undefined>(order.map((id) => [id, undefined]));
  for (const change of shares.flatMap(({ changes }) => changes)) {
    const known = union.get(change.id);
    if (!known || weight(change) > weight(known)) union.set(change.id, change);
  }
  return [...union.values()].filter((change) => change !== undefined);
}

export function packagesOf([first, ...rest]: [Share, ...Share[]], union: Change[]): [Tagged, ...Bumped[]] {
  const listed = new Set(union.filter(({ skipped }) => !skipped).map(({ id }) => id));
  const lead = packageOf(first, listed);
  const others = rest.map((share): Bumped => {
    const own = packageOf(share, listed);
    // Packages that share the plain tags share this one.
    return share.isTagged &&
      (ownerOf(share.range.scheme.prefix) || share.range.scheme.prefix !== first.range.scheme.prefix)
      ? own
      : { ...own, tag: null };
  });
  const taken = new Set([first, ...rest].map(({ subject }) => subject.path));
  const followers = [first, ...rest].flatMap((share, index) => {
    const leader = others[index - 1] ?? lead;
    const isMajor = share.version.numbers[0] !== share.range.previous?.version.numbers[0];
    return leader.tagged
      ? []
      : share.subject.followers
          .filter(({ member, isIdle }) => !taken.has(member.path) && (!isIdle || isMajor))
          .map((follower) => followerOf(follower, leader));
  });
  return [lead, ...others, ...followers];
}

function packageOf(
  { subject, range, version, why, changes, fragments, updates, untagged = null }: Share,
  listed: Set<string>,
): Tagged {
  const { path, scheme, existing, previous, start } = range;
  const older = scheme.tags.find(
    (tag) =>
      previous &&
      compareVersions(tag.version, previous.version) < 0 &&
      (isStable(tag.version) || !isStable(previous.version)),
  );
  return {
    name: subject.name,
    path,
    version: version.text,
    tag: existing?.name ?? tagFor(scheme, version.text),
    why,
    prerelease: !isStable(version),
    backport: scheme.tags.some((tag) => isStable(tag.version) && compareVersions(tag.version, version) > 0),
    tagged: existing !== null,
    previous: start && {
      version: previous?.version.text ?? untagged,
      tag: start.tag ?? previous?.name ?? null,
      commit: start.commit,
    },
    beforePrevious: older ? { version: older.version.text, tag: older.name, commit: older.commit } : null,
    // What is news only for another package is none of this one's.
    changes: changes.filter(({ id, skipped }) => !skipped || !listed.has(id)).map(({ id }) => id),
    fragments: unspent(fragments, changes).map(({ path }) => path),
    updates,
    lockstep: false,
  };
}

function followerOf({ member, scheme, previous }: Follower, leader: Bumped): Bumped {
  const { name, path } = member;
  const own = previous ?? scheme?.tags.find(({ version }) => version.text === leader.previous?.version);
  return {
    ...leader,
    name,
    path,
    tag: scheme && tagFor(scheme, leader.version),
    why: say("version.shared", { name: leader.tag }),
    previous: own ? { version: own.version.text, tag: own.name, commit: own.commit } : leader.previous,
    changes: [],
    fragments: [],
    updates: [],
    lockstep: true,
  };
}
