import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { PullRequest } from "../record/inputs.ts";
import type { Change, Release } from "../record/release.ts";
import { readRepoSettings } from "../settings/repo.ts";
import type { RepoSettings } from "../settings/types.ts";
import { authorsOf, earlierAuthors, type People, readPeople } from "./authors.ts";
import { isAutomation } from "./bots.ts";
import { interpret } from "./classify.ts";
import type { Commit } from "./commits.ts";
import { readOwnEntries } from "./entries.ts";
import { type Group, groupCommits, isMerge } from "./group.ts";
import { readPrecedents, type Sample, sampleOf } from "./habits/precedents.ts";
import { habitsOf } from "./habits.ts";
import { readDescription } from "./message/description.ts";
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
  people: People;
  earlier: Set<string> | null;
  choices: RepoSettings["changes"];
  config: Awaited<ReturnType<typeof readReleaseConfig>>;
  /** Whether a file is the package's. */
  inside(file: string): boolean;
  /** Whether it is that of another package below the root. */
  beside(file: string): boolean;
}

/**
 * Reads the history once for all `parts`, which end at one commit. `folders` are those of a workspace's separately
 * tagged packages, and `apart` those of packages that are tagged and in no workspace.
 */
export async function readChanges(
  dir: string,
  parts: [Part, ...Part[]],
  folders: string[],
  apart: string[],
  findPullRequests?: FindPullRequests,
): Promise<History> {
  const warnings: Said[] = [];
  const [{ to, start }] = parts;
  const reading = readSpan(dir, parts);
  // The slowest question, so it is asked early and its answer is needed last.
  const knowing = start && earlierAuthors(dir, start.commit, to.commit, findPullRequests !== undefined);
  knowing?.catch(() => {});
  const span = await reading;
  const homeOf = homesAmong([...folders, ...apart, ...parts.map(({ path }) => path)]);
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
  for (const path of apart)
    if (span.ours.some(({ paths }) => paths.some((file) => homeOf(file) === path)))
      warnings.push(say("history.apart", { path }));
  const config = groups.some(({ pull }) => pull) ? await readReleaseConfig(dir, to.commit, warnings) : null;
  const settings = await readRepoSettings(dir, to.commit);
  const busiest = parts.flatMap((part, index) => (split[index]?.length ? { part, size: split[index].length } : []));
  const teachers = busiest.sort((a, b) => b.size - a.size).map(({ part }) => part);
  const [earlier, people, precedents] = await Promise.all([
    knowing,
    readPeople(dir, to.commit, groups),
    readPrecedents(dir, teachers, homeOf, settings),
  ]);
  const withHabits = habitsOf(precedents);
  const changes: Change[][] = [];
  for (const [index, part] of parts.entries()) {
    const inside = (file: string): boolean => homeOf(file) === part.path;
    const beside = (file: string): boolean => homeOf(file) !== part.path && homeOf(file) !== "";
    const evidence = { theirs: span.theirs(part), people, earlier, choices: settings.changes, config, inside, beside };
    const samples = await judge(dir, part, split[index] ?? [], evidence);
    changes.push(withHabits(samples, { isAsked: part.asked !== null, isAlone: parts.length === 1 }));
  }
  const descriptions = Object.fromEntries(groups.flatMap(({ id, pull }) => (pull?.body ? [[id, pull.body]] : [])));
  return { changes, order: all.map(({ id }) => id), descriptions, warnings };
}

async function judge(
  dir: string,
  { start, path, scheme }: Range,
  groups: Group[],
  { theirs, people, earlier, choices, config, inside, beside }: Evidence,
): Promise<Sample<Change>[]> {
  const [shipped, entries] = await Promise.all([
    findShipped(dir, groups, theirs, scheme.tags, start?.tag ?? shortSha(start?.commit ?? "")),
    readOwnEntries(dir, groups, path),
  ]);
  const cancelled = findCancelled(groups, shipped);
  const judged = groups.map((group): Sample<Change> => {
    const { id, pr, commits, title, pull, paths } = group;
    const authors = authorsOf(group, people, earlier);
    const ruling = pull && config?.(pull);
    // A merged branch may break one package and only mend another.
    const own = commits.filter((commit) => isMerge(commit) || commit.paths.length === 0 || commit.paths.some(inside));
    const ownPaths = paths.filter(inside).map((file) => (path ? file.slice(path.length + 1) : file));
    const author = pull?.author ?? authors[0]?.name ?? null;
    const { meaning, ...rest } = interpret({
      title,
      body: pull?.body ?? "",
      messages: own,
      labels: pull?.labels ?? [],
      paths: ownPaths,
      author,
      choices,
      stated: ruling ?? entries.get(group),
    });
    // Work on one package often brushes the manifests of the others. An update of dependencies is meant for all.
    const others = paths.filter(beside);
    const isOthers = meaning.scope !== "deps" && others.length > 0 && !touchesNoCode(others) && touchesNoCode(ownPaths);
    const idle = commits.every(isMerge) ? say("skip.merge") : isOthers ? say("skip.other_package") : null;
    const gone = shipped.get(group) ?? cancelled.get(group) ?? idle;
    const change: Change = { id, pr, commits: commits.map(({ sha }) => sha), authors, ...meaning };
    if (gone) Object.assign(change, { skipped: gone, breaking: false });
    const releaseAs = gone ? undefined : releaseAsIn([...own, readDescription(pull?.body ?? "", title)]);
    if (releaseAs) change.releaseAs = releaseAs;
    return sampleOf({ ...rest, meaning: change, isOpen: rest.isOpen && !gone }, ownPaths, author);
  });
  const unwritten = findUnwritten(
    judged.map(({ meaning }) => meaning),
    groups,
    entries,
  );
  for (const change of unwritten) change.skipped = say("skip.no_entry");
  return judged;
}

/**
 * Where nearly every change brings its own changelog entry, one without is taken for internal, unless a person marked
 * it with a prefix or a label, or it adds, fixes or takes away something.
 */
function findUnwritten(changes: Change[], groups: Group[], entries: Map<Group, unknown>): Change[] {
  const written = new Set([...entries.keys()].map(({ id }) => id));
  const isByBot = ({ authors }: Change): boolean => isAutomation(authors[0]?.name ?? "");
  const listed = changes.filter((change) => !change.skipped && !isByBot(change));
  const withEntry = listed.filter(({ id }) => written.has(id)).length;
  if (withEntry < 5 || withEntry < 0.7 * listed.length) return [];
  return changes.filter((change, index) => {
    const { id, skipped, breaking, category, wanted } = change;
    if (skipped || breaking || wanted || category === "security" || written.has(id)) return false;
    const marked = parseTitle(groups[index]?.title ?? "").kind || groups[index]?.pull?.labels.length;
    return isByBot(change) || (!marked && category === "changed");
  });
}

/** Maps each commit's SHA to the merged pull request that brought it, where there is one. */
export type FindPullRequests = (commits: string[]) => Promise<Map<string, PullRequest>>;
