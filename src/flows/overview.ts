import pLimit from "p-limit";
import { failureOf } from "../base/errors.ts";
import { git } from "../base/git.ts";
import { readRelease } from "../history/release.ts";
import type { Change } from "../record/release.ts";
import { OPEN_STATES } from "../record/states.ts";
import type { Store } from "../store/types.ts";
import type { Standing } from "../views/overview.ts";
import type { Repository } from "./run.ts";

// Most of the time goes on waiting for remotes.
const AT_ONCE = 8;

export interface Surveyed {
  repository: Repository;
  /** One package of it. */
  path?: string;
}

/** What waits in each repository, most urgent first. It asks no model and runs no tests. Call it inside a step. */
export async function overview(surveyed: Surveyed[], store: Store | null): Promise<Standing[]> {
  const open = (await store?.runs({ states: OPEN_STATES })) ?? [];
  const limit = pLimit(AT_ONCE);
  const standings = await Promise.all(
    surveyed.map(async (each): Promise<Standing> => {
      const { repo } = each.repository.config;
      const known = { repo, path: each.path ?? null, underWay: open.filter((run) => run.repo === repo) };
      try {
        return { ...known, ...(await limit(readWaiting, each)), problem: null };
      } catch (error) {
        return { ...known, release: null, waiting: [], oldestAt: null, problem: failureOf(error) };
      }
    }),
  );
  const ranks = new Map(standings.map((standing) => [standing, rankOf(standing)]));
  const rank = (standing: Standing): number => ranks.get(standing) ?? 0;
  return standings.sort((a, b) => rank(a) - rank(b) || (a.oldestAt ?? 0) - (b.oldestAt ?? 0));
}

const rankOf = ({ underWay, waiting, problem }: Standing): number =>
  [
    underWay.some(({ state }) => state === "stalled"),
    waiting.some(({ category }) => category === "security"),
    waiting.length > 0 || underWay.length > 0,
    problem !== null,
    true,
  ].indexOf(true);

async function readWaiting({
  repository,
  path,
}: Surveyed): Promise<Pick<Standing, "release" | "waiting" | "oldestAt">> {
  const { config, github } = repository;
  const dir = await repository.dir();
  const release = await readRelease(dir, { path, to: config.branch ?? undefined }, github?.findPullRequests);
  const waiting = release.nothingToRelease ? [] : release.changes.filter(({ skipped }) => !skipped);
  return { release, waiting, oldestAt: waiting.length > 0 ? await firstLanding(dir, waiting) : null };
}

/** A change has waited since its last commit, which for a merged pull request is the merge. */
async function firstLanding(dir: string, changes: Change[]): Promise<number> {
  const input = changes.flatMap(({ commits }) => commits.map((sha) => `${sha}\n`)).join("");
  const lines = await git(dir, ["rev-list", "--no-walk", "--timestamp", "--stdin"], { input });
  const times = new Map(lines.split("\n").map((line) => [line.split(" ")[1], Number.parseInt(line, 10) * 1000]));
  const landing = ({ commits }: Change): number =>
    commits.reduce((last, sha) => Math.max(last, times.get(sha) ?? 0), 0);
  return changes.reduce((first, change) => Math.min(first, landing(change)), Number.POSITIVE_INFINITY);
}
