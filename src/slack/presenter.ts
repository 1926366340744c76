import { randomUUID } from "node:crypto";
import type { WebClient } from "@slack/web-api";
import pLimit from "p-limit";
import type { Logger } from "pino";
import { messageOf } from "../base/errors.ts";
import { newEvent } from "../engine/log.ts";
import { readLog } from "../engine/stored-log.ts";
import { freezeOn } from "../flows/policy/freeze.ts";
import { speaking } from "../messages/languages.ts";
import { says } from "../messages/say.ts";
import type { EventData, RunEvent } from "../record/events.ts";
import { APPROVABLE_STATES, WORKING_STATES } from "../record/states.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import { ownersOf } from "../settings/owners.ts";
import type { Config, RepoConfig } from "../settings/types.ts";
import type { Store } from "../store/types.ts";
import { reposOf } from "./access.ts";
import { isAnnouncement, postAnnouncements } from "./announcements.ts";
import { slackErrorOf } from "./client.ts";
import { deliver } from "./deliver.ts";
import { fitOf, misfitIn } from "./fit.ts";
import type { Pace } from "./pace.ts";
import { renderThread } from "./thread.ts";

interface Watched {
  /** The log up to `seq`, without the steps, which are large and are not shown. */
  events: RunEvent[];
  seq: number;
  busy: boolean;
  failures: number;
  notBefore: number;
}

const AT_ONCE = 8;
const LONGEST_WAIT_MS = 60_000;
const RATE_LIMITED_WAIT_MS = 400;
// Each try renders the thread, so in a burst the waiting cards would otherwise take the runs' processor time.
const WAIT_FOR_EACH_MS = 10;
// Slack itself said no, for instance because the bot has left the channel. The run's next event tries again.
const MOST_REFUSALS = 5;

/** Where a run that began on GitHub is shown. With packages, that must wait until it is known which are released. */
function channelFor(settings: RepoConfig, events: RunEvent[]): string | undefined {
  const { state, proposal } = viewOf(events);
  if (settings.packages && !proposal && [...WORKING_STATES, "queued"].includes(state)) return;
  return ownersOf(settings, proposal?.release).channels[0];
}

/**
 * Makes each Slack thread show what its run's log says. Runs never call Slack themselves, so an outage or a crash only
 * delays a card, and one process keeps the whole workspace within its rate limits.
 */
