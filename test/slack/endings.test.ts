import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { startGitHub } from "../fakes/github.ts";
import { startBot } from "../helpers/bot.ts";
import { expectSameAfterAnyKill } from "../helpers/resume.ts";
import { until } from "../helpers/service.ts";
import { quickProject } from "../publish/stage.ts";

/** Resumes and replays a run's log, and expects the proposal that it ended with. */
async function expectSameInReplay(service, id) {
  const file = join(service.dir, "run.jsonl");
  const events = await until(async () => {
    const events = await service.events(id);
    const count = (wanted) => events.filter(({ type }) => type === wanted).length;
    return count("input") === count("handled") && events;
  });
  await expectSameAfterAnyKill(id, events);
  writeFileSync(file, (await service.cli("runs", "export", id)).stdout);
  const { revision, documents } = events.findLast(({ type }) => type === "proposal").data;
  const replayed = await service.cli("replay", file, "--json");
  expect(replayed.stderr).not.toMatch(/differ|stops/);
  expect(replayed.json).toMatchObject({ revision, notes: { markdown: documents[0].notes.markdown } });
}

test("a request that cannot be met is answered, and another channel's repository is refused by name", async () => {
  const { slack, say } = await startBot({ repo: quickProject() });
  const thread = await slack.mention("what's unreleased in acme/secret?");
  await slack.shows(/This channel has no repository acme\/secret/, thread);
  await say(thread, "prepare acme/secret v2.3", /This channel has no repository acme\/secret/);
  await say(thread, "retry", /This thread has no release to go on with/);
  await say(thread, "approve revision 1", /No words can approve/);
});

test("a question during a run says that it waits, and that cancel dropped it", async () => {
  const { slack, model, say } = await startBot({
    repo: quickProject(),
    script: { notes: () => new Promise(() => {}) },
  });
  const thread = await slack.mention("prepare");
  await until(() => model.callsBy("notes")[0]);
  await say(thread, "memory", /Queued: I will read this when/);
  await slack.mention("cancel", { thread });
  await slack.shows(/: cancelled/, thread);
  await slack.shows(/^Cancelled\.$/, thread);
  expect(slack.answers(thread)).toHaveLength(2);
});

test("Refresh lets a model that failed try again, without running the tests again", async () => {
  let down = true;
  const all = (call, good) => (down ? { ...useTool("none", {}), stop_reason: "refusal" } : good(call));
  const { slack, service, propose, say } = await startBot({ repo: quickProject(), script: { all } });
  const { thread, card } = await propose();
  expect(slack.textOf(card)).toContain("Release notes, by rules");
  down = false;
  await slack.click(card, "refresh");
  const text = slack.textOf(await slack.shows(/New in revision 2/, thread));
  expect(text).toMatch(/Scripted summary.*Release notes, by the model/s);
  expect(await slack.read(card, "changelog")).toContain("CHANGELOG.md, by the model");
  expect(text).not.toContain("Rules");
  await say(thread, "prepare", /Nothing has arrived since revision 2/);
  await say(thread, "prepare 3.0", /Revision 3/);

  const [{ id }] = await service.runs();
  const tested = (await service.events(id)).filter(({ key }) => key.endsWith("/tests/where"));
  expect(tested.map(({ key }) => key)).toEqual(["1/tests/where"]);
  await expectSameInReplay(service, id);
});

test("a revision that is refused leaves the proposal and its request in force", async () => {
  const repo = quickProject();
  repo.git("branch", "stable", "HEAD~1");
  repo.git("checkout", "-q", "-b", "misspelt");
  repo.commit("fix: settings (#20)", { ".github/slipway.yml": "tets: {}\n" });
  repo.git("checkout", "-q", "main");
  const { slack, service, propose, say } = await startBot({ repo });
  const { thread, card } = await propose();
  const [{ id }] = await service.runs();
  const other = await propose("prepare 2.2.2 from stable");

  await say(thread, "prepare 4.0 from misspelt", /tets/);
  await say(thread, "prepare from stable", /already under way/);
  await say(thread, "refresh", /Nothing has arrived since revision 1/);
  expect(slack.textOf(card)).toContain("v2.3.0: ready");

  // A thread that moves to another branch frees the one that it left.
  await slack.click(other.card, "cancel");
  await slack.shows(/: cancelled/, other.thread);
  await say(thread, "prepare from stable", /Revision 2/);
  await propose();
  await expectSameInReplay(service, id);
});

test("`github: false` keeps a repository on disk away from GitHub", async () => {
  const github = await startGitHub();
  const { slack, propose, remote } = await startBot({
    repo: quickProject(),
    config: { github: false },
    env: github.env,
  });
  const { thread, card } = await propose();
  await slack.click(card, "approve");
  await slack.shows(/v2\.3\.0: published/, thread);
  expect([remote("tag"), github.writes()]).toEqual(["v2.2.1\nv2.3.0", []]);
});

test("a failure, and a retry after a cancel, end the same wherever a kill falls", async () => {
  const { slack, service, say } = await startBot({ repo: quickProject() });
  const thread = await slack.mention("prepare 1.0");
  await slack.shows(/: failed/, thread);
  await say(thread, "prepare", /v2\.3\.0: ready/);
  await slack.mention("cancel", { thread });
  await slack.shows(/: cancelled/, thread);
  await slack.mention("retry", { thread });
  await slack.shows(/New in revision 2/, thread);
  await expectSameInReplay(service, (await service.runs())[0].id);
});
