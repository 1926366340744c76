import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Interrupted } from "../../src/base/errors.ts";
import { createRepo } from "../helpers/repo.ts";
import { listed, mergePull, onBranch, pull, pullsOf, readRelease, released } from "./support.ts";

describe("grouping", () => {
  test("a squash, a merge and a direct commit are one change each, oldest first", async () => {
    const repo = released();
    const squash = repo.commit("feat(cli): add --quiet (#1)");
    const work = onBranch(repo, "topic", "main", () => [repo.commit("first try"), repo.commit("for the issue (#99)")]);
    const merge = mergePull(repo, "topic", 2, "Fix the parser");
    const direct = repo.commit("Speed up start");

    expect((await readRelease(repo.dir, {})).changes).toMatchObject([
      { id: "#1", pr: 1, title: "add --quiet", scope: "cli", category: "added", commits: [squash] },
      { id: "#2", pr: 2, title: "Fix the parser", category: "fixed", commits: [...work, merge] },
      { id: direct.slice(0, 7), pr: null, title: "Speed up start", category: "changed", commits: [direct] },
    ]);
  });

  test("rebased commits with one number are one change, named after the part that users notice", async () => {
    const repo = released();
    for (const title of ["refactor: split (#4)", "Add sizes (#4)", "docs: sizes (#4)"]) repo.commit(title);
    expect((await readRelease(repo.dir, {})).changes).toMatchObject([{ id: "#4", title: "Add sizes", skipped: null }]);
  });

  test("a branch begun before the last tag and merged after it is in this release", async () => {
    const repo = released();
    onBranch(repo, "slow", "main", () => repo.commit("draft"));
    repo.commit("fix: quick");
    repo.tag("v1.0.1");
    mergePull(repo, "slow", 7, "Add slow work");
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["Add slow work"]);
  });

  test("a pull request that merges develop shows the changes that it carries", async () => {
    const repo = released();
    onBranch(repo, "develop", "main", () => ["Add one (#1)", "Fix two"].map((title) => repo.commit(title)));
    mergePull(repo, "develop", 3, "Merge develop into main");
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["Add one", "Fix two"]);
  });

  test("a pull request does not claim what it merged in from main", async () => {
    const repo = released();
    onBranch(repo, "topic", "main", () => repo.commit("work"));
    repo.commit("Fix main");
    repo.git("switch", "-q", "topic");
    repo.git("merge", "-q", "--no-edit", "main");
    repo.git("switch", "-q", "main");
    mergePull(repo, "topic", 4, "Add topic");
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["Fix main", "Add topic"]);
  });

  test("a breaking footer anywhere in a squash commit counts", async () => {
    const repo = released();
    repo.commit("chore: rework (#5)\n\n* feat: one\n\nBREAKING CHANGE: two is gone\n\n* fix: three");
    const release = await readRelease(repo.dir, {});
    expect(release.changes).toMatchObject([{ id: "#5", breaking: true, skipped: null }]);
    expect(release.version).toBe("2.0.0");
  });

  test("titles stay as they were written", async () => {
    const repo = released();
    const titles = ["Support @media in <details>", "Accept a|b", "Rails::Engine loads 日本語", "parser: keep `a\\b`"];
    for (const title of titles) repo.commit(title, { [`src/é "${title.length}"\n.js`]: title });
    expect(listed(await readRelease(repo.dir, {}))).toEqual(titles);
  });

  test("an empty message, an empty commit and CRLF lose no commit", async () => {
    const repo = released();
    repo.commit("", undefined, "--allow-empty-message");
    repo.commit("fix: windows (#3)\r\n\r\nBREAKING CHANGE: yes\r\n", {}, "--cleanup=verbatim");
    expect((await readRelease(repo.dir, {})).changes).toMatchObject([
      { title: "(no message)" },
      { id: "#3", title: "windows", breaking: true },
    ]);
  });

  test("every commit of any graph is in exactly one change", async () => {
    const subjects = ["feat: a", "Fix b (#1)", "Merge pull request #2 from a/develop", "Merge #3", 'Revert "feat: a"'];
    const node = fc.record({
      subject: fc.constantFrom(...subjects),
      back: fc.array(fc.nat(4), { minLength: 1, maxLength: 3 }),
    });
    const property = fc.asyncProperty(fc.array(node, { minLength: 5, maxLength: 30 }), fc.nat(), async (nodes, at) => {
      const repo = createRepo();
      const input = nodes.map(({ subject, back }, index) => {
        const parents = index === 0 ? [] : [...new Set(back.map((steps) => Math.max(1, index - steps)))];
        const links = parents.map((mark, place) => `${place ? "merge" : "from"} :${mark}\n`).join("");
        return `commit refs/heads/main\nmark :${index + 1}\ncommitter T <t@example.com> ${1e9 + index} +0000\ndata <<E\n${subject}\nE\n${links}\n`;
      });
      const tag = `reset refs/tags/start\nfrom :${(at % nodes.length) + 1}\n`;
      execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.dir, input: input.join("") + tag });

      const { changes } = await readRelease(repo.dir, { from: "start" });
      const expected = repo.git("rev-list", "start..main").split("\n").filter(Boolean);
      expect(changes.flatMap(({ commits }) => commits).sort()).toEqual(expected.sort());
      expect(new Set(changes.map(({ id }) => id)).size).toBe(changes.length);
    });
    await fc.assert(property, { seed: 3, numRuns: 25 });
  });

  test("2,870 commits are all there", async () => {
    const repo = released();
    const input = Array.from(
      { length: 2870 },
      (_, n) =>
        `commit refs/heads/main\ncommitter T <t@example.com> ${2e9 + n} +0000\ndata <<E\nFix ${n} (#${n + 1})\nE\n${n ? "" : "from refs/tags/v1.0.0\n"}\n`,
    );
    execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.dir, input: input.join("") });
    expect(listed(await readRelease(repo.dir, {}))).toHaveLength(2870);
  });
});