export function createPresenter(deps: {
  client: WebClient;
  pace: Pace;
  store: Store;
  config: Config;
  logger: Logger;
}): {
  show(): Promise<void>;
  idle(): Promise<unknown>;
} {
  const { client, pace, store, config, logger } = deps;
  const watched = new Map<string, Watched>();
  const limit = pLimit(AT_ONCE);
  const inFlight = new Set<Promise<void>>();

  async function catchUp(id: string, run: Watched): Promise<void> {
    const events = await readLog(store, id, run.seq);
    run.seq = events.at(-1)?.seq ?? run.seq;
    run.events.push(...events.filter(({ type }) => type !== "step"));
  }

  const logShown = (id: string, shown: EventData["shown"], labels?: { thread: string }): Promise<unknown> =>
    store.append(id, newEvent(`shown/${randomUUID()}`, "shown", shown), { labels });

  /** True when Slack is up to date. */
  async function update(id: string, run: Watched): Promise<boolean> {
    await catchUp(id, run);
    const { events } = run;
    const { language } = config.repos.find(({ repo }) => repo === viewOf(events).request?.repo) ?? {};
    const record = async (shown: EventData["shown"]): Promise<void> => void (await logShown(id, shown));
    // First, since a thread that cannot be written to must not hold them up.
    const announced = await postAnnouncements({ client, pace, run: id, record }, events, speaking(language));
    return (await updateThread(id, events)) && announced;
  }

  async function updateThread(id: string, events: RunEvent[]): Promise<boolean> {
    const { request, proposal, state } = viewOf(events);
    const asked = eventsOf(events, "thread")[0]?.data;
    const settings = request
      ? config.repos.find(({ repo }) => repo === request.repo)
      : reposOf(config, asked?.channel ?? "")[0];
    const history = eventsOf(events, "shown").filter(({ data }) => !isAnnouncement(data));
    const channel = asked?.channel ?? history[0]?.data.channel ?? (settings && channelFor(settings, events));
    if (!channel) return true;

    let threadTs = asked?.ts ?? history.findLast(({ data }) => data.message === history[0]?.data.message)?.data.ts;
    const record = async (shown: EventData["shown"]): Promise<void> => {
      const opensThread = !threadTs && shown.ts;
      threadTs ??= shown.ts;
      const labels = opensThread ? { thread: `slack:${channel}:${shown.ts}` } : undefined;
      await logShown(id, { ...shown, channel }, labels);
    };
    const freeze = request && APPROVABLE_STATES.includes(state) ? await freezeOn(store, request.repo) : null;
    const { items, card, settled } = renderThread(id, events, Date.now(), {
      ...settings,
      ...(settings && ownersOf(settings, proposal?.release)),
      frozen: freeze?.said,
    });
    const latest = new Map(history.map((event) => [event.data.message, event]));
    const wanted = eventsOf(events, "note").findLast(({ data }) => says(data.text, "progress.card_wanted"))?.seq ?? 0;
    const since = events[0]?.at ?? 0;
    let complete = settled;
    for (const item of items) {
      const last = latest.get(item.key);
      const shown = last && { ...last.data, at: last.at };
      // Slack tells nobody that a message was deleted. Updating it finds out, so what it holds is forgotten.
      if (shown?.ts && item.key === card && last && last.seq < wanted) shown.digest = undefined;
      try {
        if (await deliver({ client, pace, run: id, channel, threadTs, since, shown, record }, item)) continue;
      } catch (error) {
        const refused = misfitIn(error, item, fitOf(events));
        if (!refused) throw error;
        logger.warn({ run: id, error: messageOf(error) }, "Slack refused a message, so it is sent in another form");
        await record({ message: item.key, ts: shown?.ts, refused });
        return false;
      }
      complete = false;
      // New messages keep their order, but need not wait for an update.
      if (!shown?.ts) break;
    }
    return complete;
  }

  async function attempt(id: string, run: Watched): Promise<void> {
    try {
      const complete = await update(id, run);
      run.failures = 0;
      run.notBefore = complete ? 0 : Date.now() + Math.max(RATE_LIMITED_WAIT_MS, watched.size * WAIT_FOR_EACH_MS);
      if (!complete) return;
    } catch (error) {
      run.notBefore = Date.now() + Math.min(LONGEST_WAIT_MS, 500 * 2 ** ++run.failures);
      logger.warn({ run: id, error: messageOf(error) }, "Slack could not be updated");
      const refused = /not_|_archived|invalid_|too_long|restricted/.test(slackErrorOf(error) ?? "");
      if (!refused || run.failures < MOST_REFUSALS) return;
    }
    await store.markShown(id, run.seq);
    // A run that waits for a person holds no memory.
    if (eventsOf(run.events, "handled").length >= eventsOf(run.events, "input").length) watched.delete(id);
  }

  return {
    async show() {
      for (const { id } of await store.unshown()) {
        const run = watched.get(id) ?? { events: [], seq: 0, busy: false, failures: 0, notBefore: 0 };
        watched.set(id, run);
        if (run.busy || run.notBefore > Date.now()) continue;
        run.busy = true;
        const task = limit(() => attempt(id, run))
          .catch((error: unknown) =>
            logger.warn({ run: id, error: messageOf(error) }, "the store could not be updated"),
          )
          .finally(() => {
            run.busy = false;
            inFlight.delete(task);
          });
        inFlight.add(task);
      }
    },
    idle: () => Promise.all(inFlight),
  };
}
