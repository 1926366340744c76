import { existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { readLead } from "../helpers/release.ts";
import { cloneOf } from "./clones.ts";
import { judgeOf } from "./judge.ts";

const LEAST_TRUE = 11;
const ENTRIES = new URL("../../../shared/cases/entries.jsonl", import.meta.url);

/** How many true and false entries about real changes code alone accepts. They are model-written and model-labelled. */
export default async function (args: string[]) {
  const { clones } = parseArgs({ args, options: { clones: { type: "string" } } }).values;
  if (!clones || !existsSync(ENTRIES)) {
    console.log("Skipped: it needs ../shared/cases, and --clones DIR with a clone of each project as owner+name.");
    return;
  }
  const judges = new Map();
  const results = [];
  for (const line of readFileSync(ENTRIES, "utf8").trim().split("\n")) {
    const { repo, from, to, change, section, entry, kind, true: isTrue } = JSON.parse(line);
    const dir = cloneOf(clones, repo);
    if (!judges.has(repo)) judges.set(repo, judgeOf(dir, await readLead(dir, { from, to })));
    const problems = await judges.get(repo)({ section, text: entry, changes: [change] });
    results.push({ isTrue, accepted: problems.length === 0 });
    console.log(`${isTrue ? "true " : "false"} ${change} ${kind}: ${problems.join(" ") || "accepted"}`);
  }
  const count = (isTrue) => {
    const all = results.filter((each) => each.isTrue === isTrue);
    return [all.filter(({ accepted }) => accepted).length, all.length];
  };
  console.log(`Accepted: ${count(true).join(" of ")} true (target ${LEAST_TRUE}), ${count(false).join(" of ")} false.`);
  if (count(true)[0] < LEAST_TRUE) process.exitCode = 1;
}
