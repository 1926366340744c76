import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { APPROVER, CHANNEL, MEMBER } from "../fakes/slack.ts";
import { startBot } from "../helpers/bot.ts";
import { slipway } from "../helpers/cli.ts";
import { addRemote } from "../helpers/project.ts";
import { createRepo } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { QUICK_TESTS, quickProject, startStage } from "../publish/stage.ts";

/** A repository at v1.0.0, with these commits since. The last is made at `date`, if one is given. */
function released(name, titles, date) {
  const repo = createRepo();
  repo.commit("Start");
  repo.tag("v1.0.0");
  for (const title of titles) repo.commit(title);
  if (date)
    execFileSync("git", [...IDENTITY, "commit", "-q", "--amend", "--no-edit"], {
      cwd: repo.dir,
      env: { ...process.env, GIT_COMMITTER_DATE: date },
    });
  return { repo: `acme/${name}`, url: addRemote(repo), channels: [CHANNEL] };
}
const IDENTITY = ["-c", "user.name=Test Author", "-c", "user.email=author@example.com"];

function workspace() {
  const repo = createRepo();
  const manifest = (name) => JSON.stringify({ name, version: "1.0.0" });
  repo.commit("Start", {
    ...QUICK_TESTS,
    "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
    ...{ "packages/ui/package.json": manifest("ui"), "packages/core/package.json": manifest("core") },
  });
  for (const tag of ["ui@1.0.0", "core@1.0.0"]) repo.tag(tag);
  repo.commit("feat: add a button (#1)", { "packages/ui/index.js": "" });
  repo.commit("fix: mend the cache (#2)", { "packages/core/index.js": "" });
  return repo;
}

test("unreleased lists what the channel may see, most urgent first, in Slack and in the bot's folder", async () => {
  const others = [
    released("quiet", ["chore: tidy"]),
    released("old", ["feat!: drop the old format"], "2020-01-01T00:00:00Z"),
    released("exposed", ["fix: close CVE-2026-1234"]),
    { repo: "acme/gone", url: "/no/such/remote", channels: [CHANNEL] },
    { ...released("secret", ["feat: hide"]), channels: ["C0OTHER"] },
  ];
  const { slack, service, propose, say } = await startBot({ repo: quickProject(), others });
  await propose("prepare widgets");
  const thread = await slack.mention("what's unreleased?");
  const lines = slack.textOf(await slack.shows(/Up to date/, thread)).split(/\n+/);
  expect(lines).toEqual([
    "3 of 5 repositories have changes to release, and 1 could not be read.",
    expect.stringMatching(/acme\/exposed.*1 change waiting.*v1\.0\.1; 1 security fix/),
    expect.stringMatching(/acme\/old.*the oldest for \d{4} days\. Next is v2\.0\.0; 1 breaking change/),
    expect.stringMatching(/acme\/widgets.*2 changes waiting.*v2\.3\.0: .*its thread/),
    expect.stringMatching(/acme\/gone.*cannot be read/),
    "Up to date: acme/quiet.",
  ]);
  expect(await say(thread, "unreleased old", /drop the old format/i)).not.toContain("widgets");
  await say(thread, "unreleased in widgts", /Did you mean acme\/widgets\?/);
  await say(thread, "prepare exposde", /Did you mean acme\/exposed\?/);

  const { json, exitCode } = await service.cli("unreleased", "--json");
  expect([exitCode, json.length]).toEqual([1, 6]);
  expect(json[1]).toMatchObject({ repo: "acme/old", tag: "v2.0.0", breaking: 1, oldestAt: "2020-01-01T00:00:00.000Z" });
  expect(json.find(({ repo }) => repo === "acme/widgets").underWay).toMatchObject([{ state: "proposed" }]);
  expect((await service.cli("unreleased", "qiuet")).stderr).toContain("Did you mean acme/quiet?");
});

test("elsewhere, unreleased reads the clone, even one in which init has written settings", async () => {
  const cwd = workspace().dir;
  await slipway(["init"], { cwd });
  const { stdout } = await slipway(["unreleased"], { cwd });
  expect(stdout).toMatch(/^Repository +Changes +Oldest +Next\n\S+ +2 +\d+ days +\S+@1\.\d\.\d and 1 more$/);
});

test("changed settings are taken up without a restart, and faulty ones leave the old in force", async () => {
  const { slack, service, propose, say } = await startBot({ repo: quickProject() });
  const file = join(service.dir, "slipway.config.yml");
  const logged = (start) => until(() => service.logs.find(({ msg }) => msg.startsWith(start)));
  const { repo, url } = released("gadgets", ["feat: spin"]);
  writeFileSync(file, stringify({ defaults: { channels: [CHANNEL], approvers: [APPROVER] }, repos: [{ repo, url }] }));
  await logged("took up");
  const { thread } = await propose();
  await slack.shows(/acme\/gadgets v1\.1\.0/, thread);

  writeFileSync(file, "repos:\n  - repo: acme/other\n    channels: #releases\n");
  expect((await logged("refused")).error).toContain("line 3: YAML reads #releases as a comment");
  await say(thread, "unreleased", /acme\/gadgets/);
});

test("a package's channel prepares that package, and its approvers approve no other", async () => {
  const config = { packages: { ui: { channels: ["C0UI"], approvers: [MEMBER] } } };
  const { slack, propose, remote } = await startBot({ repo: workspace(), config });
  const whole = await propose();
  await slack.click(whole.card, "approve", { user: MEMBER });
  expect((await until(() => slack.ephemeral[0])).text).toContain(`Only <@${APPROVER}> can approve`);
  await slack.click(whole.card, "cancel");
  await slack.shows(/cancelled/, whole.thread);

  await slack.shows(/this channel has ui/, await slack.mention("prepare package core", { channel: "C0UI" }));
  const card = await slack.shows(/\*Verdict\*/, await slack.mention("prepare", { channel: "C0UI" }));
  await slack.click(card, "approve", { user: MEMBER, channel: "C0UI" });
  await slack.shows(/ui@1\.1\.0: published/);
  expect(remote("tag")).toBe("core@1.0.0\nui@1.0.0\nui@1.1.0");
});

test("a team's members approve by comment and by merge, and those only invited do not", async () => {
  const team = { githubApprovers: ["@acme/releasers"] };
  const { github, repos } = await startStage([{ ...team, publish: "direct" }, team]);
  github.teams["acme/releasers"] = { "test-member": "active", "test-writer": "pending" };
  const [direct, byPull] = repos;
  await direct.say("prepare", "test-member");
  expect((await direct.say("approve 1", "test-writer")).replies.at(-1)).toMatch(/may not approve.*acme\/releasers/);
  expect((await direct.say("approve 2", "test-member")).state).toBe("proposed");
  expect(await direct.say("approve 1", "test-member")).toMatchObject({
    state: "published",
    approval: { by: { id: "test-member" } },
  });

  await byPull.say("prepare", "test-member");
  await byPull.say("approve 1", "test-member");
  await byPull.commit("fix: trim cells (#16)", { "cells.js": "" });
  expect((await byPull.settled()).approval).toBeNull();
  expect((await byPull.merge("test-member")).state).toBe("published");
});
