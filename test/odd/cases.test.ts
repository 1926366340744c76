import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { escapeMarkdown } from "../../src/base/markdown.ts";
import { classify } from "../../src/history/classify.ts";
import { groupCommits } from "../../src/history/group.ts";
import { readMessage } from "../../src/history/message.ts";
import { readManifest } from "../../src/packages/manifest.ts";
import { readRepoSettings } from "../../src/settings/repo.ts";
import { write } from "../files/write.ts";
import { createRepo } from "../helpers/repo.ts";

const OLD = "## 1.2.0 - 2026-01-02\n\n- Old\n";

describe("an address", () => {
  test.each([
    ["see http://a.example/`<img src=x> @ann`", "see http\\://a.example/`<img src=x> @ann`"],
    ["see www.a.example/`<b>`", "see www\\.a.example/`<b>`"],
    ["see https://a.example/<img src=x>", "see https\\://a.example/\\<img src=x>"],
  ])("is not linked where the link would swallow what holds markup back: %s", (title, escaped) => {
    expect(escapeMarkdown(title)).toBe(escaped);
    expect(new MarkdownIt({ html: true }).renderInline(escaped)).toMatch(/^see (https?:\/\/|www\.)a\.example\/[^\\]+$/);
  });

  test("that stands apart stays a link", () => {
    expect(escapeMarkdown("see https://a.example/a_b `code`")).toBe("see https://a.example/a_b `code`");
  });
});

describe("a subject of many pages", () => {
  test("keeps its words when the rest is spaces", () => {
    const title = `feat: a${" ".repeat(100_000)}b`;
    expect(classify({ title, body: "", labels: [], paths: [], author: null })).toMatchObject({
      title: "a b",
      category: "added",
    });
  });

  test("shows that it was cut, and keeps its number", () => {
    const message = readMessage(`fix: ${"word ".repeat(20_000)}(#7)`);
    expect(message.subject).toMatch(/^fix: word .{1800,1900}….{90,100}\(#7\)$/);
    expect(message.pull).toBe("#7");
  });
});

test("a settings file whose name has another letter case is read, and the exact name wins", async () => {
  const repo = createRepo();
  const commit = repo.commit("Set up", { ".github/Slipway.YML": "tests:\n  command: exit 1\n" });
  expect((await readRepoSettings(repo.dir, commit)).tests.command).toBe("exit 1");
  const both = repo.commit("Again", { ".github/slipway.yaml": "tests:\n  command: make\n" });
  expect((await readRepoSettings(repo.dir, both)).tests.command).toBe("make");
});

test("a UTF-8 changelog with a stray byte gets UTF-8, and keeps the byte", async () => {
  const old = Buffer.concat([Buffer.from(`${OLD}- Größe, 日本語\n- pasted `), Buffer.of(0x92, 10)]);
  const { bytes } = await write(old, { entries: [{ category: "added", markdown: "café → bar" }] });
  expect(bytes).toEqual(Buffer.concat([Buffer.from("## 1.3.0 - 2026-03-04\n\n- café → bar\n\n"), old]));
});

test("a key that a YAML manifest repeats is its problem", async () => {
  const { problem } = await readManifest("Chart.yaml", "name: a\nversion: 1.0.0\nversion: 2.0.0\n");
  expect(problem).toBe("not valid YAML (line 3: Map keys must be unique)");
});

describe("more than the call stack holds", () => {
  const MANY = 130_000;

  test("entries are all written", async () => {
    const entries = Array.from({ length: MANY }, (_, n) => ({ category: "fixed", markdown: `Fix ${n}` }));
    const { text } = await write(OLD, { entries });
    expect(text.match(/^- Fix \d+$/gm)).toHaveLength(MANY);
  });

  test("merges within merges are all grouped", () => {
    const commits = Array.from({ length: 20_000 }, (_, n) => ({
      sha: `${n}`.padEnd(40, "x"),
      parents: ["released", `${n + 1}`.padEnd(40, "x")],
      ...readMessage("Merge branch 'main'"),
      paths: [],
    }));
    expect(groupCommits(commits, commits[0].sha, new Map())).toHaveLength(commits.length);
  });

  test("brackets in a manifest are its problem", async () => {
    const text = `{"a": ${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
    expect((await readManifest("package.json", text)).problem).toBe("not valid JSON (it is nested too deeply)");
  });
});
