import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { query } from "../../helpers/postgres.ts";
import { until } from "../../helpers/service.ts";
import { startFleet } from "../fleet.ts";

const COPIED = `state, repo, branch, tag, "commit", pr, updated_at, last_seq, shown_seq, epoch, woken_seq`;

/** Stores one real release, and copies it, log and all, until there are `runs`. Each `sample()` starts and lists once. */
export async function growthScenario({ shared, runs }) {
  const fleet = await startFleet({ workers: shared ? 1 : undefined });
  const { service, store, databaseUrl } = fleet;
  await fleet.publish(await fleet.proposal(await fleet.ask()));
  await until(async () => (await store.due()).length + (await store.unshown()).length === 0);
  await fleet.stop();

  const [{ id }] = await store.runs({});
  const copy = `with recursive copies (n) as (select 1 union all select n + 1 from copies where n < ${runs - 1})
    insert into runs (id, thread, created_at, ${COPIED})
      select 'copy-' || n, thread || n, created_at - n, ${COPIED} from copies, runs;
    insert into events (run_id, seq, key, type, data, at, format)
      select runs.id, seq, key, type, data, at, format from runs cross join events where run_id = '${id}' and runs.id <> '${id}'`;
  if (shared) await query(databaseUrl, `${copy}; analyze`);
  else new Sqlite(join(service.dir, ".slipway/slipway.db")).exec(copy).close();

  const timed = async (work) => {
    const began = performance.now();
    return [await work(), performance.now() - began];
  };
  return {
    stored: (await store.countByState()).published,
    eventsEach: (await store.events("copy-1")).length,
    async sample() {
      const [, startMs] = await timed(service.start);
      const [{ json }, listMs] = await timed(() => service.cli("runs", "--json"));
      // What a start has queued or has yet to show is what would grow with the history.
      const toDo = [...(await store.due()), ...(await store.unshown())];
      await service.kill("SIGTERM");
      return { startMs, listMs, toDo, listed: json.map((run) => run.id) };
    },
  };
}
