import { existsSync } from "node:fs";
import { failureOf, ReleaseError } from "../base/errors.ts";
import { listSome } from "../base/text.ts";
import { overview } from "../flows/overview.ts";
import type { Repository } from "../flows/run.ts";
import { findRepo } from "../flows/talk/parse.ts";
import { findConfig, loadConfig } from "../settings/config.ts";
import { unknownRepo } from "../settings/nearest.ts";
import { readRunSettings, readServiceSettings } from "../settings/service.ts";
import type { Store } from "../store/types.ts";
import {
  ageOf,
  alertsOf,
  isDue,
  isUpToDate,
  nameOf,
  nextOf,
  type Standing,
  standingJson,
  stateOfRun,
  summaryOf,
} from "../views/overview.ts";
import { findCheckout, localWorld } from "./local.ts";
import { columns, jsonText, printable } from "./terminal.ts";

export interface UnreleasedOptions {
  repo?: string[];
  json?: boolean;
}

/** In the bot's folder it covers the bot's repositories, and elsewhere the clones that are named, or this one. */
export async function unreleasedCommand(names: string[], { repo: dirs = [], json }: UnreleasedOptions): Promise<void> {
  const isBots = dirs.length === 0 && isBotsFolder();
  const clones = [...dirs, ...names];
  const standings = await (isBots ? ofBot(names) : ofClones(clones.length > 0 ? clones : ["."]));
  const [only] = standings;
  if (standings.length === 1 && only?.problem) throw new ReleaseError(only.problem.code, only.problem);
  const now = Date.now();
  const text = json ? jsonText(standings.map((each) => standingJson(each, now))) : printable(table(standings, now));
  process.stdout.write(`${text}\n`);
  process.exitCode = standings.some(({ problem }) => problem) ? 1 : 0;
}

/** A repository may hold settings for itself alone. Unless a bot has run there, it gets no mirror of itself. */
const isBotsFolder = (): boolean =>
  findConfig(".") !== undefined && (!existsSync(".git") || existsSync(".slipway") || loadConfig(".").repos.length > 1);

async function ofClones(dirs: string[]): Promise<Standing[]> {
  const settings = readRunSettings(process.env);
  const surveyed: { repository: Repository }[] = [];
  for (const dir of dirs) {
    const checkout = await findCheckout(dir, existsSync(dir));
    surveyed.push({ repository: (await localWorld(checkout, settings)).repository(checkout.name) });
  }
  return overview(surveyed, null);
}

async function ofBot(names: string[]): Promise<Standing[]> {
  const [settings, config] = [readServiceSettings(process.env), loadConfig(".")];
  const all = config.repos.map(({ repo }) => repo);
  const wanted = names.map((name) => {
    const found = findRepo(name, all);
    if (found) return found;
    throw unknownRepo("The bot has", name, all);
  });
  const [{ serviceWorld }, { openStore }] = await Promise.all([
    import("../service/world.ts"),
    import("../store/open.ts"),
  ]);
  const store = await openStore({ ...settings, readOnly: true }).catch(unlessMissing);
  const world = serviceWorld(settings, config, null)(new AbortController().signal);
  const surveyed = (wanted.length > 0 ? wanted : all).map((repo) => ({ repository: world.repository(repo) }));
  return overview(surveyed, store).finally(store?.close);
}

/** A bot that has never run has no release under way. */
function unlessMissing(error: unknown): Store | null {
  if (["store_missing", "no_sqlite"].includes(failureOf(error).code)) return null;
  throw error;
}

function table(standings: Standing[], now: number): string {
  const [listed, quiet] = [standings.filter((each) => !isUpToDate(each)), standings.filter(isUpToDate)];
  const rows = listed.map((each) => [
    nameOf(each),
    isDue(each) ? String(each.waiting.length) : "",
    ageOf(each, now),
    nextOf(each),
    [...alertsOf(each), ...each.underWay.map((run) => `${stateOfRun(run)} (run ${run.id})`)].join("; "),
  ]);
  return [
    rows.length > 0 && `${columns([["Repository", "Changes", "Oldest", "Next", ""], ...rows])}\n`,
    quiet.length > 0 && `Up to date: ${listSome(quiet.map(nameOf), 40)}.`,
    standings.length > 1 && summaryOf(standings),
  ]
    .filter(Boolean)
    .join("\n")
    .trimEnd();
}
