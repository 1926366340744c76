import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../helpers/service.ts";
import { addFeature, channelOf, seeded, startFleet } from "../fleet.ts";

const RESEND_MS = 3000;
const HANG_MS = 240_000;
// A release logs about 70 lines.
const MOST_EVENTS_BETWEEN_KILLS = 30;

/**
 * Takes `lanes` repositories through one release after another, from mention to GitHub release, while processes are
 * killed at random moments. Every third repository releases by pull request. Gives what went wrong, and counts.
 */
export async function killScenario({ shared, kills, lanes, seed }) {
  const fleet = await startFleet({
    repos: lanes,
    workers: shared ? 2 : undefined,
    mode: seed % 2 ? "socket" : "http",
    delayMs: 100,
    config: (index) => ({ publish: index % 3 === 1 ? "pull-request" : "direct" }),
    env: { SLIPWAY_REQUESTS_PER_MINUTE: "1000", SLIPWAY_LOG_LEVEL: "debug" },
  });
  const listen = () => fleet.github.sendWebhooksTo(`${fleet.service.url}/github/webhooks`);
  listen();
  const releases = [];
  const problems = [];
  let killing = true;
  const lane = async (index) => {
    for (let minor = 3; killing; minor++) {
      const release = { index, tag: `v2.${minor}.0`, phase: "mention not yet acknowledged" };
      releases.push(release);
      await takeThrough(fleet, release);
    }
  };
  const going = fleet.repos.map((_, index) => lane(index).catch((error) => problems.push(error.message)));

  const random = seeded(seed);
  const phases = {};
  const victims = {};
  for (let made = 0; made < kills && problems.length < lanes; made++) {
    // Counting log lines, not time, lets work go on between kills on a machine of any speed.
    const [before, since] = [fleet.logs().length, Date.now()];
    const enough = before + random() * MOST_EVENTS_BETWEEN_KILLS;
    // A step that takes longer than the time between two kills would never end.
    const patienceMs = () => (fleet.logs().length > before ? 3000 : 20_000);
    while (fleet.logs().length < enough && Date.now() - since < patienceMs()) await sleep(5);
    await sleep(random() * 50);
    const victim = [fleet.service, ...fleet.workers][Math.floor(random() * (fleet.workers.length + 1))];
    const { signal, stderr } = await victim.kill();
    if (signal !== "SIGKILL") problems.push(`A process ended by itself: ${stderr}`);
    const role = victim === fleet.service ? "serve" : "worker";
    victims[role] = (victims[role] ?? 0) + 1;
    const hit = await Promise.all(releases.filter(({ done }) => !done).map((release) => phaseOf(fleet, release)));
    for (const phase of new Set(hit)) phases[phase] = (phases[phase] ?? 0) + 1;
    // A new `serve` does not know how often the last one called Slack, and waiting out 429s would fill the test.
    if (role === "serve") fleet.slack.calls.length = 0;
    await victim.start();
    listen();
  }
  killing = false;
  await Promise.all(going);
  await fleet.stop();
  problems.push(...(await audit(fleet, releases)));
  return { problems, phases, victims, releases: releases.length, modelCalls: fleet.model.calls.length };
}

const runOf = async ({ store }, { index, thread }) =>
  (await store.runs({ thread: `slack:${channelOf(index)}:${thread}` }))[0];

async function phaseOf(fleet, release) {
  if (release.phase) return release.phase;
  const state = (await runOf(fleet, release))?.state ?? "acknowledged, but not stored";
  const settled = { proposed: "proposed, card not yet shown", published: "published, card not yet shown" };
  return settled[state] ?? state.replaceAll("_", " ");
}

/** Like Slack, it sends again only what was not acknowledged. So a request that is lost after that hangs here. */
async function takeThrough(fleet, release) {
  const { slack, github } = fleet;
  const hosted = fleet.hosted[release.index];
  const shown = () => slack.thread(release.thread).map(({ text }) => text);
  const wait = (what, look) =>
    until(look, () => `${what} of ${hosted.name} ${release.tag}, which shows: ${shown().join("; ")}`, HANG_MS);
  const card = (pattern) =>
    wait(pattern, () => slack.thread(release.thread).find((message) => pattern.test(slack.textOf(message))));

  addFeature(hosted, "main", `add what ${release.tag} brings`);
  const mention = slack.mentionPayload("prepare", { channel: channelOf(release.index) });
  release.thread = mention.event.ts;
  await wait("the mention", () => slack.send(mention, RESEND_MS));
  release.phase = null;
  const click = slack.clickPayload(await card(/\*Verdict\*/), "approve");
  release.phase = "approval not yet acknowledged";
  await wait("the click", () => slack.send(click, RESEND_MS));
  release.phase = null;

  if (fleet.repos[release.index].publish === "pull-request") {
    const pull = await wait("the pull request", () => hosted.pulls.find(({ state }) => state === "open"));
    await card(new RegExp(`/pull/${pull.number}\\b`));
    await hosted.merge(pull.number, "test-approver");
    // As an operator would, from the webhook's settings.
    const last = () => github.delivered.findLast(({ payload }) => payload.pull_request?.html_url === pull.html_url);
    await wait(
      "the merge",
      async () => last().status < 300 || !(await github.emit(last().name, last().payload, last().id)),
    );
  }
  await card(/: published/);
  release.done = true;
}

async function audit(fleet, releases) {
  const { slack, hosted, repos, store } = fleet;
  const problems = [];
  const same = (what, found, wanted) => {
    if (String(found) !== String(wanted)) problems.push(`${what}: ${found}, and not ${wanted}`);
  };
  for (const [index, { name, git, releases: made, pulls }] of hosted.entries()) {
    const tags = releases.filter((release) => release.index === index).map(({ tag }) => tag);
    const subjects = git("log", "--reverse", "--format=%s", "--grep=^chore: release", "v2.2.1..main");
    same(`Tags of ${name}`, git("tag", "--sort=version:refname").split("\n").slice(1), tags);
    same(
      `Release commits of ${name}`,
      subjects.match(/\d+\.\d+\.\d+/g),
      tags.map((tag) => tag.slice(1)),
    );
    same(
      `Releases of ${name}`,
      made.map(({ tag_name, draft }) => (draft ? "a draft" : tag_name)),
      tags,
    );
    same(`Pull requests of ${name}`, pulls.length, repos[index].publish === "direct" ? 0 : tags.length);
    same(
      `Runs of ${name}`,
      (await store.runs({ repo: name })).map(({ state }) => state),
      tags.map(() => "published"),
    );
  }
  for (const { index, tag, thread } of releases) {
    const keys = slack.thread(thread).map(({ metadata }) => metadata.event_payload.message);
    same(`Messages for ${hosted[index].name} ${tag}`, keys, [...new Set(keys)]);
  }
  const cards = slack.messages.filter(({ blocks }) => blocks[0]?.type === "header");
  same("Cards", cards.length, releases.length);
  return problems;
}
