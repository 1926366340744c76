import { ReleaseError } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { listFiles } from "../base/tree.ts";
import { say } from "../messages/say.ts";
import { readManifest } from "../packages/manifest.ts";
import type { Member } from "../packages/types.ts";
import { memberOf, type ReadTexts } from "../packages/workspace.ts";
import type { ReleaseQuery } from "../record/inputs.ts";
import type { Change, Release } from "../record/release.ts";
import type { FindPullRequests } from "./changes.ts";
import { readChangesets } from "./changesets/read.ts";
import { readSince } from "./commits.ts";
import { inFormOf } from "./form.ts";
import { unversionedModules } from "./go-module.ts";
import { isLinkable } from "./hosts.ts";
import { type Insight, NO_INSIGHT, spentAmong } from "./insight.ts";
import { readPackage } from "./packages.ts";
import { findEnds, rangeOf } from "./range.ts";
import { openRepository } from "./repository.ts";
import { overlookedTag, parseTag, versionTags } from "./tags.ts";
import { unclaimedAmong } from "./unnamed.ts";
import { compareVersions, hidesBreakingChange } from "./version.ts";
import { changesetsLayout, NO_WORKSPACE, readLayout } from "./workspace/layout.ts";
import { readMembers, textsAt } from "./workspace/members.ts";
import { byProminence, packagesOf, unionOf } from "./workspace/packages.ts";
import { planFromCommits } from "./workspace/plan.ts";
import type { Inquiry, Plan, Share } from "./workspace/types.ts";
import { findNamed, findWanted, type Wanted } from "./workspace/wanted.ts";

/** What an earlier look at the same release has found. */
export interface Known {
  insight?: Insight;
  /** The branch that `to` was taken from. */
  branch?: string | null;
  /** It makes a prerelease stable. */
  promotes?: boolean;
}

/** The packages, changes and versions of a release. It reads commits only, never the working tree. */
export async function readRelease(
  dir: string,
  query: ReleaseQuery,
  findPullRequests?: FindPullRequests,
  { insight = NO_INSIGHT, branch: on, promotes }: Known = {},
): Promise<Release> {
  const repo = await openRepository(dir);
  const ends = await findEnds(repo, query);
  if (on !== undefined) ends.to.branch = on;
  const { commit, branch } = ends.to;
  if (ends.from) void readSince(dir, ends.from, commit);
  const [{ paths }, root] = await Promise.all([listFiles(dir, commit), readPackage(dir, commit, "")]);
  const { plan, inquiry } = await planRelease(
    { repo, query, ends, root, layout: NO_WORKSPACE, findPullRequests, insight },
    paths,
    promotes,
  );

  const ordered = byProminence(repo, plan.shares, ({ subject }) => subject);
  const [first, ...rest] = [
    ...ordered.filter(({ isTagged }) => isTagged),
    ...ordered.filter(({ isTagged }) => !isTagged),
  ];
  if (!first)
    throw new ReleaseError("no_package", {
      problem: "This workspace has no package with a name.",
      fix: "Give each package.json a name.",
    });
  const existing = rest.length > 0 && ordered.find(({ range }) => range.existing)?.range.existing;
  if (existing) {
    throw new ReleaseError("version_taken", {
      problem: `${existing.name} is already tagged, so it cannot be released with other packages.`,
      fix: "Leave it out, or name it alone to draft its notes.",
    });
  }
  const changes = unionOf([first, ...rest], plan.order);
  const spent = spentAmong(plan.fragments, changes).flatMap(({ change }) => change ?? []);
  return {
    packages: packagesOf([first, ...rest], changes),
    commit,
    branch,
    webUrl: repo.webUrl && isLinkable(repo.webUrl, paths) ? repo.webUrl : null,
    changes,
    api: null,
    nothingToRelease: plan.nothingToRelease,
    fragments: plan.fragments,
    descriptions: plan.descriptions,
    warnings: [
      ...plan.warnings,
      ...(spent.length > 0 ? [say("hotfix.spent", { changes: [...new Set(spent)] })] : []),
      ...hiddenBreaks(ordered),
      ...ordered.flatMap(otherForm),
      ...(await unversionedModules(dir, ordered, paths)),
      ...(await doubtsAbout(inquiry, first, changes)),
    ],
  };
}

