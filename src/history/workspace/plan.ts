// A release whose packages and versions follow from their commits.
import type { Said } from "../../base/said.ts";
import { listFiles } from "../../base/tree.ts";
import { say } from "../../messages/say.ts";
import { statedVersion } from "../../packages/stated.ts";
import { type Contents, firstVersion, type Inferred, inferVersion } from "../bump.ts";
import { type History, readChanges } from "../changes.ts";
import { breaksOf, withInsight } from "../insight.ts";
import { readNews } from "../news.ts";
import { stageIn } from "../prerelease.ts";
import { learnAncestry } from "../previous.ts";
import { parseRequest, type Range, rangeOf } from "../range.ts";
import type { Part } from "../split.ts";
import { compareVersions, isStable, parseVersion } from "../version.ts";
import { taggedApart } from "./apart.ts";
import { isDue, withDependents } from "./dependents.ts";
import { impliedBy, isCalledFor, stagingOf, staleFooters } from "./implied.ts";
import { groupOf, isForUsers } from "./lockstep.ts";
import { textsAt } from "./members.ts";
import { byProminence, foldersOf } from "./packages.ts";
import type { Inquiry, Plan, Share, Subject } from "./types.ts";
import { ambiguous, findTagged, type Wanted } from "./wanted.ts";

type Shares = Omit<Plan, "fragments" | "nothingToRelease">;

export async function planFromCommits(inquiry: Inquiry, named: Wanted[], implied: Wanted[] = []): Promise<Plan> {
  const { layout, query } = inquiry;
  const overrides = await findTagged(inquiry, query.overrides ?? []);
  const asked = new Map([...named, ...implied, ...overrides].map((wanted) => [wanted.subject.path, wanted]));
  const led = new Set([...asked.values()].flatMap(({ subject }) => subject.followers.map(({ member }) => member.path)));
  const others = [layout.main ?? [], layout.separate].flat().filter(({ path }) => !asked.has(path) && !led.has(path));
  const everyone = [...asked.values(), ...others.map((subject) => ({ subject, request: null, typed: "" }))];

  // Where packages are named, the others' history is read only if one of them must follow.
  let read = await readShares(inquiry, named.length > 0 ? [...asked.values()] : everyone);
  const staging = await stagingOf(inquiry);
  const chosen = read.shares
    .filter((share) => asked.has(share.subject.path) || isDue(share) || isCalledFor(share, staging))
    .map(({ subject }) => subject);
  const { request } = parseRequest(query.version);
  if (named.length === 0 && request) {
    const meant = chosen.length > 0 ? chosen : others;
    const versions = new Set(meant.map((subject) => groupOf(subject.members, subject.scheme) ?? subject));
    const typed = query.version?.trim() ?? "";
    if (versions.size > 1 && (typeof request !== "string" || chosen.length === 0)) throw ambiguous(typed, meant);
    if (meant.length > 0)
      return planFromCommits(
        inquiry,
        meant.map((subject) => ({ subject, request, typed })),
      );
  }
  let planned = await withDependents(inquiry, read.shares, chosen, everyone);
  if (!planned) {
    read = await readShares(inquiry, everyone);
    planned = await withDependents(inquiry, read.shares, chosen, everyone);
  }
  const shares = planned?.length
    ? planned
    : byProminence(inquiry.repo, read.shares, ({ subject }) => subject).slice(0, 1);
  const isWanted = (share: Share): boolean => !!share.range.asked || isDue(share) || isCalledFor(share, staging);
  const nothingToRelease = !shares.some(isWanted) && !stageIn(query.version);
  const more = nothingToRelease || implied.length > 0 ? [] : shares.flatMap((share) => impliedBy(share, staging));
  // Another version may have another previous release, and other dependents.
  if (more.length > 0) return planFromCommits(inquiry, named, more);
  const warnings = [
    ...read.warnings,
    ...staleFooters(shares),
    ...(named.length === 0 && !layout.main ? neverReleased(inquiry) : []),
  ];
  return { ...read, warnings, shares, fragments: shares.flatMap(({ fragments }) => fragments), nothingToRelease };
}