describe("reverts", () => {
  const revert = (repo, ...args) => repo.git("revert", "--no-edit", ...args);

  test("a feature and its revert cancel, breaking or not, and reverting the revert lists it once", async () => {
    const repo = released();
    repo.commit("fix: keep");
    repo.commit("feat!: risky");
    revert(repo, "HEAD");
    const cancelled = await readRelease(repo.dir, {});
    expect([listed(cancelled), cancelled.version, cancelled.warnings]).toEqual([["keep"], "1.0.1", []]);

    revert(repo, "HEAD");
    const restored = await readRelease(repo.dir, {});
    expect([listed(restored), restored.version]).toEqual([["keep", "risky"], "2.0.0"]);
  });

  test.each(['Revert "feat: one (#1)" (#2)', "revert: one", "Revert the first attempt (#2)\n\nReverts acme/widgets#1"])(
    "%j finds its target without a SHA",
    async (message) => {
      const repo = released();
      repo.commit("feat: one (#1)");
      repo.commit(message);
      expect(listed(await readRelease(repo.dir, {}))).toEqual([]);
    },
  );

  test("a revert of something released is listed, and so is bringing it back later", async () => {
    const repo = released();
    repo.commit("feat: colours");
    repo.tag("v1.1.0");
    revert(repo, "HEAD");
    expect((await readRelease(repo.dir, {})).changes).toMatchObject([
      { title: 'Revert "colours"', category: "removed", skipped: null },
    ]);
    repo.tag("v1.2.0");
    revert(repo, "HEAD");
    expect((await readRelease(repo.dir, {})).changes).toMatchObject([{ title: "colours", category: "added" }]);
  });

  test("reverting a plain merge cancels what it brought and nothing else, until that is reverted too", async () => {
    const repo = released();
    repo.commit("fix: before", { before: "1" });
    onBranch(repo, "topic", "main", () => [repo.commit("feat!: a", { a: "1" }), repo.commit("fix: b", { b: "1" })]);
    repo.commit("fix: beside", { beside: "1" });
    repo.git("merge", "-q", "--no-edit", "topic");
    revert(repo, "-m", "1", "HEAD");
    const release = await readRelease(repo.dir, {});
    expect([release.version, listed(release)]).toEqual(["1.0.1", ["before", "beside"]]);
    revert(repo, "HEAD");
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["before", "beside", "a", "b"]);
  });

  test.each([
    [["Revert both (#3)\n\nReverts acme/widgets#1 and #2"]],
    [["Revert #1, #2 (#3)"]],
    [["⏪️ Revert one", ':rewind: Revert "feat: two"']],
  ])("%j cancels two pull requests", async (messages) => {
    const repo = released();
    for (const message of ["feat: one (#1)", "feat: two (#2)", ...messages]) repo.commit(message);
    expect(listed(await readRelease(repo.dir, {}))).toEqual([]);
  });

  test("reverting part of a pull request leaves it listed, and reverting its merge does not", async () => {
    const repo = released();
    const [, second] = onBranch(repo, "topic", "main", () => [repo.commit("one"), repo.commit("two")]);
    const merge = mergePull(repo, "topic", 1, "Add both");
    onBranch(repo, "whole", "main", () => revert(repo, "-m", "1", merge));
    revert(repo, second);
    expect(listed(await readRelease(repo.dir, {}))).toContain("Add both");
    expect(listed(await readRelease(repo.dir, { to: "whole" }))).toEqual([]);
  });
});