/** Changesets decide where a project keeps them, and otherwise the commits do. */
async function planRelease(
  start: Inquiry,
  paths: string[],
  promotes?: boolean,
): Promise<{ plan: Plan; inquiry: Inquiry }> {
  const { repo, ends } = start;
  const { commit } = ends.to;
  const read = textsAt(repo.dir, commit);
  const [members, changesets] = await Promise.all([
    readMembers(paths, read),
    readChangesets(repo.dir, commit, paths, promotes),
  ]);
  const packages = changesets ? await packagesForChangesets(members, read) : [];
  if (changesets && packages.length > 0) {
    const inquiry = { ...start, layout: await changesetsLayout(repo, commit, packages) };
    const drafted = await findDrafted(inquiry);
    if (drafted) return { inquiry, plan: await planFromCommits(inquiry, [drafted]) };
    const named = await findWanted(inquiry);
    const isTheirs = named.every(({ subject }) => subject.members.length > 0);
    const { planFromChangesets } = await import("./changesets/plan.ts");
    if (isTheirs) return { inquiry, plan: await planFromChangesets(inquiry, changesets, named) };
  }
  const inquiry = members.length > 0 ? { ...start, layout: await readLayout(start, paths, members) } : start;
  const drafted = members.length > 0 && (await findDrafted(inquiry));
  return { inquiry, plan: await planFromCommits(inquiry, drafted ? [drafted] : await findWanted(inquiry)) };
}

/** A workspace's root is no package to changesets, unless it lists itself. With no workspace it is the only one. */
async function packagesForChangesets(members: Member[], read: ReadTexts): Promise<Member[]> {
  const named = members.filter(({ ecosystem, name, home }) => ecosystem === "npm" && name && !home);
  const own = named.filter(({ path }) => path);
  if (own.length === 0) {
    const [root] = await read(["package.json"]);
    return root ? [memberOf("npm", await readManifest(root.path, root.text))] : [];
  }
  const roots = named.length > own.length ? await read(["package.json", "pnpm-workspace.yaml"]) : [];
  const manifests = await Promise.all(roots.map(({ path, text }) => readManifest(path, text)));
  const listsItself = manifests.some(({ workspace }) => workspace?.members.some((glob) => /^\.\/?$/.test(glob)));
  return listsItself ? named : own;
}

/** The package whose tag exists already, if the query is for that release's notes. */
async function findDrafted(inquiry: Inquiry): Promise<Wanted | null> {
  const { repo, ends, query } = inquiry;
  const [version = query.version, another] = query.tags ?? [];
  const named = parseTag(version ?? "");
  if (another || (version && !named)) return null;
  const here = versionTags(repo).filter(({ commit }) => commit === ends.to.commit);
  const mayExist = named
    ? here.some((tag) => compareVersions(tag.version, named.version) === 0)
    : here.length > 0 && (ends.to.tag || ends.from);
  if (!mayExist) return null;
  const request = named?.version ?? null;
  const subject = await findNamed(inquiry, { ...query, version });
  return (await rangeOf(repo, subject, request, ends)).existing && { subject, request, typed: version ?? "" };
}

/** A change that breaks many packages is pointed out once. */
function hiddenBreaks(shares: Share[]): Said[] {
  const told = new Set<string>();
  return shares.flatMap(({ range, version: { text: version }, changes }) => {
    const previous = range.previous?.version.text ?? null;
    const breaking = changes.filter((change) => change.breaking && !told.has(change.id)).map(({ id }) => id);
    if (breaking.length === 0 || range.scheme.hasShortYears || !hidesBreakingChange(previous, version)) return [];
    for (const id of breaking) told.add(id);
    return say("history.hidden_break", { version, previous, changes: breaking.slice(0, 10) });
  });
}

/** A project may mean to drop `.RELEASE` or its zeros, so a version that was asked for is not respelled. */
function otherForm({ range: { asked, existing, scheme } }: Share): Said[] {
  if (!asked || existing || !/^[\d.]+$/.test(asked.text)) return [];
  const usual = inFormOf(scheme, asked.numbers).text;
  return usual === asked.text ? [] : [say("history.other_form", { version: asked.text, usual })];
}

async function doubtsAbout({ repo, query, layout }: Inquiry, { range }: Share, changes: Change[]): Promise<Said[]> {
  const commits = query.from ? [] : changes.flatMap((change) => change.commits);
  const foreign =
    range.path === "" &&
    !layout.separate.some(({ path }) => path) &&
    (overlookedTag(repo, range.scheme) ?? (await unclaimedAmong(repo, range.to.commit, commits, range.scheme))?.name);
  const broken = layout.members.filter(({ path, name, manifest }) => path && !name && manifest.problem);
  return [
    ...(changes.length === 0 && (range.asked || query.from) ? [say("history.no_commits")] : []),
    ...(foreign ? [say("history.foreign_tags", { tag: foreign })] : []),
    ...broken.map(({ manifest: { path, problem } }) => say("history.broken_member", { path, problem })),
  ];
}
