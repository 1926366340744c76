import { beforeAll, describe, expect, test } from "vitest";
import { leftOut } from "../../../agents/writing/index.ts";
import { Interrupted } from "../../../src/base/errors.ts";
import { fail, fakeAnthropic, inOrder, say, useTool, useTools } from "../../fakes/anthropic.ts";
import { goodDraft, scriptedWriter, submit } from "../../fakes/writers.ts";
import { inEnglish } from "../../helpers/release.ts";
import { jobFor, sampleRelease, textsOf, writeChangelog, writeNotes } from "./job.ts";

let sample;
beforeAll(async () => {
  sample = await sampleRelease();
});

/** A good draft, but for what it says of #1. */
const saying = (text) => (call) => {
  const draft = goodDraft(call);
  draft.entries.find(({ changes }) => changes[0] === "#1").text = text;
  return submit(call, draft);
};

describe.each([
  ["the release notes", writeNotes],
  ["the CHANGELOG", writeChangelog],
])("%s", (name, write) => {
  async function run(script, overrides) {
    const fake = await fakeAnthropic(script);
    const job = jobFor(sample, { model: fake.model, ...overrides });
    const draft = await write(job);
    expect(fake.refused).toEqual([]);
    return { draft, job, calls: fake.calls };
  }

  test("one call is enough, and outside text reaches the model only as documents", async () => {
    const survey = {
      path: "CHANGELOG.md",
      recentEntries: ["Mend a thing ([#0](https://example.com/0))"],
      described: [],
    };
    const { draft, calls } = await run(scriptedWriter, { survey, rules: ["Say workspace, never project."] });

    expect(draft).toMatchObject({ draftedBy: "model", warnings: [] });
    expect(calls).toHaveLength(1);
    const [{ documents, text, system }] = calls;
    expect(documents.Changes).toContain(
      "#1 [added] add a CSV importer\n  It reads 500 rows at a time.\n  1 file: src/cli.js",
    );
    expect(documents.Changes).not.toMatch(/hidden words|Signed-off-by|untouchedNeighbour/);
    expect(documents.Changes).not.toContain("#4");
    expect(documents["House style"]).toBe("Mend a thing ([#0])");
    expect(text).toContain("# Brief\nDescribe the release.\n\n# Stored rules\n- Say workspace, never project.");
    expect(text).not.toContain("importer");
    expect(system).toContain("The current request outranks a stored rule. A stored rule outranks");
  });

  test("a changed line is evidence, and an unchanged line beside it is not", async () => {
    const good = "`importRows` reads 500 rows with `--import-csv`";
    const { draft, calls } = await run(inOrder(saying("Set `untouchedNeighbour`"), saying(good)));

    expect(calls[1].results[0]).toContain("says untouchedNeighbour");
    expect(textsOf(draft)).toContain(good);
    expect(draft.draftedBy).toBe("model");
  });

  test("an entry that keeps failing is replaced by the rule-written line for that change alone", async () => {
    let rows = 600;
    const { draft, calls } = await run((call) => saying(`Imports ${rows++} rows`)(call));

    expect(calls).toHaveLength(3);
    expect(draft.entries.map(({ changes, by }) => `${changes} ${by}`).sort()).toEqual([
      "#1 rules",
      "#2 model",
      "#3 model",
    ]);
    expect(textsOf(draft)).toContain("Add a CSV importer");
    expect(draft.draftedBy).toBe("mixed");
    expect(draft.warnings).toEqual([
      `Rules wrote 1 entry (#1) of ${name}: the model's wording kept failing its check against the changes.`,
    ]);
  });

  let searches = 0;
  test.each([
    [() => fail(529), "overloaded"],
    [() => say("No.", "refusal"), "refused"],
    [() => say("The notes are", "max_tokens"), "cut off"],
    [() => say("Bananas"), "without handing in"],
    [(call) => submit(call, { entries: "none" }), "repeating"],
    [() => useTool("search_release", { words: `word${searches++}` }), "used up its 8 turns"],
  ])("rules write everything when the model fails, and say why (%#)", async (script, why) => {
    const { draft } = await run(script);

    expect(textsOf(draft)).toEqual(textsOf(await write(jobFor(sample))));
    expect(draft.draftedBy).toBe("rules");
    expect(draft.warnings).toEqual([expect.stringMatching(`^Rules wrote ${name}: .*${why}`)]);
  });

  test("the tools read the repository, and a replay needs neither it nor the model", async () => {
    const reads = useTools(["read_change", { id: "#1" }], ["read_diff", { id: "#1" }], ["read_diff", { id: "#99" }]);
    const { draft, job, calls } = await run(inOrder(reads, saying("Imports 600 rows")));
    const [message, diff, unknown] = calls[1].results;
    expect(message).toBe("#1 [added] add a CSV importer\nIt reads 500 rows at a time.");
    expect(diff).toContain('+option("--import-csv", importRows);');
    expect(JSON.parse(unknown)).toMatchObject({ code: "unknown_change", retry: false });

    const absent = () => Promise.reject(new Interrupted("not_recorded"));
    const drifts = [];
    const model = { ...job.model, send: absent, onDrift: (path) => drifts.push(path) };
    expect(await write(jobFor(sample, { log: job.log, dir: absent, model }))).toEqual(draft);
    expect(drifts).toEqual([]);
  });

  test("an interruption is not taken for a failing model", async () => {
    const model = { names: { writer: "claude-sonnet-5-6" }, send: () => Promise.reject(new Interrupted("cancelled")) };
    await expect(write(jobFor(sample, { model }))).rejects.toThrow(Interrupted);
  });

  test("a dropped change is skipped by code, and a breaking one never is", async () => {
    const { draft, calls } = await run(scriptedWriter, { dropped: ["#2", "#3"] });
    const plain = await write(jobFor(sample, { dropped: ["#2"] }));

    expect(calls[0].documents.Changes).not.toContain("#2");
    expect(draft.entries.flatMap(({ changes }) => changes).sort()).toEqual(["#1", "#3"]);
    expect([draft.draftedBy, plain.draftedBy]).toEqual(["model", "rules"]);
    expect(inEnglish(leftOut(draft, plain, sample.release))[0]).toMatchObject({
      id: "#2",
      reason: "left out on request",
    });
  });
});

test("the notes agent can read earlier releases", async () => {
  const fake = await fakeAnthropic(inOrder(useTool("read_earlier_releases", {}), scriptedWriter));
  await writeNotes(jobFor(sample, { model: fake.model }));
  expect(fake.calls[1].results).toEqual(["v1.0.0 (2026-01-01)"]);
});

test("what people described under Unreleased is in the notes, and not in the CHANGELOG again", async () => {
  const { model } = await fakeAnthropic(scriptedWriter);
  for (const overrides of [{ model }, {}]) {
    const job = () => jobFor(sample, { survey: { recentEntries: [], described: ["#2"] }, ...overrides });
    expect(textsOf(await writeNotes(job())).join()).toContain("crash");
    expect(textsOf(await writeChangelog(job())).join()).not.toContain("crash");
  }
});
