import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../helpers/service.ts";
import { expectOneRelease, startStage } from "./stage.ts";

const DIRECT = { publish: "direct" };

function report({ hosted }, conclusion) {
  hosted.requiredByProtection.main = ["test"];
  const check = { id: hosted.nextId(), name: "test", head_sha: hosted.git("rev-parse", "main"), html_url: null };
  hosted.checkRuns.push({ ...check, status: "completed", conclusion, app: { id: 1, slug: "some-ci" } });
  return hosted.checkRuns.at(-1);
}

test("a cancel stops an approval that is still waiting its turn", async () => {
  const { github, hosted, say, settled } = await startStage([DIRECT]);
  await say("prepare");
  github.intercept = async () => {
    github.intercept = null;
    await hosted.say(1, "test-approver", "/slipway approve 1");
    await hosted.say(1, "test-approver", "/slipway cancel");
  };
  await say("refresh");
  expect((await settled()).state).toBe("cancelled");
  expect([hosted.git("tag"), hosted.releases]).toEqual(["v2.2.1", []]);
});

test.each([
  ["v3.0.0", "direct"],
  ["v2.2.2", "pull-request"],
])("after someone has tagged %s, nothing goes out in %s mode", async (tag, publish) => {
  const { hosted, say } = await startStage([{ publish }]);
  await say("prepare");
  hosted.git("tag", tag, "main~1");
  const { state, failure } = await say("approve 1");
  expect([state, failure.problem]).toEqual(["stalled", expect.stringContaining(`${tag} was tagged after`)]);
  expect([hosted.git("tag", "-l", "v2.3.0"), hosted.pulls]).toEqual(["", []]);
});

test("when someone has released it all, Refresh makes no empty release of the next major", async () => {
  const { hosted, say } = await startStage([DIRECT]);
  await say("prepare major");
  hosted.git("tag", "v3.0.0", "main");
  expect((await say("refresh")).state).toBe("nothing_to_release");
});

test.each([
  [1, 2],
  [2, 1],
])("whichever of issues %d and %d is approved first, Latest is the higher version", async (...order) => {
  const { hosted, say, commit } = await startStage([DIRECT]);
  await hosted.push("v2.2.1:refs/heads/2.2.x");
  await commit("fix: mend the old line", undefined, "2.2.x");
  await say("prepare");
  await say("prepare from 2.2.x", "test-approver", 2);
  for (const issue of order) await say("approve 1", "test-approver", issue);
  expect(hosted.releases.map(({ tag_name, draft }) => !draft && tag_name).sort()).toEqual(["v2.2.2", "v2.3.0"]);
  expect(hosted.latest).toBe("v2.3.0");
});

test("a check that has turned red is noticed by an approval, a refresh and its own webhook", async () => {
  const { repos } = await startStage([DIRECT, DIRECT, DIRECT]);
  const notice = [
    ({ say }) => say("approve 1"),
    ({ say }) => say("refresh"),
    ({ hosted, settled }, check_run) =>
      hosted.announce("check_run", "ci", { action: "completed", check_run }).then(settled),
  ];
  for (const [index, repo] of repos.entries()) {
    report(repo, "success");
    expect((await repo.say("prepare")).proposal.verdict).toBe("ready");
    const view = await notice[index](repo, report(repo, "failure"));
    expect(view).toMatchObject({ state: "proposed", approval: null, proposal: { revision: 2, verdict: "blocked" } });
    expect(repo.hosted.git("tag")).toBe("v2.2.1");
  }
  expectOneRelease(repos[0].hosted, await repos[0].say("approve 2 it is known"));
});

test("a push that landed unheard is found by Refresh, which finishes the release", async () => {
  const { hosted, say } = await startStage([DIRECT]);
  await say("prepare");
  const away = `${hosted.dir}.away`;
  const hook = `#!/bin/sh\n[ "$1" = committed ] || exit 0\nrm "$0"; mv '${hosted.dir}' '${away}'; kill -9 $PPID\n`;
  writeFileSync(join(hosted.dir, "hooks/reference-transaction"), hook, { mode: 0o755 });
  hosted.announcePushes = () => {};
  expect(await say("approve 1")).toMatchObject({ state: "stalled", publication: { done: [] } });
  renameSync(away, hosted.dir);
  expectOneRelease(hosted, await say("refresh"));
});

test("a list of releases that lags, and a proxy's page in place of a reply, publish nothing twice or falsely", async () => {
  const { github, hosted, say } = await startStage([DIRECT]);
  hosted.releaseListLag = 100;
  const page = (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Sign in</p>");
  github.intercept = ({ method, path }) =>
    method === "PATCH" && /releases/.test(path) && { when: "before", fault: page };
  await say("prepare");
  expect((await say("approve 1")).state).toBe("stalled");
  github.intercept = null;
  expectOneRelease(hosted, await say("retry"));
});

test("a commit behind the branch's tip is refused before any pull request, and `from` a release is asked about", async () => {
  const { hosted, say, commit } = await startStage([{}]);
  hosted.git("tag", "v2.3.0-rc.1", "main");
  await commit("feat: later work (#20)");
  expect((await say("prepare 2.3.0 from v2.3.0-rc.1")).failure.problem).toMatch(/is not the tip of the default branch/);
  for (const [issue, words] of [
    [2, "prepare from v2.2.1"],
    [3, "prepare 2.2.2 from v2.2.1"],
  ]) {
    const { state, replies } = await say(words, "test-approver", issue);
    expect([state, replies]).toEqual(["answered", [expect.stringMatching(/Which do you mean.*since v2.2.1/s)]]);
  }
  expect(hosted.pulls).toEqual([]);
});

test("a run that is still queued can be cancelled from its issue", async () => {
  const { github, hosted, settled, runs } = await startStage([DIRECT]);
  let go;
  const held = new Promise((resolve) => (go = resolve));
  github.intercept = ({ path }) => path.includes("collaborators") && held;
  await hosted.say(1, "test-writer", "/slipway prepare");
  await until(() => github.calls.some(({ path }) => path.includes("collaborators")));
  await hosted.say(1, "test-approver", "/slipway cancel");
  go();
  expect([(await settled()).state, (await runs()).length]).toEqual(["cancelled", 1]);
});
