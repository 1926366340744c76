import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { messageOf, ReleaseError } from "../base/errors.ts";
import { codeOf, type Database } from "./database.ts";
import type { Tables } from "./schema.ts";

// Lost connection, conflict, out of disk or connections, shutting down, I/O, a standby, a timeout; then Node's own.
const OUTAGE_CODES =
  /^(08...|40...|53...|57...|58...|25006|25P03|55P03|E(CONN|PIPE|TIMEDOUT|HOST|NET|AI_|NOTFOUND|NOENT).*)$/;
// These come from the driver, with no code.
const OUTAGE_MESSAGES = /connection (terminated|has been discarded)|timeout|not queryable/i;
const ignore = (): void => {};

export function openPostgres(url: string, variable: string, readOnly: boolean): Database {
  const place = placeOf(url, variable);
  const config: pg.ClientConfig = {
    connectionString: url,
    connectionTimeoutMillis: 5000,
    query_timeout: 30_000,
    keepAlive: true,
    // A worker that is paused in a transaction must not keep its run's row from the next one.
    idle_in_transaction_session_timeout: 5000,
    options: readOnly ? "-c default_transaction_read_only=on" : undefined,
  };
  const pool = new pg.Pool(config);
  // An error event with no listener ends the process. The next query meets the same fault, and is retried.
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  const lock = serveLock(config);

  return {
    db,
    kind: "postgres",
    place,
    serial: sql`serial`,
    isOutage: (error) =>
      codeOf(error)
        ? OUTAGE_CODES.test(codeOf(error)) && !(readOnly && codeOf(error) === "25006")
        : OUTAGE_MESSAGES.test(messageOf(error)),
    lockServe: lock.take,
    async close() {
      await Promise.all([lock.release(), db.destroy()]);
    },
  };
}

function placeOf(url: string, variable: string): string {
  const parsed = /^postgres(ql)?:\/\//.test(url) && URL.parse(url.replace("@/", "@localhost/"));
  // An unescaped `/`, `?` or `#` in a password moves the rest of it out of its place.
  if (parsed && !(parsed.pathname + parsed.hash).includes("@") && (parsed.username || !parsed.search.includes("@"))) {
    return parsed.host + parsed.pathname;
  }
  throw new ReleaseError("bad_database_url", {
    problem: `${variable} is not a PostgreSQL address.`,
    fix: "Write it as postgres://user:password@host:5432/database, with any / ? # in the password percent-encoded.",
  });
}

/** An advisory lock on a connection of its own, so that it ends with the process. */
function serveLock(config: pg.ClientConfig): { take: Database["lockServe"]; release(): Promise<void> } {
  const name = `slipway serve ${randomUUID()}`;
  let holder: pg.Client | null = null;
  let released = false;

  async function take(onLost = ignore): Promise<boolean> {
    if (holder) return true;
    const client = new pg.Client(config).on("error", ignore);
    try {
      await client.connect();
      // After a broken link, the server may not know yet that this process's last session is gone.
      await client.query(`select pg_terminate_backend(pid) from pg_stat_activity where application_name = '${name}';
        set application_name = '${name}'`);
      // The wait lets the server notice a holder that has just died, and the probes one whose machine has.
      await client.query(`set lock_timeout = 1000; set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5;
        set tcp_keepalives_count = 3; select pg_advisory_lock(hashtext('slipway serve'))`);
      if (!released) holder = client.once("end", () => retake(onLost));
    } catch (error) {
      if (codeOf(error) !== "55P03") throw error;
    } finally {
      if (holder !== client) await client.end();
    }
    return holder === client;
  }

  async function retake(onLost: () => void): Promise<void> {
    holder = null;
    while (!released) {
      const taken = await take(onLost).catch(() => null);
      if (taken !== null) return taken || released ? undefined : onLost();
      await sleep(200, null, { ref: false });
    }
  }

  async function release(): Promise<void> {
    released = true;
    await holder?.end();
  }

  return { take, release };
}
