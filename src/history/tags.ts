import { git } from "../base/git.ts";
import { keyedBy } from "../base/groups.ts";
import { remembering } from "../base/remember.ts";
import { errorFor } from "../messages/say.ts";
import { namesOf, type Package, readPackage } from "./packages.ts";
import type { Repository } from "./repository.ts";
import { compareVersions, isCalendar, parseVersion, type Version } from "./version.ts";

export interface TagName {
  /** All that stands before the version: `v`, `ui@`, `exp/v` or nothing. */
  prefix: string;
  version: Version;
  /** A date without dots, such as `deploy-2026-12-10`, whose version is 2026.12.10. */
  isDated?: boolean;
}

export interface Tag extends TagName {
  name: string;
  commit: string;
}

/** The way one package is tagged. */
export interface Scheme {
  /** For the next tag. */
  prefix: string;
  /** Highest version first. */
  tags: Tag[];
  /** Its versions begin with a year of two digits. */
  hasShortYears?: boolean;
}

export const NOT_RELEASES =
  /nightly|snapshot|canary|backup|deploy|^(build|archive|old|te?mp|test|staging|before|pre)\b/i;

/** As in `rel_1_4_0`, a habit from CVS, which allowed no dots. A date such as `2020_01_05` is not one. */
const UNDERSCORED = /(?<!\d|\d_)\d{1,3}(_\d{1,3}){1,3}(?!\d)/;
const DATED =
  /^(\D*)(20\d\d)(?<gap>[-_]?)(0[1-9]|1[0-2])\k<gap>([0-3]\d)(?:(?<pause>[-_.T])(\d{1,6}|\d\d(?:-\d\d){1,2})Z?)?$/;
const FEWEST_DATED = 3;
const PREFIXES_KEPT = 5000;

function parseDated(name: string): TagName | null {
  const [, prefix = "", year, gap, month, day, pause, counter] = DATED.exec(name) ?? [];
  // `20261210.1` is a version as it stands.
  if (!year || (!gap && pause === ".")) return null;
  const version = parseVersion([year, month, day, counter?.replaceAll("-", "") ?? []].flat().join("."));
  return version && { prefix, version, isDated: true };
}

export function parseTag(name: string): TagName | null {
  const dated = parseDated(name);
  if (dated) return dated;
  const number = /(?<![\d.])\d/g;
  for (let found = number.exec(name); found; found = number.exec(name)) {
    const version = parseVersion(name.slice(found.index));
    if (version) return { prefix: name.slice(0, found.index), version };
  }
  const index = name.search(UNDERSCORED);
  const version = index < 0 ? null : parseVersion(name.slice(index).replaceAll("_", "."));
  return version && { prefix: name.slice(0, index), version };
}

/** The tag for a new version, with what the scheme's last one has in place of dots. */
export function tagFor({ prefix, tags }: Scheme, version: string): string {
  const last = tags.find((tag) => tag.prefix === prefix);
  if (last?.isDated && /^\d{4}\.\d\d\.\d\d(\.\d+)?$/.test(version)) {
    const [rest, digits] = [last.name.slice(prefix.length), version.match(/\d/g) ?? []];
    if (rest.match(/\d/g)?.length === digits.length) return prefix + rest.replace(/\d/g, () => digits.shift() ?? "");
    const forms = tags.map(({ name }) => DATED.exec(name)?.groups);
    const pause = forms.find((form) => form?.pause)?.pause ?? "-";
    const [date, counter] = [version.slice(0, 10), version.slice(10)];
    return prefix + date.replaceAll(".", forms.find(Boolean)?.gap ?? "-") + counter.replace(".", pause);
  }
  return prefix + (last && !last.name.includes(".", prefix.length) ? version.replaceAll(".", "_") : version);
}

const parsedRefs = new WeakMap<Repository["refs"], Tag[]>();

