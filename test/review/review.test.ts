import { expect, test } from "vitest";
import { fail, inOrder, useTool, useTools } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { APPROVER, CHANNEL, fakeSlack, MEMBER } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { quickProject, startStage } from "../publish/stage.ts";

const ROWS = "export function last(rows) {\n  return rows[rows.length - 1];\n}\nexport function close() {}\n";
const BROKEN = "export function last(rows) {\n  return rows[rows.length];\n}\n";
const FILES = {
  "package.json": '{ "name": "widgets", "version": "2.2.1", "type": "module", "main": "index.js" }\n',
  "index.js": ROWS,
};
const BUG = { path: "index.js", line: 2, quote: "rows[rows.length]", problem: "It reads past the end." };
const submit = (...findings) =>
  useTool("submit_findings", { findings, entry: "Remove `close`", category: "removed", breaking: true });

/** A repository with a pull request from a fork, which removes a public name and brings a bug. */
async function withPull({ script, config, login = "test-writer", files } = {}) {
  const [slack, model] = [await fakeSlack(), script && (await scriptedModel(script))];
  const stage = await startStage([{ channels: [CHANNEL], approvers: [APPROVER], ...config }], {
    env: () => ({ ...slack.env, ...model?.env }),
    project: () => quickProject({ ...FILES, ...files }),
  });
  const head = stage.source.commit("Work", { "index.js": BROKEN });
  stage.hosted.openFork({ title: "fix: simplify last", login });
  await stage.settled();
  const comment = async () => {
    await stage.settled();
    expect(stage.hosted.botComments(101).length).toBeLessThan(2);
    return stage.hosted.botComments(101)[0];
  };
  return { ...stage, slack, model, head, comment };
}

test("nothing is reviewed until someone asks, and then one comment is kept, whoever asks and wherever", async () => {
  const unchanged = { ...BUG, line: 1, quote: "export function last" };
  const { slack, model, hosted, github, head, say, comment } = await withPull({
    script: { "pull-review": inOrder(submit(unchanged), submit(BUG)) },
  });
  expect([await comment(), model.calls]).toEqual([undefined, []]);

  hosted.checkRuns = [
    {
      head_sha: head,
      id: 5,
      name: "unit",
      status: "completed",
      conclusion: "failure",
      app: { slug: "github-actions" },
    },
  ];
  hosted.jobLogs[5] = "not ok 1 - last gives the last row\n##[error]Process completed with exit code 1.\ncleaning up";
  await say("review", "test-writer", 101);
  const [first, second] = model.calls;
  expect(first.documents).toMatchObject({
    Diff: expect.stringContaining("+2|   return rows[rows.length];"),
    "Public API": "Removed: close",
    "Failing checks": expect.stringMatching(/=== unit.*last gives the last row.*exit code 1\.$/s),
  });
  expect(second.results.join()).toContain("index.js:1 is not an added or removed line");
  expect(await comment()).toMatch(
    /\*\*major\*\*.*Remove `close` \(#101\).*API breaks \(1\).*Likely bugs \(1\).*index\.js:2.*past the end.*Failing checks \(1\).*no approval/s,
  );

  const thread = await slack.mention("review #101", { user: MEMBER });
  await slack.shows(/Review of #101.*past the end/s, thread);
  await comment();
  expect(model.calls).toHaveLength(2);
  expect(github.writes().filter((write) => !write.includes("/comments"))).toEqual([]);
});

test("the trigger reviews a writer's pull request, and spends nothing on a stranger's until an approver asks", async () => {
  const { slack, model, hosted, source, say, settled, comment } = await withPull({
    script: { "pull-review": () => submit(BUG) },
    config: { triggers: { review: true } },
    login: "test-stranger",
  });
  expect(await comment()).toMatch(/\*\*minor\*\*.*API breaks.*its author has no write access/s);
  await say("review #101", "test-stranger");
  await slack.shows(/its author has no write access/, await slack.mention("review #101", { user: MEMBER }));
  expect(model.calls).toEqual([]);

  await slack.shows(/past the end/, await slack.mention("review #101"));
  source.commit("More", { "other.js": "" });
  await hosted.pushToFork(101);
  expect(await comment()).toMatch(/at the earlier commit.*its author has no write access/s);
  expect(model.calls).toHaveLength(1);

  hosted.openFork({ title: "fix: the same, by a writer" });
  await settled();
  expect(hosted.botComments(102)).toEqual([expect.stringContaining("past the end")]);
});

test.each([
  ["no model", undefined, /Rules wrote this.*there is no model/],
  ["a failing model", { "pull-review": () => fail(400, "invalid_request_error") }, /Rules wrote this.*ask the model/],
])("with %s, rules give the line, the bump, the break and the missing changeset", async (_, script, label) => {
  const { say, comment } = await withPull({ script, files: { ".changeset/config.json": "{}" } });
  await say("review", "test-writer", 101);
  expect(await comment()).toMatch(/\*\*minor\*\*.*implify last \(#101\).*no changeset.*`close` is removed/s);
  expect(await comment()).toMatch(label);
  expect(await comment()).not.toContain("No likely bug");
});

test("a number that is no pull request gets its cause", async () => {
  const { slack } = await withPull();
  await slack.shows(/acme\/widgets has no pull request #7/, await slack.mention("review #7"));
});

test("the main agent reads a diff, a past release and the changelog section", async () => {
  const repo = "acme/widgets";
  const reading = useTools(
    ["read_diff", { repo, change: "#12" }],
    ["read_diff", { repo, change: "#101" }],
    ["read_release", { repo, tag: "2.2.1" }],
    ["read_proposal", { part: "changelog" }],
    ["read_proposal", { part: "tests" }],
    ["read_release", { repo, change: "#12" }],
  );
  const { slack, model, hosted } = await withPull({
    script: { decide: inOrder(reading, useTool("reply", { text: "Scripted reply." })) },
  });
  hosted.addRelease({ tag_name: "v2.2.1", body: "Rows stay in order." });
  const thread = await slack.mention("prepare");
  await slack.shows(/v2.3.0: ready/, thread);
  await slack.mention("how does this compare with the last one?", { thread });
  const { results } = await until(() => model.callsBy("decide")[1]);
  expect(results).toEqual([
    expect.stringContaining("+export const value = 2;"),
    expect.stringContaining("+  return rows[rows.length];"),
    expect.stringMatching(/Rows stay in order\..*CHANGELOG\.md.*Keep the order of rows/s),
    expect.stringMatching(/^CHANGELOG\.md:\n## \[2\.3\.0\].*CSV/s),
    expect.stringContaining("`test ! -f broken` passed"),
    expect.stringMatching(/#12.*(not|no) .*(release|ship)/),
  ]);
});
