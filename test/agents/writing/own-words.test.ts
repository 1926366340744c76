import { beforeAll, expect, test } from "vitest";
import { renderNotes } from "../../../agents/writing/index.ts";
import { withoutCredits } from "../../../agents/writing/references.ts";
import { fakeAnthropic } from "../../fakes/anthropic.ts";
import { goodDraft, scriptedWriter, submit } from "../../fakes/writers.ts";
import { jobFor, sampleRelease, textsOf, writeChangelog, writeNotes } from "./job.ts";

let sample;
beforeAll(async () => {
  sample = await sampleRelease();
});

const WRITTEN = [
  { text: "Needs Node 20.", kind: "intro", changes: [] },
  { text: "Tables load with `fromCsv`, see #1 (@ann)", kind: "added", changes: ["#1"] },
  { text: "A guide to importing", kind: null, changes: ["#4"] },
  { text: "Mend the pager (#77)", kind: "fixed", changes: [] },
];
const surveyOf = (written) => ({ path: "CHANGELOG.md", recentEntries: [], described: ["#1", "#4"], written });
const survey = surveyOf(WRITTEN);

test("rules use the maintainers' words, whether or not they belong to a change", async () => {
  const notes = renderNotes(await writeNotes(jobFor(sample, { survey })), { ...sample.release, webUrl: null });
  expect(notes).toMatch(/^Needs Node 20.\n\n## Breaking/);
  expect(notes).toContain("## Features\n\n- Tables load with `fromCsv` (#1)\n\n");
  expect(notes).toContain("- A guide to importing (#4)\n");
  expect(notes).toContain("## Fixes\n\n- Stop a crash on empty tables (#2)\n- Mend the pager (#77)\n");
});

test("a later revision follows their edits, repeats nothing, and obeys a drop", async () => {
  const previous = await writeNotes(jobFor(sample, { survey }));
  const reworded = surveyOf(WRITTEN.with(1, { ...WRITTEN[1], text: "Import tables" }));
  const next = await writeNotes(jobFor(sample, { survey: reworded, previous, dropped: ["#4"] }));
  const gone = ["Tables load with `fromCsv`", "A guide to importing"];
  const kept = textsOf(previous).filter((text) => !gone.includes(text));
  expect(textsOf(next).sort()).toEqual([...kept, "Import tables"].sort());
});

test("a fragment's words are used up to its example", async () => {
  const text = "Empty tables no longer\ncrash **exports**. Try it:\n\n```js\nrun();\n```";
  const release = { ...sample.release, fragments: [{ text, kind: "bugfix", bumps: {}, change: "#2" }] };
  expect((await writeNotes(jobFor({ ...sample, release }))).entries).toContainEqual(
    expect.objectContaining({ section: "fixes", text: "Empty tables no longer crash exports.", changes: ["#2"] }),
  );
});

test("the model is shown their words, and may use the names in them", async () => {
  const fake = await fakeAnthropic((call) => {
    const draft = goodDraft(call);
    draft.entries.find(({ changes }) => changes[0] === "#1").text = "Load tables with `fromCsv`";
    return submit(call, draft);
  });
  const draft = await writeNotes(jobFor(sample, { survey, model: fake.model }));
  expect(fake.calls).toHaveLength(1);
  expect(fake.calls[0].documents.Changes).toContain("The maintainers wrote: Tables load with `fromCsv`");
  expect(textsOf(draft)).toEqual(expect.arrayContaining(["Load tables with `fromCsv`", "Mend the pager (#77)"]));
});

test("the CHANGELOG agent sees what is written, and writes only the rest", async () => {
  const fake = await fakeAnthropic(scriptedWriter);
  const draft = await writeChangelog(jobFor(sample, { survey, model: fake.model }));
  expect(fake.calls[0].documents["Already written"]).toContain("Tables load with `fromCsv`");
  expect(draft.entries.flatMap(({ changes }) => changes).sort()).toEqual(["#2", "#3"]);
});

test("a package that only follows its dependencies says so", () => {
  const release = { ...sample.release, changes: [], webUrl: null, updates: [{ name: "@acme/core", version: "2.0.0" }] };
  expect(renderNotes({ entries: [] }, release)).toBe(
    "This release only updates its dependencies.\n\n## Updated dependencies\n\n- `@acme/core` 2.0.0\n",
  );
});

test.each([
  ["Mend it. PR #12 by @ann.", "Mend it."],
  ["Mend it by @ann in #12", "Mend it"],
  ["Mend it - @ann.", "Mend it"],
  ["Support @media", "Support @media"],
  ["Mend a regression in #12", "Mend a regression in #12"],
])("without its credits, %j is %j", (text, bare) => expect(withoutCredits(text)).toBe(bare));
