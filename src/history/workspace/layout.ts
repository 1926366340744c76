import { posix } from "node:path";
import { isNestedRoot } from "../../packages/nested.ts";
import type { Member } from "../../packages/types.ts";
import { isChangelog } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { latestOf, ownerOf, type Scheme } from "../tags.ts";
import { parseVersion } from "../version.ts";
import { firstScheme, readClaims } from "./claims.ts";
import { followersUnderLerna } from "./lerna.ts";
import { findFollowers, isForUsers, states } from "./lockstep.ts";
import { readPasts } from "./members.ts";
import type { Follower, Inquiry, Layout, Subject } from "./types.ts";

export const NO_WORKSPACE: Layout = { members: [], main: null, separate: [], memberNamed: () => undefined };

export const subjectOf = (member: Member, scheme: Scheme): Subject => {
  const { path, name, version } = member;
  return { path, name, version, scheme, members: [member], followers: [] };
};

/** Sorts a workspace's members into the main package with those that keep step, and those that are tagged on their own. */
export async function readLayout({ repo, ends, root }: Inquiry, paths: string[], members: Member[]): Promise<Layout> {
  const { commit } = ends.to;
  const { memberNamed, schemes, plain } = await readClaims(repo, commit, members);
  // The root's own manifest may be of a kind that has no workspace here.
  const isApart = !members.some(({ path, name }) => !path && name === root.name);
  const layoutOf = ({ main, separate }: Pick<Layout, "main" | "separate">): Layout => ({
    members,
    memberNamed,
    main: main && !main.path && !main.name ? { ...main, name: root.name, version: main.version ?? root.version } : main,
    separate,
  });
  const roots = members.filter(({ path }) => !path);
  if (plain.tags.length === 0 && schemes.size === 0) {
    // Only tags could show that a workspace in a folder is released with the package at the root.
    const isAside = roots.length === 0 && root.name && root.version && members.some(({ home }) => home);
    return isAside ? NO_WORKSPACE : layoutOf(firstLayout(repo, members, plain));
  }

  // Tags that name the only tagged package may still stand for all.
  const [only] =
    plain.tags.length === 0 && schemes.size === 1 ? [...schemes].filter(([its]) => !isNestedRoot(its)) : [];
  const scheme = only?.[1] ?? plain;
  const others = new Map(only ? [] : schemes);
  const followersOf = async (folder: string, shared: Scheme, rivals: Map<Member, Scheme>): Promise<Follower[]> => {
    const among = folder ? members.filter(({ path, home }) => home === folder && path !== folder) : members;
    const [last, before] = await readPasts(repo, commit, paths, among, shared);
    if (!last) return [];
    const homes = new Set([folder, ...among.flatMap(({ home }) => home ?? [])]);
    const usesLerna = [...homes].some((home) => paths.includes(posix.join(home, "lerna.json")));
    const byLerna =
      usesLerna && !among.some((member) => rivals.has(member))
        ? await followersUnderLerna(repo.dir, commit, among, shared, last)
        : null;
    return byLerna ?? findFollowers(among, shared, rivals, last, before);
  };
  const inStep = await followersOf("", scheme, others);
  const isOneOfMany = only && inStep.every(({ member }) => member === only[0]);
  const following = new Set(isOneOfMany ? [] : inStep.map(({ member }) => member));
  const separate = [...schemes]
    .filter(([member, own]) => !following.has(member) && (isNestedRoot(member) || !isRetired(member, own)))
    .map(([member, own]) => subjectOf(member, own));
  const led = new Set<Member>();
  // Tags such as `js-v1.2.0` are to the workspace in `js` what the plain ones are to one at the root.
  for (const subject of separate.filter(({ members }) => members.some(isNestedRoot))) {
    const own = await followersOf(subject.path, subject.scheme, schemes);
    subject.followers = own.filter(({ member }) => !following.has(member) && !schemes.has(member));
    for (const { member } of subject.followers) led.add(member);
  }
  shareInherited(
    separate,
    members.filter((member) => !following.has(member) && !led.has(member) && !schemes.has(member)),
  );

  const newest = [scheme, ...separate.map((each) => each.scheme)].flatMap(({ tags }) => tags[0] ?? []);
  const isAlive =
    separate.length === 0 ||
    [...following].some(({ manifest }) => manifest.isPublishable) ||
    (plain.tags.length > 0 &&
      (isApart || roots.some(isProduct) || (await latestOf(repo.dir, newest)) === plain.tags[0]));
  const main = isAlive ? mainOf(repo, scheme, roots, inStep, paths, separate.length > 0) : null;
  return layoutOf({ main, separate });
}

