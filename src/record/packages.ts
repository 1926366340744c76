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

/** A package with no tag of its own is found under the first one's. */
export function partOf({ packages, ...release }: Release, bumped: Bumped = packages[0]): PackageRelease {
  const [changes, fragments] = [new Set(bumped.changes), new Set(bumped.fragments)];
  return {
    ...release,
    ...bumped,
    siblings: packages,
    tag: bumped.tag ?? packages[0].tag,
    changes: release.changes.filter(({ id }) => changes.has(id)),
    fragments: release.fragments.filter(({ path }) => fragments.has(path)),
    byChangesets: release.fragments.some(({ tool }) => tool === "changesets"),
    updateFragments: release.fragments.filter(({ bumps }) => bumped.updates.some(({ name }) => bumps[name])),
  };
}

/** The same tags for the same commit. */
export const isSameRelease = (a: Release, b: Release): boolean =>
  a.commit === b.commit && tagsOf(a).join(" ") === tagsOf(b).join(" ");
