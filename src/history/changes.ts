import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { PullRequest } from "../record/inputs.ts";
import type { Change, Release } from "../record/release.ts";
import { authorsOf, earlierAuthors } from "./authors.ts";
import { classify } from "./classify.ts";
import { readCommits, readMergedBack } from "./commits.ts";
import { readOwnEntries } from "./entries.ts";
import { type Group, groupCommits, isMerge } from "./group.ts";
import type { Range } from "./range.ts";
import { readReleaseConfig } from "./release-config.ts";
import { findCancelled } from "./reverts.ts";
import { findShipped } from "./shipped.ts";
import { parseTitle } from "./title.ts";

export async function readChanges(
  dir: string,
  { start, to, path, scheme }: Range,
  findPullRequests?: FindPullRequests,
): Promise<Pick<Release, "changes" | "descriptions" | "warnings">> {
  const warnings: Said[] = [];
  const reading = readCommits(dir, start?.commit ?? null, to.commit);
  // The slowest question, so it is asked early and its answer is needed last.
  const knowing = start && earlierAuthors(dir, start.commit, findPullRequests !== undefined);
  knowing?.catch(() => {});
  const sides = await reading;
  const { ours } = sides;
  const theirs = start ? await readMergedBack(dir, start.commit, to.commit, sides) : [];
  let pulls = new Map<string, PullRequest>();
  try {
    if (findPullRequests && ours.length > 0) pulls = await findPullRequests(ours.map(({ sha }) => sha));
  } catch (error) {
    warnings.push(say("history.no_pulls", { problem: failureOf(error).problem }));
  }
  const inside = (file: string): boolean => file.startsWith(`${path}/`);
  const groups = groupCommits(ours, to.commit, pulls).filter(({ paths }) => path === "" || paths.some(inside));
  const labelled = groups.some(({ pull }) => pull);
  const [shipped, entries, config] = await Promise.all([
    findShipped(dir, groups, theirs, scheme.tags, start?.tag ?? shortSha(start?.commit ?? "")),
    readOwnEntries(dir, groups, path),
    labelled ? readReleaseConfig(dir, to.commit, warnings) : null,
  ]);
  const cancelled = findCancelled(groups, shipped);

  const earlier = await knowing;
  const judged = groups.map((group): Change => {
    const { id, pr, commits, title, pull, paths } = group;
    const authors = authorsOf(group, earlier);
    const ruling = pull && config?.(pull);
    // A merged branch may break one package and only mend another.
    const own = path
      ? commits.filter((commit) => isMerge(commit) || commit.paths.length === 0 || commit.paths.some(inside))
      : commits;
    const meaning = classify({
      title,
      body: own.reduce((text, { subject, body }) => `${text}\n${subject}\n${body}`, pull?.body ?? ""),
      labels: pull?.labels ?? [],
      paths: path ? paths.filter(inside).map((file) => file.slice(path.length + 1)) : paths,
      author: pull?.author ?? authors[0]?.name ?? null,
      stated: ruling ?? entries.get(group),
    });
    const gone = shipped.get(group) ?? cancelled.get(group) ?? (commits.every(isMerge) ? say("skip.merge") : null);
    if (gone) Object.assign(meaning, { skipped: gone, breaking: false });
    return Object.assign({ id, pr, commits: commits.map(({ sha }) => sha), authors }, meaning);
  });
  const changes = followHabit(judged, groups, entries);
  const descriptions = Object.fromEntries(groups.flatMap(({ id, pull }) => (pull?.body ? [[id, pull.body]] : [])));
  return { changes, descriptions, warnings };
}

/**
 * Where nearly every change brings its own changelog entry, one without is taken for internal, unless a person marked
 * it with a prefix or a label, or it adds, fixes or takes away something.
 */
function followHabit(changes: Change[], groups: Group[], entries: Map<Group, unknown>): Change[] {
  const written = new Set([...entries.keys()].map(({ id }) => id));
  const listed = changes.filter(({ skipped, authors }) => !skipped && !authors[0]?.bot);
  const withEntry = listed.filter(({ id }) => written.has(id)).length;
  if (withEntry < 5 || withEntry < 0.7 * listed.length) return changes;
  return changes.map((change, index) => {
    const { id, skipped, breaking, category, authors } = change;
    if (skipped || breaking || category === "security" || written.has(id)) return change;
    const marked = parseTitle(groups[index]?.title ?? "").kind || groups[index]?.pull?.labels.length;
    const internal = authors[0]?.bot || (!marked && category === "changed");
    return internal ? { ...change, skipped: say("skip.no_entry") } : change;
  });
}

/** Maps each commit's SHA to the merged pull request that brought it, where there is one. */
export type FindPullRequests = (commits: string[]) => Promise<Map<string, PullRequest>>;
