import type { Release, Tagged } from "./release.ts";

/** A release as one of its packages has it. Whatever works on one changelog, manifest or set of notes takes this. */
export type PackageRelease = Omit<Release, "packages"> & Omit<Tagged, "changes">;

export const leadOf = ({ packages }: Release): Tagged => packages[0];

export const taggedIn = ({ packages }: Release): Tagged[] =>
  packages.filter((each): each is Tagged => each.tag !== null);

export const tagsOf = (release: Release): string[] => taggedIn(release).map(({ tag }) => tag);

export function partOf({ packages, ...release }: Release, bumped: Tagged = packages[0]): PackageRelease {
  const own = new Set(bumped.changes);
  return { ...release, ...bumped, changes: release.changes.filter(({ id }) => own.has(id)) };
}

/** The same tags for the same commit. */
export const isSameRelease = (a: Release, b: Release): boolean =>
  a.commit === b.commit && tagsOf(a).join(" ") === tagsOf(b).join(" ");
