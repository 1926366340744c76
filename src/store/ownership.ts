import { sql } from "kysely";
import { ReleaseError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import type { Database } from "./database.ts";

const OWN_TABLES = "schema_version runs events deliveries publishes marks rules flakes spend".split(" ");

// Without those of the system, of an extension and of the queue.
const TABLES = sql<{ name: string; visible: boolean }>`
  select relname as name, pg_table_is_visible(c.oid) as visible
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where relkind in ('r', 'p') and nspname !~ '^(pg_|information_schema$|bullmq$)'
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
  order by relname`;

/**
 * Refuses to move into a PostgreSQL database that another program uses, unless it was `chosen` for Slipway: in an
 * application's folder, DATABASE_URL is the application's.
 */
export async function requireOwnDatabase({ db, place }: Database, chosen: boolean): Promise<void> {
  const { rows } = await TABLES.execute(db);
  const taken = OWN_TABLES.filter((own) => rows.some(({ name, visible }) => visible && name === own));
  if (rows.length === 0 || taken.length === OWN_TABLES.length) return;
  if (!chosen) {
    const examples = rows.slice(0, 3).map(({ name }) => name);
    throw new ReleaseError("foreign_database", {
      problem: `DATABASE_URL names ${place}, which holds ${count(rows.length, "table")} of another program (${examples.join(", ")}${rows.length > 3 ? ", …" : ""}). Nothing was written to it.`,
      fix: "Set SLIPWAY_DATABASE_URL to sqlite, or to the address of a database for Slipway. To share this one, name it there.",
    });
  }
  if (taken.length === 0) return;
  throw new ReleaseError("foreign_database", {
    problem: `Another program's tables in ${place} have names that Slipway needs: ${taken.join(", ")}.`,
    fix: "Set SLIPWAY_DATABASE_URL to another database.",
  });
}
