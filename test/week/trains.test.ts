import { expect, test } from "vitest";
import { timetable } from "../../src/service/trains.ts";
import { parseConfig } from "../../src/settings/config.ts";
import { openStore } from "../../src/store/open.ts";
import { onCleanup } from "../helpers/cleanup.ts";
import { tempDir } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { quickProject, startStage } from "../publish/stage.ts";
import { startTeam } from "./stage.ts";

const configWith = (schedule) =>
  parseConfig(Buffer.from(`repos:\n  - repo: acme/widgets\n    schedule: ${schedule}\n`));

test("a train leaves once at its time in its zone, whoever runs or restarts, and one missed in an outage is made up", async () => {
  const store = await openStore({ dataDir: tempDir(), databaseUrl: null });
  onCleanup(() => store.close());
  const config = configWith('{ cron: "0 10 * * 2", timeZone: Europe/Berlin }');
  let clock;
  const start = () => timetable(config, store, () => Date.parse(clock));
  async function runsAt(time, ...processes) {
    clock = time;
    await Promise.all(processes.map((tick) => tick()));
    return (await store.runs({})).length;
  }
  const [one, other] = [start(), start()];
  expect(await runsAt("2027-03-17T12:00Z", one, other)).toBe(0);
  expect(await runsAt("2027-03-23T08:59:59Z", one, other, start())).toBe(0);
  expect(await runsAt("2027-03-23T09:00:00Z", one, other, start())).toBe(1);
  expect(await runsAt("2027-03-23T09:00:05Z", one, start())).toBe(1);
  // Summer time has begun.
  expect(await runsAt("2027-03-30T08:00Z", one)).toBe(2);
  expect(await runsAt("2027-04-07T15:00Z", start(), start())).toBe(3);
  expect(await runsAt("2027-04-28T15:00Z", start())).toBe(4);
  await store.deleteRuns(["queued"], Date.now() + 1000);
  expect(await runsAt("2027-04-29T15:00Z", start())).toBe(0);
});

test("it is quiet until there is something to release, then proposes and never approves", async () => {
  const project = () => {
    const repo = quickProject();
    repo.tag("v2.3.0");
    repo.commit("ci: cache more");
    return repo;
  };
  const { slack, hosted, runs, commit, expecting } = await startTeam(
    { schedule: { cron: "*/4 * * * * *" } },
    { project },
  );
  await until(async () => (await runs()).filter(({ state }) => state === "answered").length >= 2);
  expect(slack.messages).toEqual([]);
  await expecting(/v2.3.1 is ready for approval/, () => commit("fix: close the file (#20)"));
  await slack.shows(/v2.3.1 is already under way/);
  expect(hosted.git("tag")).toBe("v2.2.1\nv2.3.0");
});

test("without Slack, it proposes in an issue", async () => {
  const { hosted, say } = await startStage([{ publish: "direct", schedule: { cron: "*/10 * * * * *" } }]);
  await until(() => hosted.botComments(101).length > 0);
  expect((await say("approve 1", "test-approver", 101)) && hosted.git("tag")).toBe("v2.2.1\nv2.3.0");
  expect(hosted.issues[0].title).toBe("Release v2.3.0");
});

test.each([
  ['{ cron: "0 25 * * 2" }', /line 3.*schedule.cron cannot be "0 25 \* \* 2".*hour.*as in "0 10 \* \* 2"/s],
  ["{ cron: every Tuesday }", /cannot be "every Tuesday"/],
  ['{ cron: "0 0 30 2 *" }', /never comes/],
  ['{ cron: "0 10 * * 2", timeZone: Berlin }', /must be a zone such as Europe\/Berlin, not "Berlin"/],
])("%s is refused", (schedule, problem) => expect(() => configWith(schedule)).toThrow(problem));
