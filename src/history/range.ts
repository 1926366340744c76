import { failureOf, ReleaseError } from "../base/errors.ts";
import { shortSha } from "../base/text.ts";
import type { ReleaseQuery } from "../record/inputs.ts";
import { bumped } from "./bump.ts";
import { withShortYears } from "./calendar.ts";
import { findPackage, type Package } from "./packages.ts";
import { stageIn } from "./prerelease.ts";
import { findPrevious, highestAncestor } from "./previous.ts";
import { type Repository, type Revision, resolve } from "./repository.ts";
import {
  findScheme,
  NOT_RELEASES,
  ownerOf,
  parseTag,
  type Scheme,
  schemeLike,
  type Tag,
  type TagName,
  versionTags,
} from "./tags.ts";
import { unnamedTags } from "./unnamed.ts";
import {
  type Bump,
  compareNumbers,
  compareVersions,
  isCalendar,
  isStable,
  parseVersion,
  type Version,
} from "./version.ts";

/** Where a release starts and ends, and what was asked of its version. */
export interface Range {
  to: Revision;
  path: string;
  scheme: Scheme;
  asked: Version | null;
  /** The tag whose notes are being drafted. */
  existing: Tag | null;
  /** The release that the version follows. */
  previous: Tag | null;
  start: { commit: string; tag: string | null } | null;
}

/** A version, a step from the last one, or null to have it inferred. */
export type Request = Version | Bump | null;

export interface Ends {
  to: Revision;
  from: Revision | null;
}

export async function findEnds(repo: Repository, query: ReleaseQuery): Promise<Ends> {
  const [to, from] = await Promise.all([
    resolve(repo, query.to?.trim() || "HEAD"),
    query.from?.trim() ? resolve(repo, query.from.trim()) : null,
  ]);
  return { to, from };
}

/** The range of the one package that a query names, or else of the whole repository. */
export async function findRange(repo: Repository, query: ReleaseQuery): Promise<Range> {
  const { request } = parseRequest(query.version);
  const ends = await findEnds(repo, query);
  return rangeOf(repo, await findSubject(repo, query, ends), request, ends);
}

export async function rangeOf(
  repo: Repository,
  { path, scheme: tagged }: Pick<Range, "path" | "scheme">,
  request: Request,
  { to, from }: Ends,
): Promise<Range> {
  const scheme = await withShortYears(repo.dir, tagged);
  const here = scheme.tags.filter(({ commit }) => commit === to.commit);
  const drafted = here.find(({ name }) => name === to.tag) ?? (from && from.commit !== to.commit ? here[0] : undefined);
  const wanted =
    typeof request === "string"
      ? bumped((await findPrevious(repo, scheme, null, to.commit))?.version, request, scheme)
      : request && inStyleOf(scheme, request);
  const existing = (wanted ? sameVersion(repo, scheme, wanted, to) : drafted) ?? null;
  const asked = existing?.version ?? wanted;
  if (wanted && !existing) await refuseBackwards(repo, scheme, wanted, to.commit);

  const fromTag = scheme.tags.find(({ name }) => name === from?.tag);
  // A range may start at an old tag, but an inferred version must still follow the latest one.
  const previous =
    (fromTag && (asked || fromTag === scheme.tags[0]) ? fromTag : await findPrevious(repo, scheme, asked, to.commit)) ??
    null;
  const start = from ?? (previous && { commit: previous.commit, tag: previous.name });
  return { to, path, scheme, asked, existing, previous, start };
}

/** Which package is released, and how it is tagged. A tag in the request can say both. */
export async function findSubject(
  repo: Repository,
  query: ReleaseQuery,
  { to, from }: Ends,
): Promise<Pick<Range, "path" | "scheme">> {
  const { named } = parseRequest(query.version);
  const [last, first] = [parseTag(to.tag ?? ""), parseTag(from?.tag ?? "")];
  const owned = [named, last, first].find(
    (tag) => tag && !tag.isDated && ownerOf(tag.prefix) && !NOT_RELEASES.test(tag.prefix),
  );
  const target = query.path
    ? await findPackage(repo, to.commit, query.path)
    : await packageTagged(repo, to.commit, owned);
  const scheme = owned ? schemeLike(versionTags(repo), owned) : await schemeOf(repo, to.commit, target);
  // The words before a number, as in "about 2.3", make a tag only if such a package or such tags exist.
  const isKnown =
    scheme.tags.length > 0 ? named === owned || named?.prefix === scheme.prefix : named === owned && target;
  if (named && ownerOf(named.prefix) && !isKnown) {
    throw notAVersion(query.version ?? "");
  }
  const example = scheme.tags.length === 0 ? (last ?? first) : !target && !named ? last : null;
  const usesExample = example && !ownerOf(example.prefix);
  return { path: target?.path ?? "", scheme: usesExample ? schemeLike(versionTags(repo), example) : scheme };
}

