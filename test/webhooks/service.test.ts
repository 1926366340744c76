import { join } from "node:path";
import { expect, test } from "vitest";
import { startGitHub } from "../fakes/github.ts";
import { sendJson } from "../fakes/http.ts";
import { ROOT, slipway } from "../helpers/cli.ts";
import { until } from "../helpers/service.ts";
import { quickProject, startStage } from "../publish/stage.ts";

const checkRun = (head_sha, conclusion) => ({
  head_sha,
  id: 1,
  name: "unit",
  status: conclusion ? "completed" : "in_progress",
  conclusion,
  html_url: "https://ci.example/1",
});
const finish = (hosted, head_sha) =>
  hosted.announce("check_suite", "ci[bot]", { action: "completed", check_suite: { head_sha } });

test("without Slack, a pushed tag is offered in an issue, and approved there", async () => {
  const { hosted, source, say, settled } = await startStage([{}]);
  source.git("tag", "-m", "By hand", "v2.3.0");
  await hosted.push("v2.3.0");
  const { proposal } = await settled();
  expect(hosted.issues).toMatchObject([{ number: 101, title: "Release v2.3.0" }]);
  expect(hosted.botComments(101)).toEqual([expect.stringMatching(/`\/slipway approve 1`[\s\S]*CSV/)]);
  const refs = hosted.git("for-each-ref");

  expect((await say("approve 1", "test-approver", 101)).state).toBe("published");
  expect(hosted.releases).toMatchObject([
    { tag_name: "v2.3.0", draft: false, body: proposal.documents[0].notes.markdown },
  ]);
  expect([hosted.git("for-each-ref"), hosted.issues.length]).toEqual([refs, 1]);
});

test("a package's tag gets that package's notes, and no release once the tag is deleted", async () => {
  const { hosted, source, say, commit, settled } = await startStage([{}]);
  await commit("feat: add the ui", { "packages/ui/package.json": '{"name": "ui", "version": "1.0.0"}' });
  source.tag("ui@1.0.0");
  await hosted.push("ui@1.0.0");
  const { release } = (await settled()).proposal;
  expect([release.path, release.tag, release.changes.length]).toEqual(["packages/ui", "ui@1.0.0", 1]);
  await hosted.push(":ui@1.0.0");
  expect((await say("approve 1", "test-approver", 101)).failure.code).toBe("tag_differs");
  expect(hosted.releases).toEqual([]);
});

test("a run that waits for checks goes on as soon as they finish", async () => {
  const { hosted, runs, settled } = await startStage([{}]);
  const sha = hosted.git("rev-parse", "main");
  hosted.checkRuns = [checkRun(sha, null)];
  await hosted.say(1, "test-writer", "/slipway prepare");
  await until(() => hosted.botComments(1).length > 0);
  const [{ id }] = await until(async () => (await runs())[0].state === "waiting_for_checks" && runs());
  hosted.checkRuns = [checkRun(sha, "success")];
  expect((await finish(hosted, sha)).status).toBe(202);
  const { events, ...view } = await settled();
  expect(view).toMatchObject({ id, state: "proposed", proposal: { verdict: "ready" } });
  const [paused, resumed] = ["pause-1", "poll-2"].map((key) => events.find((event) => event.key.endsWith(key)));
  expect(resumed.data.startedAt).toBeLessThan(paused.data.result);
});

test("a wait for checks outlasts a kill and a failure of GitHub's, and an approval sent meanwhile publishes nothing", async () => {
  const { github, service, store, listen, hosted, runs, settled } = await startStage([{ publish: "direct" }]);
  const sha = hosted.git("rev-parse", "main");
  hosted.checkRuns = [checkRun(sha, null)];
  await hosted.say(1, "test-writer", "/slipway prepare");
  const [{ id }] = await until(async () => (await runs())[0].state === "waiting_for_checks" && runs());
  const pauses = async () => (await store.events(id)).filter(({ key }) => /pause-\d+$/.test(key)).length;
  await until(pauses);
  await service.kill();
  const refuse = (response) => sendJson(response, 403, { message: "Resource not accessible" });
  github.intercept = ({ path }) => (path.endsWith("/check-runs") ? { when: "before", fault: refuse } : null);
  await service.start();
  listen();
  await hosted.say(1, "test-approver", "/slipway approve 1");
  await until(async () => (await pauses()) > 1);

  github.intercept = null;
  hosted.checkRuns = [checkRun(sha, "success")];
  await finish(hosted, sha);
  const view = await settled();
  expect(view).toMatchObject({ state: "proposed", approval: null, proposal: { verdict: "ready" } });
  expect(view.replies).toEqual([expect.stringContaining("came before revision 1 was written")]);
  expect(hosted.git("tag")).toBe("v2.2.1");
});

