// The release that a hotfix mends, and the branch on which the project keeps that line of versions.

import { errorFor } from "../messages/say.ts";
import { bumped } from "./bump.ts";
import { highestAncestor } from "./previous.ts";
import { isAncestor, type Repository } from "./repository.ts";
import { findScheme, findTag, ownerOf, type Scheme, schemeLike, type Tag, tagFor, versionTags } from "./tags.ts";
import { compareNumbers, compareVersions, isStable, type Version } from "./version.ts";

export interface Line {
  onto: Tag;
  scheme: Scheme;
  /** The tag of the patch. */
  next: string;
  branch: string;
  isNew: boolean;
  /** The commit to build on: the branch's tip, unless that is behind the release. */
  base: string;
}

/** A branch that is named for a line of versions, such as `release/2.2`, `2-2-stable` or `v2.x`. */
interface Named {
  name: string;
  before: string;
  numbers: number[];
  separator: string;
  after: string;
}

const NUMBERED =
  /^(\D*)(\d+)(?:([._-])(\d+))?((?:[._-]x)*(?:[._-](?:stable|maint\w*|lts|branch|series|release|fixes|patch))?)$/i;
const LINE_WORDS = /^(?:(?:releases?|rel|stable|maint\w*|support|branch|series|version|lts)(?:[/_.-]|(?=v?$)))*v?$/i;
const UNNUMBERED = ["stable", "maint", "maintenance"];

export async function findLine(
  repo: Repository,
  trunk: { commit: string; branch: string },
  named?: string,
): Promise<Line> {
  const all = versionTags(repo);
  const onto = named
    ? findTag(all, named)
    : (await findScheme(repo, trunk.commit, null)).tags.find(({ version }) => isStable(version));
  if (!onto) throw errorFor("error.no_stable", { example: all.find(({ version }) => isStable(version))?.name ?? null });
  if (!isStable(onto.version)) throw errorFor("error.onto_prerelease", { tag: onto.name });
  const scheme = schemeLike(all, onto);
  const later = scheme.tags.find(({ version }) => isStable(version) && compareNumbers(version, onto.version, 2) === 0);
  if (later && compareVersions(later.version, onto.version) > 0)
    throw errorFor("error.patched_since", { tag: onto.name, later: later.name });

  const line = { onto, scheme, next: tagFor(scheme, bumped(onto.version, "patch", scheme).text) };
  const branch = await branchOfLine(repo, onto, trunk.branch);
  const tip = branch && repo.refs.get(`refs/heads/${branch}`);
  if (!branch || !tip) return { ...line, branch: newBranch(repo, onto, trunk.branch), isNew: true, base: onto.commit };
  if (await isAncestor(repo.dir, onto.commit, tip)) return { ...line, branch, isNew: false, base: tip };
  if (await isAncestor(repo.dir, tip, onto.commit)) return { ...line, branch, isNew: false, base: onto.commit };
  throw errorFor("error.branch_diverged", { branch, tag: onto.name });
}

/** The branch that maintains a release. One that has gone on to a later minor version no longer does. */
export async function branchOfLine(repo: Repository, tag: Tag, trunk: string): Promise<string | undefined> {
  const { tags } = schemeLike(versionTags(repo), tag);
  const later = tags.filter(({ version }) => compareNumbers(version, tag.version, 2) > 0);
  const own = tags.filter(({ version }) => compareNumbers(version, tag.version, 2) === 0);
  const numbered = namedBranches(repo, tag, trunk).filter((branch) => covers(branch, tag.version));
  for (const name of [...numbered.map((branch) => branch.name), ...UNNUMBERED.filter((name) => name !== trunk)]) {
    const tip = repo.refs.get(`refs/heads/${name}`);
    if (!tip || (await highestAncestor(repo, later, tip))) continue;
    const isExact = numbered.some((branch) => branch.name === name && branch.numbers.length > 1);
    if (isExact || (await highestAncestor(repo, own, tip))) return name;
  }
  return undefined;
}

const covers = ({ numbers }: Named, version: Version): boolean =>
  numbers.every((number, place) => version.numbers[place] === number);

/** Those of this tag's package: first the ones that name a minor version, and of those the latest. */
function namedBranches({ refs }: Repository, { prefix }: Tag, trunk: string): Named[] {
  const owner = slugOf(prefix);
  const named = [...refs.keys()].flatMap((ref): Named[] => {
    const name = ref.slice("refs/heads/".length);
    const [, before = "", major, separator = ".", minor, after = ""] = NUMBERED.exec(name) ?? [];
    const isLine = before.includes(owner) && LINE_WORDS.test(owner ? before.replace(`${owner}-`, "") : before);
    if (!ref.startsWith("refs/heads/") || name === trunk || !major || !isLine) return [];
    return [{ name, before, numbers: [major, ...(minor ? [minor] : [])].map(Number), separator, after }];
  });
  const rank = ({ numbers: [major = 0, minor] }: Named): number =>
    minor === undefined ? major : 1e9 + major * 1e4 + minor;
  return named.sort((a, b) => rank(b) - rank(a));
}

const slugOf = (prefix: string): string =>
  ownerOf(prefix)
    .replace(/.*\//, "")
    .replace(/[^\w.-]/g, "");

/** In the form of the branch of the project's latest line that had a release. */
function newBranch(repo: Repository, tag: Tag, trunk: string): string {
  const [major = 0, minor = 0] = tag.version.numbers;
  const { tags } = schemeLike(versionTags(repo), tag);
  const earlier = namedBranches(repo, tag, trunk).filter((branch) =>
    tags.some(({ version }) => covers(branch, version)),
  );
  const [form] = earlier.sort((a, b) => (b.numbers[0] ?? 0) - (a.numbers[0] ?? 0));
  const owner = slugOf(tag.prefix);
  const usual = `${owner && `${owner}-`}${major}.${minor}.x`;
  if (!form) return usual;
  const { before, separator, after, numbers } = form;
  const names = [numbers.length === 1 ? [major] : [major, minor], [major, minor]].map(
    (own) => before + own.join(separator) + after,
  );
  // A branch with a tag's name would make that name ambiguous.
  return names.find((name) => !repo.refs.has(`refs/heads/${name}`) && !repo.refs.has(`refs/tags/${name}`)) ?? usual;
}
