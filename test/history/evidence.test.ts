import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readDiff, readEvidence, readMessages } from "../../src/history/evidence.ts";
import { readLead } from "../helpers/release.ts";
import { mergePull, onBranch, pull, pullsOf, released } from "./support.ts";

async function example() {
  const repo = released("v1.0.0", { "src/a.js": "function context() {\nkept\nold\n-- dashes\n}\n" });
  onBranch(repo, "topic", "main", () => {
    repo.commit("one\n\nThe reason.", { "src/a.js": "function context() {\nkept\nnew\n}\n", "NEWS.md": "claim\n" });
    repo.commit("two", { "src/b é.js": "added\n" });
  });
  const merge = mergePull(repo, "topic", 1, "Fix it");
  repo.commit("Add c (#2)", { "src/c.js": "other\n" });
  const release = await readLead(repo.dir, {}, pullsOf({ [merge]: pull(1, "Fix it", { body: "Described." }) }));
  return { repo, release };
}

test("evidence holds the changed lines and their paths, and no context", async () => {
  const { repo, release } = await example();
  const evidence = await readEvidence(join(repo.dir, "src"), release, ["#1", "#2", "#9"], { exclude: ["NEWS.md"] });
  expect([...evidence].map(([id, { changedLines }]) => [id, changedLines])).toEqual([
    ["#1", "src/a.js\n-old\n--- dashes\n+new\nsrc/b é.js\n+added\n"],
    ["#2", "src/c.js\n+other\n"],
  ]);
  expect(evidence.get("#1").messages).toMatch(/^Fix it\n\nDescribed\.\n\none\n\nThe reason\.\n\ntwo/);
  expect(await readMessages(repo.dir, release, ["#2"])).toEqual(new Map([["#2", "Add c\n\nAdd c (#2)"]]));
  expect(await readEvidence(repo.dir, release, [])).toEqual(new Map());
});

test("a diff covers a whole change, or one path of it", async () => {
  const { repo, release } = await example();
  expect(await readDiff(repo.dir, release.changes[0])).toMatch(/\+claim.* kept\n-old.*\+added\n$/s);
  expect(await readDiff(repo.dir, release.changes[0], "NEWS.md")).toMatch(/^diff --git a\/NEWS.md.*\+claim\n$/s);
  expect(await readDiff(repo.dir, release.changes[0], "*.js")).toBe("");
});

test("a file that the clone lacks costs only its own change's lines", async () => {
  const { repo, release } = await example();
  const blob = repo.git("rev-parse", "HEAD:src/b é.js");
  rmSync(join(repo.dir, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  // With an index, git would read the file from the working tree.
  rmSync(join(repo.dir, ".git/index"));
  const evidence = await readEvidence(repo.dir, release, ["#1", "#2"]);
  expect(evidence.get("#1").changedLines).toBe("NEWS.md\nsrc/a.js\nsrc/b é.js\n");
  expect(evidence.get("#2").changedLines).toContain("+other");
});

test("a huge change is shortened, and says so", async () => {
  const repo = released();
  repo.commit("Add data (#1)", { "src/data.js": "a line of data\n".repeat(50_000) });
  const { changedLines } = (await readEvidence(repo.dir, await readLead(repo.dir, {}), ["#1"])).get("#1");
  expect(changedLines).toContain("characters cut");
  expect(changedLines.length).toBeLessThan(201_000);
});
