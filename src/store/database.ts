import { setTimeout as sleep } from "node:timers/promises";
import type { Insertable, InsertObject, Kysely, RawBuilder } from "kysely";
import { Interrupted, messageOf, ReleaseError } from "../base/errors.ts";
import type { Tables } from "./schema.ts";

export type Db = Kysely<Tables>;

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  db: Db;
  kind: "sqlite" | "postgres";
  /** For messages: a path, or an address without its password. */
  place: string;
  /** The type of a primary key that counts up by itself. */
  serial: RawBuilder<unknown>;
  isOutage(error: unknown): boolean;
  lockServe(onLost?: () => void): Promise<boolean>;
  close(): Promise<void>;
}

/** A failed attempt may have committed all the same, so the work must be safe to repeat. */
export type Retry = <T>(work: () => Promise<T>) => Promise<T>;

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | null)?.code ?? "");

// Node gives a refused connection to several addresses no message of its own.
export const causeOf = (error: unknown): string => messageOf(error) || codeOf(error);

export const storeMissing = (place: string): ReleaseError =>
  new ReleaseError("store_missing", {
    problem: `There are no stored runs at ${place}.`,
    fix: "Set SLIPWAY_DATA_DIR or SLIPWAY_DATABASE_URL as `slipway serve` has them, or start `slipway serve` first.",
  });

export function retrying({ isOutage, place }: Database, patienceMs: number): Retry {
  return async (work) => {
    const deadline = performance.now() + patienceMs;
    for (let pause = 20; ; pause = Math.min(2 * pause, 500)) {
      try {
        return await work();
      } catch (error) {
        if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) {
          throw new ReleaseError("store_damaged", {
            problem: `The database ${place} is damaged: ${causeOf(error)}.`,
            fix: "Restore it from a backup, or move it away to start with no runs.",
          });
        }
        if (!isOutage(error)) throw error;
        if (performance.now() >= deadline) {
          throw new Interrupted("store_unavailable", `The database at ${place} is unavailable: ${causeOf(error)}.`);
        }
        await sleep(pause * (0.5 + Math.random()));
      }
    }
  };
}

/** Inserts a row unless one with its key is there, and says whether it did. */
export async function insertNew<T extends keyof Tables>(
  db: Db,
  table: T,
  row: Insertable<Tables[T]>,
): Promise<boolean> {
  const query = db.insertInto(table).values(row as InsertObject<Tables, T>);
  const result = await query.onConflict((conflict) => conflict.doNothing()).executeTakeFirstOrThrow();
  return Boolean(result.numInsertedOrUpdatedRows);
}
