import { keyedBy } from "../base/groups.ts";
import type { Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { Commit } from "./commits.ts";
import { commitsIn, type Group, isMerge } from "./group.ts";
import { onlyVersions } from "./paths.ts";
import { parseTitle, withoutNumbers, withoutTicket } from "./title.ts";

const REVERT = /^(?:(?:⏪\ufe0f?|:rewind:) *)?(?:revert(?:s|ed)?|reapply)(?:\([^)]*\))?!?(?::? +|:)(.+)/i;
const REVERTED_PULLS =
  /^(?:Reverts|This reverts (?:merge|pull) request) [\w./-]*[#!]\d+(?:(?:,|,? and) [\w./-]*[#!]\d+)*/gm;
const REVERTED_COMMITS = /\breverts(?: commits?)?:?(?:(?:,?\s{1,3}and|,)?\s{1,3}[0-9a-f]{7,64}\b)+/gi;
const SAYS_SO = /This reverts commit\s\w+(?:\.?$|, reversing| \()|^Reverts [\w./-]*#\d+\.?$/m;
const UNDOES = /^(?:revert|back(?:ed)? ?out|roll(?:ed)? ?back|undo)\b/i;
/** Conventional Commits has a revert name its commits in `Refs`. */
const CITING = ["ref", "refs", "references", "reverts"];
const QUOTED_PULLS = /^(?:PRs? )?#\d+(?:(?:,|,? and) #\d+)*$|\(#\d+\)$/g;

/** The title that a revert quotes; null for any other title. */
export function revertedTitle(title: string): string | null {
  if (!/revert|reapply|back out/i.test(title)) return null;
  const rest = REVERT.exec(withoutTicket(withoutNumbers(title)))?.[1];
  if (rest !== undefined) return /^["“'`](.*)["”'`]$/.exec(rest)?.[1] ?? rest;
  // A check of titles makes people put a prefix before git's own. Sapling has its own word.
  return /^(?:revert|back out) ["“](.*)["”]$/i.exec(parseTitle(title).text)?.[1] ?? null;
}

/** The commits of one branch, oldest first, without those that cancel out within it. */
export function withoutUndone<T extends { title: string }>(commits: T[]): T[] {
  const reverts = new Map<string, T>();
  const undone = new Set<T>();
  for (const commit of commits.toReversed()) {
    const revert = reverts.get(commit.title);
    const quoted = revert ? null : revertedTitle(commit.title);
    if (revert && reverts.delete(commit.title)) undone.add(commit).add(revert);
    if (quoted) reverts.set(/^reapply/i.test(commit.title) ? `Revert "${quoted}"` : quoted, commit);
  }
  return commits.filter((commit) => !undone.has(commit));
}

/** Git's or GitHub's own sentence, under a title that someone rewrote. After an explanation it may be one step of a larger change. */
function onlyReverts({ title, prose }: Commit): boolean {
  const place = prose.search(SAYS_SO);
  return place === 0 || (place > 0 && UNDOES.test(parseTitle(title).text));
}

const isRevert = ({ title, commits }: Group): boolean =>
  (revertedTitle(title) !== null || commits.every((commit) => isMerge(commit) || onlyReverts(commit))) &&
  commits.some((commit) => !isMerge(commit)) &&
  !/^[^"]*\bpart(ial|ially|ly|s? of)\b/i.test(title);

/**
 * Why each change that cancels out is skipped. The newest revert goes first, so a reverted revert undoes nothing.
 * What users already have cannot cancel: losing it is news.
 */
export function findCancelled(groups: Group[], shipped: Map<Group, Said>): Map<Group, Said> {
  const cancelled = new Map<Group, Said>();
  const reverts = groups.filter(isRevert);
  if (reverts.length === 0) return cancelled;
  const byCommit = new Map<string, Group>();
  for (const group of groups) for (const { sha } of group.commits) byCommit.set(shortSha(sha), group);
  const commitNamed = (name: string): Commit | undefined =>
    byCommit.get(shortSha(name))?.commits.find(({ sha }) => sha.startsWith(shortSha(name)));
  const commits = keyedBy(commitsIn(groups), ({ sha }) => sha);
  const byId = keyedBy(groups, ({ id }) => id);
  const undone = new Set<string>();
  let namesakes: Map<Group, Group | undefined> | undefined;

  const numbered = (text: string): (Group | undefined)[] => (text.match(/[#!]\d+/g) ?? []).map((id) => byId.get(id));

  function targetsOf(revert: Group): (Group | undefined)[] {
    const quoted = revertedTitle(revert.title) ?? "";
    const text = [`reverts ${quoted}`, revert.pull?.body, ...revert.commits.map(({ prose }) => prose)].join("\n");
    const cited = revert.commits.flatMap(({ trailers }) => trailers).filter(([key]) => CITING.includes(key));
    const refs = cited.map(([, value]) => value).join(" ");
    const referred = shasIn(refs).filter((sha) => !undoesPartOf(revert, commitNamed(sha)));
    const written = [...shasIn(text.match(REVERTED_COMMITS)?.join(" ") ?? ""), ...referred];
    const shas = written.flatMap((sha) => [sha, ...broughtBy(commitNamed(sha), commits)]);
    const named = shas.map((sha) => byCommit.get(shortSha(sha))).filter((group) => group !== revert);
    if (named.some(Boolean)) {
      for (const sha of shas) undone.add(shortSha(sha));
      return named.map((group) => (group && isWhollyIn(group, undone) ? group : undefined));
    }
    const lists = text.match(REVERTED_PULLS) ?? quoted.match(QUOTED_PULLS);
    if (lists) return numbered(lists.join());
    namesakes ??= namesakesOf(groups);
    const namesake = namesakes.get(revert);
    return namesake ? [namesake] : numbered(refs);
  }

  for (const revert of reverts.reverse()) {
    if (cancelled.has(revert)) continue;
    const targets = targetsOf(revert);
    const open = targets.filter(
      (group): group is Group => !!group && group !== revert && !shipped.has(group) && !cancelled.has(group),
    );
    for (const target of open) cancelled.set(target, say("skip.reverted", { change: revert.id }));
    if (open[0] && open.length === targets.length) cancelled.set(revert, say("skip.reverts", { change: open[0].id }));
  }
  return cancelled;
}

const shasIn = (text: string): string[] => text.match(/\b[0-9a-f]{7,64}\b/g) ?? [];

/** It goes back to some of that commit's files, and leaves other code as that made it. */
function undoesPartOf({ paths }: Group, commit: Commit | undefined): boolean {
  const left = commit?.paths.filter((path) => !paths.includes(path)) ?? [];
  return left.length < (commit?.paths.length ?? 0) && !onlyVersions(left);
}

/** For each revert, the last change before it with the title that it quotes. */
function namesakesOf(groups: Group[]): Map<Group, Group | undefined> {
  const latest = new Map<string, Group>();
  const namesakes = new Map<Group, Group | undefined>();
  for (const group of groups) {
    const quoted = revertedTitle(group.title);
    if (quoted) namesakes.set(group, latest.get(parseTitle(quoted).text));
    latest.set(parseTitle(group.title).text, group);
  }
  return namesakes;
}

/** The commits that a merge brought in, all of which its revert undoes. */
function broughtBy(merge: Commit | undefined, commits: Map<string, Commit>): string[] {
  const [trunk, ...branches] = merge?.parents ?? [];
  if (!trunk || branches.length === 0) return [];
  const ancestorsOf = (tips: string[]): Set<string> => {
    const seen = new Set(tips);
    for (const sha of seen) for (const parent of commits.get(sha)?.parents ?? []) seen.add(parent);
    return seen;
  };
  const before = ancestorsOf([trunk]);
  return [...ancestorsOf(branches)].filter((sha) => !before.has(sha) && commits.has(sha));
}

function isWhollyIn({ commits }: Group, undone: Set<string>): boolean {
  const isUndone = ({ sha }: { sha: string }): boolean => undone.has(shortSha(sha));
  return commits.filter(isMerge).some(isUndone) || commits.filter((commit) => !isMerge(commit)).every(isUndone);
}
