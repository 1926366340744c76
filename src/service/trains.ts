import { Cron } from "croner";
import { newEvent } from "../engine/log.ts";
import { runId } from "../engine/stored-log.ts";
import type { Input } from "../record/inputs.ts";
import type { Config, RepoConfig } from "../settings/types.ts";
import type { Store } from "../store/types.ts";

const MOST_MISSED = 30;

type Schedule = NonNullable<RepoConfig["schedule"]>;

/**
 * Gives a task that starts each release train at its time. A time is first marked in the store as awaited, so one that
 * passes during an outage is made up for, and one from before the schedule was set is not.
 */
export function timetable(config: Config, store: Store, now = Date.now): () => Promise<void> {
  const nextTimes = new Map<string, number>();

  const trainAt = (repo: string, time: Date): string => `train:${repo}:${time.toISOString()}`;

  /** Of several that were missed, only the first was ever awaited. */
  async function depart(repo: string, { version }: Schedule, past: Date[]): Promise<void> {
    for (const train of past.map((time) => trainAt(repo, time))) {
      if (!(await store.isOwn(train))) continue;
      // Its delivery is deleted with its run, which may be before the next train.
      if (await store.isOwn(`${train}:left`)) return;
      const input: Input = { kind: "scheduled", by: { via: "timer", id: "schedule" }, request: { repo, version } };
      await store.receive(train, { id: runId(train), repo }, [newEvent(`input/${train}`, "input", input)]);
      return store.markOwn(`${train}:left`);
    }
  }

  return async () => {
    for (const { repo, schedule } of config.repos) {
      const key = JSON.stringify([repo, schedule]);
      if (!schedule || now() < (nextTimes.get(key) ?? 0)) continue;
      const cron = new Cron(schedule.cron, { timezone: schedule.timeZone });
      const next = cron.nextRun(new Date(now()));
      await depart(repo, schedule, cron.previousRuns(MOST_MISSED, next ?? new Date(now())));
      if (next) await store.markOwn(trainAt(repo, next));
      nextTimes.set(key, next?.getTime() ?? Number.POSITIVE_INFINITY);
    }
  };
}
