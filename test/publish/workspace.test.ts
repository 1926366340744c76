import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { BRIEFS } from "../fakes/model.ts";
import { APPROVER, CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { startBot } from "../helpers/bot.ts";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { QUICK_TESTS, startStage, strikeEveryWrite } from "./stage.ts";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const changeset = (name, bump, text) => `---\n"${name}": ${bump}\n---\n\n${text}\n`;
const member = (name, fields) => ({
  [`packages/${name}/package.json`]: json({ name, version: "1.0.0", ...fields }),
  [`packages/${name}/CHANGELOG.md`]: `# ${name}\n\n## 1.0.0\n\n### Major Changes\n\n- The first release\n`,
});

/** `core` has a breaking change, so `ui` must follow. `cli` has a fix, and `docs` nothing. */
function workspace() {
  const repo = createRepo();
  repo.commit("Version Packages", {
    ...QUICK_TESTS,
    "package.json": json({ name: "widgets", private: true, workspaces: ["packages/*"] }),
    ".changeset/config.json": json({ baseBranch: "main" }),
    ...member("core"),
    ...member("ui", { dependencies: { core: "^1.0.0" } }),
    ...member("cli"),
    ...member("docs"),
  });
  for (const name of ["core", "ui", "cli", "docs"]) repo.tag(`${name}@1.0.0`);
  repo.commit("Rename parse (#12)", {
    "packages/core/index.js": "export const read = 1;\n",
    ".changeset/rename.md": changeset("core", "major", "`parse` is now called `read`"),
  });
  repo.commit("Fix the exit code (#13)", {
    "packages/cli/index.js": "process.exit(1);\n",
    ".changeset/exit.md": changeset("cli", "patch", "Exit with 1 after an error"),
  });
  return repo;
}

async function startWorkspace(configs) {
  const slack = await fakeSlack();
  const inSlack = configs.map((config) => ({ channels: [CHANNEL], approvers: [APPROVER], ...config }));
  return { slack, ...(await startStage(inSlack, { env: () => slack.env, project: workspace })) };
}

const FAULTS = [
  ["before", "5xx"],
  ["after", "lost reply"],
];
const TAGS = ["cli@1.0.1", "core@2.0.0", "ui@1.0.1"];
const notesOf = ({ releases }, tag) => releases.find(({ tag_name }) => tag_name === tag).body;

/** One commit on the tested one, with all the tags, and one published release for each of `announced`. */
function expectReleased({ git, releases }, { state, failure, proposal }, tags, announced = tags) {
  expect({ state, failure }).toEqual({ state: "published", failure: null });
  expect(git("rev-parse", "main^")).toBe(proposal.release.commit);
  expect(git("tag", "--points-at", "main").split("\n")).toEqual(tags);
  expect(git("log", "-1", "--format=%s", "main")).toMatch(/^Version Packages/);
  expect(git("ls-tree", "--name-only", "main", ".changeset/")).toBe(".changeset/config.json");
  const made = releases.filter(({ tag_name }) => !tag_name.endsWith("@1.0.0"));
  expect(made.map(({ tag_name, draft }) => [tag_name, draft]).sort()).toEqual(announced.map((tag) => [tag, false]));
}

test.each(["direct", "pull-request"])(
  "%s: with a fault before or after every write, a mention gives one commit, and each package one tag and one release",
  async (publish) => {
    const { slack, github, repos } = await startWorkspace(FAULTS.map(() => ({ publish })));
    const struck = strikeEveryWrite(github, FAULTS);
    await Promise.all(
      repos.map(async ({ hosted, settled, merge }, i) => {
        const thread = await slack.mention(`prepare acme/widgets${i || ""}`);
        await slack.click(await slack.shows(/: ready/, thread), "approve");
        if (publish === "pull-request") {
          await slack.shows(/pull\/101/, thread);
          await merge("test-writer");
        }
        await slack.shows(/: published/, thread);
        const view = await settled();
        expectReleased(hosted, view, TAGS);
        expect(hosted.latest).toBe(view.proposal.release.tag);
        expect(JSON.parse(hosted.git("show", "main:packages/ui/package.json")).dependencies).toEqual({
          core: "^2.0.0",
        });
        expect(hosted.git("show", "main:packages/core/CHANGELOG.md")).toMatch(/## 2\.0\.0.*is now called `read`/s);
        expect(notesOf(hosted, "cli@1.0.1")).toMatch(/Exit with 1 after an error/);
        expect(notesOf(hosted, "cli@1.0.1")).not.toMatch(/#12/);
        expect(notesOf(hosted, "ui@1.0.1")).toMatch(/core.*2\.0\.0/);
        const writes = [...struck[i].values()];
        expect(writes.filter((kind) => kind === "POST releases")).toHaveLength(3);
        expect(writes.filter((kind) => kind === "POST git-receive-pack")).toHaveLength(publish === "direct" ? 1 : 2);
      }),
    );
    expect(slack.refused).toEqual([]);
  },
);

test("a merge that could not be tagged is proposed again with the same tags, though its changesets are gone", async () => {
  const { hosted, say, commit, merge } = await startWorkspace([{ triggers: { push: false } }]);
  await say("prepare");
  await say("approve 1");
  await commit("Add a script", { "tools/check.js": "" });
  expect((await merge()).proposal).toMatchObject({ verdict: "ready", edits: [] });
  expect((await say("approve 2")).state).toBe("published");
  expect(hosted.git("tag", "--points-at", "main").split("\n")).toEqual(TAGS);
  expect(notesOf(hosted, "cli@1.0.1")).toMatch(/Exit with 1 after an error/);
});

test("the main agent can name several packages", async () => {
  const tags = ["cli@1.1.0", "docs@2.0.0"];
  const decide = () => useTool("submit_plan", { repo: "acme/widgets", tags, briefs: BRIEFS });
  const { slack } = await startBot({ repo: workspace(), script: { decide } });
  const card = await slack.shows(/: ready/, await slack.mention("get cli 1.1 and docs 2 out, and nothing else"));
  expect(slack.textOf(card).match(/\w+@[\d.]+\d/g)).toEqual(expect.arrayContaining(tags));
  expect(slack.textOf(card)).not.toContain("core@2.0.0");
});

test("each package can be renumbered, reworded and refreshed, and gets a release only if it had one", async () => {
  const { slack, hosted, settled, commit, merge } = await startWorkspace([{ triggers: { push: false } }]);
  for (const name of ["core", "cli", "docs"]) hosted.addRelease({ tag_name: `${name}@1.0.0`, draft: false });
  const thread = await slack.mention("prepare");
  const say = async (text, pattern) => {
    await slack.mention(text, { thread });
    return slack.shows(pattern, thread);
  };
  expect(await slack.read(await slack.shows(/: ready/, thread), "details")).toContain(
    "ui@1.0.1, with no GitHub release",
  );
  await say("make it 3.0", /3.0 is no tag of one of the packages/);
  await say("make it cli@1.1.0", /Revision 2 is on the card/);
  await commit("Add a guide (#14)", {
    "packages/docs/guide.js": "export {};\n",
    ".changeset/guide.md": changeset("docs", "minor", "A guide to plug-ins"),
  });
  await say("refresh", /New in revision 3/);
  await say("drop #14", /Revision 4 is on the card/);

  await slack.click(await slack.shows(/New in revision 4/, thread), "edit");
  await slack.submit(await until(() => slack.views[0]), (notes) => notes.replace("# cli@1.1.0", "Thanks."));
  await slack.shows(/lack the line "# cli@1.1.0"/, thread);
  await slack.click(await slack.shows(/New in revision 4/, thread), "approve");
  await slack.shows(/pull\/101/, thread);
  const [pull] = hosted.pulls;
  pull.body = pull.body.replace("# cli@1.1.0\n", "$&\nThanks for waiting.\n");
  const view = await merge();

  const announced = ["cli@1.1.0", "core@2.0.0", "docs@1.1.0"];
  expectReleased(hosted, view, [...announced, "ui@1.0.1"], announced);
  expect(notesOf(hosted, "cli@1.1.0")).toMatch(/^Thanks for waiting/);
  expect(notesOf(hosted, "core@2.0.0")).not.toMatch(/Thanks/);
  expect(notesOf(hosted, "docs@1.1.0")).not.toMatch(/#14/);
  expect((await settled()).publication.notDone).toEqual([]);
});

test("changesets that want no changelog get none, and are still used up", async () => {
  const repo = workspace();
  repo.commit("Keep no changelog", { ".changeset/config.json": json({ changelog: false }) });
  const { json: proposal } = await slipway(["prepare", "--no-tests", "--json"], { cwd: repo.dir });
  expect(proposal.files.map(({ path }) => path).sort()).toEqual([
    ".changeset/exit.md",
    ".changeset/rename.md",
    ...["cli", "core", "ui"].map((name) => `packages/${name}/package.json`),
  ]);
});

test("changesets stay when their words cannot go into the changelog", async () => {
  const repo = workspace();
  repo.commit("Write ahead", { "packages/cli/CHANGELOG.md": "# cli\n\n## 1.0.1\n\n- Soon\n\n## 1.0.0\n\n- First\n" });
  const { json: proposal } = await slipway(["prepare", "--no-tests", "--json"], { cwd: repo.dir });
  expect(proposal.files.filter(({ path }) => path.startsWith(".changeset/"))).toEqual([]);
  expect(proposal.warnings).toContainEqual(
    expect.stringMatching(/fragments are not removed.*packages\/cli\/CHANGELOG.md/),
  );
});

test("cancelled between two releases, a refresh makes only those that are left", async () => {
  const { github, hosted, say } = await startWorkspace([{ publish: "direct" }]);
  github.intercept = ({ body }) => (body?.tag_name === "core@2.0.0" ? { when: "before", fault: "5xx" } : null);
  await say("prepare core@2.0.0 cli@1.0.1");
  const stalled = await say("approve 1");
  expect(stalled.publication.done).toContain("published the GitHub release of ui@1.0.1");
  expect(stalled.publication.notDone).toContain("the GitHub release of core@2.0.0");
  github.intercept = () => null;
  await say("cancel");
  await say("refresh");
  expect((await say("approve 2")).state).toBe("published");
  expect(hosted.releases.map(({ tag_name, draft }) => [tag_name, draft]).sort()).toEqual(
    TAGS.map((tag) => [tag, false]),
  );
});