async function schemeOf(repo: Repository, commit: string, target: Package | null): Promise<Scheme> {
  const named = await findScheme(repo, commit, target);
  const isStated = named.tags.some(({ version }) => version.text === target?.version);
  const unnamed = target?.path && !isStated && (await unnamedTags(repo, commit)).get(target.path);
  return unnamed ? schemeLike(versionTags(repo), unnamed) : named;
}

/** The package that a tag such as `ui@1.2.0` names, if the repository has one. */
async function packageTagged(repo: Repository, commit: string, tag?: TagName | null): Promise<Package | null> {
  if (!tag) return null;
  try {
    const found = await findPackage(repo, commit, ownerOf(tag.prefix));
    return found.name ? found : null;
  } catch (error) {
    if (failureOf(error).code !== "unknown_package") throw error;
    const [path] = [...(await unnamedTags(repo, commit))].find(([, { prefix }]) => prefix === tag.prefix) ?? [];
    return path ? findPackage(repo, commit, path) : null;
  }
}

/** What a person asked for, and the tag that it spells unless it is a word such as `minor`. */
export function parseRequest(typed = ""): { request: Request; named: TagName | null } {
  const text = typed.trim();
  const word = text.toLowerCase();
  if (word === "major" || word === "minor" || word === "patch") return { request: word, named: null };
  if (text === "" || stageIn(text)) return { request: null, named: null };
  const named = parseTag(/^v\d+$/i.test(text) ? `${text}.0` : text);
  if (!named) throw notAVersion(text);
  return { request: named.version, named };
}

const notAVersion = (text: string): ReleaseError =>
  new ReleaseError("bad_version", {
    problem: `"${text}" is not a version.`,
    fix: "Write one such as 2.3.0 or 2.3.0-rc.1, say major, minor, patch, beta or rc, or leave it out.",
  });

/** `2.3` means `2.3.0`, unless the project's own versions have two numbers. */
function inStyleOf({ tags }: Scheme, version: Version): Version {
  const short = tags
    .slice(0, 10)
    .some(
      (tag) => tag.version.numbers.length === 2 && !tags.some((other) => other !== tag && other.commit === tag.commit),
    );
  if (short || isCalendar(version) || version.numbers.length > 2) return version;
  return parseVersion(version.text.replace(/^\d+\.\d+/, "$&.0")) ?? version;
}

function sameVersion(repo: Repository, scheme: Scheme, version: Version, to: Revision): Tag | undefined {
  const isAlike = scheme.tags[0] && isCalendar(scheme.tags[0].version) === isCalendar(version);
  const { tags } = isAlike ? scheme : schemeLike(versionTags(repo), { prefix: scheme.prefix, version });
  const equal = tags.filter((tag) => compareVersions(tag.version, version) === 0);
  const own = equal.find(({ commit }) => commit === to.commit);
  if (own || !equal[0]) return own;
  throw new ReleaseError("version_taken", {
    problem: `${equal[0].name} is already tagged, at ${shortSha(equal[0].commit)}.`,
    fix: `Choose a new version, or draft that release's notes with --to ${equal[0].name}.`,
  });
}

async function refuseBackwards(repo: Repository, { tags }: Scheme, version: Version, commit: string): Promise<void> {
  const higher = tags.filter(
    (tag) =>
      compareVersions(tag.version, version) > 0 &&
      (isStable(tag.version) || compareNumbers(tag.version, version) === 0),
  );
  const contained = await highestAncestor(repo, higher, commit);
  if (!contained) return;
  throw new ReleaseError("version_backwards", {
    problem: `${version.text} is lower than ${contained.name}, which this branch already contains.`,
    fix: "Choose a higher version, or release from a maintenance branch.",
  });
}
