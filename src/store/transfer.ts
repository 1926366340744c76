import { sql } from "kysely";
import { ReleaseError } from "../base/errors.ts";
import { type Database, type Db, insertNew, retrying } from "./database.ts";
import { badDump, type Entry, HEADER, parseDump, TABLES } from "./dump-format.ts";
import { nextRuleId } from "./memory.ts";
import { lockStore, versionOf } from "./migrate.ts";
import type { Store } from "./types.ts";

const PAGE = 200;
// A dump moves at the pace of its file, however slow.
const waitForFile = sql`set local idle_in_transaction_session_timeout = 0`;

export async function* dump(database: Database): AsyncGenerator<string> {
  const { db, kind } = database;
  // A snapshot does not survive an outage, so there is one attempt.
  const once = retrying(database, 0);
  const start = db.startTransaction();
  const trx = await once(() => (kind === "postgres" ? start.setIsolationLevel("repeatable read") : start).execute());
  try {
    if (kind === "postgres") await once(() => waitForFile.execute(trx));
    yield JSON.stringify({ ...HEADER, version: await once(() => newestFormat(trx)) });
    let end = 0;
    for (const [table, { order }] of Object.entries(TABLES)) {
      const key = sql.join(order.map((column) => sql.ref(column)));
      for (let after = sql``; ; ) {
        const page = sql<
          Record<string, unknown>
        >`select * from ${sql.table(table)} ${after} order by ${key} limit ${PAGE}`;
        const { rows } = await once(() => page.execute(trx));
        for (const row of rows) {
          const format = row.format === 1 ? undefined : row.format;
          yield JSON.stringify({ table, row: { ...row, position: undefined, format } });
        }
        end += rows.length;
        if (rows.length < PAGE) break;
        after = sql`where (${key}) > (${sql.join(order.map((column) => rows.at(-1)?.[column]))})`;
      }
    }
    yield JSON.stringify({ end });
  } finally {
    await once(() => trx.rollback().execute());
  }
}

async function newestFormat(trx: Db): Promise<number> {
  // The first schema has no such column, and a reader does not migrate it.
  if ((await versionOf(trx)) === 1) return 1;
  const newest = await trx.selectFrom("events").select(sql<number | null>`max(format)`.as("format")).executeTakeFirst();
  return newest?.format ?? 1;
}

export function restore(database: Database, lines: Parameters<Store["restore"]>[0]): ReturnType<Store["restore"]> {
  // The lines can be read only once, so there is one attempt.
  return retrying(
    database,
    0,
  )(() =>
    database.db.transaction().execute(async (trx) => {
      if (database.kind === "postgres") await waitForFile.execute(trx);
      await lockStore(trx);
      const added = { runs: 0, events: 0 };
      const logs = new Map<string, { isNew: boolean; length: number; seen: number }>();
      for await (const entry of parseDump(lines)) {
        if (entry.table === "runs") {
          if (logs.has(entry.row.id)) throw badDump(`run ${entry.row.id} is there twice`);
          const isNew = await insertNew(trx, "runs", entry.row);
          logs.set(entry.row.id, { isNew, length: entry.row.last_seq, seen: 0 });
          if (isNew) added.runs++;
        } else if (entry.table === "events") {
          const { run_id, seq } = entry.row;
          const log = logs.get(run_id);
          if (!log || seq !== ++log.seen) throw badDump(`event ${seq} of run ${run_id} is out of place`);
          if (!log.isNew) await checkStored(trx, entry.row);
          else if (await insertNew(trx, "events", entry.row)) added.events++;
          else throw badDump(`event ${seq} of run ${run_id} repeats a key`);
        } else if (!(await insertNew(trx, entry.table, entry.row)) && entry.table === "rules") {
          // Either the rule is there, and this adds nothing, or another has its number.
          await insertNew(trx, "rules", { ...entry.row, id: await nextRuleId(trx) });
        }
      }
      for (const [id, { length, seen }] of logs) {
        if (seen !== length) throw badDump(`run ${id} has ${seen} of its ${length} events`);
      }
      if (database.kind === "postgres") await sql`analyze runs`.execute(trx);
      return added;
    }),
  );
}

/** A run that is stored already may have gone further than the dump, but two logs cannot be merged. */
async function checkStored(trx: Db, event: Extract<Entry, { table: "events" }>["row"]): Promise<void> {
  const query = trx.selectFrom("events").select(["key", "data"]).where("run_id", "=", event.run_id);
  const stored = await query.where("seq", "=", event.seq).executeTakeFirst();
  if (stored?.key === event.key && stored.data === event.data) return;
  throw new ReleaseError("dump_conflict", {
    problem: `Nothing was imported: run ${event.run_id} is stored already, and its log differs from event ${event.seq} on.`,
    fix: "Import into an empty database.",
  });
}
