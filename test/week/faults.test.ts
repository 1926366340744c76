import { expect, test } from "vitest";
import { until } from "../helpers/service.ts";
import { kindOf, startStage, strikeEveryWrite } from "../publish/stage.ts";
import { FAILURE, NEWS, RELEASE_WORKFLOW, startTeam, withWorkflow } from "./stage.ts";

/** A project whose candidate is out, and has been followed by a fix. */
function project() {
  const repo = withWorkflow();
  repo.tag("v2.3.0-rc.1");
  repo.commit("fix: keep the last row (#21)");
  return repo;
}

const SETTINGS = { finish: "tag", commentOnShipped: true };

/** Makes every write that follows a release or is not a plain one, and checks that each has happened once. */
async function writeEverything({ hosted, say, merge, settled }, publish, ready = async () => {}) {
  const { git } = hosted;
  const tell = (command) => ready().then(() => say(command));
  const mergeIfAsked = async () => publish === "pull-request" && ready().then(() => merge());
  const subjects = () => git("log", "--no-merges", "--format=%s", "v2.3.0-rc.1..main").replace(/ \(#10\d\)/g, "");
  hosted.closes[13] = [7];

  await tell("promote");
  await tell("approve 1");
  await mergeIfAsked();
  const run = hosted.startWorkflow(RELEASE_WORKFLOW, "v2.3.0");
  await ready().then(() => hosted.endWorkflow(run, FAILURE));
  await settled();
  await tell("rerun");
  const stable = hosted.addRelease({ tag_name: "v2.3.0", body: "Made by CI" });
  await ready().then(() => hosted.endWorkflow(run));
  await until(async () => (await settled()).follow.untold?.length === 0);
  expect([run.run_attempt, stable.body.match(/#\d+/g)]).toEqual([2, ["#12", "#13"]]);
  expect([7, 12, 13, 14].map((issue) => hosted.botComments(issue).length)).toEqual([1, 1, 1, 1]);

  await tell("hotfix #21");
  await tell("approve 1");
  await mergeIfAsked();
  await tell("carry");
  await mergeIfAsked();
  expect(git("tag", "--contains", "v2.3.0")).toBe("v2.3.0\nv2.3.1");
  expect(git("rev-list", "--count", "v2.3.0..2.3.x")).toBe(publish === "direct" ? "2" : "1");

  const patch = hosted.addRelease({ tag_name: "v2.3.1", body: "Notes" });
  hosted.latest = "v2.3.1";
  await tell("withdraw v2.3.1: bad");
  expect((await tell("approve 1")).state).toBe("published");
  await mergeIfAsked();
  expect([hosted.latest, patch.name, patch.body.match(/withdrawn/g)]).toEqual([
    "v2.3.0",
    "v2.3.1 [YANKED]",
    ["withdrawn"],
  ]);
  expect(git("show", "2.3.x:CHANGELOG.md").match(/YANKED/g)).toHaveLength(1);
  expect(
    subjects()
      .split("\n")
      .filter((subject) => /changelog/.test(subject)),
  ).toEqual([
    ...(publish === "direct" ? [expect.stringMatching(/ark v2.3.1 as yanked/)] : []),
    expect.stringMatching(/dd v2.3.1 to the changelog/),
  ]);
  expect(hosted.pulls.map(({ state }) => state).join()).toBe(
    publish === "direct" ? "" : "closed,closed,closed,open,closed",
  );
}

const WRITES = [
  "POST git-receive-pack",
  "POST actions/runs/N/rerun-failed-jobs",
  "PATCH releases/N",
  "POST issues/N/comments",
];
const MODES = [
  ["direct", WRITES],
  ["pull-request", [...WRITES, "POST pulls"]],
];

test.each(MODES)("%s: with a fault before or after every write", { timeout: 400_000 }, async (publish, kinds) => {
  const faults = [
    ["before", "5xx"],
    ["after", "lost reply"],
  ];
  const { github, repos } = await startStage(
    faults.map(() => ({ ...SETTINGS, publish })),
    { project },
  );
  const struck = strikeEveryWrite(github, faults);
  // A commit for a branch's tip is made anew at each try, so a push is known by what it is to replace.
  const strike = github.intercept;
  github.intercept = (call) => {
    const ref = call.refs?.split(" ")[1];
    const { hosted } = repos.find((repo) => call.path.includes(`${repo.hosted.name}.git/`)) ?? {};
    return strike(ref ? { ...call, refs: `${ref} ${hosted.git("for-each-ref", ref)}` } : call);
  };
  await Promise.all(repos.map((repo) => writeEverything(repo, publish)));
  for (const each of struck) expect([...each.values()]).toEqual(expect.arrayContaining(kinds));
});

test.each(MODES)("%s: killed as each write lands", { timeout: 400_000 }, async (publish, kinds) => {
  const stage = await startStage([{ ...SETTINGS, publish }], { project });
  const { github, kill: fault, restarted } = stage;
  const killed = new Map();
  github.intercept = (call) => {
    const write = `${call.path} ${call.refs ?? JSON.stringify(call.body)}`;
    // The run's own comment is no new kind of write. Git outlives the service, and sends its push once more.
    if (!call.write || call.body?.body?.startsWith("<!-- slipway:run") || killed.has(write)) return null;
    killed.set(write, kindOf(call));
    return { when: "after", fault };
  };
  await writeEverything(stage, publish, restarted);
  expect(new Set(killed.values())).toEqual(new Set(kinds));
});

test("an announcement and its recall are each posted once, through an outage, a lost reply and a kill", async () => {
  const channels = [NEWS, "C0LOST", "C0KILLED"];
  const { slack, service, propose, press, news } = await startTeam({ announce: channels });
  const struck = new Set();
  let restarting;
  slack.fault = (method, { channel, text }) => {
    if (method !== "chat.postMessage" || !channels.includes(channel) || struck.has(channel + text)) return null;
    struck.add(channel + text);
    if (channel === "C0KILLED") restarting = service.kill().then(service.start);
    return channel === NEWS ? "down" : "lost";
  };
  const told = async (times) => {
    await until(() => channels.every((channel) => news(channel).length >= times));
    await restarting;
  };
  await press((await propose("prepare")).card, "approve", /is published/);
  await told(1);
  await press((await propose("withdraw v2.3.0: bad")).card, "approve", /is withdrawn. The tag stays/);
  await told(2);
  await propose("prepare patch");
  const both = [expect.stringContaining("is out"), expect.stringContaining("is withdrawn")];
  expect([struck.size, ...channels.map((channel) => news(channel))]).toEqual([6, both, both, both]);
});