/** Every tag that holds a version, highest first. `v2.3.0` precedes a floating `v2.3`, and a slip such as `2.3.0`. */
export function versionTags({ refs }: Pick<Repository, "refs">): Tag[] {
  const known = parsedRefs.get(refs);
  if (known) return known;
  const tags: Tag[] = [];
  refs.forEach((commit, ref) => {
    const name = ref.slice("refs/tags/".length);
    const parsed = ref.startsWith("refs/tags/") ? parseTag(name) : null;
    if (parsed) tags.push(Object.assign(parsed, { name, commit }));
  });
  const uses = usesOf(tags);
  tags.sort(
    (a, b) =>
      compareVersions(b.version, a.version) ||
      b.version.numbers.length - a.version.numbers.length ||
      (uses.get(b.prefix) ?? 0) - (uses.get(a.prefix) ?? 0),
  );
  parsedRefs.set(refs, tags);
  return tags;
}

/** The release that a person means, by its tag or its version. */
export function findTag(tags: Tag[], wanted: string): Tag {
  const asked = parseTag(wanted);
  const isOwn = ({ prefix }: Tag): boolean => ownerOf(prefix) === ownerOf(asked?.prefix ?? "");
  const candidates = tags.some(isOwn) || ownerOf(asked?.prefix ?? "") ? tags.filter(isOwn) : tags;
  const equal = candidates.filter(({ version }) => asked && compareVersions(version, asked.version) === 0);
  // A bare version may be that of several packages.
  const isClear = new Set(equal.map(({ prefix }) => ownerOf(prefix))).size === 1;
  const found = tags.find(({ name }) => name === wanted) ?? (isClear ? equal[0] : undefined);
  if (found) return found;
  const known = [equal, candidates, tags].find(({ length }) => length > 0) ?? [];
  throw errorFor("error.no_such_release", { tag: wanted, known: known.slice(0, 5).map(({ name }) => name) });
}

function usesOf(tags: TagName[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { prefix } of tags) counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
  return counts;
}

/** The package that a prefix names. It is empty for `v`, `release-` and Maven's `parent-`, between which projects drift. */
export const ownerOf = remembering(
  (prefix) =>
    prefix
      .replace(/(^|[-_/@])(v|ver|version|rel|releases?)?[-_/]?v?$/i, "")
      .replace(/^releases?[-_/]|(^|-)parent$/g, ""),
  PREFIXES_KEPT,
);

/** Dates and plain numbers are two schemes, though they have one owner. */
const schemeKey = ({ prefix, version }: TagName): string =>
  isCalendar(version) ? `${ownerOf(prefix)} ` : ownerOf(prefix);

/** The scheme that `example` belongs to. */
export const schemeLike = (tags: Tag[], example: TagName): Scheme => ({
  prefix: example.prefix,
  tags: tags.filter((tag) => schemeKey(tag) === schemeKey(example)),
});

