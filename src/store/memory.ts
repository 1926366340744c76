import { createHash, randomUUID } from "node:crypto";
import { sql } from "kysely";
import { type Db, insertNew, type Retry } from "./database.ts";
import { lockStore } from "./migrate.ts";
import type { Tables } from "./schema.ts";
import type { Rule, Store } from "./types.ts";

type Memory = Pick<
  Store,
  | "claimPublish"
  | "releasePublish"
  | "markOwn"
  | "isOwn"
  | "rules"
  | "remember"
  | "forget"
  | "recordFlakes"
  | "addSpend"
  | "spentToday"
>;

const DAY_MS = 86_400_000;

/** What outlasts a run: who is publishing, what Slipway wrote, rules, flaky tests and spend. */
export function memory(db: Db, retry: Retry): Memory {
  return {
    async claimPublish(repo, id) {
      // An update that changes nothing returns the holder in the same statement.
      const claim = db
        .insertInto("publishes")
        .values({ repo, run_id: id })
        .onConflict((conflict) => conflict.column("repo").doUpdateSet({ repo }))
        .returning("run_id");
      return (await retry(() => claim.executeTakeFirstOrThrow())).run_id;
    },

    async releasePublish(repo, id) {
      await retry(() => db.deleteFrom("publishes").where("repo", "=", repo).where("run_id", "=", id).execute());
    },

    async markOwn(mark) {
      await retry(() => insertNew(db, "marks", { mark }));
    },

    isOwn: async (mark) =>
      Boolean(await retry(() => db.selectFrom("marks").selectAll().where("mark", "=", mark).executeTakeFirst())),

    rules: (repo) => retry(() => rulesOf(db, repo)),

    remember: (source, { repo, text, by, at, expiresAt }, most = Number.POSITIVE_INFINITY) =>
      retry(() =>
        db.transaction().execute(async (trx) => {
          await lockStore(trx);
          const rule = { source, repo, text: JSON.stringify(text), by, at, expires_at: expiresAt };
          const hasRoom = (await rulesOf(trx, repo)).length < most;
          if (hasRoom) await insertNew(trx, "rules", { ...rule, id: await nextRuleId(trx) });
          const stored = await trx.selectFrom("rules").selectAll().where("source", "=", source).executeTakeFirst();
          return stored ? ruleOf(stored) : null;
        }),
      ),

    async forget(repo, id) {
      // The number is typed by a person, and PostgreSQL refuses one that its column cannot hold.
      if (!Number.isInteger(id) || Math.abs(id) >= 2 ** 31) return false;
      const token = randomUUID();
      const query = db
        .updateTable("rules")
        .set({ forget_token: sql`coalesce(forget_token, ${token})` })
        .where("repo", "=", repo)
        .where("id", "=", id)
        .returning("forget_token");
      return (await retry(() => query.executeTakeFirst()))?.forget_token === token;
    },

    async recordFlakes(repo, commit, tests) {
      const counts: [string, number][] = [];
      for (const test of tests) {
        // A test's name can be too long for an index.
        const hash = createHash("sha256").update(JSON.stringify(test)).digest("hex");
        await retry(() => insertNew(db, "flakes", { repo, test_hash: hash, commit }));
        const commits = db.selectFrom("flakes").select("commit").where("repo", "=", repo).where("test_hash", "=", hash);
        counts.push([test, (await retry(() => commits.execute())).length]);
      }
      return Object.fromEntries(counts);
    },

    async addSpend(usd) {
      const row = { token: randomUUID(), usd, at: Date.now() };
      await retry(() => insertNew(db, "spend", row));
    },

    async spentToday() {
      const midnight = Math.floor(Date.now() / DAY_MS) * DAY_MS;
      const query = db.selectFrom("spend").select(sql<number | null>`sum(usd)`.as("usd")).where("at", ">=", midnight);
      return (await retry(() => query.executeTakeFirst()))?.usd ?? 0;
    },
  };
}

async function rulesOf(db: Db, repo: string): Promise<Rule[]> {
  const query = db.selectFrom("rules").selectAll().where("repo", "=", repo).where("forget_token", "is", null);
  const rules = (await query.orderBy("at").orderBy("id").execute()).map(ruleOf);
  return rules.filter(({ expiresAt }) => expiresAt === null || expiresAt > Date.now());
}

export async function nextRuleId(trx: Db): Promise<number> {
  const last = await trx.selectFrom("rules").select("id").orderBy("id", "desc").limit(1).executeTakeFirst();
  return (last?.id ?? 0) + 1;
}

const ruleOf = ({ id, repo, text, by, at, expires_at }: Tables["rules"]): Rule => ({
  id,
  repo,
  text: JSON.parse(text),
  by,
  at,
  expiresAt: expires_at,
});
