import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { scriptedReader } from "../fakes/readers.ts";
import { goodDraft, submit } from "../fakes/writers.ts";
import { ROOT, slipway } from "../helpers/cli.ts";
import { createProject, passingTest } from "../helpers/project.ts";
import { tempDir } from "../helpers/repo.ts";

const dir = tempDir();
const file = join(dir, "run.jsonl");
let recorded;
let text;

const replayText = (content, ...args) => {
  const copy = join(tempDir(), "copy.jsonl");
  writeFileSync(copy, content);
  return slipway(["replay", copy, ...args], { cwd: dir });
};

beforeAll(async () => {
  const repo = createProject({ files: { "test/red.test.js": passingTest("red", "throw new Error('no');") } });
  const model = await scriptedModel({ analyst: () => useTool("read_log", {}) });
  repo.commit(`fix: stop logging ${model.env.ANTHROPIC_API_KEY} (#15)`);
  recorded = await slipway(["prepare", "--json", "--record", file], { cwd: repo.dir, env: model.env });
  text = readFileSync(file, "utf8");
  expect(JSON.stringify(model.calls) + text).not.toContain(model.env.ANTHROPIC_API_KEY);
  rmSync(repo.dir, { recursive: true });
});

test("a recording gives the same proposal with no repository, key, network or git", async () => {
  const { stdout, stderr, exitCode } = await slipway(["replay", file, "--json"], { cwd: dir, env: { PATH: "" } });
  expect(recorded.json).toMatchObject({ verdict: "blocked", notes: { draftedBy: "model" } });
  expect([stdout, stderr, exitCode]).toEqual([recorded.stdout, "", 1]);
});

test("it reads the same after an editor has given it a BOM, CRLF or UTF-16", async () => {
  for (const saved of [`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
    expect((await replayText(saved, "--json")).stdout).toBe(recorded.stdout);
  }
});

test("it says where today's prompts would send another request", async () => {
  const older = text.replace(/("key":"1\/plan\/start".*?"system":")/, "$1An older prompt. ");
  const { stdout, stderr } = await replayText(older, "--json");
  expect(stderr).toBe("Today's request would differ at 1/plan: its prompt.");
  expect(stdout).toBe(recorded.stdout);
});

test.each([
  ["cut in mid-line", () => text.slice(0, -20), /damaged recording: line \d+ is not JSON/],
  ["cut at a line", () => text.split("\n").slice(0, 5).join("\n"), /should hold \d+ events, and holds 4/],
  ["with an event spoilt", () => text.replace('"type":"build"', '"type":"built"'), /line 3 is not event 2/],
  ["with a result spoilt", () => text.replace('"changes":[{', '"chances":[{'), /damaged recording: a step's result/],
  ["from a newer release", () => text.replace('"version":2', '"version":99'), /format version 99.*\nUpgrade Slipway/],
  ["without a step", () => text.replace('"key":"1/survey"', '"key":"1/other"'), /stops at 1\/survey/],
  ["that is something else", () => "hello", /not valid JSON/],
])("a recording %s is refused with the cause", async (_, damage, message) => {
  const { stdout, stderr, exitCode } = await replayText(damage());
  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
});

test("--live keeps the facts, asks the model afresh and shows the difference", async () => {
  const repo = createProject();
  const live = join(tempDir(), "live.jsonl");
  await slipway(["prepare", "--record", live], { cwd: repo.dir, env: (await scriptedModel()).env });
  repo.commit("feat: something later (#20)");
  const reworded = (call) =>
    submit(call, JSON.parse(JSON.stringify(goodDraft(call)).replaceAll("Scripted", "Reworded")));
  const model = await scriptedModel({ notes: reworded });
  const { stdout, stderr } = await slipway(["replay", live, "--live", "--repo", repo.dir], { env: model.env });
  expect(stdout).toMatch(/^-- Scripted: import CSV files.*\n\+- Reworded: import CSV files/im);
  expect(stdout).not.toContain("#20");
  expect(stderr).not.toContain("running");
  expect(model.calls).toHaveLength(6);
});

test("--live reads the changes afresh, and keeps the version", async () => {
  const repo = createProject();
  const live = join(tempDir(), "live.jsonl");
  const alarmed = await scriptedModel({ reader: (call) => scriptedReader(call, { "#12": { breaking: true } }) });
  await slipway(["prepare", "--record", live], { cwd: repo.dir, env: alarmed.env });
  const { stdout } = await slipway(["replay", live, "--live", "--repo", repo.dir], {
    env: (await scriptedModel()).env,
  });
  expect(stdout).toMatch(/^-.*Breaking changes/m);
  expect(stdout).not.toMatch(/^\+.*Breaking|2\.3\.0/m);
});

test("a saved Slack event runs the real listener, and prints the thread", async () => {
  const repo = createProject();
  const args = ["replay", join(ROOT, "examples/mention.json"), "--repo", repo.dir];
  const { stdout, exitCode } = await slipway(args);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/@slipway prepare v2\.3\n\nSlipway:\n.* v2\.3\.0: ready.*2 passed.*\[Approve\]/s);
  expect((await slipway([...args, "--json"])).json).toMatchObject({ tag: "v2.3.0", verdict: "ready" });
});

test("the example recording replays, and says that it is scripted", async () => {
  const { json, stderr } = await slipway(["replay", "examples/scripted-run.jsonl", "--json"]);
  expect(json).toMatchObject({ tag: "v2.3.0", notes: { draftedBy: "model" } });
  expect(stderr).toContain("scripted");
});
