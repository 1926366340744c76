import { expect, test } from "vitest";
import { APPROVER } from "../fakes/slack.ts";
import { startBot } from "../helpers/bot.ts";
import { slipway } from "../helpers/cli.ts";
import { passingTest } from "../helpers/project.ts";
import { createRepo } from "../helpers/repo.ts";
import { lines, npm } from "./compare.ts";

const index = (...names) => ({ "src/index.ts": lines(...names.map((name) => `export function ${name}() {}`)) });
const prepare = async (repo, ...args) =>
  (await slipway(["prepare", "--no-tests", "--json", ...args], { cwd: repo.dir })).json;

/** A change that calls itself a chore takes `close` away. */
function withHiddenBreak(files = {}) {
  const repo = createRepo();
  repo.commit("Start", { "package.json": npm(), ...index("connect", "close"), ...files });
  repo.tag("v1.0.0");
  repo.commit("fix: retry once (#11)", { "src/retry.ts": "export const tries = 2;\n" });
  repo.commit("chore: tidy up (#12)", index("connect"));
  return repo;
}

test("a break is not skipped, is named in the notes, and makes the version a minor", async () => {
  const { version, versionReason, changes, api, notes, changelog } = await prepare(withHiddenBreak());
  expect(version).toBe("1.1.0");
  expect(versionReason).toContain("close");
  expect(changes[1]).toMatchObject({ id: "#12", skipped: null, reading: { by: "rules", effect: "tidy up" } });
  expect(api.removed).toEqual([{ name: "close", file: "src/index.ts", change: "#12", members: [] }]);
  expect(notes.markdown).toContain("## API changes\n\n- `close` is removed (#12)");
  expect(changelog.section).toContain("#12");
});

test("a break alone is something to release, and a break that its entry names is not listed twice", async () => {
  const repo = createRepo();
  repo.commit("Start", { "package.json": npm(), ...index("connect", "close") });
  repo.tag("v1.0.0");
  repo.commit("chore: drop `close` (#12)", index("connect"));
  const { version, verdict, notes } = await prepare(repo);
  expect([version, verdict]).toEqual(["1.1.0", "unverified"]);
  expect(notes.markdown.match(/close/g)).toHaveLength(1);
});

test("a version that was asked for stays, with a warning", async () => {
  const { version, warnings } = await prepare(withHiddenBreak(), "patch");
  expect(version).toBe("1.0.1");
  expect(warnings).toContain("1.0.1 is a patch, but it breaks `close`.");
});

test.each([
  ["--no-api", {}, ["--no-api"]],
  ["api: false", { ".github/slipway.yml": "api: false\n" }, []],
  ["a private package", { "package.json": npm({ private: true }) }, []],
])("%s switches it off", async (_, files, args) => {
  expect(await prepare(withHiddenBreak(files), ...args)).toMatchObject({ version: "1.0.1", api: null });
});

test("a terminal is told how to answer a finding in its own words", async () => {
  const { stdout } = await slipway(["prepare", "--no-tests"], { cwd: withHiddenBreak().dir });
  expect(stdout).toMatch(/the major: `slipway prepare \S+`\. .* `--dismiss \S+`/);
});

test("--dismiss sets a finding aside, and says when there is none of that name", async () => {
  const { version, api, notes, warnings } = await prepare(withHiddenBreak(), "--dismiss", "close", "--dismiss", "shut");
  expect(version).toBe("1.0.1");
  expect(api.removed).toMatchObject([{ name: "close", dismissed: true }]);
  expect(notes.markdown).not.toContain("close");
  expect(warnings).toContain("No finding is named `shut`, so there was nothing to dismiss.");
});

test("in Slack, the card offers the major, and only an approver dismisses", async () => {
  const repo = withHiddenBreak({
    "package.json": npm({ scripts: { test: "node --test" } }),
    "a.test.js": passingTest("a"),
  });
  const { slack, propose, say } = await startBot({ repo });
  const { thread, card } = await propose();
  expect(slack.textOf(card)).toMatch(/v1\.1\.0[\s\S]*`close` is removed/);
  await say(thread, "refresh", /Nothing has arrived/);
  await say(thread, "drop #12", /breaks the public API/);
  await say(thread, "dismiss close", /Only an approver/, { user: "U0OTHER" });
  await say(thread, "dismiss shut", /There are `close`/, { user: APPROVER });
  await slack.click(card, "major");
  await slack.shows(/v2\.0\.0: /, thread);
});

test("a dismissal lowers the version, and holds through a refresh", async () => {
  const { repo, slack, propose, say } = await startBot({ repo: withHiddenBreak() });
  const { thread } = await propose();
  await say(thread, "dismiss `close`", /evision 2/, { user: APPROVER });
  await slack.shows(/v1\.0\.1: /, thread);
  repo.commit("fix: retry twice (#13)", { "src/retry.ts": "export const tries = 3;\n" });
  repo.git("push", "-q", "origin", "HEAD");
  await slack.mention("refresh", { thread });
  expect(slack.textOf(await slack.shows(/retry twice/i, thread))).toMatch(/v1\.0\.1: /);
});
