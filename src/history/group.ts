import { shortSha } from "../base/text.ts";
import type { PullRequest } from "../record/inputs.ts";
import { type Commit, splitMessage } from "./commits.ts";
import { asCategory, boundedTitle, parseTitle } from "./title.ts";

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

/** The pull request whose branch is being walked. */
type Outer = { number: number; gathers: boolean } | null;

const MERGED_PULL = /^(?:Merge pull request|Merge PR|Merged PR|Auto merge of|Rollup merge of|Merge) #?(\d+)(?=$|[\s:])/;
const NUMBER_AT_END = /\((?:#|GH-|gh-)(\d+)\)\.?(?:\s*\[[^[\]]*\])?$/;
const PULL_TRAILER = /^(?:PR-URL|Pull-Request|Reviewed-on): \S+\/pulls?\/(\d+)/im;
const LONG_LIVED_BRANCH = /from \S*?\b(dev|develop|development|next|staging|stable|main|master|release\S*)$/;

export const isMerge = (commit: Pick<Commit, "parents">): boolean => commit.parents.length > 1;

/** The pull request that a commit's own message names. */
export function numberIn({ subject, body }: Pick<Commit, "subject" | "body">): number | null {
  const found = MERGED_PULL.exec(subject) ?? NUMBER_AT_END.exec(subject) ?? PULL_TRAILER.exec(body);
  return found ? Number(found[1]) : null;
}

/** A pull request such as "Merge develop into main" is no change itself: it carries others. */
const gathers = (commit: Commit): boolean =>
  isMerge(commit) &&
  LONG_LIVED_BRANCH.test(commit.subject) &&
  /^(merge|release|sync|dev|next|staging|promote|v?\d|$)/i.test(commit.body);

/** Puts every commit in exactly one group, oldest first. */
export function groupCommits(commits: Commit[], tip: string, pulls: Map<string, PullRequest>): Group[] {
  const unvisited = new Map(commits.map((commit) => [commit.sha, commit]));
  const groups = new Map<string, Commit[]>();

  // Oldest first, so that what a branch merged in from the trunk has been claimed before the branch is walked.
  function* walk(from: string, outer: Outer): Generator<[parent: string, own: Outer]> {
    const line: Commit[] = [];
    for (let commit = unvisited.get(from); commit; commit = unvisited.get(commit.parents[0] ?? "")) line.push(commit);
    for (const commit of line.reverse()) {
      unvisited.delete(commit.sha);
      // Inside a feature branch, `(#12)` names an issue, unless GitHub itself squashed that commit.
      const trusted = !outer || outer.gathers || isMerge(commit) || commit.committerEmail === "noreply@github.com";
      const number = pulls.get(commit.sha)?.number ?? (trusted ? numberIn(commit) : null);
      const own = number === null || number === outer?.number ? outer : { number, gathers: gathers(commit) };
      for (const parent of commit.parents.slice(1)) yield [parent, own];
      const key = own && (own !== outer || !own.gathers) ? `#${own.number}` : commit.sha;
      const members = groups.get(key) ?? [];
      members.push(commit);
      groups.set(key, members);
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
    const pr = key.startsWith("#") ? Number(key.slice(1)) : null;
    const id = pr !== null || ids.has(shortSha(key)) ? key : shortSha(key);
    ids.add(id);
    const pull = byNumber.get(pr ?? -1);
    const paths = [...new Set(members.flatMap((commit) => commit.paths))];
    return { id, pr, commits: members, title: boundedTitle(pull?.title ?? titleOf(members, pr)), paths, pull };
  });
}

function concernsUsers(subject: string): boolean {
  const { kind } = parseTitle(subject);
  return kind === null || asCategory(kind) !== undefined;
}

export function titleOf(commits: Pick<Commit, "parents" | "subject" | "body">[], pr: number | null): string {
  // A rebased pull request may begin with a refactoring, and a merged one ends with its merge.
  const named = commits.length > 1 ? commits.filter((commit) => numberIn(commit) === pr) : [];
  const own = named.find(isMerge) ?? named.find(({ subject }) => concernsUsers(subject)) ?? named[0] ?? commits[0];
  if (!own) return "";
  // GitHub gives this subject to the fix of a private advisory.
  if (own.subject === "Merge commit from fork" && own.body)
    return `security: ${parseTitle(splitMessage(own.body.replace(/^\* /, "")).subject).text}`;
  const quoted = /^Merge pull request '(.+)' \(#\d+\)|^Merged? (?:PR )?#?\d+: (.+)/.exec(own.subject);
  if (quoted || !MERGED_PULL.test(own.subject)) return quoted?.[1] ?? quoted?.[2] ?? own.subject;
  const { subject } = splitMessage(
    own.body.replace(/^\d+: (.+?) r=\S+ a=\S+/, "$1").replace(/^(\* )?[\w-]+: [^<\n]*<[^>\n]*>$/gim, ""),
  );
  const first = commits.find((commit) => !isMerge(commit))?.subject;
  // GitHub cuts a long title that it took from the first commit.
  return (subject.endsWith("…") && first?.startsWith(subject.slice(0, -1)) ? first : subject) || first || own.subject;
}
