import pLimit from "p-limit";
import { pino } from "pino";
import { expect } from "vitest";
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
import { createProject } from "../helpers/project.ts";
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
  const source = createProject();
  const hosted = github.host(REPO, source);
  // With CI as the evidence, no cut has to run tests.
  hosted.statuses.push({ id: 1, head_sha: hosted.git("rev-parse", "main"), context: "test", state: "success" });
  const env = { ...slack.env, ...github.env, ...model.env, SLIPWAY_DATA_DIR: options.dataDir, SLIPWAY_SANDBOX: "none" };
  const settings = readServiceSettings(env);
  const repos = [
    { repo: REPO, url: hosted.dir, github: true, channels: [CHANNEL], githubApprovers: ["test-approver"], publish },
  ];
  const config = parseConfig(Buffer.from(JSON.stringify({ repos })));
  const logger = pino({ level: "silent" });
  const worldFor = serviceWorld(settings, config, store);
  const worker = {
    store,
    worldFor,
    logger,
    signal: new AbortController().signal,
    metrics: { observe() {} },
    losses: new Map(),
  };
  const client = slackClient(settings.slack);
  let deliveries = 0;

  const receive = (events, labels = { id: ID }) => store.receive(`delivery-${++deliveries}`, labels, events);
  const send = (input) =>
    receive([
      newEvent("thread", "thread", { channel: CHANNEL, ts: THREAD }),
      newEvent(`input/${deliveries}`, "input", input),
    ]);

  async function show() {
    // The fake counts calls against its rate limits, and these minutes pass in seconds.
    slack.calls.length = 0;
    const presenter = createPresenter({ client, pace: UNPACED, store, config, logger });
    await presenter.show();
    await presenter.idle();
  }

  /** Lets a build do all that is due. `beforeLogging` hears of each event when its work is done, but not yet logged. */
  async function workAs(build, beforeLogging = () => {}) {
    const inTurn = pLimit(1);
    const append = (id, event, more) =>
      inTurn(async () => {
        await beforeLogging(event);
        return store.append(id, event, more);
      });
    await work({ ...worker, build, store: { ...store, append } }, ID);
    await show();
  }

  /** Gives a function that brings back the log, Slack and GitHub as they are now. */
  async function snapshot() {
    const refs = () => hosted.git("for-each-ref", "--format=%(refname) %(objectname)").split("\n");
    const [events, labels, before] = [await store.events(ID), await store.run(ID), refs()];
    const { pulls, comments, releases } = hosted;
    const held = structuredClone({ pulls, comments, releases, messages: slack.messages });
    return async () => {
      await store.deleteRuns(STATES, Number.MAX_SAFE_INTEGER);
      await receive(events, labels);
      const changed = (from, to) => from.filter((ref) => !to.includes(ref)).map((ref) => ref.split(" "));
      const now = refs();
      for (const [name] of changed(now, before)) hosted.git("update-ref", "-d", name);
      for (const ref of changed(before, now)) hosted.git("update-ref", ...ref);
      const { messages, releases, ...onGitHub } = structuredClone(held);
      Object.assign(hosted, onGitHub, { releases: [] });
      releases.forEach(hosted.addRelease);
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
      thread: slack.answers(THREAD).map((each) => steady(slack.textOf(each))),
      notices: slack.notices(THREAD).map((each) => steady(slack.textOf(each))),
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
    const cuts = new Map();
    await workAs("old", async (event) => {
      if (!place(event)) return;
      await show();
      cuts.set(event.key, await snapshot());
    });
    const expected = await seen();
    for (const [key, rewind] of cuts) {
      await rewind();
      await workAs("new");
      expect(await seen(), `cut off before ${key}`).toEqual(expected);
    }
    return { ...expected, cuts: cuts.size };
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
