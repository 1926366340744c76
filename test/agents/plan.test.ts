import { expect, test } from "vitest";
import { checkBriefs, checkLinks, checkSummary } from "../../agents/plan.ts";

test("a plan needs one brief for each of the three agents, and for no other", () => {
  const briefs = ["release-notes", "release-notes", "marketing"].map((agent) => ({ agent, brief: "Write." }));
  expect(checkBriefs([...briefs, { agent: "changelog", brief: " " }])).toEqual([
    "There is no agent marketing. Use release-notes, test-analysis, changelog.",
    "The plan has no brief for test-analysis.",
    "release-notes has two briefs.",
    "The brief for changelog is empty.",
  ]);
});

test("a summary may not invent a number", () => {
  const facts = "v2.3.0 brings users 2 changes. 41 passed.";
  expect(checkSummary("2.3 has 2 changes.", facts)).toEqual([]);
  expect(checkSummary("42 passed, so it is ready to ship.", facts)).toEqual(["42 is not in the results."]);
});

test("a link must be one that was given, whole", () => {
  const given = "[#12](https://example.com/pull/12)";
  expect(checkLinks("See https://example.com/pull/12.", given)).toEqual([]);
  expect(checkLinks("See https://example.com/pull/1.", given)).toHaveLength(1);
});
