import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { unsupported } from "../../../agents/evidence/names.ts";
import { byId } from "../../../agents/writing/changes.ts";
import { asContent, checkSubmission, soundPart } from "../../../agents/writing/gate.ts";
import { say as messageFor } from "../../../src/messages/say.ts";
import { changeOf, entryOf } from "./job.ts";

describe("claims", () => {
  test.each([
    ["`Client.sendAll()` retries", "+def sendall(client):"],
    ["`parse` and `Header`", "tryParse the headers"],
    ["`name`", String.raw`+"a\nname"`],
    ["Add `--dry-run=true`", "+--dry-run is true"],
    ["Drop --force", "---force"],
    ["Rename `--tw-*`", "+  --tw-ring: 0"],
    ["Needs v20.19.", "node >=20.19, or later"],
    ["Up to 10,000 rows", "+const MAX = 10_000;"],
    ["See https://example.com/docs.", "(https://example.com/docs/)"],
    ["Use `#333`", "+color: #333;"],
    ["支持 3 种格式，在 macOS 上", "add 3 formats"],
  ])("%s is borne out by %s", (text, source) => expect(unsupported(text, [source])).toEqual([]));

  test.each([
    ["`Client.stream()`", "Client.send()", "stream"],
    ["`pars`", "parser", "pars"],
    ["`port`", "import", "port"],
    ["Set max_retries", "retries, max", "max_retries"],
    ["Call useFancy", "useState", "useFancy"],
    ["Add --dry", "--dry-run", "--dry"],
    ["Add `--run`", "--dry--run", "--run"],
    ["Add --force", "--forced, with force", "--force"],
    ["Needs 2.3", "12.3 or 2.3.1 or 2.30", "2.3"],
    ["Needs 3", "2.3", "3"],
    ["Needs 2.0.0-rc.1", "2.0.0-rc.2, 2.0.0 and 1", "2.0.0-rc.1"],
    ["12 times faster", "Go faster (#12)", "12"],
    ["See https://example.com/doc", "https://example.com/docs https://example.com/doc.html", "https://example.com/doc"],
    ["See https://example.co", "https://example.co.uk", "https://example.co"],
  ])("%s is not borne out by %s", (text, source, claim) => expect(unsupported(text, [source])).toEqual([claim]));
});

function groundsOf(evidence) {
  const dossiers = new Map(
    evidence.map(([id, messages]) => [id, { words: [], findings: [], messages, changedLines: "", added: 0, gone: [] }]),
  );
  const grounds = { dossiers, versions: "", existing: new Set(), released: new Set() };
  return { grounds, sections: new Map(), mayRepeat: false };
}

const facts = {
  changes: byId([
    changeOf("#1", { authors: [{ name: "Test Author", login: "tester" }] }),
    changeOf("#2", { breaking: true }),
    changeOf("#3", { category: "security" }),
    changeOf("#4", { skipped: "refactoring" }),
    changeOf("#5", { skipped: messageFor("skip.reverted", { change: "#6" }) }),
  ]),
  due: [],
  ...groundsOf([["#1", "Add --fast, see https://example.com/fast"]]),
};
const skip = (id, reason = "internal") => ({ skipped: [{ changes: [id], reason }] });
const say = (text, ...ids) => ({ entries: [entryOf(text, ids)] });

test.each([
  [say("Words"), "cites no change"],
  [say("Words", "#1", "#1"), "cites #1 twice"],
  [say("Words", "#5"), "does not bring (reverted by #6)"],
  [say("Add --fast", "#3"), "says --fast, which the messages and changed lines of #3 do not"],
  [say("Words", "#2"), "#2 is a breaking change, and no entry"],
  [say("Words, thanks to @tester", "#1"), "credits an author"],
  [say("Words as in #77 before", "#1"), "says #77"],
  [say("See [the guide](https://example.com/guide)", "#1"), "says https://example.com/guide"],
  [say(" ", "#1"), "is empty"],
  [say("word ".repeat(300), "#1"), "is longer than"],
  [say("Add `--fast", "#1"), "breaks off"],
  [skip("#2"), "#2 is a breaking change, and cannot be skipped"],
  [skip("#3"), "#3 is a security change, and cannot be skipped"],
  [skip("#1", " "), "without a reason"],
  [{ ...say("Words", "#1"), ...skip("#1") }, "both described and skipped"],
])("the gate refuses %j", (submission, problem) => {
  expect(checkSubmission({ entries: [], skipped: [], ...submission }, facts)).toEqual([
    expect.stringContaining(problem),
  ]);
});

test("a change that the model has read is skipped only where people may have said it already", () => {
  const read = { ...facts, sections: new Map([["#1", ["fixes"]]]) };
  const submission = { entries: [], ...skip("#1") };
  expect(checkSubmission(submission, read)).toEqual([expect.stringContaining("needs an entry")]);
  expect(checkSubmission(submission, { ...read, mayRepeat: true })).toEqual([]);
});

test("a security fix does not vanish into the entry that it shares with a feature", () => {
  const read = {
    ...facts,
    sections: new Map([
      ["#1", ["features"]],
      ["#3", ["security"]],
    ]),
  };
  const submission = { entries: [entryOf("Words", ["#1", "#3"], { section: "features" })], skipped: [] };
  expect(checkSubmission(submission, read)).toEqual([expect.stringContaining("belongs in security")]);
});

