import { expect, test } from "vitest";
import { expectOneRelease, FAULTS, kindOf, startStage, strikeEveryWrite } from "./stage.ts";

const COMMON = [
  "POST issues/N/comments",
  "PATCH issues/comments/N",
  "POST git-receive-pack",
  "POST releases",
  "PATCH releases/N",
];

test.each([
  ["direct", COMMON],
  ["pull-request", [...COMMON, "POST pulls", "PATCH pulls/N"]],
])(
  "%s: with a fault before or after every write, there is one commit, one tag and one release",
  async (publish, kinds) => {
    const { github, repos } = await startStage(FAULTS.map(() => ({ publish })));
    const struck = strikeEveryWrite(github, FAULTS);

    await Promise.all(
      repos.map(async ({ hosted, say, merge }, i) => {
        await say("prepare");
        let view = await say("approve 1");
        if (publish === "pull-request") {
          await say("prepare 2.4.0");
          view = await merge();
        }
        expectOneRelease(hosted, view);
        expect(hosted.pulls).toHaveLength(publish === "direct" ? 0 : 1);
        expect(hosted.botComments(1)).toEqual([expect.stringContaining("**State:** published")]);
        expect(new Set(struck[i].values())).toEqual(new Set(kinds));
      }),
    );
  },
);

test("killed as each write lands, a restart makes none of them twice", async () => {
  const { github, hosted, kill: fault, restarted, say, settled } = await startStage([{}]);
  await say("prepare");
  const killedAt = [];
  let lastPush;
  github.intercept = (call) => {
    // Git outlives the service, and sends its push once more when the connection breaks.
    if (!call.write || call.path.includes("comments") || (call.refs && call.refs === lastPush)) return null;
    lastPush = call.refs;
    killedAt.push(kindOf(call));
    return { when: "after", fault };
  };
  await say("approve 1");
  await restarted();
  await hosted.merge(101, "test-writer");
  expectOneRelease(hosted, await settled());
  expect(killedAt).toEqual([
    "POST git-receive-pack",
    "POST pulls",
    "POST git-receive-pack",
    "POST releases",
    "PATCH releases/N",
  ]);
});

test("a write of a superseded worker that lands twice leaves one draft, one pull request and one comment", async () => {
  const { github, hosted, say, merge } = await startStage([{}]);
  github.intercept = ({ method, path, body }) => {
    const twin = {
      releases: () => hosted.addRelease(body),
      comments: () => hosted.addComment(Number(path.split("/").at(-2)), "test-bot", body.body),
      pulls: () => hosted.openPull(body),
    }[path.split("/").at(-1)];
    if (method !== "POST" || !twin) return null;
    const answer = (response) =>
      response.writeHead(201, { "content-type": "application/json" }).end(JSON.stringify(twin()));
    return { when: "after", fault: answer };
  };
  await say("prepare");
  await say("approve 1");
  expect(hosted.pulls.map(({ state }) => state)).toEqual(["open", "closed"]);
  hosted.pulls.pop();
  expectOneRelease(hosted, await merge());
  expect([hosted.botComments(1).length, hosted.botComments(101).length]).toEqual([1, 1]);
});
