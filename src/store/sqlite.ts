import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import type Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect, sql } from "kysely";
import { ReleaseError } from "../base/errors.ts";
import { causeOf, codeOf, type Database, storeMissing } from "./database.ts";
import type { Tables } from "./schema.ts";

// SQLite's own wait for a lock stops the whole process, so it is short and `retrying` does the rest.
const BUSY_MS = 5;

export async function openSqlite(dataDir: string, readOnly: boolean): Promise<Database> {
  const file = resolve(dataDir, "slipway.db");
  const Driver = await loadDriver();
  if (readOnly && !existsSync(file)) throw storeMissing(file);
  const connection = connect(Driver, dataDir, file, readOnly);
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: connection }) });
  let lock: Sqlite.Database | undefined;

  return {
    db,
    kind: "sqlite",
    place: file,
    serial: sql`integer`,
    isOutage: (error) => /^SQLITE_(BUSY|LOCKED|FULL|IOERR|PROTOCOL|NOMEM)/.test(codeOf(error)),
    async lockServe() {
      // The system releases a file lock when its process dies. A file of its own leaves the database free to read.
      lock ??= new Driver(resolve(dataDir, "serve.lock"), { timeout: 200 });
      try {
        if (!lock.inTransaction) lock.exec("pragma journal_mode = memory; begin exclusive");
        return true;
      } catch (error) {
        if (codeOf(error) === "SQLITE_BUSY") return false;
        throw error;
      }
    },
    async close() {
      // Taking the one connection waits for the transaction that has it.
      await db.connection().execute(async () => connection.close());
      lock?.close();
    },
  };
}

/** It is an optional dependency: npm leaves it out where it cannot be compiled, since a terminal stores nothing. */
async function loadDriver(): Promise<typeof Sqlite> {
  try {
    const { default: Driver } = await import("better-sqlite3");
    // The compiled part is only loaded for the first database.
    new Driver(":memory:").close();
    return Driver;
  } catch (error) {
    throw new ReleaseError("no_sqlite", {
      problem: `This needs SQLite, and better-sqlite3 cannot be loaded: ${causeOf(error).split("\n", 1)[0]}`,
      fix: "Install Python, make and a C++ compiler, then install Slipway again. The service can also use PostgreSQL.",
    });
  }
}

function connect(Driver: typeof Sqlite, dataDir: string, file: string, readonly: boolean): Sqlite.Database {
  try {
    // A log holds source code and test output.
    if (!readonly) mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    return new Driver(file, { readonly, timeout: BUSY_MS });
  } catch (error) {
    throw new ReleaseError("store_unreachable", {
      problem: `The database ${file} cannot be opened: ${causeOf(error)}.`,
      fix: "Set SLIPWAY_DATA_DIR to a folder that this user can write to.",
    });
  }
}
