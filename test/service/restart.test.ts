import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../helpers/repo.ts";
import { until } from "../helpers/service.ts";
import { fleetForTest, held } from "./fleet.ts";

const finishedCalls = async ({ store }, role) => {
  const [run] = await store.runs({});
  const events = run ? await store.events(run.id) : [];
  return events.some(({ key, data }) => key.startsWith(`1/${role}/`) && data.text?.id === "progress.done");
};

test("after kill -9 the same card carries on, no finished call is paid again, and an old button works", async () => {
  const changelog = held();
  const fleet = await fleetForTest({ script: { changelog } });
  const { slack, model, service, hosted } = fleet;
  const thread = await fleet.ask();
  const { ts } = await slack.shows(/: preparing/, thread);
  await until(async () => model.callsBy("changelog")[0] && (await finishedCalls(fleet, "notes")));

  await service.kill();
  changelog.open();
  await service.start();
  const card = await fleet.proposal(thread);
  const calls = ["plan", "reader", "notes", "changelog", "reviewer", "summary"].map(
    (role) => model.callsBy(role).length,
  );
  expect(calls).toEqual([1, 1, 1, 2, 1, 1]);

  await service.kill();
  await service.start();
  await fleet.publish(card);
  expect(slack.answers(thread).map((message) => message.ts)).toEqual([ts]);
  expect(hosted[0].releases).toMatchObject([{ tag_name: "v2.3.0", draft: false }]);
  expect(model.calls).toHaveLength(7);
});

test("SIGTERM exits with 0, ends the tests and model calls in flight, and the run resumes", async () => {
  const [notes, pidFile] = [held(), join(tempDir(), "pid")];
  const tests = `test -f ${pidFile} || { echo $$ > ${pidFile}; sleep 600; }`;
  const fleet = await fleetForTest({ script: { notes }, tests });
  const { model, service } = fleet;
  const thread = await fleet.ask();
  const pid = await until(() => model.callsBy("notes")[0] && existsSync(pidFile) && Number(readFileSync(pidFile)));

  expect((await service.kill("SIGTERM")).exitCode).toBe(0);
  await until(() => model.callsBy("notes")[0].abandoned && !existsSync(`/proc/${pid}/cwd`));
  expect(service.logs.map(({ msg }) => msg)).toEqual(expect.arrayContaining(["stopped; it will resume", "stopped"]));

  notes.open();
  await service.start();
  // Being stopped is no result: the tests have not failed, and rules have not taken over from the model.
  const card = await fleet.proposal(thread);
  expect(card.text).toMatch(/ready/i);
  expect(fleet.slack.textOf(card)).toContain("Release notes, by the model");
  expect(fleet.slack.answers(thread)).toHaveLength(1);
});

test("a second serve is refused, while the runs can be read beside the first", async () => {
  const fleet = await fleetForTest();
  await fleet.proposal(await fleet.ask());

  const second = await fleet.service.cli("serve");
  expect(second.exitCode).toBe(2);
  expect(second.stderr).toContain(`Another \`slipway serve\` is using ${join(fleet.service.dir, ".slipway")}`);
  expect(await fleet.service.runs()).toMatchObject([{ repo: "acme/widgets0", tag: "v2.3.0", state: "proposed" }]);
});