describe("changes shipped from another branch", () => {
  function backported(copy) {
    const repo = released();
    repo.commit("feat: new");
    const fix = repo.commit("fix: crash (#8)");
    onBranch(repo, "1.0.x", "v1.0.0", () => {
      copy(repo, fix);
      repo.tag("v1.0.1");
      repo.commit("fix: only here");
      repo.tag("v1.0.2");
    });
    return { repo, fix };
  }
  const plainly = (repo, fix) => repo.git("cherry-pick", fix);

  test.each([
    ["with -x", (repo, fix) => repo.git("cherry-pick", "-x", fix)],
    ["without -x", plainly],
    ["reworded", (repo, fix) => repo.git("cherry-pick", "-n", fix) + repo.commit("Stop dying", {})],
    ["rewritten under the same number", (repo) => repo.commit("[1.0] fix: crash (#8) (#9)")],
  ])("a backport %s is skipped with the version that has it", async (_, copy) => {
    const release = await readRelease(backported(copy).repo.dir, {});
    expect(release).toMatchObject({ version: "1.1.0", previousTag: "v1.0.2" });
    expect(release.changes).toMatchObject([{ title: "new", skipped: null }, { skipped: "already released in 1.0.1" }]);
  });

  test("it stays skipped once the maintenance branch is merged back", async () => {
    const { repo } = backported(plainly);
    repo.git("merge", "-q", "--no-edit", "1.0.x");
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["new"]);
  });

  test("its revert on main is news", async () => {
    const { repo, fix } = backported(plainly);
    repo.git("revert", "--no-edit", fix);
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["new", 'Revert "crash"']);
  });

  test("a backport that was withdrawn has not shipped", async () => {
    const { repo } = backported((repo, fix) => plainly(repo, fix) + repo.git("revert", "--no-edit", "HEAD"));
    expect(listed(await readRelease(repo.dir, {}))).toEqual(["new", "crash"]);
  });
});

