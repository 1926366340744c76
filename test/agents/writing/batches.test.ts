import { execFileSync } from "node:child_process";
import { beforeAll, expect, test } from "vitest";
import { fail, fakeAnthropic, inOrder, useTool } from "../../fakes/anthropic.ts";
import { goodDraft, scriptedWriter, submit } from "../../fakes/writers.ts";
import { readLead } from "../../helpers/release.ts";
import { createRepo } from "../../helpers/repo.ts";
import { jobFor, notesIn, writeNotes } from "./job.ts";

const SIZE = 3000;
let large;
const first = (size) => ({ ...large, release: { ...large.release, changes: large.release.changes.slice(0, size) } });
const citedBy = (entries) => entries.flatMap(({ changes }) => changes);

beforeAll(async () => {
  const repo = createRepo();
  const start = repo.commit("Start");
  repo.tag("v1.0.0");
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commits = Array.from({ length: SIZE }, (_, at) => {
    const n = at + 1;
    const type = n % 100 === 0 ? "feat!" : n % 10 === 0 ? "feat" : "fix";
    const title = n === 2777 ? "handle the zeppelin" : `handle case ${n}`;
    const message = data(`${type}: ${title} (#${n})\n\n${"A long account of the reasons. ".repeat(30)}`);
    const header = `commit refs/heads/main\ncommitter Test Author <author@example.com> ${1_800_000_000 + n} +0000\n`;
    return `${header}${message}${at === 0 ? `from ${start}\n` : ""}M 644 inline src/case.js\n${data(`case${n}`)}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.dir, input: commits.join("") });
  large = { repo, release: await readLead(repo.dir, {}) };
});

test("3,000 changes are written in small batches, four at a time, and can then be revised", async () => {
  let [running, most] = [0, 0];
  const fake = await fakeAnthropic((call) => {
    const draft = goodDraft(call);
    const best = draft.entries.find(({ breaking, section }) => !breaking && section !== "breaking");
    best.section = "highlights";
    return submit(call, draft);
  });
  const send = async (...args) => {
    most = Math.max(most, ++running);
    return fake.model.send(...args).finally(() => running--);
  };
  const job = jobFor(large, { model: { ...fake.model, send }, allowanceUsd: 20 });
  const draft = await writeNotes(job);

  expect(draft).toMatchObject({ draftedBy: "model", warnings: [] });
  expect(citedBy(draft.entries).sort()).toEqual(large.release.changes.map(({ id }) => id).sort());
  expect(draft.entries.filter(({ section }) => section === "highlights")).toHaveLength(5);
  expect(fake.calls).toHaveLength(50);
  expect(most).toBeLessThanOrEqual(4);
  expect(notesIn(job.log)).toContain("batch 2 of 50");

  fake.script = inOrder(useTool("search_release", { words: "case 1234" }), scriptedWriter);
  const instruction = "lead with the zeppelin";
  const revised = await writeNotes(
    jobFor(large, { model: fake.model, log: job.log, revision: "again", previous: draft, instruction }),
  );

  expect(fake.calls.at(-1).results[0]).toContain('"changes":["#1234"]');
  expect(revised.entries[0]).toMatchObject({ section: "highlights", text: "Revised: Scripted: handle the zeppelin." });
  expect(revised.entries.slice(1)).toEqual(draft.entries.filter(({ changes }) => changes[0] !== "#2777"));
  expect(Math.max(...fake.calls.map(({ body }) => JSON.stringify(body).length))).toBeLessThan(70_000);
}, 60_000);

test("a budget that falls short is announced before any call, and goes to the most important changes", async () => {
  const said = [];
  const fake = await fakeAnthropic((call) => said.push(notesIn(job.log)[0]) && scriptedWriter(call));
  const job = jobFor(first(600), { model: fake.model, allowanceUsd: 0.15 });
  const draft = await writeNotes(job);

  const shortfall =
    /the budget of \$0\.15 covers the \d+ most important of 600 changes, and all would cost about \$1\.\d\d\./;
  expect(said[0]).toMatch(shortfall);
  expect(draft.warnings).toEqual([expect.stringMatching(shortfall)]);
  expect(draft.draftedBy).toBe("mixed");
  expect(citedBy(draft.entries)).toHaveLength(600);
  expect(new Set(draft.entries.filter(({ by }) => by === "rules").map(({ section }) => section))).toEqual(
    new Set(["fixes"]),
  );
});

test("with no budget the model is not called", async () => {
  const fake = await fakeAnthropic(scriptedWriter);
  const draft = await writeNotes(jobFor(first(5), { model: fake.model, allowanceUsd: 0 }));
  expect(fake.calls).toEqual([]);
  expect(draft.warnings).toEqual([expect.stringContaining("covers none of 5 changes")]);
});

test("a writer that spends more than was estimated is stopped at its allowance", async () => {
  const usage = { input_tokens: 1000, output_tokens: 15_000 };
  const fake = await fakeAnthropic(() => ({ ...useTool("read_change", { id: "#1" }), usage }));
  const draft = await writeNotes(jobFor(first(5), { model: fake.model, allowanceUsd: 0.1 }));
  expect(fake.calls).toHaveLength(1);
  expect(draft.warnings).toEqual([expect.stringContaining("the limit of $0.10 for the release notes")]);
});

test("one failing batch costs only its own changes", async () => {
  const { model } = await fakeAnthropic((call) =>
    call.text.includes("batch 2 of") ? fail(529) : scriptedWriter(call),
  );
  const draft = await writeNotes(jobFor(first(180), { model }));
  expect(draft.entries.filter(({ by }) => by === "model")).toHaveLength(120);
  expect(draft.warnings).toEqual([
    expect.stringMatching(/^Rules wrote 60 entries \(#.* and 52 more\) .*overloaded\.$/),
  ]);
});

test("when the model is down, later batches do not wait for it", async () => {
  const fake = await fakeAnthropic(() => fail(401, "authentication_error"));
  const draft = await writeNotes(jobFor(large, { model: fake.model, allowanceUsd: 20 }));
  expect(fake.calls.length).toBeLessThan(8);
  expect(draft.entries).toHaveLength(SIZE);
  expect(draft.warnings).toEqual(["Rules wrote the release notes: the model refused ANTHROPIC_API_KEY."]);
});

test("entries that two batches worded alike become one", async () => {
  const { model } = await fakeAnthropic((call) => {
    const changes = citedBy(goodDraft(call).entries);
    return submit(call, { entries: [{ section: "fixes", text: "More cases are handled.", changes }] });
  });
  const { entries } = await writeNotes(jobFor(first(90), { model }));
  expect(entries.map(({ changes }) => changes.length)).toEqual([90]);
});
