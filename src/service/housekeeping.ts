import { lstat, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ENDED_STATES } from "../record/states.ts";
import type { ServiceSettings } from "../settings/service.ts";
import type { Config } from "../settings/types.ts";
import type { Store } from "../store/types.ts";
import { mirrorOf } from "./world.ts";

const DAY_MS = 86_400_000;

/** Removes what can be made again. Runs go only if the operator has set a retention, and only those that have ended. */
export async function tidy({ dataDir, retentionDays }: ServiceSettings, config: Config, store: Store): Promise<void> {
  // First, since a folder that cannot be removed ends this round.
  if (retentionDays) await store.deleteRuns(ENDED_STATES, Date.now() - retentionDays * DAY_MS);
  const mirrors = new Set(config.repos.map(({ repo }) => mirrorOf(dataDir, repo)));
  await removeFrom(join(dataDir, "mirrors"), async (path) => !mirrors.has(path));
  // A checkout is removed even when Slipway is killed, but not when the machine loses power.
  await removeFrom(
    tmpdir(),
    async (path) => /\/slipway-work-\w+$/.test(path) && (await lstat(path)).mtimeMs < Date.now() - DAY_MS,
  );
}

async function removeFrom(folder: string, unwanted: (path: string) => Promise<boolean>): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    if (await unwanted(path).catch(() => false)) await rm(path, { recursive: true, force: true });
  }
}
