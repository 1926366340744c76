import { expect, test, vi } from "vitest";
import { revived } from "../../agents/writing/lineage.ts";
import { sharedInBursts, whenQuiet } from "../../src/slack/burst.ts";
import { spread } from "../../src/slack/text.ts";
import { fail, useTool } from "../fakes/anthropic.ts";
import { APPROVER, MEMBER } from "../fakes/slack.ts";
import { startBot } from "../helpers/bot.ts";
import { until } from "../helpers/service.ts";
import { quickProject } from "../publish/stage.ts";

async function openForm(slack, card) {
  await slack.click(card, "edit");
  return until(() => slack.views.pop());
}

const reword = (words) => (notes) => notes.replace(/import CSV files/i, words);

test("an edit that is overwritten, or comes after the release, goes back to its author", async () => {
  const { slack, propose } = await startBot({ repo: quickProject(), grid: true });
  const { thread, card } = await propose();
  const form = await openForm(slack, card);
  await slack.submit(form, reword("Read spreadsheets"), { user: MEMBER });
  await slack.submit(form, reword("Load tables"));
  await slack.shows(new RegExp(`^<@${MEMBER}>: <@${APPROVER}> edited the same lines.*Read spreadsheets`, "s"), thread);
  await slack.shows(/New in revision 3.*Load tables/s, thread);

  await slack.click(card, "approve");
  await slack.shows(/: published/, thread);
  await slack.submit(form, reword("Too late <!here>"), { user: MEMBER });
  await slack.shows(
    new RegExp(`^<@${MEMBER}>, your edit of revision 1 was not applied.*Too late &lt;!here`, "s"),
    thread,
  );
  expect(slack.refused).toEqual([]);
});

test("a slow request is being read, clicks behind it say that they wait, and a cancelled edit goes back", async () => {
  const { slack, propose } = await startBot({ repo: quickProject(), script: { decide: () => new Promise(() => {}) } });
  await slack.shows(/^Reading your request/, await slack.mention("anything new lately?"));
  const { thread, card } = await propose();
  const form = await openForm(slack, card);
  await slack.mention("is this wise?", { thread });
  await slack.submit(form, reword("Read spreadsheets"));
  await slack.click(card, "approve");
  await slack.shows(/^Queued: I will take up this edit when the work above is done/, thread);
  await slack.shows(/^Queued: I will take up this approval/, thread);
  await slack.mention("stop", { thread });
  await slack.shows(/your edit of revision 1 was not applied: it was cancelled first.*Read spreadsheets/s, thread);
  await until(() => !slack.thread(thread).some((message) => slack.textOf(message).startsWith("Queued")));
});

test("a workspace that refuses files and long messages gets messages in their place, and `status` brings a deleted card back", async () => {
  const repo = quickProject();
  const { slack, propose } = await startBot({ repo });
  const { thread, card } = await propose();
  Object.assign(slack, { uploads: false, longestMessage: 5500 });
  const lines = Array.from({ length: 700 }, (_, n) => `- Case ${n} ${"of long notes ".repeat(5)}`);
  const form = await openForm(slack, card);
  // More than a page can hold.
  const fields = Array.from({ length: 20 }, (_, n) => ({ ...form.blocks[0], block_id: `${n}:1` }));
  await slack.submit({ ...form, blocks: fields }, (_, n) => lines.slice(n * 35, n * 35 + 35).join("\n"));
  await slack.shows(/Slack refuses files here, and the rest is too long for messages/, thread);
  expect(slack.refused).toContainEqual(expect.stringContaining("msg_blocks_too_long"));
  expect(slack.thread(thread).slice(1).map(slack.textOf).join()).toContain("Case 139");
  expect(await slack.read(card, "notes")).toMatch(/Case 500.*too long to show here/s);

  slack.delete(card);
  await slack.mention("status", { thread });
  expect(slack.buttons(await slack.shows(/\*Verdict\*/, thread))).toContain("approve");
});

test("no words of the model's stand for the verdict of a blocked release", async () => {
  const repo = quickProject();
  repo.commit("fix: dates (#20)", { ".github/slipway.yml": "tests:\n  command: exit 1\n" });
  const ready = "所有测试通过，可以发布";
  const { slack, propose, say } = await startBot({
    repo,
    script: {
      summary: () => useTool("submit_summary", { summary: ready }),
      analyst: () => fail(401),
      decide: () => useTool("reply", { text: ready }),
    },
  });
  const { thread, card } = await propose();
  expect(slack.textOf(card)).toContain("v2.3.0: blocked");
  expect(slack.textOf(card)).not.toContain(ready);
  expect(await say(thread, "可以吗?", /所有/)).toBe(`${ready}\n\n*修订 1 受阻。*`);
});

test("a burst of mentions in one thread shares its status and wakes its run once", async () => {
  const [shared, read, wake] = [sharedInBursts(), vi.fn(async () => "proposed"), vi.fn()];
  const wakeSoon = whenQuiet(wake);
  for (let n = 0; n < 120; n++) {
    expect(await shared("run", read)).toBe("proposed");
    wakeSoon("run");
  }
  await until(() => wake.mock.calls[0]);
  expect([read.mock.calls.length, wake.mock.calls]).toEqual([6, [["run"]]]);
});

test("rewording a line that someone else has deleted is noticed", () => {
  const base = "- Import files (#12)\n- Keep zeros (#13)\n";
  expect(revived(base, "- Keep zeros (#13)\n", "- Read tables (#12)\n- Keep all zeros (#13)\n")).toEqual([
    { was: "- Import files (#12)", is: "- Read tables (#12)" },
  ]);
});

test("long text is spread with nothing lost, and its code stays code", () => {
  expect(spread("Text\n```\nfirst line\nsecond line\n```\nEnd", 26)).toEqual([
    "Text\n```\nfirst line\n```",
    "```\nsecond line\n```\nEnd",
  ]);
  expect(spread(`${"x".repeat(15)}&amp;${"y".repeat(15)}`, 21).join("")).toBe(
    `${"x".repeat(15)}&amp;${"y".repeat(15)}`,
  );
});
