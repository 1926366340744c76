import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { APPROVER, MEMBER } from "../fakes/slack.ts";
import { startBot } from "../helpers/bot.ts";
import { createProject, passingTest } from "../helpers/project.ts";
import { tempDir } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";

/** A project whose tests append their process id to a file, and then wait for `waitMs`. */
function countingProject(waitMs = 0) {
  const file = join(tempDir(), "test-runs");
  const body = `require("node:fs").appendFileSync(${JSON.stringify(file)}, process.pid + "\\n"); await new Promise((r) => setTimeout(r, ${waitMs}));`;
  const repo = createProject({ files: { "test/count.test.js": passingTest("counts", body) } });
  return { repo, pids: () => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").map(Number) : []) };
}

test("with no model it still answers, drops, renumbers and refuses, and runs the tests once", async () => {
  const { repo, pids } = countingProject();
  repo.commit("feat!: remove the XML importer (#15)");
  const { slack, propose, say, remote } = await startBot({ repo });
  const { thread, card } = await propose();

  expect(await say(thread, "why is #14 left out?", /#14/)).toContain("is left out: ");
  expect(await say(thread, "which release shipped #12?", /#12/)).toContain("in no release yet");
  expect(await say(thread, "status", /proposed/)).toContain("Revision 1 is ready");
  expect(await say(thread, "help", /prepare v2\.3/)).toContain("acme/widgets");
  await say(thread, "approve", /No words can approve/);
  await say(thread, "drop #15", /#15 is a breaking change/);
  await say(thread, "make it 1.0", /1\.0\.0/);
  expect(slack.textOf(card)).toContain("v3.0.0: ready");

  await say(thread, "drop #13", /Revision 2/);
  await say(thread, "make it 4.0", /Revision 3/);
  const text = slack.textOf(await slack.shows(/v4\.0\.0: ready/, thread));
  expect(text).toContain("Version: 3.0.0 → 4.0.0");
  expect(await slack.read(card, "left-out")).toMatch(/Left out: 2 changes.*#13/s);
  expect(await slack.read(card, "notes")).not.toContain("#13");
  expect([pids().length, remote("tag")]).toEqual([1, "v2.2.1"]);
});

test("a revision runs only the writer that it concerns, from that writer's own history", async () => {
  const decide = () => useTool("revise", { notes: "lead with the leading zeros" });
  const { slack, model, propose, say } = await startBot({ script: { decide } });
  const { thread } = await propose();
  await say(thread, "lead with the leading zeros", /Revision 2/);
  await slack.shows(/New in revision 2.*Revised: Scripted: keep leading zeros/is, thread);

  const [first, second] = model.callsBy("notes");
  expect(second.body.messages[0]).toEqual(first.body.messages[0]);
  expect(["notes", "changelog", "summary"].map((role) => model.callsBy(role).length)).toEqual([2, 1, 1]);
});

test("Refresh writes only the new changes, and keeps the wording and the edits by hand", async () => {
  const { repo, slack, model, propose } = await startBot({ script: {} });
  const { thread, card } = await propose();
  await slack.click(card, "edit", { user: MEMBER });
  await slack.submit(await until(() => slack.views[0]), (notes) => `Written by hand.\n\n${notes}`, { user: MEMBER });
  await slack.shows(/edited by hand.*Written by hand/s, thread);
  await slack.click(card, "refresh");
  await slack.shows(/Nothing has arrived since revision 2/, thread);

  repo.commit("fix: trim cells (#16)");
  repo.git("push", "-q", "origin", "main");
  await slack.click(card, "refresh");
  const text = slack.textOf(await slack.shows(/Arrived: #16/, thread));
  expect(text).toMatch(/Written by hand.*Scripted: import CSV files.*Scripted: trim cells/is);
  expect(model.callsBy("notes")[1].documents.Changes).not.toContain("#12");
});

test("cancel stops the model calls and the tests in flight, and retry starts again", async () => {
  const { repo, pids } = countingProject(600_000);
  const { slack, model, say } = await startBot({ repo, script: { notes: () => new Promise(() => {}) } });
  const thread = await slack.mention("prepare");
  await until(() => pids()[0] && model.callsBy("notes")[0]);
  expect(await say(thread, "status", /preparing/)).toContain("Release notes");

  await slack.mention("cancel", { thread });
  await slack.shows(/: cancelled/, thread);
  expect(model.callsBy("notes")[0].abandoned).toBe(true);
  await until(() => !existsSync(`/proc/${pids()[0]}/cwd`));

  await slack.mention("retry", { thread });
  await until(() => pids().length === 2);
});

test("asking again for a release that is under way points to its thread, until that is cancelled", async () => {
  const { slack, propose } = await startBot();
  const { thread, card } = await propose();
  const second = await slack.mention("prepare v2.3");
  const pointer = await slack.shows(/already under way/, second);
  expect(slack.textOf(pointer)).toContain(`/p${thread.replace(".", "")}|its thread>`);
  expect(slack.thread(second)).toHaveLength(1);

  await slack.click(card, "cancel");
  await slack.shows(/: cancelled/, thread);
  await propose();
});

test("only an approver stores a rule, in their own words, and the rules can be listed and forgotten", async () => {
  const decide = (call) =>
    useTool("remember", { repo: "acme/widgets", rule: call.results[0] ? "thank QA" : "be grateful" });
  const { slack, say } = await startBot({ script: { decide } });
  const thread = await slack.mention("remember: we say project", { user: MEMBER });
  await slack.shows(/Only an approver/, thread);
  await say(thread, "remember until 2020-01-01: too late", /not a day to come/);
  await say(thread, "remember until 2099-01-31: we say workspace, never project", /Remembered/);
  await say(thread, "from now on, thank QA", /Remembered.*thank QA/s);

  const listed = await say(thread, "memory", /For acme/);
  expect(listed).toMatch(
    new RegExp(
      `Rule 1: we say workspace, never project \\(<@${APPROVER}>, \\d{4}-.*until 2099-01-31\\)\n.*Rule 2: thank QA`,
    ),
  );
  await say(thread, "forget 1", /Only an approver/, { user: MEMBER });
  await say(thread, "forget 1", /Forgot rule 1/);
  expect(await say(thread, "memory", /For acme/)).not.toContain("workspace");
});
