import { expect, test } from "vitest";
import { APPROVER, MEMBER } from "../fakes/slack.ts";
import { until } from "../helpers/service.ts";
import { cronAt, FAILURE, NEWS, RELEASE_WORKFLOW, SECOND, startTeam, withWorkflow } from "./stage.ts";

test("a release manager's week", { timeout: 400_000 }, async () => {
  const settings = { approvals: 2, announce: [NEWS], commentOnShipped: true };
  const team = await startTeam(settings, { project: withWorkflow });
  const { slack, hosted, ask, press, override, propose, expecting, commit, news } = team;
  const { git } = hosted;
  hosted.closes[13] = [7];
  const releaseOf = (tag) => hosted.releases.find(({ tag_name }) => tag_name === tag);
  const versionAt = (ref) => JSON.parse(git("show", `${ref}:package.json`)).version;
  async function approve(card, outcome = /is published/) {
    await press(card, "approve", /That is 1 of 2/);
    await press(card, "approve", outcome, { user: SECOND });
  }
  const deliver = (tag) => expecting(/is out/, () => hosted.endWorkflow(hosted.startWorkflow(RELEASE_WORKFLOW, tag)));

  // Monday: the train proposes a candidate, and waits for people.
  await expecting(/v2.3.0-rc.1 is ready for approval/, () =>
    team.configure({ schedule: { cron: cronAt(Date.now() + 8000), version: "rc" } }),
  );
  expect(git("tag")).toBe("v2.2.1");
  await approve(await slack.shows(/v2.3.0-rc.1: ready/));
  await deliver("v2.3.0-rc.1");

  // Tuesday: a feature lands, and the candidate is promoted without it.
  await commit("feat: export to Excel (#20)", { "src/excel.js": "" });
  const promotion = await propose("promote");
  expect(slack.textOf(promotion.card)).toMatch(
    /v2.3.0: ready.*main has 1 commit since.*watch release.yml for 30 minutes.*highlights in <#C0NEWS>.*tell 3 pull requests/s,
  );
  await approve(promotion.card);
  expect(git("diff", "--name-only", "v2.3.0-rc.1", "v2.3.0")).toBe("CHANGELOG.md\npackage.json");
  expect([versionAt("v2.3.0"), versionAt("main"), hosted.latest]).toEqual(["2.3.0", "2.3.0", "v2.3.0"]);
  expect(releaseOf("v2.3.0").body.match(/#\d+/g)).toEqual(["#12", "#13"]);

  // Its workflow fails. Nothing is announced until it has been rerun, and passes.
  const run = hosted.startWorkflow(RELEASE_WORKFLOW, "v2.3.0");
  const failure = await expecting(/failed/, () => hosted.endWorkflow(run, FAILURE));
  expect(slack.textOf(failure)).toMatch(
    /release.yml failed in the job publish, at the step "Publish to npm".*npm error code E401/s,
  );
  expect(await team.refusal(() => slack.click(failure, "rerun", { user: MEMBER }))).toContain("Only an approver");
  await press(failure, "rerun", /running again/);
  expect([run.run_attempt, news().length]).toEqual([2, 1]);
  await expecting(/v2.3.0: release.yml passed/, () => hosted.endWorkflow(run));
  await until(() => hosted.botComments(14).length > 0);
  expect(news()[1]).toMatch(/v2.3.0> is out.*Import CSV files.*Keep leading zeros/s);
  expect(hosted.botComments(7)).toEqual([expect.stringContaining("#13, which closed this, is released in")]);

  // Wednesday: a freeze, and a fix that cannot wait.
  await ask("freeze: the audit", /is frozen/);
  await commit("fix: keep the last row (#21)", { "src/rows.js": "" });
  const hotfix = await propose("hotfix #21", { user: MEMBER });
  await press(hotfix.card, "approve", /That approval was refused/);
  await override(hotfix.card, "despite-freeze", "Rows are lost", /That is 1 of 2/);
  await override(hotfix.card, "despite-freeze", "Agreed", /v2.3.1> is published/, { user: SECOND });
  expect(git("diff", "--name-only", "v2.3.0", "v2.3.1")).toBe("CHANGELOG.md\npackage.json\nsrc/rows.js");
  expect([git("rev-parse", "2.3.x"), hosted.latest]).toEqual([git("rev-parse", "v2.3.1^{commit}"), "v2.3.1"]);
  await press(await slack.shows(/Shall I carry/), "carry", /changelog on main has the section now/);
  await deliver("v2.3.1");
  await ask("unfreeze", /no longer frozen/);

  // Thursday: the fix was bad.
  const withdrawal = await propose("withdraw v2.3.1: it repeats the last row");
  expect(slack.textOf(withdrawal.card)).toMatch(/make v2.3.0 the Latest.*tell <#C0NEWS>.*registries are untouched/s);
  await approve(withdrawal.card, /v2.3.1 is withdrawn. The tag stays/);
  expect([releaseOf("v2.3.1").name, hosted.latest]).toEqual(["v2.3.1 [YANKED]", "v2.3.0"]);
  expect(releaseOf("v2.3.1").body).toMatch(/withdrawn:\*\* it repeats the last row.*#21/s);
  await until(() => /v2.3.1 is withdrawn.*repeats the last row.*latest release is v2.3.0/s.test(news()[3]));

  // Friday: the next release has what no other had.
  await commit("fix: write the last row once (#22)");
  await approve((await propose("prepare")).card);
  await deliver("v2.4.0");
  expect(git("tag").split("\n")).toEqual(["v2.2.1", "v2.3.0", "v2.3.0-rc.1", "v2.3.1", "v2.4.0"]);
  expect([versionAt("v2.4.0"), hosted.latest]).toEqual(["2.4.0", "v2.4.0"]);
  expect(releaseOf("v2.4.0").body.match(/#\d+/g)).toEqual(["#20", "#22"]);
  const outline = git("show", "v2.4.0:CHANGELOG.md").match(/(?<=^## \[)[^\]]+|\[YANKED\]|#\d+/gm);
  expect(outline.join(" ")).toBe("2.4.0 #20 #22 2.3.1 [YANKED] #21 2.3.0 #12 #13 2.3.0-rc.1 #12 #13 2.2.1 #9");
  await until(() => hosted.botComments(22).length > 0);
  expect([12, 13, 20, 21].map((pr) => hosted.botComments(pr).length)).toEqual([1, 1, 1, 1]);
  expect([news().length, slack.refused]).toEqual([5, []]);
  expect(new Set(slack.pings())).toEqual(new Set([APPROVER, SECOND, MEMBER].map((id) => `<@${id}>`)));
});