const isProduct = ({ name, manifest }: Member): boolean => name !== null && !manifest.isPrivate;

/** It was made private, and has since gone on without tags. */
const isRetired = ({ manifest, version }: Member, { tags }: Scheme): boolean =>
  !manifest.isPublishable && !tags.some((tag) => states(version, tag));

/** Crates that inherit one version all change with it, tagged or not. */
function shareInherited(separate: Subject[], untagged: Member[]): void {
  const heirs = untagged.filter(({ manifest }) => manifest.inheritsVersion);
  for (const home of new Set(heirs.map((heir) => heir.home))) {
    const leader = separate.find(({ members: [first] }) => first?.manifest.inheritsVersion && first.home === home);
    leader?.followers.push(...heirs.filter((heir) => heir.home === home).map((member) => ({ member, scheme: null })));
  }
}

/** It is the root, unless that only holds tooling and one member alone has the tags' version. */
function mainOf(
  repo: Repository,
  scheme: Scheme,
  roots: Member[],
  inStep: Follower[],
  paths: string[],
  hasSiblings: boolean,
): Subject {
  const [sole] = inStep.length === 1 ? inStep : [];
  const hasChangelog = (folder: string): boolean =>
    paths.some((path) => isChangelog(path) && posix.dirname(path) === folder);
  if (
    sole?.member.path &&
    !roots.some(isProduct) &&
    !hasChangelog(".") &&
    (hasSiblings || hasChangelog(sole.member.path))
  ) {
    return subjectOf(sole.member, scheme);
  }
  return rootOf(
    repo,
    scheme,
    roots,
    inStep.filter(({ member }) => member.path),
  );
}

/** A root that only holds tooling goes by the name of the repository's namesake, or of the one member without a scope. */
function rootOf({ webUrl }: Repository, scheme: Scheme, roots: Member[], followers: Follower[]): Subject {
  const products = followers.map(({ member }) => member).filter(isProduct);
  const unscoped = products.filter(({ name }) => !name?.startsWith("@"));
  const namesake =
    products.find(({ name }) => webUrl?.endsWith(`/${posix.basename(name ?? "")}`)) ??
    (unscoped.length === 1 && products.length > 1 ? unscoped[0] : undefined);
  const own = roots.find(isProduct) ?? namesake ?? roots.find(({ name }) => name);
  const version = (roots.find(isProduct) ?? followers[0]?.member ?? own)?.version ?? null;
  return { path: "", name: own?.name ?? null, version, scheme, members: roots, followers };
}

/** With no tag to go by, packages at one version are taken to be in lockstep, and others to be each on its own. */
function firstLayout(repo: Repository, members: Member[], scheme: Scheme): Pick<Layout, "main" | "separate"> {
  const roots = members.filter(({ path }) => !path);
  const products = members.filter((member) => isForUsers(member) && parseVersion(member.version ?? ""));
  const [first] = products;
  if (!roots.some(isProduct) && products.some(({ version }) => version !== first?.version)) {
    return { main: null, separate: products.map((member) => subjectOf(member, firstScheme(member, new Map()))) };
  }
  const shared = (roots.find(isProduct) ?? first)?.version;
  const followers = members.filter(
    (member) =>
      member.path &&
      shared &&
      member.version === shared &&
      (isForUsers(member) || member.manifest.versions.length === 0),
  );
  return {
    main: rootOf(
      repo,
      scheme,
      roots,
      followers.map((member) => ({ member, scheme: null })),
    ),
    separate: [],
  };
}

/** Changesets releases every package on its own, whatever the tags look like. */
export async function changesetsLayout(repo: Repository, commit: string, members: Member[]): Promise<Layout> {
  const { memberNamed, schemes, plain } = await readClaims(repo, commit, members);
  const isPlain = !ownerOf(plain.prefix);
  const schemeOf = (member: Member): Scheme => {
    const own = schemes.get(member);
    const isStated = ({ tags }: Scheme): boolean => tags.some((tag) => states(member.version, tag));
    if (own && isStated(own)) return own;
    const sharesTags = !member.path || (isPlain && isStated(plain) && (own || schemes.size === 0));
    return sharesTags ? plain : (own ?? firstScheme(member, schemes));
  };
  return { members, memberNamed, main: null, separate: members.map((member) => subjectOf(member, schemeOf(member))) };
}
