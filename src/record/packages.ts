import { addTo } from "../base/groups.ts";
import type { Bumped, Fragment, Release, Tagged } from "./release.ts";

/** A release as one of its packages has it. Whatever works on one changelog, manifest or set of notes takes this. */
export type PackageRelease = Omit<Release, "packages"> &
  Omit<Tagged, "changes" | "fragments"> & {
    /** The release is made of changesets, though this package may have none. */
    byChangesets: boolean;
    /** The changesets of the packages in its `updates`. */
    updateFragments: Fragment[];
    /** Every package of the release, this one included. */
    siblings?: Bumped[];
  };

export const leadOf = ({ packages }: Release): Tagged => packages[0];

export const taggedIn = ({ packages }: Release): Tagged[] =>
  packages.filter((each): each is Tagged => each.tag !== null);

export const tagsOf = (release: Release): string[] => taggedIn(release).map(({ tag }) => tag);

/** The packages that have a changelog and notes of their own. */
export const documentedIn = ({ packages: [lead, ...others] }: Release): [Tagged, ...Bumped[]] => [
  lead,
  ...others.filter(({ lockstep }) => !lockstep),
];

/** The folder that the release is of: a package's, or the whole repository for several. */
export const folderOf = (release: Release): string => (documentedIn(release).length > 1 ? "" : leadOf(release).path);

/** For taking many parts of one release. A package with no tag of its own is found under the first one's. */
export function partsIn({ packages, ...release }: Release): (bumped: Bumped) => PackageRelease {
  const changesWith = indexed(release.changes, ({ id }) => [id]);
  const fragmentsAt = indexed(release.fragments, ({ path }) => [path]);
  const fragmentsFor = indexed(release.fragments, ({ bumps }) => Object.keys(bumps));
  const byChangesets = release.fragments.some(({ tool }) => tool === "changesets");
  return (bumped) => ({
    ...release,
    ...bumped,
    siblings: packages,
    tag: bumped.tag ?? packages[0].tag,
    changes: changesWith(bumped.changes),
    fragments: fragmentsAt(bumped.fragments),
    byChangesets,
    updateFragments: fragmentsFor(bumped.updates.map(({ name }) => name)),
  });
}

export const partOf = (release: Release, bumped: Bumped = leadOf(release)): PackageRelease => partsIn(release)(bumped);

/** The first package, with the changes and fragments of them all. */
export const wholeOf = (release: Release): PackageRelease => ({
  ...partOf(release),
  changes: release.changes,
  fragments: release.fragments,
});

/** Finds the items that have any of some keys, in their own order. */
function indexed<T>(items: T[], keysOf: (item: T) => string[]): (keys: string[]) => T[] {
  const places = new Map<string, number[]>();
  items.forEach((item, place) => {
    for (const key of keysOf(item)) addTo(places, key, place);
  });
  return (keys) => {
    const found = new Set<number>();
    for (const key of keys) for (const place of places.get(key) ?? []) found.add(place);
    return [...found].sort((a, b) => a - b).map((place) => items[place] as T);
  };
}

/** The same tags for the same commit. */
export const isSameRelease = (a: Release, b: Release): boolean =>
  a.commit === b.commit && tagsOf(a).join(" ") === tagsOf(b).join(" ");

/** Whether its commit is Slipway's own cherry-pick, which GitHub and its CI have never seen. */
export const isPicked = ({ cut }: Pick<Release, "cut">): boolean => cut?.kind === "hotfix" && cut.picks.length > 0;

export const isPromotion = ({ cut }: Release): boolean => cut?.kind === "promotion";

/** The last commit of the release that the remote had when it was proposed. */
export const baseOf = ({ cut, commit }: Release): string => (cut?.kind === "hotfix" ? cut.base : commit);