/** Of the schemes that could be this package's, the one that was used last. */
export async function findScheme(repo: Repository, commit: string, known: Package | null): Promise<Scheme> {
  const dated = versionTags(repo).filter(({ isDated }) => isDated);
  // People tag a day for many reasons, so beside versions only a habit of plain dates counts.
  const areDatesPlain = dated.filter(({ prefix }) => !ownerOf(prefix)).length >= FEWEST_DATED;
  const all = versionTags(repo).filter(({ prefix, isDated }) =>
    isDated ? areDatesPlain && !ownerOf(prefix) : !NOT_RELEASES.test(prefix) || known?.path,
  );
  const [plain, owned] = [all.filter(({ prefix }) => !ownerOf(prefix)), all.filter(({ prefix }) => ownerOf(prefix))];
  const target = known ?? (owned.length > 0 ? await readPackage(repo.dir, commit, "") : null);
  const names = target ? namesOf(target) : [];
  if (!target?.path && repo.webUrl) names.push(repo.webUrl.replace(/.*\//, ""));
  const namedAs = (wanted: string[]): Tag[] => owned.filter(({ prefix }) => wanted.includes(ownerOf(prefix)));
  // Beside `sdk/log/v1.0.0`, the tag `log/v1.0.0` is another folder's.
  const byPath = target?.path.includes("/") ? namedAs([target.path]) : [];
  const own = byPath.length > 0 ? byPath : namedAs(names);
  let candidates = !target?.path || owned.length === 0 || sharesPlain(target, own, plain) ? [...own, ...plain] : own;
  if (candidates.length === 0 && !target?.path && new Set(owned.map(({ prefix }) => ownerOf(prefix))).size === 1)
    candidates = owned;
  const highest = [...keyedBy(candidates.toReversed(), schemeKey).values()];
  const latest = await latestOf(repo.dir, highest);
  if (latest) return schemeLike(all, latest);
  const deployed = all.length === 0 && dated.find(({ prefix }) => marksRelease(prefix));
  if (deployed) return schemeLike(dated, deployed);
  return { prefix: target?.path && owned[0] ? prefixLike(owned[0].prefix, target) : "v", tags: [] };
}

/** A service with no versions is released by its deployments to production. */
const marksRelease = (prefix: string): boolean =>
  !NOT_RELEASES.test(prefix.replace(/deploy/i, "")) && !/\b(stag(e|ing)|dev|qa|uat|test|preview)\b/i.test(prefix);

/** A tag of a kind that far outnumbers those of `scheme`, which may then be a leftover, or a bare `v2` if it has none. */
export function overlookedTag(repo: Repository, { tags: { length } }: Scheme): string | undefined {
  if (length >= 50) return undefined;
  // Tags with the repository's own name were weighed already, and lost only because they are older.
  const isWeighed = (prefix: string): boolean => repo.webUrl?.endsWith(`/${ownerOf(prefix)}`) === true;
  const tags = versionTags(repo).filter(({ prefix }) => !NOT_RELEASES.test(prefix) && !isWeighed(prefix));
  const counts = usesOf(tags);
  const busier = tags.find(({ prefix }) => (counts.get(prefix) ?? 0) > 3 * length);
  const bare = length === 0 ? [...repo.refs.keys()].findLast((ref) => /^refs\/tags\/v\d+$/.test(ref)) : undefined;
  return busier?.name ?? bare?.slice("refs/tags/".length);
}

/** Packages that are released together, and a monorepo's main package, use the plain tags. The manifest shows which do. */
function sharesPlain({ version: stated }: Package, own: Tag[], plain: Tag[]): boolean {
  const version = parseVersion(stated ?? "");
  if (!version) return false;
  const states = (tag: Tag): boolean => compareVersions(tag.version, version) === 0;
  const near = (tag: Tag): boolean => isNear(tag.version, version);
  return plain.some(near) && !own.some(states) && (plain.some(states) || !own.some(near));
}

/** Could a manifest's version be this tag's, or one that follows it? */
function isNear({ numbers }: Version, manifest: Version): boolean {
  const [major = 0, minor = 0] = manifest.numbers;
  // A new package starts at 0.1 or 1.0, whatever the repository's own version is.
  if (major + minor <= 1) return false;
  return major === 0
    ? numbers[0] === 0 && [minor, minor - 1].includes(numbers[1] ?? 0)
    : [major, major - 1].includes(numbers[0] ?? 0);
}

export async function latestOf(dir: string, tags: Tag[]): Promise<Tag | undefined> {
  if (tags.length < 2) return tags[0];
  const latest = await git(dir, ["rev-list", "--no-walk=sorted", ...tags.map((tag) => tag.commit), "--"]);
  return tags.find(({ commit }) => latest.startsWith(commit));
}

/** A new package is tagged as its siblings are. */
export function prefixLike(sibling: string, { path, name }: Package): string {
  const separator = /[-_/@]?v?$/.exec(sibling)?.[0] || "-";
  if (separator.startsWith("/")) return path + separator;
  const full = name ?? path;
  return (sibling.startsWith("@") && name ? name : full.replace(/.*\//, "")) + separator;
}
