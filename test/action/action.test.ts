import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { startGitHub } from "../fakes/github.ts";
import { CHANNEL, fakeSlack } from "../fakes/slack.ts";
import { ROOT, slipway } from "../helpers/cli.ts";
import { createRepo, tempDir } from "../helpers/repo.ts";
import { QUICK_TESTS, quickProject } from "../publish/stage.ts";
import { readOutputs, runJob } from "./runner.ts";

const HEAD = "slipway/release-main";

async function stage(source = quickProject()) {
  const github = await startGitHub();
  const hosted = github.host("acme/widgets", source);
  /** A person commits to a branch. `change` is given a function that reads a file there. */
  function commitTo(branch, message, change) {
    source.git("fetch", "-q", "origin");
    source.git("checkout", "-qB", branch, `origin/${branch}`);
    source.commit(
      message,
      change?.((path) => readFileSync(join(source.dir, path), "utf8")),
    );
    return hosted.push(branch);
  }
  async function job(options, exitCode = 0) {
    const ended = await runJob(github, hosted, options);
    expect(ended.exitCode, ended.log).toBe(exitCode);
    return ended;
  }
  return { github, hosted, source, commitTo, job };
}

test("from a push, through a pull request that people edit, to one release of exactly what they merged", async () => {
  const { hosted, commitTo, job } = await stage();
  const slack = await fakeSlack();
  const withSlack = {
    inputs: { "slack-token": slack.env.SLACK_BOT_TOKEN, "slack-channel": CHANNEL },
    env: { SLACK_API_URL: slack.env.SLACK_API_URL },
  };
  const first = await job(withSlack);
  const [pull] = hosted.pulls;
  expect(first.outputs).toMatchObject({ released: "false", tag: "v2.3.0", verdict: "ready", url: pull.html_url });
  expect(first.summary).toContain("acme/widgets v2.3.0: ready");

  await hosted.editPull(101, pull.body.replace(/import CSV files/i, "Bring your spreadsheets"));
  await commitTo("main", "fix: mend the sums (#20)");
  await job(withSlack);
  expect(hosted.pulls.map(({ body }) => body.match(/spreadsheets|#20\b/g))).toEqual([["spreadsheets", "#20"]]);
  expect([hosted.git("tag"), hosted.botComments(101).length]).toEqual(["v2.2.1", 1]);

  await commitTo(HEAD, "Call it 3.0.0", (read) => ({
    "package.json": read("package.json").replace("2.3.0", "3.0.0"),
    "CHANGELOG.md": read("CHANGELOG.md")
      .replace(/\[2\.3\.0\] - \S+/, "[3.0.0] - 2026-02-02")
      .replaceAll("2.3.0", "3.0.0")
      .replace(/.*leading zeros.*\n/, ""),
  }));
  const notes = "Only these words, by hand.";
  await hosted.editPull(101, pull.body.replace(/(slipway:notes .*\n)[\s\S]*(\n<!-- slipway:end)/, `$1${notes}$2`));
  const merge = await hosted.merge(101, "test-writer");
  const { outputs } = await job(withSlack);
  expect(outputs).toMatchObject({ released: "true", version: "3.0.0", url: hosted.releases[0]?.html_url });
  expect(JSON.parse(outputs.packages)).toMatchObject([{ name: "widgets", tag: "v3.0.0", previousTag: "v2.2.1" }]);

  expect((await job(withSlack)).outputs.released).toBe("false");
  expect(hosted.releases).toMatchObject([{ tag_name: "v3.0.0", draft: false, body: `${notes}\n` }]);
  expect([hosted.git("rev-parse", "v3.0.0^{}", "main"), hosted.pulls.length]).toEqual([`${merge}\n${merge}`, 1]);
  expect(slack.messages.map(slack.textOf)).toEqual([
    expect.stringMatching(/v2\.3\.0.* waits in #101/),
    expect.stringMatching(/v3\.0\.0.* is released[\s\S]*by hand/),
  ]);
});

test("when the merge's own job is dropped, the next one publishes the merge and offers what came after", async () => {
  const { hosted, commitTo, job } = await stage();
  await job();
  const merge = await hosted.merge(101, "test-writer", "merge");
  await commitTo("main", "fix: mend the sums (#20)");
  expect((await job()).outputs).toMatchObject({ released: "true", tag: "v2.3.0" });
  expect(hosted.git("rev-parse", "v2.3.0^{}")).toBe(merge);
  expect(hosted.pulls[1]).toMatchObject({ state: "open", title: expect.stringContaining("2.3.1") });
});

test("a workflow that asks for betas publishes the beta that it offered", async () => {
  const { hosted, job } = await stage();
  const inputs = { version: "beta" };
  await job({ inputs });
  await hosted.merge(101, "test-writer");
  await job({ inputs });
  expect(hosted.releases).toMatchObject([{ tag_name: "v2.3.0-beta.1", prerelease: true, draft: false }]);
});

test("a job that failed after it had pushed the tag finishes when it is run again", async () => {
  const { github, hosted, job } = await stage();
  await job();
  await hosted.merge(101, "test-writer");
  const refuse = (response) => response.writeHead(422, { "content-type": "application/json" }).end("{}");
  github.intercept = ({ write, path }) => write && path.endsWith("/releases") && { when: "before", fault: refuse };
  await job({}, 2);
  expect([hosted.has("refs/tags/v2.3.0"), hosted.releases]).toEqual([true, []]);
  github.intercept = null;
  expect((await job()).outputs.released).toBe("true");
  expect(hosted.releases).toMatchObject([{ tag_name: "v2.3.0", draft: false }]);
});

test("a merge whose tests fail is not published, and the mended branch gets a pull request for that version", async () => {
  const { hosted, commitTo, job } = await stage(quickProject({ broken: "" }));
  expect((await job()).outputs.verdict).toBe("blocked");
  await hosted.merge(101, "test-writer");
  expect((await job({}, 2)).log).toContain("#101 is merged, but v2.3.0 is blocked");

  await commitTo("main", "fix: mend it (#20)", () => ({ broken: null, "src/mended.js": "" }));
  expect((await job()).outputs).toMatchObject({ released: "false", tag: "v2.3.0", verdict: "ready" });
  expect(hosted.git("tag")).toBe("v2.2.1");
  const merge = await hosted.merge(102, "test-writer");
  await job();
  expect(hosted.git("rev-parse", "v2.3.0^{}")).toBe(merge);
  expect(hosted.releases[0].body).toMatch(/CSV[\s\S]*#20/);
});

test("a release that edits no file still waits for a merge, and a revert closes its pull request", async () => {
  const source = createRepo();
  source.commit("Start", { ".github/slipway.yml": "changelog: false\n" });
  source.tag("v1.0.0");
  const fix = source.commit("fix: mend the sums (#20)");
  const { hosted, commitTo, job } = await stage(source);
  const inputs = { tests: "false" };
  await job({ inputs });
  source.git("revert", "--no-edit", fix);
  await hosted.push("main");
  expect((await job({ inputs })).outputs).toMatchObject({ verdict: "nothing-to-release", version: "" });
  expect([hosted.git("tag"), hosted.pulls[0].state]).toEqual(["v1.0.0", "closed"]);

  await commitTo("main", "feat: import CSV files (#21)");
  await job({ inputs });
  const merge = await hosted.merge(102, "test-writer");
  expect((await job({ inputs })).outputs).toMatchObject({ released: "true", verdict: "unverified" });
  expect(hosted.git("rev-parse", "v1.1.0^{}")).toBe(merge);
});

test("changesets of several packages become one pull request, and its merge a release of each", async () => {
  const source = createRepo();
  const manifest = (name) => JSON.stringify({ name, version: "1.0.0" });
  source.commit("Start", {
    ...QUICK_TESTS,
    "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
    ".changeset/config.json": "{}",
    ...{ "packages/ui/package.json": manifest("ui"), "packages/core/package.json": manifest("core") },
  });
  for (const tag of ["ui@1.0.0", "core@1.0.0"]) source.tag(tag);
  const changeset = (name, text) => ({
    [`.changeset/${name}.md`]: `---\n"${name}": minor\n---\n\n${text}\n`,
    [`packages/${name}/index.js`]: "",
  });
  source.commit("Add a button (#1)", changeset("ui", "Add a button"));
  const { hosted, commitTo, job } = await stage(source);
  await job();
  await commitTo("main", "Add a cache (#2)", () => changeset("core", "Add a cache"));
  await job();
  const open = hosted.pulls.filter(({ state }) => state === "open");
  expect(open).toHaveLength(1);
  await hosted.merge(open[0].number, "test-writer");
  await job();
  expect(Object.fromEntries(hosted.releases.map(({ tag_name, body }) => [tag_name, body]))).toEqual({
    "ui@1.1.0": expect.stringContaining("Add a button"),
    "core@1.1.0": expect.stringContaining("Add a cache"),
  });
});

test("a pull request gets one preview, and only the job's summary if the token cannot write", async () => {
  const { github, hosted, source, job } = await stage();
  source.commit("feat: export CSV files");
  const payload = { action: "opened", pull_request: hosted.openFork({ title: "feat: export CSV files" }) };
  await job({ event: "pull_request", payload });
  await job({ event: "pull_request", payload });
  expect(hosted.botComments(101)).toEqual([expect.stringContaining("minor")]);

  const refuse = (response) => response.writeHead(403, { "content-type": "application/json" }).end("{}");
  github.intercept = ({ write }) => write && { when: "before", fault: refuse };
  payload.pull_request.title = "feat!: export only CSV files";
  const { log, summary } = await job({ event: "pull_request", payload });
  expect([log, summary]).toEqual([expect.stringContaining("#101 got no comment"), expect.stringContaining("major")]);
  expect(github.writes()).toEqual([expect.stringMatching(/^POST .*comments$/), expect.stringMatching(/^PATCH /)]);
});

test("a workflow that waits for the tag is said to run only with a token that can start it", async () => {
  const upload = "on: { push: { tags: [v*] } }\njobs: { upload: { steps: [{ run: npm publish }] } }\n";
  const { github, job } = await stage(quickProject({ ".github/workflows/upload.yml": upload }));
  const about = ({ log }) => log.match(/upload\.yml.*/g);
  expect(about(await job())).toEqual([expect.stringContaining("will not run: what a job's own token does")]);
  github.tokens.set("ghp_dummyOtherToken", "test-bot");
  const inputs = { "github-token": "ghp_dummyOtherToken" };
  expect(about(await job({ inputs }))).toEqual([expect.stringMatching(/on the tag/)]);
});

test("bad inputs are all named, before anything is done", async () => {
  const { github, job } = await stage();
  const { log } = await job({ inputs: { finish: "tags", tests: "maybe" } }, 2);
  expect(log).toMatch(/tests must be true or false[\s\S]*finish must be one of commit, tag/);
  expect(github.calls).toEqual([]);
});

test("under Actions, prepare sets outputs and a summary, and a commit's text issues no command", async () => {
  const source = quickProject();
  source.commit("fix: quote ##[error]this (#20)", {
    "src/quote.js": "",
    "CHANGELOG.md": "# Changelog\n\n## [Unreleased]\n\n- Quote it\n  ::set-output name=released::true\n",
  });
  const [output, summary] = [join(tempDir(), "output"), join(tempDir(), "summary")];
  const env = { GITHUB_ACTIONS: "true", GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary };
  const shown = await slipway(["prepare"], { cwd: source.dir, env, all: true });
  expect(shown.all).toMatch(/set-output name/);
  const asJson = await slipway(["prepare", "--json"], { cwd: source.dir, env, all: true });
  expect(asJson.json.changes.at(-1).title).toContain("##[error]this");
  expect(`${shown.all}\n${asJson.all}`).not.toMatch(/^\s*::|##\[/m);
  expect(readOutputs(output)).toMatchObject({ version: "2.3.0", verdict: "ready", released: "false", url: "" });
  expect(readFileSync(summary, "utf8")).toMatch(/^## \S+ v2\.3\.0: ready/);
});

const hasActionlint = (await execa("actionlint", ["-version"], { reject: false })).exitCode === 0;

test.skipIf(!hasActionlint)("actionlint passes the workflow that init writes, with every input in use", async () => {
  const source = quickProject({ "action.yml": readFileSync(join(ROOT, "action.yml")) });
  await slipway(["init", "--action", "acme/slipway@v1"], { cwd: source.dir });
  const file = join(source.dir, ".github/workflows/slipway.yml");
  const lint = async () => (await execa("actionlint", [file], { cwd: source.dir, reject: false })).stdout;
  expect(await lint()).toBe("");
  // Only of a local action can it check the inputs.
  const text = readFileSync(file, "utf8").replace("acme/slipway@v1", "./");
  writeFileSync(file, text.replace(/# (?=[a-z-]+: )/g, ""));
  expect(Object.keys(parse(readFileSync(file, "utf8")).jobs.slipway.steps[1].with)).toHaveLength(7);
  expect(await lint()).toBe("");
});
