import type { Failure } from "../base/errors.ts";
import { bullets, escapeMarkdown } from "../base/markdown.ts";
import { english, type Speak } from "../base/said.ts";
import { clip, listSome } from "../base/text.ts";
import { say } from "../messages/say.ts";
import { leadOf } from "../record/packages.ts";
import type { Change, Release } from "../record/release.ts";
import type { RunRow } from "../store/types.ts";
import { listChanges } from "./changes.ts";
import { packageJson } from "./json.ts";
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

export const ageOf = ({ oldestAt }: Standing, now: number, speak: Speak = english): string =>
  oldestAt === null ? "" : speak(say("overview.age", { days: daysSince(oldestAt, now) }));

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
export const alertsOf = (standing: Standing, speak: Speak = english): string[] =>
  [
    security(standing).length > 0 && say("overview.security", { n: security(standing).length }),
    breaking(standing).length > 0 && say("overview.breaking", { n: breaking(standing).length }),
    standing.problem && say("overview.unread", { problem: clip(standing.problem.problem.replace(/\s+/g, " "), 200) }),
  ].flatMap((alert) => (alert ? speak(alert) : []));

const statusOf = ({ tag, state }: RunRow, speak: Speak): string =>
  speak(say("status.of", { name: tag ?? speak(say("overview.a_release")), state: say("word.state", { state }) }));

export const stateOfRun = (run: RunRow): string => statusOf(run, english);

export function summaryOf(standings: Standing[], speak: Speak = english): string {
  const [due, unread] = [standings.filter(isDue).length, standings.filter(({ problem }) => problem).length];
  return speak(say("overview.summary", { due, all: standings.length, unread }));
}

/** For Slack. */
export function describeOverview(standings: Standing[], now: number, speak: Speak): string {
  function line(standing: Standing): string {
    const { waiting, underWay } = standing;
    const age = waiting.length > 0 ? ageOf(standing, now, speak) : "";
    const due = speak(say("overview.due", { n: waiting.length, age, next: nextOf(standing) }));
    const facts = [...(isDue(standing) ? [due] : []), ...alertsOf(standing, speak)].map(escapeMarkdown);
    const runs = underWay.map((run) =>
      speak(say("status.in", { status: escapeMarkdown(statusOf(run, speak)), link: linkToRun(run) })),
    );
    return `**${escapeMarkdown(nameOf(standing))}**: ${[...facts, ...runs].join("; ")}`;
  }
  const [listed, quiet] = [standings.filter((each) => !isUpToDate(each)), standings.filter(isUpToDate)];
  const [only] = listed;
  if (standings.length === 1 && only?.release && isDue(only))
    return `${line(only)}\n\n${listChanges(only.release, speak)}`;
  const more = listed.length > MOST_LINES ? [speak(say("overview.more", { n: listed.length - MOST_LINES }))] : [];
  return [
    standings.length > 1 && summaryOf(standings, speak),
    bullets([...listed.slice(0, MOST_LINES).map(line), ...more]),
    quiet.length > 0 &&
      escapeMarkdown(speak(say("overview.quiet", { names: listSome(quiet.map(nameOf), MOST_LINES) }))),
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
