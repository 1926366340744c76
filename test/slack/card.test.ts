import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { english } from "../../src/base/said.ts";
import { readRecording, splitRecording } from "../../src/record/read.ts";
import { viewOf } from "../../src/record/view.ts";
import { renderCard } from "../../src/slack/card.ts";
import { openPage } from "../../src/slack/pages.ts";
import { textOf } from "../fakes/slack-rules.ts";
import { ROOT } from "../helpers/cli.ts";

const file = join(ROOT, "examples/scripted-run.jsonl");
const { proposal } = viewOf(readRecording(file, splitRecording(file, readFileSync(file, "utf8"))).events);

const awaitingMerge = (outcomes) =>
  renderCard(
    "run",
    Object.entries({ ...outcomes, state: { state: "awaiting_merge" } }).map(([type, data]) => ({
      key: "1/",
      type,
      data,
    })),
  );

test("a blocked release with an open pull request says so, until someone overrides it", () => {
  const blocked = { ...proposal, verdict: "blocked" };
  const approval = { revision: 1, by: { via: "cli", id: "ann" }, override: "a known flake" };
  expect(awaitingMerge({ proposal: blocked }).text).toMatch(/v2\.3\.0: blocked$/);
  expect(awaitingMerge({ proposal: blocked, approval }).text).toMatch(/waiting for its pull request$/);
  expect(awaitingMerge({ proposal }).text).toMatch(/waiting for its pull request$/);
});

test("the card shows the changelog as it was edited in the pull request", () => {
  const publication = { revision: 1, sections: { "CHANGELOG.md": "- Written by hand" } };
  expect(textOf(openPage("changelog", { ...viewOf([]), proposal, publication }, english).blocks)).toContain(
    "- Written by hand",
  );
});
