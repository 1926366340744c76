import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { startBot } from "../helpers/bot.ts";
import { slipway } from "../helpers/cli.ts";
import { createProject } from "../helpers/project.ts";
import { createRepo } from "../helpers/repo.ts";
import { QUICK_TESTS } from "../publish/stage.ts";

const OLD = "## 1.0.0 - 2026-01-01\n\n- Read JSON\n";

/** Its people wrote an entry for #12, and none for #13. */
function curated(settings = "") {
  const repo = createRepo();
  const [[path, tests]] = Object.entries(QUICK_TESTS);
  repo.commit("Start", { [path]: tests + settings, "CHANGELOG.md": "# Changelog\n\n## Unreleased\n\n- Read JSON\n" });
  repo.commit("Release 1.0.0", { "CHANGELOG.md": `# Changelog\n\n${OLD}` });
  repo.tag("v1.0.0");
  repo.commit("feat: csv (#12)", {
    "src/csv.js": "export {};\n",
    "CHANGELOG.md": `# Changelog\n\n## Unreleased\n\n- Spreadsheets can be imported (#12)\n\n${OLD}`,
  });
  repo.commit("fix: keep leading zeros (#13)");
  return repo;
}

const prepare = async (repo, ...args) =>
  (await slipway(["prepare", "--no-tests", "--json", ...args], { cwd: repo.dir })).json;

test("what a changelog kept by hand lacks is suggested, and `add` puts it in", async () => {
  const { slack, propose, say, remote } = await startBot({ repo: curated() });
  const { thread, card } = await propose();
  expect(slack.textOf(card)).toMatch(/Not in CHANGELOG.md, which people write by hand.*`add #13`: Keep leading zeros/s);
  await say(thread, "add #12", /No line is suggested for #12/);
  await say(thread, "add #13", /Revision 2 is on the card/);
  const revised = await slack.shows(/New in revision 2/, thread);
  expect(slack.textOf(revised)).not.toMatch(/add #13/);
  await slack.click(revised, "approve");
  await slack.shows(/: published/, thread);
  expect(remote("show", "v1.1.0:CHANGELOG.md")).toMatch(
    /- Spreadsheets can be imported \(#12\)\n- Keep leading zeros \(#13\)\n/,
  );
});

test("the main agent can add a suggested line", async () => {
  const decide = () => useTool("revise", { add: ["#13"] });
  const { slack, propose, say } = await startBot({ repo: curated(), script: { decide } });
  const { thread } = await propose();
  await say(thread, "the zeros belong in the changelog too", /Revision 2 is on the card/);
  expect(slack.textOf(await slack.shows(/New in revision 2/, thread))).not.toMatch(/add #13/);
});

test("`add` reaches a section that people have dated already", async () => {
  const repo = curated();
  const dated = "# Changelog\n\n## 1.1.0 - 2026-02-01\n\n- Spreadsheets can be imported (#12)\n";
  repo.commit("docs: date the changelog", { "CHANGELOG.md": `${dated}\n${OLD}` });
  const { slack, propose, say, remote } = await startBot({ repo });
  const { thread, card } = await propose();
  expect(slack.textOf(card)).toMatch(/`add #13`: Keep leading zeros/);
  await say(thread, "add #12", /No line is suggested for #12/);
  await say(thread, "add #13", /Revision 2 is on the card/);
  await slack.click(await slack.shows(/New in revision 2/, thread), "approve");
  await slack.shows(/: published/, thread);
  expect(remote("show", "v1.1.0:CHANGELOG.md")).toBe(`${dated}- Keep leading zeros (#13)\n\n${OLD}`.trim());
});

test("nothing is added unasked, and addMissingEntries adds it all", async () => {
  const { changelog } = await prepare(curated());
  expect(changelog.section).not.toMatch(/#13/);
  expect(changelog.suggested).toEqual([{ changes: ["#13"], markdown: "Keep leading zeros (#13)" }]);
  expect((await prepare(curated("addMissingEntries: true\n"))).changelog.section).toMatch(/#12.*#13/s);
});

test.each([
  [{}, ["--no-changelog"]],
  [{ ".github/slipway.yml": "changelog: false\n" }, []],
])("with %j and %j, the changelog is left alone", async (files, args) => {
  const json = await prepare(createProject({ files }), ...args);
  expect(json.files.map(({ path }) => path)).toEqual(["package.json"]);
  expect(json).toMatchObject({ changelog: { path: null, section: "" }, warnings: [] });
  expect(json.notes.markdown).toMatch(/Import CSV files/);
});
