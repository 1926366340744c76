import { failureOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { PullRequest } from "../record/inputs.ts";
import type { Change, Release } from "../record/release.ts";
import { readRepoSettings } from "../settings/repo.ts";
import { earlierAuthors, readPeople } from "./authors.ts";
import { groupCommits } from "./group.ts";
import { readPrecedents, type Sample } from "./habits/precedents.ts";
import { habitsOf } from "./habits.ts";
import { judge } from "./judge.ts";
import { readReleaseConfig } from "./release-config.ts";
import { homesAmong, type Part, readSpan, splitGroups, worthAsking } from "./split.ts";

export interface History extends Pick<Release, "descriptions" | "warnings"> {
  /** Each part's changes, oldest first. */
  changes: Change[][];
  /** The id of every change, oldest first. */
  order: string[];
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
  const homeOf = homesAmong([...folders, ...apart, ...parts.map(({ path }) => path)]);
  const [span, settings] = await Promise.all([reading, readRepoSettings(dir, to.commit)]);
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
  const busiest = parts.flatMap((part, index) => (split[index]?.length ? { part, size: split[index].length } : []));
  const teachers = busiest.sort((a, b) => b.size - a.size).map(({ part }) => part);
  const judging = async (): Promise<Sample<Change>[][]> => {
    const [earlier, people] = await Promise.all([knowing, readPeople(dir, to.commit, groups)]);
    const judged: Sample<Change>[][] = [];
    for (const [index, part] of parts.entries()) {
      const inside = (file: string): boolean => homeOf(file) === part.path;
      const beside = (file: string): boolean => homeOf(file) !== part.path && homeOf(file) !== "";
      const evidence = {
        theirs: span.theirs(part),
        people,
        earlier,
        choices: settings.changes,
        config,
        inside,
        beside,
      };
      judged.push(await judge(dir, part, split[index] ?? [], evidence));
    }
    return judged;
  };
  const [precedents, judged] = await Promise.all([readPrecedents(dir, teachers, homeOf, settings), judging()]);
  const withHabits = habitsOf(precedents);
  const isAlone = parts.length === 1;
  const changes = parts.map(({ asked }, index) =>
    withHabits(judged[index] ?? [], { isAsked: asked !== null, isAlone }),
  );
  const descriptions = Object.fromEntries(
    groups.filter(({ pull }) => pull?.body).map(({ id, pull }) => [id, pull?.body ?? ""]),
  );
  return { changes, order: all.map(({ id }) => id), descriptions, warnings };
}

/** Maps each commit's SHA to the merged pull request that brought it, where there is one. */
export type FindPullRequests = (commits: string[]) => Promise<Map<string, PullRequest>>;
