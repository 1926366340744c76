import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { PullRequest } from "../record/inputs.ts";
import type { Change, Release } from "../record/release.ts";
import { authorsOf, earlierAuthors } from "./authors.ts";
import { classify } from "./classify.ts";
import type { Commit } from "./commits.ts";
import { readOwnEntries } from "./entries.ts";
import { type Group, groupCommits, isMerge } from "./group.ts";
import { touchesNoCode } from "./paths.ts";
import type { Range } from "./range.ts";
import { releaseAsIn } from "./release-as.ts";
import { readReleaseConfig } from "./release-config.ts";
import { findCancelled } from "./reverts.ts";
import { findShipped } from "./shipped.ts";
import { homesAmong, type Part, readSpan, splitGroups, worthAsking } from "./split.ts";
import { parseTitle } from "./title.ts";

export interface History extends Pick<Release, "descriptions" | "warnings"> {
  /** Each part's changes, oldest first. */
  changes: Change[][];
  /** The id of every change, oldest first. */
  order: string[];
}

interface Evidence {
  theirs: Commit[];
  earlier: Set<string> | null;
  config: Awaited<ReturnType<typeof readReleaseConfig>>;
  /** Whether a file is the package's. */
  inside(file: string): boolean;
  /** Whether it is that of another package below the root. */
  beside(file: string): boolean;
}

/** Reads the history once for all `parts`, which end at one commit. `folders` are those of separately tagged packages. */
export async function readChanges(
  dir: string,
  parts: [Part, ...Part[]],
  folders: string[],
  findPullRequests?: FindPullRequests,
): Promise<History> {
  const warnings: Said[] = [];
  const [{ to, start }] = parts;
  const reading = readSpan(dir, parts);
  // The slowest question, so it is asked early and its answer is needed last.
  const knowing = start && earlierAuthors(dir, start.commit, findPullRequests !== undefined);
  knowing?.catch(() => {});
  const span = await reading;
  const homeOf = homesAmong([...folders, ...parts.map(({ path }) => path)]);
  let pulls = new Map<string, PullRequest>();
  try {
    const wanted = findPullRequests ? worthAsking(span, parts, homeOf) : [];
    if (findPullRequests && wanted.length > 0) pulls = await findPullRequests(wanted);
  } catch (error) {
    warnings.push(say("history.no_pulls", { problem: failureOf(error).problem }));
  }
  const all = groupCommits(span.ours, to.commit, pulls);
  const split = splitGroups(all, span, parts, homeOf);
  const groups = split.flat();
  const config = groups.some(({ pull }) => pull) ? await readReleaseConfig(dir, to.commit, warnings) : null;
  const earlier = await knowing;
  const changes: Change[][] = [];
  for (const [index, part] of parts.entries()) {
    const inside = (file: string): boolean => homeOf(file) === part.path;
    const beside = (file: string): boolean => homeOf(file) !== part.path && homeOf(file) !== "";
    changes.push(
      await judge(dir, part, split[index] ?? [], { theirs: span.theirs(part), earlier, config, inside, beside }),
    );
  }
  const descriptions = Object.fromEntries(groups.flatMap(({ id, pull }) => (pull?.body ? [[id, pull.body]] : [])));
  return { changes, order: all.map(({ id }) => id), descriptions, warnings };
}

async function judge(
  dir: string,
  { start, path, scheme }: Range,
  groups: Group[],
  { theirs, earlier, config, inside, beside }: Evidence,
): Promise<Change[]> {
  const [shipped, entries] = await Promise.all([
    findShipped(dir, groups, theirs, scheme.tags, start?.tag ?? shortSha(start?.commit ?? "")),
    readOwnEntries(dir, groups, path),
  ]);
  const cancelled = findCancelled(groups, shipped);
  const judged = groups.map((group): Change => {
    const { id, pr, commits, title, pull, paths } = group;
    const authors = authorsOf(group, earlier);
    const ruling = pull && config?.(pull);
    // A merged branch may break one package and only mend another.
    const own = commits.filter((commit) => isMerge(commit) || commit.paths.length === 0 || commit.paths.some(inside));
    const ownPaths = paths.filter(inside).map((file) => (path ? file.slice(path.length + 1) : file));
    const meaning = classify({
      title,
      body: own.reduce((text, { subject, body }) => `${text}\n${subject}\n${body}`, pull?.body ?? ""),
      labels: pull?.labels ?? [],
      paths: ownPaths,
      author: pull?.author ?? authors[0]?.name ?? null,
      stated: ruling ?? entries.get(group),
    });
    // Work on one package often brushes the manifests of the others. An update of dependencies is meant for all.
    const others = paths.filter(beside);
    const isOthers = meaning.scope !== "deps" && others.length > 0 && !touchesNoCode(others) && touchesNoCode(ownPaths);
    const idle = commits.every(isMerge) ? say("skip.merge") : isOthers ? say("skip.other_package") : null;
    const gone = shipped.get(group) ?? cancelled.get(group) ?? idle;
    if (gone) Object.assign(meaning, { skipped: gone, breaking: false });
    const releaseAs = gone ? undefined : releaseAsIn([...own.map(({ body }) => body), pull?.body ?? ""]);
    return Object.assign(
      { id, pr, commits: commits.map(({ sha }) => sha), authors },
      meaning,
      releaseAs && { releaseAs },
    );
  });
  return followHabit(judged, groups, entries);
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
