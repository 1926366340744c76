import { describe, expect, test } from "vitest";
import { EN } from "../src/messages/en.ts";
import { languageIn, speaking, TRANSLATIONS } from "../src/messages/languages.ts";
import { errorFor, say } from "../src/messages/say.ts";

/** Stands for any argument: a text, a number, a list or another message. */
const anything = new Proxy(() => {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "1" : key === Symbol.iterator ? [][key].bind([]) : anything),
  apply: () => anything,
});

function argumentsRead(write) {
  const read = new Set();
  try {
    write(new Proxy({}, { get: (_, key) => read.add(key) && anything }));
  } catch {
    // A parser may want a real text. What was read until then still counts.
  }
  return read;
}

// These only choose between two English wordings.
const GRAMMAR = ["summary.release: tags", "outcome.approval: medium", "outcome.arrived: medium"];

describe.each(Object.entries(TRANSLATIONS))("%s", (language, { messages }) => {
  const own = messages(speaking(language));

  test("has every message, and no other", () => {
    expect(Object.keys(EN).filter((id) => !own[id])).toEqual([]);
    expect(Object.keys(own).filter((id) => !EN[id])).toEqual([]);
  });

  test("leaves out nothing that the English says", () => {
    const lost = Object.entries(own).flatMap(([id, write]) => {
      const read = argumentsRead(write);
      return [...argumentsRead(EN[id])].filter((name) => !read.has(name)).map((name) => `${id}: ${name}`);
    });
    expect(lost.sort()).toEqual(GRAMMAR.sort());
  });
});

test("a message inside another is translated too, and an error without one keeps its English details", () => {
  const speak = speaking("zh");
  const frozen = say("policy.frozen", { repo: "acme/widgets", until: null, reason: "审计" });
  const { code, problem, fix, said } = errorFor("error.frozen", { frozen });
  expect([code, problem]).toEqual(["frozen", "Nothing was published. acme/widgets is frozen: 审计."]);
  expect(speak(say("reply.failure", { code, problem, fix, said }))).toMatch(
    /^没有发布任何内容。acme\/widgets 已冻结：审计。[^a-z]+$/,
  );
  expect(speak(say("reply.failure", { code: "tag_taken", problem: "v1 exists.", fix: "Refresh." }))).toMatch(
    /^这个标签已经存在.*v1 exists/,
  );
});

test.each([
  ["准备发 v2.3", "zh"],
  ["热修复 #12 到 v2.2.1", "zh"],
  ["prepare v2.3", undefined],
  ["why is the 中文 page left out?", undefined],
  ["リリースを準備して", undefined],
])("%s is read as %s", (text, language) => expect(languageIn(text)).toBe(language));
