import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRecording, splitRecording } from "../../src/record/read.ts";
import { viewOf } from "../../src/record/view.ts";
import { renderCard } from "../../src/slack/card.ts";
import { firstRows, rowsOf } from "../../src/slack/rows.ts";
import { APPROVER, MEMBER } from "../fakes/slack.ts";
import { messageError } from "../fakes/slack-rules.ts";
import { ROOT } from "../helpers/cli.ts";
import { until } from "../helpers/service.ts";
import { quickProject } from "../publish/stage.ts";
import { NEWS, startTeam, withWorkflow } from "./stage.ts";

/** Lines at 40 columns, counted without the product's own measure. */
function linesOf(blocks) {
  const wrapped = (text) =>
    text
      .replace(/<[^|>]*\|([^>]*)>/g, "$1")
      .replace(/&\w+;/g, "&")
      .split("\n")
      .flatMap((line) => line.match(/\S.{0,39}(?= |$)|\S{40}/g) ?? [""]);
  const buttons = (elements) => elements.map(({ text }) => `[${text.text.replaceAll(" ", "_")}]`).join(" ");
  return blocks.flatMap(({ type, text, elements }) =>
    wrapped(type === "actions" ? buttons(elements) : (text ?? elements[0]).text),
  );
}

function expectFits({ text, blocks }) {
  const decision = blocks.slice(0, blocks.findIndex(({ block_id }) => block_id === "decide") + 1);
  expect(linesOf(decision).length).toBeLessThanOrEqual(25);
  expect(linesOf(blocks).length).toBeLessThanOrEqual(60);
  expect(messageError({ text, blocks })).toBeUndefined();
}

test("with 60 changes, the decision is in 25 lines and the card in 60, and the rest is a click away", async () => {
  const repo = quickProject();
  for (let n = 20; n < 77; n++)
    repo.commit(`${n % 9 ? "fix" : "feat!"}: handle case ${n} of a rather long title (#${n})`);
  const { slack, propose } = await startTeam({}, { project: () => repo });
  const { thread, card } = await propose("prepare");
  expectFits(card);
  expect(linesOf(card.blocks).slice(0, 25).join(" ")).toMatch(
    /3\.0\.0.*Ready.*Evidence: tests run by Slipway.*Breaking: #27.*\[Approve\]/,
  );
  expect(slack.textOf(card)).not.toContain("case 76");
  expect(await slack.read(card, "notes")).toContain("case 76");
  expect(await slack.read(card, "changelog")).toContain("case 76");
  expect(await slack.read(card, "details")).toMatch(/Previous tag:\* v2.2.1/);

  await slack.click(card, "edit", { user: MEMBER });
  await slack.submit(await until(() => slack.views.pop()), (notes) => `${notes} More.`, { user: MEMBER });
  expectFits(await slack.shows(new RegExp(`revision 2.*edited by <@${MEMBER}>`), thread));
  await slack.click(card, "cancel");
  await slack.shows(new RegExp(`Cancelled by <@${APPROVER}>`), thread);
  expect([slack.messages.filter(({ files }) => files), slack.refused]).toEqual([[], []]);
});

test("a break of the API, its major button and all that follows the tag share one card", async () => {
  const manifest = { name: "widgets", version: "2.2.1", main: "index.js" };
  const project = () => {
    const repo = withWorkflow({
      "package.json": JSON.stringify(manifest),
      "index.js": "export function parseRow() {}\nexport function parse() {}\n",
    });
    for (let n = 20; n < 40; n++) repo.commit(`fix: handle case ${n} of a rather long title (#${n})`);
    repo.commit("refactor: tidy the exports (#15)", { "index.js": "export function parse() {}\n" });
    return repo;
  };
  const config = { announce: [NEWS], commentOnShipped: true, finish: "tag", approvals: 2 };
  const { slack, propose } = await startTeam(config, { project });
  const { card } = await propose("prepare");
  expectFits(card);
  expect(slack.buttons(card)).toContain("major");
  expect(slack.textOf(card)).toMatch(/\*Public API\*.*parseRow.*\*Then Slipway will\*.*release.yml.*Release notes/s);
  expect(await slack.read(card, "details")).toMatch(/give these notes.*<#C0NEWS>.*tell 24 pull requests/s);
});

const file = join(ROOT, "examples/scripted-run.jsonl");
const { proposal } = viewOf(readRecording(file, splitRecording(file, readFileSync(file, "utf8"))).events);
const word = fc.oneof(fc.stringMatching(/^[a-z]{1,12}$/), fc.constantFrom("x".repeat(90), "`code`", "a&b", "<!here>"));
const sentence = fc.array(word, { minLength: 1, maxLength: 60, size: "max" }).map((words) => words.join(" "));
const sentences = fc.array(sentence, { maxLength: 12 });

test("whatever a run has to say, its card fits and has its buttons", () => {
  const state = fc.constantFrom("proposed", "awaiting_merge", "stalled");
  const said = fc.record({
    state,
    one: sentence,
    warnings: sentences,
    done: sentences,
    notes: sentences,
    approved: fc.boolean(),
  });
  fc.assert(
    fc.property(said, ({ state, one, warnings, done, notes, approved }) => {
      const [documents] = proposal.documents;
      const outcomes = {
        proposal: {
          ...{ ...proposal, summary: one, warnings, revised: done, workflows: warnings },
          tests: { ...proposal.tests, headline: one, analysis: one },
          documents: [
            { ...documents, notes: { ...documents.notes, markdown: notes.map((line) => `- ${line}`).join("\n") } },
          ],
        },
        ...(approved && { approval: { revision: 1, by: { via: "slack", id: APPROVER }, override: one } }),
        publication: {
          done,
          notDone: done,
          arrived: warnings,
          offer: "merge-back",
          url: "https://github.com/acme/widgets/pull/101",
        },
        state: { state, failure: state === "stalled" ? { code: "stalled", problem: one, fix: one } : undefined },
      };
      const events = Object.entries(outcomes).map(([type, data]) => ({ key: "1/", type, data }));
      const card = renderCard("0123456789ab", events, { approvals: 2, frozen: one });
      expect(card.blocks.map(({ block_id }) => block_id)).toContain("decide");
      expectFits(card);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a wide character takes two columns, and a link only its label", () => {
  expect(rowsOf("发".repeat(21))).toBe(2);
  expect(rowsOf(`<https://example.com/${"x".repeat(80)}|#12> fixed`)).toBe(1);
  expect(firstRows(`${"word ".repeat(6)}\`a b c d e f g h\``, 1)).toBe("word word word word word word `a b c` …");
});
