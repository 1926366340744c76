// The reader and the reviewer in the built program. Every reply of the model is scripted.

import { describe, expect, test } from "vitest";
import { say as answer, useTool } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { doubting, scriptedReader } from "../fakes/readers.ts";
import { goodDraft, submit } from "../fakes/writers.ts";
import { startBot } from "../helpers/bot.ts";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";

/** #1 calls itself a fix and changes a default. #2 looks like a chore, and mends the product. */
function project() {
  const repo = createRepo();
  repo.commit("Start", {
    "src/args.js": "let allowExcess = true;\nfunction setExcess() {}\n",
    "src/pool.js": "keep();\n",
  });
  repo.tag("v1.0.0");
  repo.commit("fix: check arguments (#1)", { "src/args.js": "let allowExcess = false;\nfunction setExcess() {}\n" });
  repo.commit("chore: tidy the pool (#2)", { "src/pool.js": "closeIdle();\n" });
  return repo;
}

async function prepare(script, { repo = project(), args = [], env } = {}) {
  const model = await scriptedModel(script);
  const run = await slipway(["prepare", "--no-tests", "--json", ...args], {
    cwd: repo.dir,
    env: { ...model.env, ...env },
  });
  expect(run.exitCode, run.stderr).toBe(0);
  return { ...run.json, model };
}

const BREAKS = {
  category: "changed",
  breaking: true,
  effect: "Excess arguments are refused.",
  migration: "Call `setExcess()`.",
  quotes: ["+let allowExcess = false;"],
};
const reading = (otherwise) => (call) => scriptedReader(call, otherwise);
const wording = (fields) => (call) => {
  const draft = goodDraft(call);
  return submit(call, { ...draft, entries: draft.entries.map((entry) => ({ ...entry, ...fields })) });
};
const isSentBack = (call) => "Doubts" in call.documents;

