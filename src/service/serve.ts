import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { destination, type Logger, pino } from "pino";
import { failureOf, Interrupted, messageOf, ReleaseError } from "../base/errors.ts";
import { BUILD } from "../base/package.ts";
import { redact } from "../base/secrets.ts";
import { loadConfig } from "../settings/config.ts";
import { readServiceSettings, type ServiceSettings } from "../settings/service.ts";
import type { Config } from "../settings/types.ts";
import { openStore } from "../store/open.ts";
import { openQueue } from "../store/queue.ts";
import { webhookListener } from "../webhooks/listener.ts";
import { sweep, wakeRun } from "./dispatch.ts";
import { createHealth } from "./health.ts";
import { tidy } from "./housekeeping.ts";
import { listen, operatorRoutes, type Routes } from "./http.ts";
import { createMetrics } from "./metrics.ts";
import { reloader } from "./reload.ts";
import { timetable } from "./trains.ts";
import { work } from "./worker.ts";
import { serviceWorld } from "./world.ts";

const SWEEP_MS = 1000;
const MOST_DECISIONS = 32;
const SHOW_MS = 200;
const RELOAD_MS = 1000;
const TIDY_MS = 3_600_000;
const SHUTDOWN_MS = 4000;
const LOG_BACKLOG_BYTES = 2 ** 20;

/**
 * Runs until SIGTERM or SIGINT. `serve` faces Slack and GitHub. It also does the work, unless there is a shared
 * database, in which case `worker` processes do.
 */
export async function runService(role: "serve" | "worker", workerPort?: number): Promise<void> {
  const [settings, config] = await readAllSettings();
  const logger = createLogger(role, settings.logLevel);
  for (const warning of settings.warnings) logger.warn(warning);
  if (role === "worker" && !settings.databaseUrl) throw noSharedDatabase();
  const { signal, stop } = untilStopped(logger);
  const onError = (error: unknown): void => logger.error({ error: messageOf(error) }, "a background task failed");
  const every = async (ms: number, task: () => Promise<unknown>): Promise<void> => {
    while (!signal.aborted) {
      await task().catch(onError);
      await sleep(ms, null, { signal }).catch(() => {});
    }
  };

  const store = await openStore(settings);
  let displaced = false;
  const giveWay = (): void => {
    displaced = true;
    stop();
  };
  if (role === "serve" && !(await store.lockServe(giveWay))) throw alreadyServing(settings);
  const queue = await openQueue(settings.databaseUrl, onError);
  const metrics = createMetrics(store, queue);
  const wake = (id: string): void => void wakeRun(store, queue, id).catch(onError);
  const health = createHealth(store);
  const routes: Routes = operatorRoutes(health, metrics);
  const background: Promise<unknown>[] = [];

  if (role === "serve" && settings.webhookSecret) {
    routes["POST /github/webhooks"] = webhookListener({ secret: settings.webhookSecret, config, store, wake });
  }
  if (role === "serve" && settings.slack) {
    const { startSlack } = await import("../slack/app.ts");
    const { requestsPerMinute } = settings;
    const slack = await startSlack(settings.slack, { config, store, wake, logger, requestsPerMinute });
    routes["POST /slack/events"] = slack.listener;
    health.watch(slack.problem);
    background.push(every(SHOW_MS, slack.show).then(slack.stop));
  }
  const port = role === "serve" ? settings.port : workerPort;
  const server = port === undefined ? null : await listen(routes, settings.host, port, logger);

  if (role === "worker" || !settings.databaseUrl) {
    const worldFor = serviceWorld(settings, config, store);
    const worker = { store, build: BUILD, worldFor, signal, logger, metrics, losses: new Map<string, number>() };
    queue.work(settings.maxRuns, (id) => work(worker, id));
    queue.work(MOST_DECISIONS, (id) => work(worker, id, "urgent"), "urgent");
  }
  background.push(every(SWEEP_MS, () => sweep(store, queue)));
  if (role === "serve") background.push(every(SWEEP_MS, timetable(config, store)));
  background.push(every(RELOAD_MS, reloader(process.cwd(), config, logger)));
  background.push(every(TIDY_MS, () => tidy(settings, config, store)));
  logger.info(
    { slack: !!settings.slack, github: !!settings.github, model: !!settings.model, shared: !!settings.databaseUrl },
    "ready",
  );

  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  server?.close();
  // Anything still in flight after this is resumed from the log, as it would be after a crash.
  await Promise.race([Promise.allSettled([...background, queue.close()]).then(store.close), sleep(SHUTDOWN_MS)]);
  logger.info("stopped");
  if (displaced) throw lockLost();
}

/** The environment's problems and the file's are reported together. */
async function readAllSettings(): Promise<[ServiceSettings, Config]> {
  const reading = [
    (async () => readServiceSettings(process.env))(),
    (async () => loadConfig(process.cwd()))(),
  ] as const;
  const failures = (await Promise.allSettled(reading)).flatMap((read) =>
    "reason" in read ? failureOf(read.reason) : [],
  );
  if (failures.length === 0) return Promise.all(reading);
  const all = (part: "problem" | "fix"): string => failures.map((failure) => failure[part]).join("\n");
  throw new ReleaseError("bad_settings", { problem: all("problem"), fix: all("fix") });
}

function createLogger(role: string, level: string): Logger {
  // Standard output may be a file on a full disk. Lines then wait, up to a limit, and the service goes on.
  const output = destination({ sync: true, maxLength: LOG_BACKLOG_BYTES }).on("error", () => {});
  return pino({ level, base: { role }, hooks: { streamWrite: redact } }, output);
}

function untilStopped(logger: Logger): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const stop = (): void => controller.abort(new Interrupted("shutdown"));
  // These listeners stay, because execa ends the process on a signal that nothing else listens to.
  for (const name of ["SIGTERM", "SIGINT"]) process.on(name, stop);
  // A file over its size limit is an outage like a full disk: the write fails, and is tried again.
  process.on("SIGXFSZ", () => {});
  // Slack's client reconnects in the background, and rejects where no caller can catch it.
  process.on("unhandledRejection", (error) => logger.error({ error: messageOf(error) }, "unhandled rejection"));
  return { signal: controller.signal, stop };
}

const noSharedDatabase = (): ReleaseError =>
  new ReleaseError("no_shared_database", {
    problem: "A worker needs the PostgreSQL database that `serve` uses.",
    fix: "Set SLIPWAY_DATABASE_URL. With SQLite, `slipway serve` does the work by itself.",
  });

const alreadyServing = ({ databaseUrl, dataDir }: ServiceSettings): ReleaseError =>
  new ReleaseError("already_serving", {
    problem: `Another \`slipway serve\` is using ${databaseUrl ? "this database" : dataDir}.`,
    fix: databaseUrl
      ? "Stop it first. For more capacity, start `slipway worker`."
      : "Stop it first, or set another SLIPWAY_DATA_DIR.",
  });

const lockLost = (): ReleaseError =>
  new ReleaseError("already_serving", {
    problem: "Another `slipway serve` took over this database during an outage, so this one has stopped.",
    fix: "Run one `serve`. For more capacity, start `slipway worker`.",
  });
