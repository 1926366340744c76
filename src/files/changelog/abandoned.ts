import { inTurn } from "../../base/batch.ts";
import { git } from "../../base/git.ts";
import { ownerOf, parseTag } from "../../history/tags.ts";
import { isStable } from "../../history/version.ts";
import { compare, isPatch, isReleased, type Section } from "./sections.ts";

/** One release without a section may be a slip. */
const ENOUGH = 2;
const RECENT = 5;

export interface Lapse {
  /** The last version that the file lists. */
  last: string;
  /** How many releases have come since. */
  missed: number;
}

/** The stable versions that are tagged at or before `commit`, as `like` is. Without it, the repository's own. */
export async function releasesUpTo(dir: string, commit: string, like = ""): Promise<string[]> {
  const owner = ownerOf(parseTag(like)?.prefix ?? "");
  const names = await inTurn(git, dir, ["tag", "--merged", commit]);
  const tags = names.split("\n").flatMap((name) => parseTag(name) ?? []);
  // A floating v2 is no release.
  const own = tags.filter(({ prefix, version }) => ownerOf(prefix) === owner && version.numbers.length > 1);
  return [...new Set(own.filter(({ version }) => isStable(version)).map(({ version }) => version.text))];
}

export const newestFirst = (sections: Section[]): string[] =>
  sections
    .filter(isReleased)
    .map(({ version }) => version)
    .sort((a, b) => compare(b, a));

/** Null while a changelog that lists these versions, the newest first, keeps up with the `releases`. */
export function lapseOf(listed: string[], releases: string[]): Lapse | null {
  const [last] = listed;
  if (!last) return null;
  const skipsPatches = listed.length > 1 && !listed.slice(0, RECENT).some(isPatch);
  const { length: missed } = releases.filter(
    (version) => compare(version, last) > 0 && !(skipsPatches && isPatch(version)),
  );
  return missed >= ENOUGH ? { last, missed } : null;
}
