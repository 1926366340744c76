import { expect, test } from "vitest";
import { startTeam } from "./stage.ts";

const labels = ({ blocks }) =>
  blocks.filter(({ type }) => type === "actions").flatMap(({ elements }) => elements.map(({ text }) => text.text));

test("a release that is asked for in Chinese is in Chinese to its end, and its notes stay the project's", async () => {
  const { slack, hosted, ask, press } = await startTeam();
  const { thread_ts: thread } = await ask("准备发 v2.3", /已就绪，等待批准/);
  const card = await slack.shows(/v2.3.0：就绪.*\*结论\* 就绪.*依据：Slipway 运行的测试/s);
  expect(labels(card)).toEqual(["批准", "编辑说明", "刷新", "取消", "完整说明", "更新日志", "差异", "未列出", "详情"]);
  expect(await slack.read(card, "left-out")).toMatch(/#14.*持续集成/);
  await ask("状态", /待批准（运行 \w+）。修订 1 就绪/, { thread });
  await ask("为什么没有 #14？", /未列出：持续集成/, { thread });
  await ask("去掉 #13", /代码仍会发布/, { thread });
  await press(await slack.shows(/修订 2 的变化/), "approve", /已发布。/);
  expect(hosted.releases[0].body).toMatch(/^## Features\n[\n -~]+$/);
  await ask("转正", /没有等待转正的预发布版/);
  await ask("help", /I prepare releases/);
});

test("the `language` setting serves commands that are typed in English, in Slack and on GitHub", async () => {
  const { slack, hosted, ask, say } = await startTeam({ language: "zh" });
  await ask("help", /我负责准备发布/);
  await ask("unreleased", /2 项变更待发布/);
  await say("prepare");
  await slack.shows(/v2.3.0：就绪/);
  expect(hosted.botComments(1)).toEqual([expect.stringContaining("用 `/slipway approve 1` 批准此修订")]);
});
