// One reading of the history, split among packages that were last released at different commits.
import { addTo } from "../base/groups.ts";
import { type Commit, readBetween, readCommits, readMergedBack, readSince } from "./commits.ts";
import type { Group } from "./group.ts";
import { touchesNoCode } from "./paths.ts";
import type { Range } from "./range.ts";
import { readLastSquashes, withoutRepeated } from "./squashed.ts";

export interface Part extends Range {
  /** Commits that are the package's whatever they touch, such as one that adds its changeset. */
  adopted: string[];
}

interface Span {
  /** What the end has, and some part's start lacks. */
  ours: Commit[];
  isNew(part: Part, commit: Commit): boolean;
  /** What a part's start brought from another branch. */
  theirs(part: Part): Commit[];
}

type HomeOf = (file: string) => string;

export async function readSpan(dir: string, parts: [Part, ...Part[]]): Promise<Span> {
  const [{ start, to }] = parts;
  if (parts.every((part) => part.start?.commit === start?.commit)) {
    const sides = await (start ? readSince(dir, start, to.commit) : readCommits(dir, null, to.commit));
    const theirs = start ? await readMergedBack(dir, start.commit, to.commit, sides) : [];
    const squashes = start ? await readLastSquashes(dir, start.commit, sides.ours, theirs) : [];
    const ours = sides.ours.map((commit) => withoutRepeated(commit, squashes));
    return { ours, isNew: () => true, theirs: () => (theirs.length > 0 ? theirs : squashes) };
  }
  const tips = [...new Set([to.commit, ...parts.flatMap((part) => part.start?.commit ?? [])])];
  const commits = await readBetween(
    dir,
    tips,
    parts.some((part) => !part.start),
  );
  // Each tip is one bit, which every commit hands down to its parents.
  const bits = new Map(tips.map((tip, index) => [tip, 1n << BigInt(index)]));
  const holders = new Map(bits);
  for (const { sha, parents } of commits) {
    for (const parent of parents) holders.set(parent, (holders.get(parent) ?? 0n) | (holders.get(sha) ?? 0n));
  }
  const has = (tip: string | undefined, { sha }: Commit): boolean =>
    ((holders.get(sha) ?? 0n) & (bits.get(tip ?? "") ?? 0n)) !== 0n;
  const aside = commits.filter((commit) => !has(to.commit, commit));
  return {
    ours: commits.filter((commit) => has(to.commit, commit)),
    isNew: (part, commit) => !has(part.start?.commit, commit),
    theirs: (part) => aside.filter((commit) => has(part.start?.commit, commit)),
  };
}

const AT_ROOT: HomeOf = () => "";

/** Gives the nearest of `folders` above a file, or else the root. */
export function homesAmong(folders: string[]): HomeOf {
  const known = new Set(folders);
  if (folders.every((folder) => !folder)) return AT_ROOT;
  return (file) => {
    for (let end = file.lastIndexOf("/"); end > 0; end = file.lastIndexOf("/", end - 1)) {
      if (known.has(file.slice(0, end))) return file.slice(0, end);
    }
    return "";
  };
}

/** The commits whose pull requests matter. A package that was released long ago must not cost a lookup of all since. */
export function worthAsking(span: Span, parts: Part[], homeOf: HomeOf): string[] {
  const partAt = new Map(parts.map((part) => [part.path, part]));
  const adopted = new Set(parts.flatMap((part) => part.adopted));
  const matters = (commit: Commit): boolean =>
    commit.paths.map((file) => partAt.get(homeOf(file))).some((part) => part && span.isNew(part, commit));
  return span.ours
    .filter((commit) => parts.length === 1 || commit.paths.length === 0 || adopted.has(commit.sha) || matters(commit))
    .map(({ sha }) => sha);
}

/** Each part's groups, holding only the commits that it has not released. */
export function splitGroups(groups: Group[], span: Span, parts: Part[], homeOf: HomeOf): Group[][] {
  if (parts.length === 1 && parts[0]?.path === "" && homeOf === AT_ROOT) return [groups];
  const shares = parts.map((part) => ({ part, groups: [] as Group[] }));
  const shareAt = new Map(shares.map((share) => [share.part.path, share]));
  const adopters = new Map<string, string[]>();
  for (const { path, adopted } of parts) for (const sha of adopted) addTo(adopters, sha, path);
  for (const group of groups) {
    const adopting = group.commits.flatMap(({ sha }) => adopters.get(sha) ?? []);
    for (const home of new Set([...adopting, ...homesOf(group.paths, homeOf)])) {
      const share = shareAt.get(home);
      const commits = share ? group.commits.filter((commit) => span.isNew(share.part, commit)) : [];
      if (commits.length === group.commits.length) share?.groups.push(group);
      else if (commits.some(({ paths }) => paths.some((file) => homeOf(file) === home)))
        share?.groups.push({ ...group, commits });
    }
  }
  return shares.map((share) => share.groups);
}

/** A change to a package often touches the root's lock file or docs too, and that does not make it the root's. */
function homesOf(paths: string[], homeOf: HomeOf): string[] {
  if (paths.every((file) => !homeOf(file))) return [""];
  const homes = new Set(paths.map(homeOf));
  if (homes.size > 1 && touchesNoCode(paths.filter((file) => homeOf(file) === ""))) homes.delete("");
  return [...homes];
}
