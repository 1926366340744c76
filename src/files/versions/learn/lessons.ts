// Which earlier releases a package learns from.
import { posix } from "node:path";
import { addTo } from "../../../base/groups.ts";
import { readTagRefs } from "../../../history/repository.ts";
import { ownerOf, parseTag, type Tag, versionTags } from "../../../history/tags.ts";
import { compareVersions, isStable, parseVersion, type Version } from "../../../history/version.ts";
import type { Bumped } from "../../../record/release.ts";

const OLDER_WITNESSES = 3;
const OLDEST_LESSON = 20;

/** A package that is being released, and its past. */
export interface Pupil {
  bumped: Bumped;
  version: Version;
  /** What a line may call it. */
  names: string[];
  /** Its folder, when it is one of several packages that each have tags of their own. */
  folder: string | null;
  /** Its earlier releases, the previous one first. */
  past: Tag[];
}

export interface Lesson {
  pupil: Pupil;
  tag: Tag;
  /** The releases before `tag`, the latest first. */
  older: Tag[];
  /** The latest releases, if they came after `tag`. */
  newer: Tag[];
  /** The names of all the packages that have a tag of the same version. */
  namesakes: Set<string>;
}

export const kindOf = (version: Version): "prerelease" | "patch" | "feature" =>
  !isStable(version) ? "prerelease" : version.numbers.slice(2).some(Boolean) ? "patch" : "feature";

/** The last two releases of each package, and the last of the same kind: some lines move only with a minor version. */
export async function lessonsFor(dir: string, packages: Bumped[]): Promise<Lesson[]> {
  const taught = packages.filter(({ previous, lockstep }) => previous?.tag && previous.commit && !lockstep);
  if (taught.length === 0) return [];
  const byOwner = new Map<string, Tag[]>();
  const byVersion = new Map<string, Set<string>>();
  const latest = taught.flatMap(({ previous }) => previous ?? []);
  for (const tag of versionTags(await readTagRefs(dir, latest))) {
    const [owner, { text }] = [ownerOf(tag.prefix), tag.version];
    addTo(byOwner, owner, tag);
    if (owner) byVersion.set(text, (byVersion.get(text) ?? new Set<string>()).add(owner).add(posix.basename(owner)));
  }
  return taught.flatMap((bumped) => {
    const pupil = pupilOf(bumped, byOwner);
    if (!pupil) return [];
    const { past, version } = pupil;
    const alike = past.slice(0, OLDEST_LESSON).findIndex((tag) => kindOf(tag.version) === kindOf(version));
    return past.flatMap((tag, index) => {
      if (index > 1 && index !== alike) return [];
      const [older, newer] = [past.slice(index + 1, index + 1 + OLDER_WITNESSES), past.slice(0, Math.min(index, 2))];
      return { pupil, tag, older, newer, namesakes: byVersion.get(tag.version.text) ?? new Set<string>() };
    });
  });
}

function pupilOf(bumped: Bumped, byOwner: Map<string, Tag[]>): Pupil | null {
  const [version, previous] = [parseVersion(bumped.version), parseTag(bumped.previous?.tag ?? "")];
  if (!version || !previous) return null;
  const owner = ownerOf(previous.prefix);
  const tags = (byOwner.get(owner) ?? [])
    .filter((tag) => compareVersions(tag.version, previous.version) <= 0)
    .filter((tag) => isStable(tag.version) || !isStable(previous.version));
  // A floating `v2.3` shares its commit with the release that it stands for.
  const commits = new Set<string>();
  const past = tags.filter(({ commit }) => !commits.has(commit) && commits.add(commit));
  const names = [bumped.name ?? "", owner]
    .filter(Boolean)
    .map((name) => (name[0] === "@" ? name : posix.basename(name)));
  return { bumped, version, names, folder: owner && bumped.path ? bumped.path : null, past };
}
