// Slipway in this process, with no queue and no timers: nothing happens until a sequence says so.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { readLog } from "../../src/engine/stored-log.ts";
import { says } from "../../src/messages/say.ts";
import type { Proposal } from "../../src/record/proposal.ts";
import { eventsOf, viewOf } from "../../src/record/view.ts";
import { work } from "../../src/service/worker.ts";
import { serviceWorld } from "../../src/service/world.ts";
import { parseConfig } from "../../src/settings/config.ts";
import { readRunSettings } from "../../src/settings/service.ts";
import type { Action, Target } from "../../src/slack/blocks.ts";
import { renderCard } from "../../src/slack/card.ts";
import { receiveClick } from "../../src/slack/clicks.ts";
import type { FormValues } from "../../src/slack/forms.ts";
import { receiveMention } from "../../src/slack/mention.ts";
import { openStore } from "../../src/store/open.ts";
import { routeWebhook } from "../../src/webhooks/route.ts";
import { APPROVER, type Remote, type Site, type Webhook } from "./remote.ts";

export type Mode = "direct" | "pull-request";

/** A run as people see it in Slack. */
export interface Card {
  run: string;
  /** The end of its header, such as "ready" or "published". */
  says: string;
  text: string;
  buttons: Partial<Record<Action, Target>>;
  /** What the card and its attached file show. Nothing else of the log reaches the model. */
  proposal: Proposal | null;
  /** The thread's last answer was that another thread has this release. */
  sentElsewhere: boolean;
}

export type Stage = Awaited<ReturnType<typeof openStage>>;

const [CHANNEL, USER] = ["C1", "U1"];
const MOST_TURNS = 30;

export async function openStage({ github, dir }: Site, { hosted }: Remote, publish: Mode) {
  const dataDir = mkdtempSync(join(dir, "data-"));
  const store = await openStore({ dataDir, databaseUrl: null });
  // Git by path starts fewer processes than git over HTTP.
  const where = { repo: hosted.name, url: hosted.dir, github: true, publish };
  const who = { channels: [CHANNEL], approvers: [USER], githubApprovers: [APPROVER] };
  const config = parseConfig(Buffer.from(JSON.stringify({ repos: [{ ...where, ...who }] })));
  const settings = { ...readRunSettings(github.env), dataDir, sandboxed: false, maxTestJobs: 1 };
  const faults: string[] = [];
  const worker = {
    store,
    build: "test",
    worldFor: serviceWorld(settings, config, store),
    signal: new AbortController().signal,
    logger: pino({ level: "error" }, { write: (line) => faults.push(line) }),
    metrics: { observe() {} },
    losses: new Map(),
  };
  const due = new Set<string>();
  const wake = (id: string): void => void due.add(id);
  const doors = { config, store, wake, teams: async () => ["T1"], membersOf: async () => [], tooMany: () => null };
  let turns = 0;
  let messages = 0;

  async function cardOf(run: string): Promise<Card> {
    const events = await readLog(store, run);
    const { text, blocks } = renderCard(run, events);
    const buttons = blocks.flatMap((block) => (block.type === "actions" ? block.elements : []));
    return {
      run,
      says: text.slice(text.indexOf(": ") + 2),
      text: JSON.stringify(blocks),
      buttons: Object.fromEntries(buttons.map(({ action_id, value }) => [action_id, JSON.parse(value)])),
      proposal: viewOf(events).proposal,
      sentElsewhere: says(eventsOf(events, "reply").at(-1)?.data.text, "reply.under_way"),
    };
  }

  return {
    /** The runs that have something to do, in the order in which they were woken. */
    due,
    cardOf,
    /** Gives the run that the mention reached. */
    async mention(thread: string, text: string): Promise<string> {
      const event = { type: "app_mention", channel: CHANNEL, user: USER, thread_ts: thread, text } as const;
      const received = await receiveMention(doors, { ...event, ts: `${++messages}.1` });
      assert.equal(received.ending, "stored");
      turns = 0;
      return received.run;
    },
    async click(action: Action, target: Target, values?: FormValues): Promise<void> {
      const click = { action, target, values, user: { id: USER }, channel: CHANNEL, delivery: randomUUID() };
      assert.deepEqual(await receiveClick(doors, click), { ending: "stored" });
      turns = 0;
    },
    route: ({ id, name, payload }: Webhook) => routeWebhook(doors, id, name, payload),
    /** One turn of the worker. A run that pauses stays due, and its next turn skips the pause. */
    async turn(run: string): Promise<void> {
      assert.ok(++turns < MOST_TURNS, "progress: the worker never comes to rest");
      due.delete(run);
      await store.receive(randomUUID(), { id: run }, []);
      await work(worker, run);
      assert.deepEqual(faults, [], `progress: the worker met a fault: ${faults}`);
      const events = await store.events(run);
      if (eventsOf(events, "input").length > eventsOf(events, "handled").length) due.add(run);
    },
    log: (run: string) => readLog(store, run),
    async close(): Promise<void> {
      await store.close();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
