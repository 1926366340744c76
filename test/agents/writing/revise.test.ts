import { beforeAll, expect, test } from "vitest";
import { fail, fakeAnthropic, inOrder } from "../../fakes/anthropic.ts";
import { scriptedWriter, submit } from "../../fakes/writers.ts";
import { readLead } from "../../helpers/release.ts";
import { entryOf, jobFor, sampleRelease, textsOf, writeNotes } from "./job.ts";

let sample;
beforeAll(async () => {
  sample = await sampleRelease();
});

const handIn = (submission) => (call) => submit(call, submission);
const BREAKING = entryOf("Use `--out-dir`.", ["#3"], { section: "breaking" });
const JOINED = handIn({ entries: [entryOf("Import tables, even empty ones.", ["#1", "#2"]), BREAKING] });
const withChange = (id, fields) => ({
  ...sample.release,
  changes: sample.release.changes.map((change) => (change.id === id ? { ...change, ...fields } : change)),
});

/** A first draft, and `again`, which makes each later revision in the same log. */
async function thread(script, from = sample) {
  const fake = await fakeAnthropic(script);
  let job = jobFor(from, { model: fake.model });
  const first = await writeNotes(job);
  let previous = first;
  const again = async (overrides) => {
    job = jobFor(from, {
      model: fake.model,
      log: job.log,
      revision: `r${job.log.events.length}`,
      previous,
      ...overrides,
    });
    previous = await writeNotes(job);
    expect(fake.refused).toEqual([]);
    return previous;
  };
  return { first, again, calls: fake.calls, events: () => job.log.events };
}

test("a new version with the same changes keeps the draft and calls no model", async () => {
  const { first, again, calls } = await thread(scriptedWriter);
  expect(await again({ release: { ...sample.release, version: "3.0.0", tag: "v3.0.0" } })).toEqual(first);
  expect(calls).toHaveLength(1);
});

