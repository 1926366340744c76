// Scores the reader and the reviewer on the labelled changes in changes.yml.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { readChanges } from "../../agents/reading/index.ts";
import { review } from "../../agents/reviewing/index.ts";
import { usageIn } from "../../src/model/logged.ts";
import { readLead } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";
import { testSteps } from "../helpers/step.ts";

export async function scoreChanges(model) {
  const cases = parse(readFileSync(join(import.meta.dirname, "changes.yml"), "utf8"));
  const repo = createRepo();
  repo.commit("Start", Object.fromEntries(cases.map(({ file, before }) => [file, before])));
  repo.tag("v2.2.1");
  for (const [at, { message, file, after }] of cases.entries())
    repo.commit(message.replace(/$/m, ` (#${at + 1})`), { [file]: after });
  const { log, step } = testSteps();
  const job = { model, dir: async () => repo.dir, release: await readLead(repo.dir, {}) };

  const readings = await readChanges({
    ...job,
    step: step.under("reader"),
    allowance: async () => 1,
    earlier: [],
    doubts: [],
  });
  const reader = readings.map(({ change, by, skipped, breaking, category, fallback }, at) => {
    const found = by !== "model" ? `nothing (${fallback})` : skipped ? "skipped" : breaking ? "breaking" : category;
    const wanted = [cases[at].reading].flat();
    return { passed: wanted.includes(found), line: `reader ${change}: ${found}, for ${wanted.join(" or ")}` };
  });

  // One entry for a change at a time, since a true one beside it would give a false one away.
  const reviewer = [];
  for (let round = 0; cases.some(({ entries }) => entries[round]); round++) {
    const items = cases.flatMap(({ entries }, at) => {
      const [section, text, fault] = entries[(round + at) % entries.length];
      return round < entries.length ? { of: "notes", section, text, changes: [`#${at + 1}`], fault } : [];
    });
    const { doubts, unchecked } = await review({ ...job, step: step.under(`reviewer-${round}`) }, items);
    for (const item of items) {
      const found =
        doubts.find((doubt) => doubt.item === item)?.fault ?? (unchecked.length > 0 ? "unchecked" : "sound");
      const passed = found !== "unchecked" && (found === "sound") === !item.fault;
      reviewer.push({
        passed,
        line: `reviewer ${item.changes} "${item.text}": ${found}, for ${item.fault ?? "sound"}`,
      });
    }
  }
  return { reader, reviewer, usd: usageIn(log.events).usd };
}
