import { sql } from "kysely";
import type { Db, Retry } from "./database.ts";
import { eventOf, LABELS } from "./log.ts";
import type { Store, Unfinished } from "./types.ts";

type RunLookups = Pick<
  Store,
  "run" | "runs" | "repos" | "due" | "unfinished" | "unshown" | "countByState" | "deleteRuns"
>;

const IDS_IN_A_QUERY = 500;

/** Questions about many runs at once. Each has an index in schema.ts. */
export function runLookups(db: Db, retry: Retry): RunLookups {
  const runs = db.selectFrom("runs");
  const rows = runs.select(["id", ...LABELS, "created_at as createdAt", "updated_at as updatedAt"]);

  return {
    run: async (id) => (await retry(() => rows.where("id", "=", id).executeTakeFirst())) ?? null,

    async runs(filter) {
      if (filter.states?.length === 0) return [];
      // With no limit, the index that filters best beats one that is in order. Adding zero tells SQLite so.
      const age = filter.limit === undefined ? sql`created_at + 0` : sql`created_at`;
      let query = rows.orderBy(age, "desc").orderBy("position", "desc");
      for (const name of LABELS) {
        const value = name === "state" ? undefined : filter[name];
        if (value !== undefined) query = query.where(name, value === null ? "is" : "=", value);
      }
      if (filter.states) query = query.where("state", "in", filter.states);
      if (filter.hasTag) query = query.where("tag", "is not", null).where("state", "!=", "nothing_to_release");
      if (filter.limit !== undefined) query = query.limit(filter.limit);
      return retry(() => query.execute());
    },

    repos: async () =>
      (await retry(() => runs.select("repo").distinct().orderBy("repo").execute())).flatMap(({ repo }) => repo ?? []),

    async due() {
      const query = () => runs.select("id").where("due_at", "<=", Date.now()).orderBy("due_at").orderBy("position");
      return (await retry(() => query().execute())).map(({ id }) => id);
    },

    async unfinished(types, id) {
      const all = runs.select(["id", "state"]).where("due_at", "is not", null);
      const chosen = id === undefined ? all : all.where("id", "=", id);
      // Not a join, for which either database may choose to read every event.
      const found = new Map<string, Unfinished>();
      for (const run of await retry(() => chosen.execute())) {
        found.set(run.id, { ...run, events: [] });
      }
      const ids = [...found.keys()];
      for (let from = 0; from < ids.length; from += IDS_IN_A_QUERY) {
        const events = db.selectFrom("events").where("run_id", "in", ids.slice(from, from + IDS_IN_A_QUERY));
        const rows = await retry(() => events.where("type", "in", types).selectAll().orderBy("seq").execute());
        for (const row of rows) found.get(row.run_id)?.events.push(eventOf(row));
      }
      return [...found.values()];
    },

    unshown() {
      const query = runs.select(["id", "last_seq as lastSeq"]).whereRef("last_seq", ">", "shown_seq");
      return retry(() => query.orderBy("updated_at").orderBy("position").execute());
    },

    async countByState() {
      const counts = await retry(() =>
        runs
          .select(["state", sql`count(*)`.as("runs")])
          .groupBy("state")
          .execute(),
      );
      return Object.fromEntries(counts.map((row) => [row.state, Number(row.runs)]));
    },

    async deleteRuns(states, before) {
      if (states.length === 0) return 0;
      const old = runs.select("id").where("state", "in", states).where("updated_at", "<", before);
      let deleted = 0;
      // Small transactions let other writers in between.
      for (;;) {
        const ids = (await retry(() => old.limit(100).execute())).map(({ id }) => id);
        if (ids.length === 0) return deleted;
        await retry(() =>
          db.transaction().execute(async (trx) => {
            await trx.deleteFrom("runs").where("id", "in", ids).where("updated_at", "<", before).execute();
            const kept = runs.select("id").where("id", "in", ids);
            for (const table of ["deliveries", "publishes"] as const) {
              await trx.deleteFrom(table).where("run_id", "in", ids).where("run_id", "not in", kept).execute();
            }
          }),
        );
        // A run that changed meanwhile was kept.
        deleted += ids.length - (await retry(() => runs.select("id").where("id", "in", ids).execute())).length;
      }
    },
  };
}
