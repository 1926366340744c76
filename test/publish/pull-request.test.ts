import { expect, test } from "vitest";
import { writeFiles } from "../helpers/repo.ts";
import { expectOneRelease, HEAD, opened } from "./stage.ts";

test.each(["squash", "merge"])("an approved pull request is released by anyone's %s", async (method) => {
  const { hosted, pull, say, merge, runs } = await opened();
  expect(pull).toMatchObject({
    title: "chore: release 2.3.0",
    body: expect.stringContaining("CSV"),
    head: { ref: HEAD },
  });
  expect((await say("approve 1")).replies).toEqual([
    "Revision 1 is approved already. Merge pull request #101 to release it.",
  ]);
  expect(hosted.git("tag")).toBe("v2.2.1");

  const view = await merge("test-writer", method);
  expectOneRelease(hosted, view);
  expect(hosted.git("rev-parse", "v2.3.0^{}")).toBe(pull.merge_commit_sha);
  expect([view.proposal.revision, hosted.pulls.length, (await runs()).length]).toEqual([1, 1, 1]);
  expect(hosted.botComments(pull.number)).toEqual([expect.stringContaining("/releases/tag/v2.3.0")]);
});

test("a burst of pushes makes one revision, which keeps people's edits, and an approver's merge releases them", async () => {
  const { github, service, hosted, pull, commit, settled, merge } = await opened();
  pull.body = `Ship on Monday.\n\n${pull.body.replace(/import CSV files/i, "Bring your spreadsheets")}`.replaceAll(
    "\n",
    "\r\n",
  );
  const changelog = hosted
    .git("show", `${HEAD}:CHANGELOG.md`)
    .replace(/keep leading zeros in ids/i, "Keep the leading zeros in all ids");
  await commit("Reword", { "CHANGELOG.md": `${changelog}\n` }, HEAD);
  for (const number of [20, 21, 22]) await commit(`fix: mend part ${number} (#${number})`);

  expect(await settled()).toMatchObject({ state: "awaiting_merge", approval: null, proposal: { revision: 2 } });
  expect(hosted.pulls).toHaveLength(1);
  expect(pull.body).toMatch(/^Ship on Monday[\s\S]*Bring your spreadsheets[\s\S]*#22/);

  const view = await merge();
  expectOneRelease(hosted, view);
  expect(view.approval).toEqual({ revision: 3, by: { via: "github", id: "test-approver" }, override: null });
  expect(hosted.releases[0].body).toMatch(/Bring your spreadsheets[\s\S]*#22/);
  const released = hosted.git("show", "v2.3.0:CHANGELOG.md");
  expect(released).toMatch(/Keep the leading zeros in all ids.*\n.*#20.*\n.*#21.*\n.*#22.*\n\n## \[2.2.1\]/);
  expect(released.match(/leading zeros/g)).toHaveLength(1);

  // Replaying all of it reaches the same end from the log alone.
  writeFiles(service.dir, { "run.jsonl": `${(await service.cli("runs", "export", view.id)).stdout}\n` });
  const calls = github.calls.length;
  const { json, stderr } = await service.cli("replay", "run.jsonl", "--json");
  expect([json.notes.markdown, stderr, github.calls.length]).toEqual([hosted.releases[0].body, "", calls]);
});

test("words that nobody approved are not released by someone else's merge", async () => {
  const { hosted, pull, say, merge } = await opened();
  pull.body = pull.body.replace(/import CSV files/i, "Import CSV files, at last");
  const view = await merge("test-writer");
  expect(view).toMatchObject({ state: "awaiting_merge", approval: null });
  expect(view.replies).toEqual(["Pull request #101 is merged. Revision 2 still needs an approval."]);
  expect(hosted.git("tag")).toBe("v2.2.1");
  expectOneRelease(hosted, await say("approve 2", "test-approver", pull.number));
  expect(hosted.releases[0].body).toContain("at last");
});

test("an approver's merge does not approve a blocked revision", async () => {
  const { hosted, say, commit, settled, merge } = await opened();
  await commit("fix: break the tests", { broken: "" });
  await settled();
  expect((await merge()).replies.at(-1)).toMatch(/still needs an override, since it is blocked/);
  expectOneRelease(hosted, await say("approve 2 it is known"));
});

test("a merge that holds an untested commit is not tagged, and is proposed again", async () => {
  const { hosted, say, commit, merge } = await opened({ triggers: { push: false } });
  await commit("fix: slip in (#20)", { "src/late.js": "" });
  const view = await merge();
  expect(view.replies.at(-1)).toMatch(/merged but not tagged: it differs from the tested commit in src\/late.js/);
  expect(view).toMatchObject({ state: "proposed", approval: null, publication: { pr: null } });
  expect(view.proposal.release).toMatchObject({ tag: "v2.3.0", commit: hosted.git("rev-parse", "main") });
  expect(hosted.git("tag")).toBe("v2.2.1");

  await say("approve 2");
  await merge();
  expect(hosted.git("rev-parse", "v2.3.0^")).toBe(view.proposal.release.commit);
  expect(hosted.git("show", "v2.3.0:CHANGELOG.md").match(/2\.3\.0|#\d+/g)).toEqual([
    "2.3.0",
    "#12",
    "#13",
    "#20",
    "#9",
  ]);
  expect(hosted.releases).toMatchObject([{ tag_name: "v2.3.0", draft: false, body: expect.stringContaining("#20") }]);
});

test("a merge that comes while a push is being looked at is released, not proposed again", async () => {
  const { github, hosted, pull, settled } = await opened();
  github.intercept = async ({ path }) => {
    if (!path.includes("/info/refs")) return;
    github.intercept = null;
    await hosted.merge(pull.number, "test-writer", "squash");
  };
  await hosted.announce("push", "test-writer", {
    ref: "refs/heads/main",
    after: hosted.git("rev-parse", "main"),
    created: false,
    deleted: false,
  });
  expectOneRelease(hosted, await settled());
});

test("a new version renames the pull request", async () => {
  const { hosted, pull, say, merge } = await opened();
  await say("prepare 3.0.0");
  expect(pull.title).toBe("chore: release 3.0.0");
  expectOneRelease(hosted, await merge());
});

test("a proposal for another branch closes the pull request for the first", async () => {
  const { hosted, pull, say, commit } = await opened();
  await hosted.push("v2.2.1:refs/heads/2.2.x");
  await commit("fix: mend the old line", undefined, "2.2.x");
  expect(await say("prepare from 2.2.x")).toMatchObject({ state: "proposed", publication: { pr: null } });
  expect(hosted.pulls).toEqual([{ ...pull, state: "closed" }]);
});

test("a merge whose webhooks were lost is found by approving again", async () => {
  const { github, hosted, say, listen } = await opened();
  github.sendWebhooksTo(null);
  await hosted.merge(101, "test-writer");
  listen();
  expectOneRelease(hosted, await say("approve 1"));
});

test("Cancel closes the pull request, and closing the pull request cancels", async () => {
  const { hosted, pull, say, settled } = await opened();
  expect(await say("cancel")).toMatchObject({
    state: "cancelled",
    replies: [expect.stringContaining("closed pull request #101")],
  });
  expect(pull.state).toBe("closed");

  await say("refresh");
  await say("approve 2");
  await hosted.announcePull("closed", Object.assign(hosted.pulls[1], { state: "closed" }));
  expect((await settled()).state).toBe("cancelled");
  expect(hosted.git("tag")).toBe("v2.2.1");
});
