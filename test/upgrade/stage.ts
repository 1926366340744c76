import { pino } from "pino";
import { expect } from "vitest";
import { Interrupted } from "../../src/base/errors.ts";
import { newEvent } from "../../src/engine/log.ts";
import { readLog } from "../../src/engine/stored-log.ts";
import { STATES } from "../../src/record/states.ts";
import { eventsOf, viewOf } from "../../src/record/view.ts";
import { work } from "../../src/service/worker.ts";
import { serviceWorld } from "../../src/service/world.ts";
import { parseConfig } from "../../src/settings/config.ts";
import { readServiceSettings } from "../../src/settings/service.ts";
import { slackClient } from "../../src/slack/client.ts";
import { createPresenter } from "../../src/slack/presenter.ts";
import { startGitHub } from "../fakes/github.ts";
import { scriptedModel } from "../fakes/model.ts";
import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { quickProject } from "../publish/stage.ts";
import { open } from "../store/databases.ts";

const [ID, REPO, THREAD] = ["0123456789ab", "acme/widgets", "100.000001"];
const by = { via: "slack", id: APPROVER };
const UNPACED = { may: () => true, mayPost: () => true, hold() {} };

export const message = (text) => ({ kind: "message", by, text, repos: [REPO], approverOf: [REPO] });
export const approval = (revision) => ({ kind: "approve", by, revision, override: null });
export const click = (kind) => ({ kind, by });

/** One run in a real store, with the service's own worker and presenter in this process. */
export async function startUpgrade(newDatabase, publish) {
  const options = await newDatabase();
  const [store, slack, github, model] = await Promise.all([open(options), fakeSlack(), startGitHub(), scriptedModel()]);
  const source = quickProject();
  const hosted = github.host(REPO, source);
  const env = { ...slack.env, ...github.env, ...model.env, SLIPWAY_DATA_DIR: options.dataDir, SLIPWAY_SANDBOX: "none" };
  const settings = readServiceSettings(env);
  const repos = [{ repo: REPO, channels: [CHANNEL], githubApprovers: ["test-approver"], publish }];
  const config = parseConfig(Buffer.from(JSON.stringify({ repos })));
  const logger = pino({ level: "silent" });
  const worldFor = serviceWorld(settings, config, store);
  const worker = { store, worldFor, logger, signal: new AbortController().signal, metrics: { observe() {} } };
  const client = slackClient(settings.slack);
  let deliveries = 0;

  const receive = (events) => store.receive(`delivery-${++deliveries}`, { id: ID }, events);
  const send = (input) =>
    receive([
      newEvent("thread", "thread", { channel: CHANNEL, ts: THREAD }),
      newEvent(`input/${deliveries}`, "input", input),
    ]);

  async function show() {
    slack.calls.length = 0;
    const presenter = createPresenter({ client, pace: UNPACED, store, config, logger });
    await presenter.show();
    await presenter.idle();
  }

  /** Lets a build work until it wants to log an event that `mayLog` refuses. It gives whether it was cut off. */
  async function workAs(build, mayLog = () => true) {
    let cut = false;
    const append = async (id, event, more) => {
      cut ||= !mayLog(event);
      if (cut) throw new Interrupted("shutdown");
      return store.append(id, event, more);
    };
    await work({ ...worker, build, store: { ...store, append } }, ID);
    await show();
    return cut;
  }

  /** Gives a function that brings back the log, Slack and GitHub as they are now. */
  async function snapshot() {
    const refs = () => hosted.git("for-each-ref", "--format=%(refname) %(objectname)").split("\n");
    const [events, before] = [await store.events(ID), refs()];
    const { pulls, comments, releases } = hosted;
    const held = structuredClone({ pulls, comments, releases, messages: slack.messages });
    return async () => {
      await store.deleteRuns(STATES, Number.MAX_SAFE_INTEGER);
      await receive(events);
      const changed = (from, to) => from.filter((ref) => !to.includes(ref)).map((ref) => ref.split(" "));
      const now = refs();
      for (const [name] of changed(now, before)) hosted.git("update-ref", "-d", name);
      for (const ref of changed(before, now)) hosted.git("update-ref", ...ref);
      const { messages, ...onGitHub } = structuredClone(held);
      Object.assign(hosted, onGitHub);
      slack.messages = messages;
    };
  }

  /** All that people can see. A commit's id depends on the second in which it was made, and the cost on the cut. */
  async function seen() {
    const events = await readLog(store, ID);
    const { state, approval, failure } = viewOf(events);
    const pins = eventsOf(events, "pinned").map(({ data }) => `${data.kind} ${data.revision}`);
    const steady = (text) => text.replace(/\b[0-9a-f]{7,40}\b/g, "SHA").replace(/\$[\d.]+ for \d+ model calls/, "COST");
    return {
      ...{ state, approval, failure, pins },
      results: Object.fromEntries(eventsOf(events, "result").map(({ data }) => [data.action.kind, data.result.status])),
      revisions: eventsOf(events, "proposal").map(({ data }) => data.revision),
      unhandled: eventsOf(events, "input").length - eventsOf(events, "handled").length,
      thread: slack.thread(THREAD).map((each) => steady(slack.textOf(each))),
      history: hosted.git("log", "--all", "--topo-order", "--format=%s%d").split("\n").sort(),
      pulls: hosted.pulls.map(({ title, state }) => ({ title, state })),
      comments: hosted.comments.map(({ body }) => steady(body)),
      releases: hosted.releases.map(({ tag_name, draft, body }) => ({ tag_name, draft, body })),
      rules: (await store.rules(REPO)).map(({ text }) => text),
    };
  }

  /**
   * Cuts the handling of an input off before each event that it logs, or each that is a `place`, and lets another build
   * finish. People must see what they would have seen with no upgrade, which it gives.
   */
  async function cutEverywhere(input, place = () => true) {
    await send(input);
    const rewind = await snapshot();
    await workAs("old");
    const expected = await seen();
    for (let kept = 0; ; kept++) {
      await rewind();
      let [logged, key] = [0];
      const cut = await workAs("old", (event) => {
        key = event.key;
        return !place(event) || logged++ < kept;
      });
      if (!cut) return { ...expected, cuts: kept };
      await workAs("new");
      expect(await seen(), `cut off before ${key}`).toEqual(expected);
    }
  }

  return {
    source,
    hosted,
    cutEverywhere,
    async handle(input) {
      await send(input);
      await workAs("old");
    },
    /** Merges the release pull request, and gives the input that its webhook would bring. */
    async merge(login) {
      await hosted.merge(101, login);
      return { kind: "merged", by: { via: "github", id: login }, pr: 101 };
    },
  };
}
