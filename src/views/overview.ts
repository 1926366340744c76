import type { Failure } from "../base/errors.ts";
import { escapeMarkdown } from "../base/markdown.ts";
import { clip, count, listSome } from "../base/text.ts";
import { leadOf } from "../record/packages.ts";
import type { Change, Release } from "../record/release.ts";
import type { RunRow } from "../store/types.ts";
import { listChanges } from "./changes.ts";
import { packageJson } from "./json.ts";
import { bullets, stateName } from "./markdown.ts";
import { linkToRun } from "./status.ts";

const DAY_MS = 86_400_000;
const MOST_LINES = 40;

/** What is unreleased in one repository, or in one package of it. */
export interface Standing {
  repo: string;
  path: string | null;
  /** Null if it could not be read. */
  release: Release | null;
  problem: Failure | null;
  /** The changes that users will read about. */
  waiting: Change[];
  oldestAt: number | null;
  underWay: RunRow[];
}

export const nameOf = ({ repo, path }: Standing): string => (path ? `${repo} ${path}` : repo);

export const isDue = ({ release }: Standing): boolean => release?.nothingToRelease === false;

export const isUpToDate = (standing: Standing): boolean =>
  !isDue(standing) && !standing.problem && standing.underWay.length === 0;

const daysSince = (time: number, now: number): number => Math.max(0, Math.floor((now - time) / DAY_MS));

export const ageOf = ({ oldestAt }: Standing, now: number): string =>
  oldestAt === null ? "" : daysSince(oldestAt, now) === 0 ? "under a day" : count(daysSince(oldestAt, now), "day");

export const nextOf = ({ release }: Standing): string =>
  release && !release.nothingToRelease
    ? listSome(
        release.packages.flatMap(({ tag }) => tag ?? []),
        1,
      )
    : "";

const breaking = ({ waiting }: Standing): Change[] => waiting.filter((change) => change.breaking);
const security = ({ waiting }: Standing): Change[] => waiting.filter(({ category }) => category === "security");

/** What sets it apart, as plain text. */
export const alertsOf = (standing: Standing): string[] =>
  [
    security(standing).length > 0 && count(security(standing).length, "security fix", "security fixes"),
    breaking(standing).length > 0 && count(breaking(standing).length, "breaking change"),
    standing.problem && `cannot be read: ${clip(standing.problem.problem.replace(/\s+/g, " "), 200)}`,
  ].filter((alert) => typeof alert === "string");

export const stateOfRun = ({ tag, state }: RunRow): string => `${tag ?? "a release"}: ${stateName(state)}`;

export function summaryOf(standings: Standing[]): string {
  const [due, unread] = [standings.filter(isDue).length, standings.filter(({ problem }) => problem).length];
  const all = count(standings.length, "repository", "repositories");
  return `${due} of ${all} ${due === 1 ? "has" : "have"} changes to release${unread > 0 ? `, and ${unread} could not be read` : ""}.`;
}

/** For Slack. */
export function describeOverview(standings: Standing[], now: number): string {
  function line(standing: Standing): string {
    const { waiting, underWay } = standing;
    const oldest = waiting.length > 0 ? `, the oldest for ${ageOf(standing, now)}` : "";
    const due = `${count(waiting.length, "change")} waiting${oldest}. Next is ${nextOf(standing)}`;
    const facts = [...(isDue(standing) ? [due] : []), ...alertsOf(standing)].map(escapeMarkdown);
    const runs = underWay.map((run) => `${escapeMarkdown(stateOfRun(run))}, in ${linkToRun(run)}`);
    return `**${escapeMarkdown(nameOf(standing))}**: ${[...facts, ...runs].join("; ")}`;
  }
  const [listed, quiet] = [standings.filter((each) => !isUpToDate(each)), standings.filter(isUpToDate)];
  const [only] = listed;
  if (standings.length === 1 && only?.release && isDue(only)) return `${line(only)}\n\n${listChanges(only.release)}`;
  const more = listed.length > MOST_LINES ? [`and ${listed.length - MOST_LINES} less urgent ones`] : [];
  return [
    standings.length > 1 && summaryOf(standings),
    bullets([...listed.slice(0, MOST_LINES).map(line), ...more]),
    quiet.length > 0 && escapeMarkdown(`Up to date: ${listSome(quiet.map(nameOf), MOST_LINES)}.`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function standingJson(standing: Standing, now: number): Record<string, unknown> {
  const { repo, release, problem, waiting, oldestAt, underWay } = standing;
  const next = release && isDue(standing) ? release : null;
  return {
    repo,
    version: next && leadOf(next).version,
    tag: next && leadOf(next).tag,
    previousTag: (release && leadOf(release).previous?.tag) ?? null,
    packages: next?.packages.map(packageJson) ?? [],
    changes: waiting.length,
    breaking: breaking(standing).length,
    security: security(standing).length,
    oldestAt: oldestAt === null ? null : new Date(oldestAt).toISOString(),
    oldestDays: oldestAt === null ? null : daysSince(oldestAt, now),
    underWay: underWay.map(({ id, state, tag }) => ({ id, state, tag })),
    problem: problem?.problem ?? null,
  };
}
