import { Interrupted, ReleaseError } from "../base/errors.ts";
import { causeOf, retrying } from "./database.ts";
import { runLog } from "./log.ts";
import { runLookups } from "./lookups.ts";
import { memory } from "./memory.ts";
import { migrate } from "./migrate.ts";
import { requireOwnDatabase } from "./ownership.ts";
import { probe } from "./probe.ts";
import type { Store } from "./types.ts";

export interface StoreOptions {
  dataDir: string;
  databaseUrl: string | null;
  /** Where the address is from. Only Slipway's own variable may name a database that others use. */
  databaseVariable?: "SLIPWAY_DATABASE_URL" | "DATABASE_URL";
  readOnly?: boolean;
  /** How long a call outlasts an outage. */
  patienceMs?: number;
}

const PROBE_PATIENCE_MS = 1000;

export async function openStore(options: StoreOptions): Promise<Store> {
  const { dataDir, databaseUrl, databaseVariable = "DATABASE_URL", readOnly = false, patienceMs = 10_000 } = options;
  const database = databaseUrl
    ? (await import("./postgres.ts")).openPostgres(databaseUrl, databaseVariable, readOnly)
    : await (await import("./sqlite.ts")).openSqlite(dataDir, readOnly);
  try {
    // A service may start before its database does, but a person who lists runs is waiting.
    const patiently = retrying(database, readOnly ? Math.min(patienceMs, 1000) : patienceMs);
    if (databaseUrl) await patiently(() => requireOwnDatabase(database, databaseVariable !== "DATABASE_URL"));
    await patiently(() => migrate(database, readOnly));
  } catch (error) {
    await database.close();
    if (error instanceof ReleaseError) throw error;
    throw new ReleaseError("store_unreachable", {
      problem:
        error instanceof Interrupted
          ? error.message
          : `The database at ${database.place} cannot be opened: ${causeOf(error)}.`,
      fix: databaseUrl
        ? `Check that PostgreSQL is running, and the address, user, password and database in ${databaseVariable}.`
        : "Check that SLIPWAY_DATA_DIR can be written to and that its disk has room.",
    });
  }

  const retry = retrying(database, patienceMs);
  let closing: Promise<void> | undefined;
  return {
    ...runLog(database.db, retry),
    ...runLookups(database.db, retry),
    ...memory(database.db, retry),
    async *dump() {
      yield* (await import("./transfer.ts")).dump(database);
    },
    restore: async (lines) => (await import("./transfer.ts")).restore(database, lines),
    lockServe: (onLost) => retry(() => database.lockServe(onLost)),
    probe: () => retrying(database, PROBE_PATIENCE_MS)(() => probe(database.db)),
    close: () => (closing ??= database.close()),
  };
}
