import type { Db } from "./database.ts";

// A full disk may still take one page where it refuses a request, which writes to a dozen indexes.
const FILLER = Array.from({ length: 16 }, (_, index) => `probe:${index}:`.padEnd(2000, "."));

/** Commits a write, since a database that cannot store anything still answers a read. */
export async function probe(db: Db): Promise<void> {
  const rows = FILLER.map((mark) => ({ mark }));
  await db
    .insertInto("marks")
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await db.deleteFrom("marks").where("mark", "in", FILLER).execute();
}
