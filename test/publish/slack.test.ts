import { expect, test } from "vitest";
import { sendJson } from "../fakes/http.ts";
import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { expectOneRelease, startStage } from "./stage.ts";

async function withSlack(config) {
  const slack = await fakeSlack();
  const stage = await startStage([{ channels: [CHANNEL], approvers: [APPROVER], ...config }], { env: () => slack.env });
  return { slack, ...stage };
}

test.each(["direct", "pull-request"])(
  "%s: a mention and two clicks make one release, and the card ends with its link",
  async (publish) => {
    const { slack, hosted, settled, merge } = await withSlack({ publish });
    const thread = await slack.mention("prepare v2.3");
    const card = structuredClone(await slack.shows(/v2.3.0: ready/, thread));
    await Promise.all([slack.click(card, "approve"), slack.click(card, "approve")]);
    if (publish === "pull-request") {
      await slack.shows(/pull\/101/, thread);
      await merge("test-writer");
    }
    await slack.shows(/releases\/tag\/v2.3.0/, thread);
    expectOneRelease(hosted, await settled());
    expect(hosted.comments.map(({ body }) => body).join()).not.toMatch(/already|U0APPROVER/);
    expect(slack.refused).toEqual([]);
  },
);

test("a pushed tag is offered in the repository's channel, and approval makes only its release", async () => {
  const { slack, github, hosted, source } = await withSlack();
  source.tag("v2.3.0");
  await hosted.push("v2.3.0");
  await slack.click(await slack.shows(/v2.3.0: ready/), "approve");
  await slack.shows(/releases\/tag\/v2.3.0/);
  expect(github.writes().map((write) => write.replace(/ .*widgets/, " "))).toEqual([
    "POST /releases",
    `PATCH /releases/${hosted.releases[0].id}`,
  ]);
});

test.each(["button", "retry"])("with no webhook for the merge, %s releases what was approved", async (how) => {
  const { slack, hosted, settled, merge } = await withSlack({ triggers: { merge: false, push: false } });
  const thread = await slack.mention("prepare");
  await slack.click(await slack.shows(/v2.3.0: ready/, thread), "approve");
  const card = await slack.shows(/waiting for its pull request/, thread);
  const goOn = () => (how === "retry" ? slack.mention("retry", { thread }) : slack.click(card, "approve"));
  await goOn();
  await slack.shows(/Merge pull request #101 to release it/, thread);
  expect((await merge("test-writer")).state).toBe("awaiting_merge");
  await goOn();
  await slack.shows(/releases\/tag\/v2.3.0/, thread);
  expectOneRelease(hosted, await settled());
});

test("a release asked for on an issue opens its Slack thread with the card, and goes on there", async () => {
  const { slack, hosted, say, settled } = await withSlack({ publish: "direct" });
  await say("what now?");
  await say("prepare");
  const card = await slack.shows(/v2.3.0: ready/);
  expect(card.thread_ts ?? card.ts).toBe(card.ts);
  await slack.mention("make it 3.0", { thread: card.ts });
  await slack.click(await slack.shows(/v3.0.0: ready/), "approve");
  await slack.shows(/releases\/tag\/v3.0.0/);
  expectOneRelease(hosted, await settled());
});

test("rewording the notes after a merge keeps the merge, with what people wrote in its changelog", async () => {
  const { slack, hosted, settled, commit, merge } = await withSlack();
  const thread = await slack.mention("prepare");
  await slack.click(await slack.shows(/v2.3.0: ready/, thread), "approve");
  const card = await slack.shows(/waiting for its pull request/, thread);
  const head = hosted.pulls[0].head.ref;
  const changelog = `${hosted.git("show", `${head}:CHANGELOG.md`).replace("CSV files", "CSV and TSV files")}\n`;
  await commit("Reword", { "CHANGELOG.md": changelog }, head);
  const { publication } = await merge("test-writer");
  await slack.shows(/New in revision 2/, thread);

  await slack.click(card, "edit");
  await slack.submit(await until(() => slack.views[0]), (notes) => `Written by hand.\n\n${notes}`);
  await slack.click(await slack.shows(/v2.3.0: ready.*New in revision 3/s, thread), "approve");
  expect((await settled()).state).toBe("published");
  expect([hosted.git("rev-parse", "v2.3.0^{}"), hosted.pulls.length]).toEqual([publication.landed, 1]);
  expect(hosted.releases[0].body).toContain("Written by hand.");
});

test("the pull request that Slipway itself closes does not cancel its run", async () => {
  const { slack, github, hosted, settled } = await withSlack();
  await hosted.push("main~1:refs/heads/stable");
  const thread = await slack.mention("prepare");
  await slack.click(await slack.shows(/v2.3.0: ready/, thread), "approve");
  await slack.shows(/waiting for its pull request/, thread);
  // The webhook arrives before the answer to the request that caused it.
  const late = async (response) => {
    github.intercept = null;
    await hosted.announcePull("closed", hosted.pulls[0]);
    sendJson(response, 502, {});
  };
  github.intercept = ({ method, path }) =>
    method === "PATCH" && path.endsWith("/pulls/101") ? { when: "after", fault: late } : null;
  await slack.mention("prepare from stable", { thread });
  await slack.shows(/Revision 2 is on the card/, thread);
  expect([(await settled()).state, hosted.pulls[0].state, github.intercept]).toEqual(["proposed", "closed", null]);
});

test("the card says when a push has blocked an approved release, and `status` what became of a published one", async () => {
  const { slack, hosted, commit, settled, merge, say } = await withSlack();
  const thread = await slack.mention("prepare");
  await slack.click(await slack.shows(/v2.3.0: ready/, thread), "approve");
  await slack.shows(/waiting for its pull request/, thread);
  await commit("fix: break the tests", { broken: "" });
  expect((await settled()).state).toBe("awaiting_merge");
  await slack.shows(/v2.3.0: blocked.*pull\/101/s, thread);
  await merge();
  await say("approve 2 it is known", "test-approver", 101);
  await slack.mention("status", { thread });
  await slack.shows(/v2.3.0: published \(run/, thread);
  hosted.git("tag", "-d", "v2.3.0");
  await slack.mention("status", { thread });
  await slack.shows(/the tag v2.3.0 is gone from the remote/, thread);
});

test("`drop` between the merge and the tag takes the line out of what was merged", async () => {
  const { slack, hosted, settled, merge } = await withSlack();
  const thread = await slack.mention("prepare");
  await slack.click(await slack.shows(/v2.3.0: ready/, thread), "approve");
  await slack.shows(/waiting for its pull request/, thread);
  await hosted.editPull(101, hosted.pulls[0].body.replace(/import CSV files/i, "Bring your spreadsheets"));
  await merge("test-writer");
  await slack.mention("drop #13", { thread });
  await slack.click(await slack.shows(/v2.3.0: ready.*New in revision 3/s, thread), "approve");
  await slack.shows(/pull\/102/, thread);
  await merge("test-writer");
  expect((await settled()).state).toBe("published");
  expect(hosted.git("show", "v2.3.0:CHANGELOG.md")).toMatch(/### Added\n\n- Import CSV files .*\n\n## \[2\.2\.1\]/);
  expect(hosted.releases[0].body).toContain("Bring your spreadsheets");
  expect(hosted.releases[0].body).not.toContain("#13");
});
