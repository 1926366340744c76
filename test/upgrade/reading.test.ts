import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { readRecording, splitRecording } from "../../src/record/read.ts";
import { upgrade } from "../../src/record/upgrade.ts";
import { eventsOf, viewOf } from "../../src/record/view.ts";
import { useTool } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { fixtureProject } from "../fixtures/project.ts";
import { slipway } from "../helpers/cli.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { newSqlite, open } from "../store/databases.ts";

const FORMAT_1 = join(import.meta.dirname, "../fixtures/released/format-1");
const OLD = readFileSync(join(FORMAT_1, "run.jsonl"), "utf8");

function replay(text, args = [], env = {}) {
  const { dir } = fixtureProject();
  writeFiles(dir, { "run.jsonl": text });
  return slipway(["replay", "run.jsonl", ...args], { cwd: dir, env });
}

async function oldDatabase() {
  const options = await newSqlite();
  cpSync(join(FORMAT_1, "slipway.db"), join(options.dataDir, "slipway.db"));
  const cli = (...args) => slipway(args, { cwd: tempDir(), env: { SLIPWAY_DATA_DIR: options.dataDir } });
  return { options, cli, id: (await cli("runs", "--json")).json[0].id };
}

test("an upgrade keeps each event's place and key, and finds the objects that steps held", () => {
  const stored = splitRecording("old", OLD);
  const { events } = readRecording("old", stored);
  const places = (log) => log.map(({ seq, key, at }) => [seq, key, at]);
  expect(places(events)).toEqual(places(stored.events));
  expect(events.map(upgrade)).toEqual(events);

  const { proposal, publication } = viewOf(events);
  expect(proposal.release.packages).toMatchObject([
    { path: "", version: "2.3.0", tag: "v2.3.0", previous: { tag: "v2.2.1" }, changes: ["#12", "#13"] },
  ]);
  expect(eventsOf(events, "pinned").filter(({ data }) => data.kind !== "rules")).toMatchObject([
    { data: { kind: "commit", revision: 2, value: { sha: publication.landed } } },
    { data: { kind: "tag", revision: 2, name: "v2.3.0", target: publication.landed } },
  ]);
});

test("an old reason that code acts on gets its id", () => {
  const text = OLD.replaceAll('"skipped":null', '"skipped":"reverted by #14"').replaceAll(
    '"skipped":[]',
    '"skipped":[{"changes":["#12"],"reason":"left out on request"}]',
  );
  const { release, documents } = viewOf(readRecording("old", splitRecording("old", text)).events).proposal;
  expect(release.changes[0].skipped).toEqual({ id: "skip.reverted", args: { change: "#14" }, en: "reverted by #14" });
  expect(documents[0].notes.draft.skipped[0].reason.id).toBe("skip.dropped");
});

test("another build's recording needs none of its steps, and says which prompts have changed", async () => {
  const changed = OLD.replace(/("key":"1\/notes\/batch-1\/start".*?"system":")/, "$1An older prompt. ")
    .replaceAll('"key":"1/survey"', '"key":"1/renamed"')
    .replace(/("key":"1\/release".*?"result":)\{/, '$1{"reshaped":true,"changes":7,');
  const { json, stderr } = await replay(changed, ["--json"]);
  expect(json).toMatchObject({ tag: "v2.3.0", revision: 2, packages: [{ tag: "v2.3.0", previousTag: "v2.2.1" }] });
  expect(stderr).toContain("Today's request would differ at 1/notes/batch-1: its prompt.");
});

test("--live on another build's recording keeps its release and its tests, and asks the model afresh", async () => {
  const model = await scriptedModel({ decide: () => useTool("revise", { notes: "lead with the CSV files" }) });
  const edited = OLD.replaceAll("passed, with no counts.", "passed on that day.").replaceAll(
    '"date":"20',
    '"date":"19',
  );
  const { json } = await replay(edited, ["--live", "--json"], model.env);
  expect(json.tests.headline).toContain("passed on that day");
  expect(json.changelog.section).toMatch(/^## \[2\.3\.0\] - 19/);
  expect(json.notes.markdown).toContain("Revised: Scripted: import CSV files");
  expect(model.callsBy("changelog")).toHaveLength(1);
});

test.each([
  ['"verdict":"ready"', '"verdict":"fine"', /event \d+ has a wrong verdict/],
  ['"stopReason":"tool_use"', '"stopReason":7', /event \d+ has a wrong form/],
  ['"kind":"approve"', '"kind":"bless"', /event \d+ has a wrong kind/],
])("a recording in which %s is %s is refused with the place", async (from, to, message) => {
  const { exitCode, stderr } = await replay(OLD.replace(from, to));
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("a run that two formats wrote is exported as it was stored, under the newer one", async () => {
  const { options, cli, id } = await oldDatabase();
  const lines = async (...args) => (await cli("runs", "export", ...args)).stdout.split("\n");
  const before = await lines(id);
  const store = await open(options);
  expect(await lines(id)).toEqual(before);

  await store.append(id, { key: "reply/new", type: "reply", data: { text: "Hello." }, format: 2 });
  const [after, dump] = [await lines(id), await lines()];
  expect([before, after, dump].map(([header]) => JSON.parse(header).version)).toEqual([1, 2, 2]);
  expect(after.slice(1, -1)).toEqual(before.slice(1));
  const copy = await open(newSqlite());
  await copy.restore(dump);
  expect(await copy.events(id)).toEqual(await store.events(id));
});

test("a stored event that is damaged is named, and can still be exported", async () => {
  const { options, cli, id } = await oldDatabase();
  new Sqlite(join(options.dataDir, "slipway.db"))
    .exec(`update events set data = '{"state":"lost"}' where type = 'state'`)
    .close();
  expect((await cli("runs", "show", id)).stderr).toMatch(/event \d+ has a wrong state/);
  expect((await cli("runs", "export", id)).stdout).toContain('"state":"lost"');
});