describe("the reader", () => {
  test("is shown the product's code before its manual, and told what later changes took back", async () => {
    const repo = project();
    repo.commit("feat: name pools (#3)", { "docs/pools.md": "Name it.\n", "src/names.js": "namePool();\n" });
    repo.commit("feat: number pools (#4)", { "src/names.js": "numberPool();\n" });
    const { model } = await prepare({}, { repo });
    const [third, fourth] = model.callsBy("reader")[0].documents.Changes.split("\n\n").slice(2);
    expect(third).toMatch(/took back 1 of the 1 line of code[\s\S]*namePool[\s\S]*Name it/);
    expect(fourth).not.toContain("took back");
  });

  test("a breaking reading raises the version, and both documents follow it", async () => {
    const { version, changes, notes, changelog, warnings, model } = await prepare({
      reader: reading({ "#1": BREAKS }),
    });
    expect(version).toBe("2.0.0");
    expect(changes[0]).toMatchObject({ breaking: true, reading: { by: "model", quotes: BREAKS.quotes } });
    expect(notes.markdown).toMatch(/## Breaking changes\n\n- Scripted: check arguments/);
    expect(changelog.section).toMatch(/2\.0\.0[\s\S]*\*\*Breaking:\*\* Scripted: check arguments/);
    expect(warnings).toEqual([]);
    expect(model.callsBy("reader")).toHaveLength(1);
    for (const writer of ["notes", "changelog"])
      expect(model.callsBy(writer)[0].documents.Changes).toContain("Migration: Call `setExcess()`.");
  });

  test("a version that was asked for stays, with a warning", async () => {
    const { version, warnings } = await prepare({ reader: reading({ "#1": BREAKS }) }, { args: ["1.0.1"] });
    expect(version).toBe("1.0.1");
    expect(warnings).toEqual(["1.0.1 looks compatible with 1.0.0, but it has breaking changes: #1."]);
  });

  test("it sees what rules would skip, even where that is all there is", async () => {
    const repo = project();
    repo.git("tag", "v1.0.1", "HEAD~");
    const adds = { category: "added", effect: "Idle connections are closed.", quotes: ["closeIdle();"] };
    const { version, notes } = await prepare({ reader: reading({ "#2": adds }) }, { repo });
    expect([version, notes.markdown]).toEqual(["1.1.0", expect.stringContaining("## Features")]);
  });

  test("it is shown the net diff, without what a later commit took back", async () => {
    const repo = project();
    repo.git("checkout", "-qb", "topic");
    repo.commit("Add retries", { "src/net.js": "retryForever();\n" });
    repo.commit("Retry once", { "src/net.js": "retryOnce();\n" });
    repo.git("checkout", "-q", "main");
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #3 from acme/topic\n\nAdd retries", "topic");
    const { Changes } = (await prepare({}, { repo })).model.callsBy("reader")[0].documents;
    expect(Changes).toContain("+retryOnce();");
    expect(Changes).not.toContain("retryForever");
  });

  test.each([
    [
      "a quote that is nowhere",
      { ...BREAKS, quotes: ["throw new TooManyArguments()"] },
      "which is not in its evidence",
    ],
    ["only a quote from another file", { ...BREAKS, quotes: ["closeIdle();"] }, "needs a quote from its own"],
    ["an invented security fix", { ...BREAKS, category: "security" }, "claims a security fix"],
    ["an invented name", { ...BREAKS, migration: "Call `permitAll()`." }, "says permitAll"],
  ])("%s is refused, and rules read that change alone", async (_, read, problem) => {
    const { version, changes, warnings, model } = await prepare({ reader: reading({ "#1": read }) });
    expect(JSON.stringify(model.callsBy("reader")[1].body.messages.at(-1))).toContain(problem);
    expect([version, ...changes.map(({ reading }) => reading.by)]).toEqual(["1.0.1", "rules", "model"]);
    expect(warnings).toEqual([expect.stringMatching(/^Rules read 1 change \(#1\)/)]);
  });

  test.each([
    [{ section: "breaking" }, "none of its changes is marked BREAKING"],
    [{ section: "features" }, "belongs in fixes"],
  ])("a writer cannot tell another story than the reading: %j", async (fields, problem) => {
    const { version, notes, model } = await prepare({ notes: wording(fields) });
    expect(JSON.stringify(model.callsBy("notes")[1].body.messages.at(-1))).toContain(problem);
    expect([version, notes.markdown]).toEqual(["1.0.1", expect.stringContaining("## Fixes")]);
  });

  test("a change that does two things may have a second entry in another section", async () => {
    const notes = (call) => {
      const draft = goodDraft(call);
      const further = { section: "features", text: "`allowExcess` sets it.", changes: ["#1"] };
      return submit(call, { ...draft, entries: [...draft.entries, further] });
    };
    const proposal = await prepare({ reader: reading({ "#1": BREAKS }), notes });
    expect(proposal.notes.markdown).toMatch(/## Breaking changes\n[\s\S]*## Features\n\n- `allowExcess` sets it/);
  });

  test("the notes may open with an introduction, and give a break its guide", async () => {
    const guide = { language: "js", before: "run(a, b);\n```\n# @all", after: "setExcess();\nrun(a, b);" };
    const text = "Excess such as `a? B` is refused. Allow it first.";
    const intro = { text: "Arguments are now *checked*.", changes: ["#1"] };
    const { notes } = await prepare({
      reader: reading({ "#1": BREAKS }),
      notes: (call) =>
        submit(call, { intro, entries: goodDraft(call).entries.map((entry) => ({ ...entry, text, guide })) }),
    });
    expect(notes.markdown).toContain("## Upgrade guide\n\nExcess such as `a? B` is refused.\n\nBefore:");
    expect(notes.markdown).toMatch(/^Arguments are now \\\*checked\\\*\.\n\n## Breaking/);
    expect(notes.markdown).toContain(
      `Before:\n\n\`\`\`\`js\n${guide.before}\n\`\`\`\`\n\nAfter:\n\n\`\`\`js\n${guide.after}\n\`\`\``,
    );
  });
});

describe("the reviewer", () => {
  const REVERSED = "Excess arguments are now allowed.";
  const refuting = (call) =>
    doubting(call, /now allowed/, { fault: "reversed", why: "They are now refused.", quote: "allowExcess = false" });

  test("a reversed entry goes back once, and its mended form stands", async () => {
    const { notes, warnings, model } = await prepare({
      notes: (call) => wording({ text: isSentBack(call) ? "Excess arguments are refused." : REVERSED })(call),
      reviewer: refuting,
    });
    expect(notes.markdown).toContain("Excess arguments are refused. (#1)");
    expect(warnings).toEqual([]);
    expect(model.callsBy("notes")[1].documents.Doubts).toContain("They are now refused");
    expect(model.callsBy("changelog")).toHaveLength(1);
    const [first, second] = model.callsBy("reviewer");
    expect(JSON.stringify(first.body)).not.toContain("Users will notice this");
    expect(second.documents.Items).toBe("1. [fixes] #1: Excess arguments are refused.");
  });

  test("refuted again, it falls to the rules' line, and the proposal says what was doubted", async () => {
    const { notes, changelog, warnings, model } = await prepare({
      notes: wording({ text: REVERSED }),
      reviewer: refuting,
    });
    expect(notes.markdown).toContain("- Check arguments (#1)");
    expect(notes.markdown).not.toContain("allowed");
    expect(changelog.draftedBy).toBe("model");
    expect(warnings).toEqual([
      `Rules wrote the release notes: the reviewer doubted "${REVERSED}" as reversed (They are now refused).`,
    ]);
    expect(model.callsBy("notes")).toHaveLength(2);
  });

  test("a hidden break is read again, and the version and the release commit follow", async () => {
    const { version, files, notes } = await prepare({
      reader: (call) => scriptedReader(call, isSentBack(call) ? { "#1": BREAKS } : {}),
      reviewer: (call) =>
        doubting(call, /\[fixes\]/, { fault: "hides_break", why: "A default changed.", quote: "allowExcess" }),
    });
    expect(version).toBe("2.0.0");
    expect(notes.markdown).toContain("## Breaking changes");
    expect(files[0].diff).toMatch(/2\.0\.0[\s\S]*\*\*Breaking:/);
  });

  test("a skip that is doubted twice is listed", async () => {
    const doubt = { fault: "hides_change", why: "Idle connections are closed.", quote: "closeIdle();" };
    const { changes, notes, changelog, warnings } = await prepare({
      reviewer: (call) => doubting(call, /skipped/, doubt),
    });
    expect(changes[1].skipped).toBeNull();
    for (const text of [notes.markdown, changelog.section]) expect(text).toContain("Tidy the pool (#2)");
    expect(warnings[0]).toContain("the reviewer doubted leaving it out");
  });

  test("a doubt needs evidence too", async () => {
    const doubt = { fault: "reversed", why: "I think so.", quote: "nothing of the kind" };
    const { notes, warnings } = await prepare({ reviewer: (call) => doubting(call, /fixes/, doubt) });
    expect(notes.draftedBy).toBe("model");
    expect(warnings).toEqual([expect.stringContaining("The reviewer did not check")]);
  });
});

describe("a model that fails", () => {
  const refusing = () => answer("No.", "refusal");

  test.each([
    ["reader", /^Rules read 2 changes \(#1, #2\): the model refused/],
    ["reviewer", /^The reviewer did not check what is said of #1, #2: the model refused/],
  ])("as the %s still ends in a labelled proposal", async (role, warning) => {
    const { version, notes, warnings } = await prepare({ [role]: refusing });
    expect([version, notes.draftedBy]).toEqual(["1.0.1", "model"]);
    expect(warnings).toEqual([expect.stringMatching(warning)]);
  });

  test("for want of money does too", async () => {
    const { version, warnings, model } = await prepare({}, { env: { SLIPWAY_RUN_BUDGET_USD: "0.01" } });
    expect(version).toBe("1.0.1");
    expect(warnings).toContainEqual(expect.stringMatching(/^Rules read 2 changes .*budget/));
    expect(model.callsBy("reader")).toEqual([]);
  });
});

test("in Slack, each change is read once, an approver can overrule a break, and a writer says what it cannot do", async () => {
  const cannot = "No benchmark shows that it is *faster*.";
  const { slack, model, propose, say } = await startBot({
    repo: project(),
    script: {
      reader: reading({ "#1": BREAKS }),
      decide: () => useTool("revise", { notes: "Say that it is faster" }),
      notes: (call, good) =>
        JSON.stringify(call.body).includes("it is faster") ? submit(call, { entries: [], cannot }) : good(call),
    },
  });
  const { thread, card } = await propose();
  expect(slack.textOf(card)).toContain("v2.0.0");
  await say(thread, "dismiss #1", /evision 2/);
  expect(slack.textOf(await slack.shows(/v1\.0\.1: /, thread))).not.toContain("Breaking");
  await say(thread, "could you say that it is faster?", /could not do all that was asked: No benchmark/);
  expect(model.callsBy("reader")).toHaveLength(1);
});
