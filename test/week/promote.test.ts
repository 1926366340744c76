import { expect, test } from "vitest";
import { parseCommand } from "../../src/flows/talk/parse.ts";
import { useTool } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { MEMBER } from "../fakes/slack.ts";
import { quickProject, startStage } from "../publish/stage.ts";
import { startTeam } from "./stage.ts";

const RELEASED = "## 2.2.1 - 2026-01-01\n\n- Keep the order of rows (#9)\n";

test.each(["direct", "pull-request"])(
  "%s: the second candidate is promoted with the notes of both, and a later changelog entry stays unreleased",
  async (publish) => {
    const project = () => quickProject({ "CHANGELOG.md": `# Changelog\n\n## Unreleased\n\n${RELEASED}` });
    const { hosted, say, merge, commit, settled } = await startStage([{ publish }], { project });
    const { git } = hosted;
    const release = async (command, meanwhile) => {
      await say(command);
      const approved = await say("approve 1");
      await meanwhile?.();
      return publish === "direct" ? approved : merge();
    };
    const noted = (entry) => git("show", "main:CHANGELOG.md").replace("## Unreleased\n", `$&\n- ${entry}\n`);
    await release("prepare rc");
    await commit("fix: read empty files (#15)", {
      "src/empty.js": "",
      "CHANGELOG.md": `${noted("A file with no rows is no error (#15)")}\n`,
    });
    await release("prepare rc");
    await commit("feat: export to Excel (#20)", {
      "src/excel.js": "",
      "CHANGELOG.md": `${noted("Export to Excel (#20)")}\n`,
    });

    const { state } = await release("promote", async () => {
      await commit("fix: name the sheet (#21)", { "src/sheet.js": "" });
      await settled();
    });
    expect(state).toBe("published");
    expect(git("rev-parse", "v2.3.0^")).toBe(git("rev-parse", "v2.3.0-rc.2^{commit}"));
    expect(git("diff", "--name-only", "v2.3.0", "main")).toBe("CHANGELOG.md\nsrc/excel.js\nsrc/sheet.js");
    expect(hosted.releases.at(-1)).toMatchObject({ tag_name: "v2.3.0", prerelease: false });
    expect(hosted.releases.at(-1).body.match(/#\d+/g)).toEqual(["#12", "#13", "#15"]);
    expect(hosted.releases.at(-1).body).toContain("A file with no rows is no error");
    expect(git("show", "main:CHANGELOG.md")).toMatch(/## Unreleased\n\n- Export to Excel \(#20\)\n\n## 2.3.0 - /);

    expect((await say("promote v2.3.0-rc.1")).failure.problem).toContain("since v2.3.0 is out");
    const { proposal } = await say("prepare");
    expect(proposal.release.version).toBe("2.4.0");
    expect(proposal.documents[0].notes.markdown.match(/#\d+/g)).toEqual(["#20", "#21"]);
  },
);

test("with changesets it leaves pre mode, and a later changeset stays for the next release", async () => {
  const changeset = (name, bump, text) => ({ [`.changeset/${name}.md`]: `---\n"widgets": ${bump}\n---\n\n${text}\n` });
  const pre = { mode: "pre", tag: "beta", initialVersions: { widgets: "2.2.1" }, changesets: [] };
  const { hosted, say, commit } = await startStage([{ publish: "direct" }]);
  await commit("Enter pre mode", {
    ".changeset/config.json": "{}",
    ".changeset/pre.json": JSON.stringify(pre),
    ...changeset("csv", "minor", "Spreadsheets can be imported"),
  });
  await say("prepare");
  await say("approve 1");
  await commit("Export too", changeset("excel", "minor", "And exported"));
  await say("promote");
  await say("approve 1");
  expect(hosted.releases.map(({ tag_name }) => tag_name)).toEqual(["v2.3.0-beta.0", "v2.3.0"]);
  expect(hosted.releases[1].body).toContain("Spreadsheets can be imported");
  expect(hosted.git("ls-tree", "--name-only", "main:.changeset")).toBe("config.json\nexcel.md");
});

test("in plain words, a scripted model's choice passes the same checks, and the thread goes on with a new run", async () => {
  const repo = "acme/widgets";
  const choices = [
    { kind: "freeze", repo, reason: "the audit" },
    { kind: "promote", repo },
    { kind: "withdraw", repo, tag: "2.3.0", reason: "Made up" },
    { kind: "withdraw", repo, tag: "2.3.0", reason: "it eats rows" },
    { kind: "hotfix", repo, changes: ["#12"] },
  ].map((command) => useTool("give_command", { command }));
  const model = await scriptedModel({ decide: () => choices.shift() });
  const { slack, hosted, propose, press, ask } = await startTeam({}, { env: model.env });
  await ask("stop releasing for the audit", /Only an approver/, { user: MEMBER });
  const { thread, card } = await propose("prepare rc");
  await press(card, "approve", /is published/);
  const stable = await propose("this one looks good, make it final", { thread });
  expect(stable.card).not.toBe(card);
  await press(stable.card, "approve", /v2.3.0> is published/);
  const withdrawal = await propose("pull 2.3.0, it eats rows");
  expect(slack.textOf(withdrawal.card)).toContain("*Reason* it eats rows");
  await ask("can the importer go out alone?", /#12 has shipped/);
  expect(hosted.latest).toBe("v2.3.0");
});

test("a candidate that lacks what a hotfix has released since says so", async () => {
  const { say, commit } = await startStage([{ publish: "direct" }]);
  await say("prepare rc");
  await say("approve 1");
  await commit("fix: keep the last row (#21)", { "src/rows.js": "" });
  await say("hotfix #13 #21");
  await say("approve 1");
  expect((await say("promote")).proposal.warnings).toContainEqual(
    expect.stringMatching(/^It lacks #21, which v2.2.2 has/),
  );
});

test.each([
  ["hotfix #12, #13 onto v2.2.1.", { kind: "hotfix", changes: ["#12", "#13"], onto: "v2.2.1" }],
  ["`Hotfix 12` and ABC1234 for gears", { kind: "hotfix", changes: ["#12", "abc1234"], repo: "gears" }],
  ["hotfix https://github.com/acme/gears/pull/12/files", { kind: "hotfix", changes: ["#12"], repo: "acme/gears" }],
  ["热修复 ＃12、＃13 到 ui@1.2.0", { kind: "hotfix", changes: ["#12", "#13"], onto: "ui@1.2.0" }],
  ["please promote v2.3.0-rc.2 to stable", { kind: "promote", tag: "v2.3.0-rc.2" }],
  [
    "withdraw @acme/ui@1.2.0: it *eats* rows: all",
    { kind: "withdraw", tag: "@acme/ui@1.2.0", reason: "it *eats* rows: all" },
  ],
  ["撤回 v2.3.0：会丢数据", { kind: "withdraw", tag: "v2.3.0", reason: "会丢数据" }],
  ["Rerun", { kind: "rerun" }],
  ["Rerun failed jobs", { kind: "rerun" }],
  ["Announce anyway", { kind: "announce" }],
  [", carry it please", { kind: "carry" }],
  ["hotfix: PR #12 & #13 for v2.2.1", { kind: "hotfix", changes: ["#12", "#13"], onto: "v2.2.1" }],
  ["hotfix #12 for gears into 2.2.1", { kind: "hotfix", changes: ["#12"], onto: "2.2.1", repo: "gears" }],
  ["withdraw `v2.3.0`: it eats `rows`", { kind: "withdraw", tag: "v2.3.0", reason: "it eats `rows`" }],
  ["withdraw v2.3.0 - see: #9", { kind: "withdraw", tag: "v2.3.0", reason: "see: #9" }],
  ["yank 2.3.0, because rows are lost", { kind: "withdraw", tag: "2.3.0", reason: "rows are lost" }],
  ["withdraw v2.3.0: rows - lost in gears", { kind: "withdraw", tag: "v2.3.0", reason: "rows - lost in gears" }],
  ["announce in general", null],
  ["hotfix the importer", null],
  ["promote the importer in the notes", null],
])("%s", (text, command) => expect(parseCommand(text)).toEqual(command));
