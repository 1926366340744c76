import { addTo, keyedBy } from "../base/groups.ts";
import { shortSha } from "../base/text.ts";
import type { PullRequest } from "../record/inputs.ts";
import type { Commit } from "./commits.ts";
import { asCategory } from "./kinds.ts";
import type { Message } from "./message.ts";
import { boundedTitle, parseTitle, withoutNumbers } from "./title.ts";
import { housekeepingIn, opensLikeRelease } from "./wording/housekeeping.ts";
import { sentenceOf } from "./wording/sentence.ts";

/** The commits of one change, before it is judged. */
export interface Group {
  id: string;
  pr: number | null;
  /** Oldest first. */
  commits: Commit[];
  /** As it was written, prefix and number included. */
  title: string;
  paths: string[];
  pull: PullRequest | undefined;
}

/** The merge whose branch is being walked, by its pull request or else its SHA. */
type Outer = { key: string; gathers: boolean } | null;

const LONG_LIVED_BRANCH = /\b(dev|develop|development|next|staging|stable|main|master|release\S*)$/;

export const isMerge = (commit: Pick<Commit, "parents">): boolean => commit.parents.length > 1;

/** A pull request such as "Merge develop into main" is no change itself: it carries others. */
const gathers = (commit: Commit): boolean =>
  isMerge(commit) &&
  LONG_LIVED_BRANCH.test(commit.branch ?? "") &&
  /^(merge|release|sync|dev|next|staging|promote|v?\d|$)/i.test(commit.title);

/** A merge without a pull request is a change too, if its author wrote it up as one. */
function speaksForBranch(commit: Commit): boolean {
  if (!isMerge(commit)) return false;
  const { kind, breaking, text } = parseTitle(commit.title);
  return (
    breaking || commit.breaks.length > 0 || (asCategory(kind) !== undefined && !/^(merge|sync)\b|conflict/i.test(text))
  );
}

/** Puts every commit in exactly one group, oldest first. */
export function groupCommits(commits: Commit[], tip: string, pulls: Map<string, PullRequest>): Group[] {
  const unvisited = keyedBy(commits, ({ sha }) => sha);
  const groups = new Map<string, Commit[]>();
  const numbers = new Map<string, string>();

  // Oldest first, so that what a branch merged in from the trunk has been claimed before the branch is walked.
  function* walk(from: string, outer: Outer): Generator<[parent: string, own: Outer]> {
    const line: Commit[] = [];
    for (let commit = unvisited.get(from); commit; commit = unvisited.get(commit.parents[0] ?? "")) line.push(commit);
    for (const commit of line.reverse()) {
      unvisited.delete(commit.sha);
      // Inside a feature branch, `(#12)` names an issue, unless GitHub itself squashed that commit.
      const trusted = !outer || outer.gathers || isMerge(commit) || commit.committerEmail === "noreply@github.com";
      const known = pulls.get(commit.sha);
      const cited = trusted && !isAnother(commit, groups.get(commit.pull ?? "")) ? commit.pull : null;
      const named = known ? `#${known.number}` : (cited ?? (!outer && speaksForBranch(commit) ? commit.sha : null));
      const own = named === null || named === outer?.key ? outer : { key: named, gathers: gathers(commit) };
      for (const parent of commit.parents.slice(1)) yield [parent, own];
      const key = own && (own !== outer || !own.gathers) ? own.key : commit.sha;
      if (trusted && key === commit.sha && commit.pull) numbers.set(key, commit.pull);
      addTo(groups, key, commit);
    }
  }
  // Merges of merges can nest deeper than the call stack.
  const walks = [walk(tip, null)];
  for (let current = walks.at(-1); current; current = walks.at(-1)) {
    const { done, value } = current.next();
    if (done) walks.pop();
    else walks.push(walk(value[0], value[1]));
  }

  const byNumber = new Map([...pulls.values()].map((pull) => [pull.number, pull]));
  const ids = new Set<string>();
  return [...groups].map(([key, members]) => {
    const isPull = /^[#!]/.test(key);
    const number = isPull ? key : numbers.get(key);
    const pr = number ? Number(number.slice(1)) : null;
    const id = isPull || ids.has(shortSha(key)) ? key : shortSha(key);
    ids.add(id);
    const pull = isPull ? byNumber.get(pr ?? -1) : undefined;
    const paths = pathsOf(members);
    return { id, pr, commits: members, title: boundedTitle(pull?.title ?? titleOf(members, key)), paths, pull };
  });
}

function pathsOf(commits: Commit[]): string[] {
  const [first, ...others] = commits.filter(({ paths }) => paths.length > 0);
  if (others.length === 0) return first?.paths ?? [];
  return [...new Set(commits.flatMap(({ paths }) => paths))];
}

export function commitsIn(groups: Group[]): Commit[] {
  const commits: Commit[] = [];
  for (const group of groups) for (const commit of group.commits) commits.push(commit);
  return commits;
}

/** Two pieces of news with one number cite an issue, or were rebased. Either way each needs its line. */
const isAnother = (commit: Commit, earlier: Commit[] | undefined): boolean =>
  earlier !== undefined && !isMerge(commit) && concernsUsers(commit) && earlier.some(concernsUsers);

function concernsUsers({ title }: Pick<Message, "title">): boolean {
  const { kind, text, breaking } = parseTitle(title);
  const words = sentenceOf(text);
  return breaking || (kind ? asCategory(kind) !== undefined : !housekeepingIn(words) && !opensLikeRelease(words));
}

export function titleOf(commits: (Message & Pick<Commit, "sha" | "parents">)[], key: string | null): string {
  // A rebased pull request may begin with a refactoring, and a merged one ends with its merge.
  const named = commits.length > 1 ? commits.filter(({ pull, sha }) => pull === key || sha === key) : commits;
  const own = named.find(isMerge) ?? (named[1] && named.find(concernsUsers)) ?? named[0] ?? commits[0];
  if (!own) return "";
  const bare = withoutNumbers(own.title);
  if (bare && !bare.endsWith("…")) return own.title;
  const carried = [...commits.filter((commit) => commit !== own && commit.title && !isMerge(commit)), ...own.listed];
  // GitHub cuts a long title that it took from the first commit.
  if (bare) return carried.find(({ title }) => title.startsWith(bare.slice(0, -1)))?.title ?? own.title;
  return (carried.find(concernsUsers) ?? carried[0])?.title ?? own.subject;
}