describe("pull requests", () => {
  test("they join rebased commits and give titles, labels, logins and descriptions", async () => {
    const repo = released();
    const commits = [repo.commit("part one"), repo.commit("part two")];
    const found = pull(6, "Better errors", { labels: ["type: bug"], body: "Why." });
    const release = await readRelease(repo.dir, {}, pullsOf({ [commits[0]]: found, [commits[1]]: found }));
    expect(release.changes).toMatchObject([
      { id: "#6", title: "Better errors", category: "fixed", commits, authors: [{ login: "tester" }] },
    ]);
    expect(release.descriptions).toEqual({ "#6": "Why." });
  });

  test("a failed lookup is a warning, and an interruption is not", async () => {
    const repo = released();
    repo.commit("feat: one (#1)");
    const release = await readRelease(repo.dir, {}, () => Promise.reject(new Error("Bad gateway.")));
    expect(release).toMatchObject({ version: "1.1.0", warnings: [expect.stringContaining("Bad gateway.")] });
    await expect(readRelease(repo.dir, {}, () => Promise.reject(new Interrupted("cancelled")))).rejects.toThrow(
      "cancelled",
    );
  });

  const CONFIG = `changelog:
  exclude: { labels: [quiet], authors: [robo] }
  categories:
    - { title: Exciting New Features 🎉, labels: [shiny] }
    - { title: Breaking Changes, labels: [ouch] }
    - { title: Other Changes, labels: ["*"] }
`;
  async function withConfig(config) {
    const repo = released("v1.0.0", { ".github/release.yml": config });
    const pulls = [
      pull(1, "Fix one", { labels: ["Quiet"] }),
      pull(2, "Fix two", { author: "robo[bot]" }),
      pull(3, "Three", { labels: ["shiny"] }),
      pull(4, "Four", { labels: ["ouch", "quiet"], body: "BREAKING CHANGE: yes" }),
      pull(5, "Five", { labels: ["ouch"] }),
      pull(6, "chore: six"),
    ];
    return readRelease(repo.dir, {}, pullsOf(Object.fromEntries(pulls.map((each) => [repo.commit("work"), each]))));
  }

  test.each([
    ["as it is", CONFIG],
    ["with a BOM and CRLF", `\ufeff${CONFIG.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", Buffer.from(`\ufeff${CONFIG}`, "utf16le")],
  ])("release.yml %s excludes and sorts, but hides nothing breaking", async (_, config) => {
    const release = await withConfig(config);
    expect(listed(release)).toEqual(["Three", "Four", "Five"]);
    expect(release.changes.slice(2, 5)).toMatchObject([{ category: "added" }, { breaking: true }, { breaking: true }]);
  });

  test.each(["changelog: [", "on: push"])("release.yml holding %j is a warning", async (config) => {
    expect((await withConfig(config)).warnings).toEqual([expect.stringContaining(".github/release.yml was ignored")]);
  });
});

test("authors include co-authors, and know bots and first-timers", async () => {
  const repo = released();
  repo.commit("Add a\n\nCo-authored-by: New Person <12+new-person@users.noreply.github.com>");
  repo.commit("Bump b", undefined, "--author", "helper[bot] <helper@example.com>");
  expect((await readRelease(repo.dir, {})).changes.map(({ authors }) => authors)).toEqual([
    [
      { name: "Test Author", login: null, bot: false, firstTime: false },
      { name: "New Person", login: "new-person", bot: false, firstTime: true },
    ],
    [{ name: "helper[bot]", login: null, bot: true, firstTime: false }],
  ]);
});

describe("a change's own changelog entry", () => {
  const log = (fixes) =>
    `# Changelog\n\n## Unreleased\n\n### Added\n\n- Old\n\n### Fixed\n\n${fixes.map((fix) => `- ${fix}\n`).join("")}`;

  test.each([
    ["LF", (text) => text],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ])("it gives the category and outranks a prefix, with %s", async (_, save) => {
    const repo = released("v1.0.0", { "CHANGELOG.md": save(log([])) });
    repo.commit("chore: add a keyword (#1)", { "src/a.js": "1", "CHANGELOG.md": save(log(["Keyword"])) });
    repo.commit("Mention the keyword (#2)", { "CHANGELOG.md": save(log(["Keyword", "More"])) });
    repo.commit("Rework b (#3)", { "src/b.js": "1", "changelog.d/3.bugfix.md": "B" });
    expect((await readRelease(repo.dir, {})).changes).toMatchObject([
      { category: "fixed", skipped: null },
      { skipped: "documentation" },
      { category: "fixed", skipped: null },
    ]);
  });

  test("where entries are the habit, a bare rework is internal but a forgotten feature or fix is not", async () => {
    const repo = released("v1.0.0", { "CHANGELOG.md": log([]) });
    const fixes = [..."abcdefgh"];
    for (const n of fixes.keys())
      repo.commit("Mend", { "src/a.js": `${n}`, "CHANGELOG.md": log(fixes.slice(0, n + 1)) });
    for (const title of ["Move the walker", "Add --fast", "Fix a crash"]) repo.commit(title);
    expect(listed(await readRelease(repo.dir, {})).slice(fixes.length)).toEqual(["Add --fast", "Fix a crash"]);
  });
});
