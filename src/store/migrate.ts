import { sql } from "kysely";
import { messageOf, ReleaseError } from "../base/errors.ts";
import { codeOf, type Database, type Db, storeMissing } from "./database.ts";
import { migrations } from "./schema.ts";

/** Brings the schema up to date. Several processes may do so at once. A reader takes an older one as it is. */
export async function migrate({ db, kind, place, serial }: Database, readOnly: boolean): Promise<void> {
  const steps = migrations(serial);
  if (kind === "sqlite") await sql`pragma synchronous = full`.execute(db);
  const found = await versionOf(db).catch((error) => {
    if (codeOf(error) === "42P01" || messageOf(error).startsWith("no such table")) return 0;
    throw error;
  });
  if (found > steps.length) {
    throw new ReleaseError("store_too_new", {
      problem: `A newer Slipway wrote the database at ${place}: its schema is version ${found}, and this release knows ${steps.length}.`,
      fix: "Upgrade Slipway, or restore a backup from before the upgrade.",
    });
  }
  if (found === steps.length) return;
  if (readOnly && found === 0) throw storeMissing(place);
  if (readOnly) return;

  if (kind === "sqlite") await sql`pragma journal_mode = wal`.execute(db);
  await db.transaction().execute(async (trx) => {
    if (kind === "postgres") await sql`select pg_advisory_xact_lock(hashtext('slipway migrate'))`.execute(trx);
    await sql`create table if not exists schema_version (version integer primary key)`.execute(trx);
    // Another process may have gone ahead. In SQLite, one that does so from here on makes this attempt busy.
    for (let version = await versionOf(trx); version < steps.length; version++) {
      for (const statement of steps[version] ?? []) await statement.execute(trx);
      await trx
        .insertInto("schema_version")
        .values({ version: version + 1 })
        .execute();
    }
  });
}

export async function versionOf(db: Db): Promise<number> {
  const row = await db.selectFrom("schema_version").select("version").orderBy("version", "desc").executeTakeFirst();
  return row?.version ?? 0;
}

/** Makes other transactions that call this wait for this one. A write is the lock that both databases have. */
export async function lockStore(trx: Db): Promise<void> {
  await trx.updateTable("schema_version").set({ version: 1 }).where("version", "=", 1).execute();
}