test("cancel ends the wait for the checks of a merge that is proposed again", async () => {
  const { hosted, runs, say, commit } = await startStage([{ triggers: { push: false } }]);
  await say("prepare");
  await say("approve 1");
  await commit("fix: trim cells (#16)", { "cells.js": "" });
  hosted.requiredByProtection.main = ["build"];
  await hosted.merge(101, "test-approver");
  await until(async () => (await runs())[0].state === "waiting_for_checks");
  expect(await say("cancel")).toMatchObject({ state: "cancelled", proposal: { revision: 1 } });
  expect(hosted.git("tag")).toBe("v2.2.1");
});

test("a preview is one comment, edited as the pull request and its checks change, and runs no test", async () => {
  const { github, hosted, commit, settled } = await startStage([{ triggers: { preview: true } }]);
  await hosted.push("main:refs/heads/topic");
  const sha = await commit("Work", undefined, "topic");
  const pull = hosted.openPull({ head: "topic", title: "feat: export for @everyone" });
  await settled();
  expect(hosted.botComments(101)).toEqual([
    expect.stringMatching(/\*\*minor\*\*.*\*\*Added\*\*:\n\n- .xport for `@everyone` \(#101\)$/),
  ]);

  const refuse = (response) => sendJson(response, 403, { message: "Resource not accessible" });
  github.intercept = ({ path }) => (path.endsWith("/check-runs") ? { when: "before", fault: refuse } : null);
  await hosted.announcePull("edited", Object.assign(pull, { title: "fix!: export less" }));
  expect((await settled()).replies.at(-1)).toContain("Its checks could not be read");
  github.intercept = null;
  hosted.checkRuns = [checkRun(sha, "failure")];
  await finish(hosted, sha);
  const { events } = await settled();
  expect(hosted.botComments(101)).toEqual([
    expect.stringMatching(/\*\*major\*\*[\s\S]*Failing checks \(1\):\n\n- \[unit\]/),
  ]);
  expect(events.filter(({ key }) => key.includes("/tests/"))).toEqual([]);
});

test("strangers' commands, however many, make one comment and no proposal", async () => {
  const { hosted, say, runs } = await startStage([{}]);
  for (const command of ["prepare", "approve 1", "cancel"]) await say(command, "test-stranger");
  expect(hosted.botComments(1)).toEqual([expect.stringMatching(/needs write access[\s\S]*may not approve/)]);
  expect(await runs()).toMatchObject([{ state: "answered" }]);
  expect((await say("dance", "test-writer")).replies.at(-1)).toContain("`/slipway prepare");
});

test.each([
  ["comment", /v2.3.0: ready[\s\S]*CSV/],
  ["tag", /Drafts the notes of v2.2.1[\s\S]*v2.2.1: ready/],
  ["pull-request", /minor[\s\S]*xport widgets as CSV/],
])("replaying examples/webhook-%s.json says what would happen, and writes nothing", async (name, said) => {
  const github = await startGitHub();
  const source = quickProject();
  const hosted = github.host("acme/widgets", source);
  source.git("remote", "set-url", "origin", `${hosted.webUrl}.git`);
  const { stdout, stderr } = await slipway(
    ["replay", join(ROOT, `examples/webhook-${name}.json`), "--repo", source.dir],
    { env: github.env },
  );
  expect(stdout, stderr).toMatch(said);
  expect(github.writes()).toEqual([]);
});