test("Refresh writes only the new changes, and drops one that was reverted", async () => {
  const own = await sampleRelease();
  const { again, calls } = await thread(scriptedWriter, own);
  await again({ instruction: "lead with the importer" });
  own.repo.git("revert", "--no-edit", own.release.changes[1].commits[0]);
  own.repo.commit("fix: keep the header row (#5)");
  const draft = await again({ release: await readLead(own.repo.dir, {}) });

  expect(calls[2].documents.Changes.match(/^#\d+/gm)).toEqual(["#5"]);
  expect(calls[2].text).toContain("# Earlier requests\n- lead with the importer");
  expect(textsOf(draft)).toEqual([
    "Revised: Scripted: add a CSV importer.",
    "Scripted: rename the output option.",
    "Scripted: keep the header row.",
  ]);
});

test.each([
  ["is dropped", () => ({ dropped: ["#2"] })],
  ["leaves the release", () => ({ release: withChange("#2", { id: "#20", skipped: "tests" }) })],
])("when one change of a joint entry %s, the other is written again", async (_, overrides) => {
  const { again } = await thread(inOrder(JOINED, scriptedWriter));
  expect(textsOf(await again(overrides()))).toEqual(["Use `--out-dir`.", "Scripted: add a CSV importer."]);
});

test("a change that is no longer dropped comes back", async () => {
  const { first, again } = await thread(scriptedWriter);
  expect(textsOf(await again({ dropped: ["#2"] }))).toHaveLength(2);
  expect(await again({ dropped: [] })).toEqual(first);
});

test("a change that has become breaking is written again, whether it was described or skipped", async () => {
  const mild = {
    entries: [entryOf("Import tables.", ["#1"]), BREAKING],
    skipped: [{ changes: ["#2"], reason: "rare" }],
  };
  for (const id of ["#1", "#2"]) {
    const { again } = await thread(inOrder(handIn(mild), scriptedWriter));
    const { entries, skipped } = await again({ release: withChange(id, { breaking: true }) });
    expect([...entries, ...skipped].filter(({ changes }) => changes.includes(id))).toMatchObject([{ breaking: true }]);
  }
});

test("the reason for a rule-written entry stays with it", async () => {
  const { first, again } = await thread(() => fail(529));
  expect(first.warnings).toHaveLength(1);
  expect(await again({})).toEqual(first);
});

test("each revision carries on the agent's own history, with the rules now in force", async () => {
  const { again, calls } = await thread(scriptedWriter);
  await again({ instruction: "lead with the importer" });
  const draft = await again({ instruction: "no, with the crash", rules: ["Say sheet."] });

  expect(calls.map(({ body }) => body.messages.length)).toEqual([1, 3, 5]);
  expect(calls[2].text).toContain("# Stored rules\n- Say sheet.\n\n# Current request\nno, with the crash");
  expect(draft.entries.map(({ changes }) => changes[0])).toEqual(["#2", "#1", "#3"]);
  expect(draft.draftedBy).toBe("model");
});

test("a conversation that began with other tools is not carried on", async () => {
  const { again, calls, events } = await thread(scriptedWriter);
  events().find(({ key }) => key.endsWith("/start")).data.result.tools[0].name = "an_older_tool";
  await again({ instruction: "lead with the importer" });

  expect(calls[1].body.messages).toHaveLength(1);
  expect(calls[1].tools).toEqual(calls[0].tools);
});

test("past the token threshold, a revision starts from a logged summary and the draft", async () => {
  const long = (call) => ({ ...scriptedWriter(call), usage: { input_tokens: 70_000, output_tokens: 100 } });
  const { again, calls, events } = await thread(inOrder(scriptedWriter, long, scriptedWriter));
  await again({ instruction: "lead with the importer" });
  await again({ instruction: "now the crash" });

  const summary = events().find(({ key }) => key.endsWith("/summary")).data.result;
  expect(summary).toContain("already carried out: lead with the importer");
  expect(calls[2].body.messages).toHaveLength(1);
  expect(calls[2].text).toContain(summary);
  expect(calls[2].documents["Current draft"]).toContain("Revised: Scripted: add a CSV importer.");
});

test("a revision goes through the gate, and answers for every change of an entry that it replaces", async () => {
  const importer = entryOf("Import 500 rows at once.", ["#1"]);
  const { again, calls } = await thread(
    inOrder(
      JOINED,
      handIn({
        entries: [entryOf("Import 900 rows at once.", ["#1"])],
        skipped: [{ changes: ["#3"], reason: "asked" }],
      }),
      handIn({ entries: [importer], skipped: [{ changes: ["#2"], reason: "never released" }] }),
      handIn({ entries: [entryOf("Empty tables work.", ["#2"]), entryOf("The importer has a guide.", ["#4"])] }),
    ),
  );
  const draft = await again({ instruction: "say how fast it is" });

  expect(calls[2].results[0]).toMatch(/says 900.*#3 is a breaking change.*#2 is neither described nor skipped/);
  expect(textsOf(draft)).toEqual(["Import 500 rows at once.", "Use `--out-dir`."]);
  expect(draft.skipped).toEqual([{ changes: ["#2"], reason: "never released" }]);

  const restored = await again({ instruction: "bring back #2 and #4" });
  expect(restored.skipped).toEqual([]);
  expect(await again({})).toEqual(restored);
  expect(restored.entries).toHaveLength(4);
});

test.each([
  [{}, "the model was overloaded"],
  [{ model: null }, "there is no model to do it"],
])("when a revision cannot be made, the draft stands with a warning", async (overrides, why) => {
  const { first, again } = await thread(inOrder(scriptedWriter, fail(529)));
  const warnings = [`The wording of the release notes was not revised as asked: ${why}.`];
  expect(await again({ instruction: "shorter", ...overrides })).toEqual({ ...first, warnings });
  expect((await again({})).warnings).toEqual([]);
});
