import { randomUUID } from "node:crypto";
import type { Selectable, Updateable } from "kysely";
import { Interrupted, ReleaseError } from "../base/errors.ts";
import { type Db, insertNew, type Retry } from "./database.ts";
import type { Tables } from "./schema.ts";
import type { NewEvent, RunLabels, Store, StoredEvent } from "./types.ts";

type Run = Selectable<Tables["runs"]>;
type RunLog = Pick<Store, "receive" | "take" | "hold" | "append" | "rest" | "events" | "markShown">;

export const LABELS = ["state", "repo", "branch", "tag", "commit", "thread", "pr"] as const;
// Stands for a wake-up that added no event, which no worker in flight can have seen.
const UNSEEN = 2 ** 31 - 1;

/** Each run's events, and when it is next due. */
export function runLog(db: Db, retry: Retry): RunLog {
  function transaction<T>(work: (trx: Db, token: string) => Promise<T>): Promise<T> {
    const token = randomUUID();
    return retry(() => db.transaction().execute((trx) => work(trx, token)));
  }

  return {
    receive: (delivery, labels, events, dueAt) =>
      transaction(async (trx, token) => {
        const { id } = labels;
        const now = Date.now();
        if (!(await insertNew(trx, "deliveries", { id: delivery, run_id: id, token, at: now }))) {
          const first = await trx
            .selectFrom("deliveries")
            .select("token")
            .where("id", "=", delivery)
            .executeTakeFirst();
          return first?.token === token;
        }
        const counters = { last_seq: 0, shown_seq: 0, epoch: 0, woken_seq: 0, created_at: now, updated_at: now };
        await insertNew(trx, "runs", { id, state: "queued", ...labelsOf(labels), ...counters });
        const run = await lockKnownRun(trx, id);
        let seq = run.last_seq;
        for (const event of events) if (await insertNew(trx, "events", rowOf(id, seq + 1, event))) seq++;

        const changes: Updateable<Tables["runs"]> = seq > run.last_seq ? { last_seq: seq, updated_at: now } : {};
        const at = dueAt === undefined ? now : dueAt;
        if (at !== null && at > now) changes.later_at = earliest(run.later_at, at);
        else if (at !== null) changes.woken_seq = Math.max(run.woken_seq, seq > run.last_seq ? seq : UNSEEN);
        await update(trx, id, { ...changes, due_at: earliest(run.due_at, at) });
        return true;
      }),

    take: (id) =>
      transaction(async (trx, token) => {
        const run = await lockRun(trx, id);
        const now = Date.now();
        if (run?.take_token === token) return run.epoch;
        if (!run || run.due_at === null || run.due_at > now) return null;
        await update(trx, id, {
          epoch: run.epoch + 1,
          take_token: token,
          woken_seq: Math.min(run.woken_seq, run.last_seq),
          later_at: run.later_at !== null && run.later_at > now ? run.later_at : null,
        });
        return run.epoch + 1;
      }),

    async hold(id, epoch, ms) {
      const run = db.updateTable("runs").where("id", "=", id).where("epoch", "=", epoch);
      await retry(() => run.set({ due_at: Date.now() + ms }).execute());
    },

    append: (id, event, { epoch, labels = {} } = {}) =>
      transaction(async (trx) => {
        const run = await lockKnownRun(trx, id);
        if (epoch !== undefined && epoch < run.epoch) throw new Interrupted("superseded");
        const row = rowOf(id, run.last_seq + 1, event);
        if (await insertNew(trx, "events", row)) {
          await update(trx, id, { ...labelsOf(labels), last_seq: row.seq, updated_at: row.at });
          return eventOf(row);
        }
        const existing = trx.selectFrom("events").selectAll().where("run_id", "=", id).where("key", "=", row.key);
        return eventOf(await existing.executeTakeFirstOrThrow());
      }),

    rest: (id, epoch, seenSeq, dueAt) =>
      transaction(async (trx) => {
        const run = await lockRun(trx, id);
        if (!run || epoch < run.epoch) return;
        await update(trx, id, { due_at: earliest(dueAt, run.later_at, run.woken_seq > seenSeq ? Date.now() : null) });
      }),

    async events(id, afterSeq = 0) {
      const query = db.selectFrom("events").selectAll().where("run_id", "=", id).where("seq", ">", afterSeq);
      return (await retry(() => query.orderBy("seq").execute())).map(eventOf);
    },

    async markShown(id, seq) {
      const query = db.updateTable("runs").set({ shown_seq: seq }).where("id", "=", id).where("shown_seq", "<", seq);
      await retry(() => query.execute());
    },
  };
}

// A write that changes nothing locks the row in PostgreSQL and the file in SQLite, which has no `for update`.
const lockRun = (trx: Db, id: string): Promise<Run | undefined> =>
  trx
    .updateTable("runs")
    .set((row) => ({ epoch: row.ref("epoch") }))
    .where("id", "=", id)
    .returningAll()
    .executeTakeFirst();

async function lockKnownRun(trx: Db, id: string): Promise<Run> {
  const run = await lockRun(trx, id);
  if (run) return run;
  throw new ReleaseError("unknown_run", { problem: `There is no run ${id}.`, fix: "List them with `slipway runs`." });
}

async function update(trx: Db, id: string, changes: Updateable<Tables["runs"]>): Promise<void> {
  await trx.updateTable("runs").set(changes).where("id", "=", id).execute();
}

const labelsOf = (given: Partial<RunLabels>): Partial<RunLabels> =>
  Object.fromEntries(LABELS.filter((name) => given[name] !== undefined).map((name) => [name, given[name]]));

function earliest(...times: (number | null)[]): number | null {
  const time = Math.min(...times.filter((at) => at !== null));
  return time === Number.POSITIVE_INFINITY ? null : time;
}

const rowOf = (id: string, seq: number, { key, type, data, format = 1 }: NewEvent): Tables["events"] => ({
  run_id: id,
  seq,
  key: JSON.stringify(key),
  type,
  data: JSON.stringify(data ?? null),
  at: Date.now(),
  format,
});

export const eventOf = ({ seq, key, type, data, at, format }: Tables["events"]): StoredEvent => ({
  seq,
  at,
  key: JSON.parse(key),
  type,
  data: JSON.parse(data),
  // A database that no writer has migrated has no such column.
  ...(format > 1 && { format }),
});