test("a writer may bring back what rules skipped, and say two things about one change", () => {
  const entries = [entryOf("Starts sooner", ["#4"]), entryOf("Add --fast", ["#1"]), entryOf("Mend a typo", ["#1"])];
  expect(checkSubmission({ entries, skipped: [] }, facts)).toEqual([]);
});

test("markup and references written by habit are taken off, and cost no turn", () => {
  const text =
    "- **Breaking:** **Add** `a ** d`\n--fast, see [this](https://example.com/fast) ([#99](https://example.com/99))";
  const submission = { entries: [entryOf(text, ["#1"])], skipped: [] };
  expect(checkSubmission(submission, facts)).toEqual([]);
  expect(asContent(submission, facts.changes).entries[0].text).toBe(
    "Add `a ** d` --fast, see this (https://example.com/fast)",
  );
});

test("the stars of a glob are not taken for markup", () => {
  const entries = [entryOf("Match **/dist and src/** too", ["#1"])];
  expect(asContent({ entries, skipped: [] }, facts.changes).entries).toMatchObject(entries);
});

describe("generated drafts", () => {
  const word = fc.stringMatching(/^[a-z]{4,8}$/);
  const version = fc.tuple(fc.integer({ min: 1, max: 30 }), fc.nat(30), fc.nat(30)).map((parts) => parts.join("."));
  const kind = fc.constantFrom("plain", "plain", "breaking", "security", "writer skips", "rules skip", "brought back");
  const specs = fc.array(fc.record({ word, version, kind }), { maxLength: 12 });
  const release = fc.tuple(fc.record({ word, version, kind: fc.constant("plain") }), specs).map(([first, rest]) => {
    const all = [first, ...rest].map((spec, at) => ({
      ...spec,
      id: `#${at + 101}`,
      name: spec.word + "QXZJKVWYBFGHM"[at],
    }));
    const changes = all.map(({ id, kind }) =>
      changeOf(id, {
        breaking: kind === "breaking",
        category: kind === "security" ? "security" : "added",
        skipped: ["rules skip", "brought back"].includes(kind) ? "chore" : null,
      }),
    );
    const evidence = all.map(({ id, name, word, version }) => [
      id,
      `Support ${version} (${id})\nhttps://example.com/${word}\n+flag("--${word}-mode", ${name.toUpperCase()})`,
    ]);
    const entries = all
      .filter(({ kind }) => !["writer skips", "rules skip"].includes(kind))
      .map(({ id, kind, name, word, version }) =>
        entryOf(`\`${name}()\` takes --${word}-mode on ${version} (see https://example.com/${word}).`, [id], {
          breaking: kind === "breaking",
        }),
      );
    const skipped = all
      .filter(({ kind }) => kind === "writer skips")
      .map(({ id }) => ({ changes: [id], reason: "tests" }));
    const due = changes.filter((change) => !change.skipped).map(({ id }) => id);
    return { draft: { entries, skipped }, facts: { changes: byId(changes), due, ...groundsOf(evidence) } };
  });
  const reword = (change) => (entries, entry) => entries.map((e) => (e === entry ? { ...e, text: change(e.text) } : e));
  const DAMAGE = {
    "a dropped entry": (entries, entry) => entries.filter((other) => other !== entry),
    "an invented change": (entries) => [...entries, entryOf("Add a dark theme", ["#999"])],
    "a duplicate": (entries, entry) => [...entries, { ...entry }],
    "a truncated list": (entries, entry) => entries.slice(0, entries.indexOf(entry)),
    "a text cut in its code": reword((text) => text.slice(0, 4)),
    "a text cut in its flag": reword((text) => text.slice(0, text.indexOf("-mode") + 3)),
    "a text cut in its version": reword((text) => text.replace(/\.\d+ \(.*/, "")),
    "a text cut in its link": reword((text) => text.slice(0, -4)),
    "an invented identifier": reword((text) => text.replace("()`", "().invented_call()`")),
    "another flag": reword((text) => text.replace("-mode", "-modes")),
    "a shorter flag": reword((text) => text.replace("-mode", "")),
    "another version": reword((text) => text.replace(/\d+(?= \()/, (patch) => Number(patch) + 1)),
    "a version within the real one": reword((text) => text.replace(/ on \d+\./, " on ")),
    "another link": reword((text) => text.replace(".com", ".org")),
  };
  const options = { seed: 4, numRuns: 100 };

  test("every undamaged draft is accepted", () => {
    const holds = ({ draft, facts }) => void expect(checkSubmission(draft, facts)).toEqual([]);
    fc.assert(fc.property(release, holds), options);
  });

  test.each(Object.keys(DAMAGE))("%s is caught, and what is kept of the draft passes", (name) => {
    const holds = ({ draft, facts }, pick) => {
      const needed = draft.entries.filter(({ changes }) => facts.due.includes(changes[0]));
      const damaged = { ...draft, entries: DAMAGE[name](draft.entries, needed[pick % needed.length]) };
      expect(checkSubmission(damaged, facts)).not.toEqual([]);
      const sound = soundPart(damaged, facts);
      expect(checkSubmission(sound, { ...facts, due: [] })).toEqual([]);
      expect(sound).toEqual({ ...draft, entries: draft.entries.filter((entry) => damaged.entries.includes(entry)) });
    };
    fc.assert(fc.property(release, fc.nat(), holds), options);
  });
});