/** Each package's range, changes and version, were it released. */
export async function readShares(inquiry: Inquiry, wanted: Wanted[]): Promise<Shares> {
  const ranges = await rangesOf(inquiry, wanted);
  const {
    changes: split,
    warnings,
    ...history
  } = await readParts(
    inquiry,
    ranges.map((range) => ({ ...range, adopted: [] })),
  );
  const shares: Share[] = [];
  for (const [index, { subject, typed, why }] of wanted.entries()) {
    const [range, own = []] = [ranges[index], split[index]];
    if (!range) continue;
    const news =
      wanted.length === 1 || own.length > 0
        ? await readNews(inquiry.repo.dir, range, own)
        : { changes: own, fragments: [], warnings: [] };
    const { fragments } = news;
    const changes = withInsight(news.changes, fragments, foldersOf(subject), inquiry.insight);
    const lost = breaksOf(foldersOf(subject), inquiry.insight).map(({ name }) => name);
    warnings.push(...news.warnings);
    shares.push({
      subject,
      range,
      ...(await chooseVersion(inquiry.repo.dir, range, subject, { changes, lost }, typed)),
      ...(why && { why }),
      isTagged: true,
      changes,
      fragments,
      updates: [],
    });
  }
  return { ...history, shares, warnings };
}

export async function rangesOf({ repo, ends }: Inquiry, wanted: Omit<Wanted, "typed">[]): Promise<Range[]> {
  const latest = wanted.flatMap(({ subject }) => subject.scheme.tags.slice(0, 2));
  if (wanted.length > 1) await learnAncestry(repo, ends.to.commit, latest);
  const ranges: Range[] = [];
  for (const { subject, request } of wanted) ranges.push(await rangeOf(repo, subject, request, ends));
  return ranges;
}

export async function readParts(inquiry: Inquiry, [first, ...rest]: Part[]): Promise<History> {
  const { repo, layout, findPullRequests } = inquiry;
  if (!first) return { changes: [], order: [], descriptions: {}, warnings: [] };
  const folders = [layout.main ?? [], layout.separate].flat().map(({ path }) => path);
  const top = [first, ...rest].find(({ path }) => !path) ?? (rest.length === 0 ? first : null);
  const apart = top ? await taggedApart(inquiry, top) : [];
  return readChanges(repo.dir, [first, ...rest], folders, apart, findPullRequests);
}

async function chooseVersion(
  dir: string,
  { asked, existing, previous, scheme, to }: Range,
  subject: Subject,
  contents: Contents,
  typed: string,
): Promise<Inferred> {
  if (existing) return { version: existing.version, why: say("version.tagged", { tag: existing.name }) };
  if (asked) return { version: asked, why: say("version.asked", { asked: typed }) };
  if (!previous) {
    const { paths } = await listFiles(dir, to.commit);
    return firstVersion(subject.version ?? (await statedVersion(paths, textsAt(dir, to.commit), subject.path)), scheme);
  }
  const inferred = inferVersion(previous.version, contents, scheme, to.branch);
  // A member may have been published without a tag, or raised ahead of its release. Its version must not go back.
  const stated = subject.path && subject.members.length > 0 ? parseVersion(subject.version ?? "") : null;
  const isAhead = stated && isStable(stated) && compareVersions(stated, inferred.version) > 0;
  return isAhead ? { version: stated, why: say("version.stated") } : inferred;
}

/** A first release is a person's decision, so it is only pointed out. */
function neverReleased({ layout }: Inquiry): Said[] {
  const known = new Set(
    layout.separate.flatMap(({ path, followers }) => [path, ...followers.map(({ member }) => member.path)]),
  );
  const untagged = layout.members.filter((member) => member.path && !known.has(member.path) && isForUsers(member));
  return untagged.length > 0 ? [say("history.never_released", { names: untagged.map(({ name }) => name ?? "") })] : [];
}
