import { statSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { failureOf } from "../base/errors.ts";
import { findConfig, loadConfig } from "../settings/config.ts";
import type { Config } from "../settings/types.ts";

/**
 * Gives a task that takes a changed slipway.config.yml into `config`. It polls, because a watch is lost when an editor
 * or Kubernetes replaces the file.
 */
export function reloader(dir: string, config: Config, logger: Logger): () => Promise<void> {
  let [seen, tried] = ["", ""];
  return async () => {
    const stamp = stampOf(dir);
    // Half of a file that is being written may be valid, so it must first stand still.
    const isSettled = stamp === seen;
    seen = stamp;
    if (!isSettled || stamp === tried) return;
    tried = stamp;
    try {
      const { repos } = loadConfig(dir);
      if (JSON.stringify(repos) === JSON.stringify(config.repos)) return;
      config.repos = repos;
      logger.info({ repos: repos.length }, "took up the changed settings");
    } catch (error) {
      logger.error({ error: failureOf(error).problem }, "refused the changed settings; the old ones stay in force");
    }
  };
}

function stampOf(dir: string): string {
  const name = findConfig(dir);
  const found = name && statSync(join(dir, name), { throwIfNoEntry: false });
  return found ? `${found.ino} ${found.size} ${found.ctimeMs}` : "missing";
}
