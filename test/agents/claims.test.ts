import { beforeAll, expect, test } from "vitest";
import { claimFaults } from "../../agents/evidence/claims.ts";
import { evidenceFrom } from "../../agents/evidence/grounds.ts";
import { readLead } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";

let faultsOf;

beforeAll(async () => {
  const repo = createRepo();
  repo.commit("Start", { "src/pool.js": "class Pool { drain() {} }\n", "src/old.js": "function legacyOpen() {}\n" });
  repo.tag("v6.4.0");
  repo.commit("feat!: open pools by name (#1)\n\nA name has one word. The old way goes in v8.", {
    "src/old.js": "function openNamed() {}\nfunction draftOpen() {}\n",
  });
  repo.commit("Rename the draft (#2)", { "src/old.js": "function openNamed() {}\n" });
  repo.commit("perf: index the rows (#3)\n\nA lookup is 3x quicker on 40 tables.", { "src/rows.js": "index();\n" });
  repo.commit("fix: escape cell text (#4)\n\nA cell could inject a script.", { "src/html.js": "escapeCell();\n" });
  const release = await readLead(repo.dir, {});
  const evidence = evidenceFrom({ dir: async () => `${repo.dir}/src`, release });
  faultsOf = async (id, text, more) => {
    const statement = { text, changes: [id], ...more };
    return claimFaults(statement, await evidence.groundsFor([statement]));
  };
});

const guide = (before, after) => ({ guide: { language: "js", before, after } });

test.each(
  [
    ["#1", "`openNamed()` gives a `Pool`, which `drain()` empties", { section: "features" }],
    ["#1", "`legacyOpen()` is removed"],
    ["#1", "Names such as `two words` or `a_b_c` are refused"],
    ["#1", "Change `openNamed my_pool extra` to `openNamed my_pool`", {}, "extra"],
    ["#1", "Widgets 7 opens pools by name, and 8.0 will do nothing else"],
    ["#1", "Open by name", guide("const mine = legacyOpen(); show(mine)", "const yours = openNamed(); show(yours)")],
    ["#1", "Open by name", guide("legacyOpen()", "pools.openAny()"), "says openAny"],
    ["#1", "Use a call such as `openAny()`", {}, "says openAny"],
    ["#1", "Replace `legacyOpen()` with `openAny()`", {}, "says openAny"],
    ["#3", "Add `openNamed()`", { section: "added" }, "says openNamed"],
    ["#2", "`draftOpen()` has been removed", {}, "the last release did not have it"],
    ["#2", "Remove `Pool.draftOpen`", {}, "the last release did not have it"],
    ["#1", "Adds `draftOpen()`", { section: "added" }, "came and went within this release"],
    ["#3", "Lookups are 3 times faster"],
    ["#3", "Lookups are twice as fast", {}, "a gain of 2x"],
    ["#3", "Lookups are 40% faster", {}, "a gain of 40%"],
    ["#1", "Pools open faster", {}, "a speed-up"],
    ["#4", "Closes an XSS vulnerability in exports", { section: "security" }],
    ["#4", "Closes a hole that allowed remote code execution", { section: "security" }, "claims code execution"],
    ["#1", "Pools are safer", { section: "security" }, "a security fix"],
    ["#1", "Fixes a vulnerability in pools", {}, "a security fix"],
  ].map(([id, text, more = {}, fault = null]) => ({ id, text, more, fault })),
)("$id: $text", async ({ id, text, more, fault }) => {
  expect(await faultsOf(id, text, more)).toEqual(fault ? [expect.stringContaining(fault)] : []);
});
