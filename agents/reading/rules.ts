import { readAdvice } from "../../src/history/advice.ts";
import { fragmentsOf } from "../../src/history/insight.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Change } from "../../src/record/release.ts";
import type { ReaderJob } from "./index.ts";

/** What the changes' fragments, titles and footers say. */
export async function readByRules({ step, dir, release }: ReaderJob, changes: Change[]): Promise<Reading[]> {
  const breaking = changes.filter((change) => change.breaking).map(({ id }) => id);
  const advice =
    breaking.length > 0 ? await step("advice", async () => readAdvice(await dir(), release, breaking)) : {};
  return changes.map((change) => {
    const { id, title, category, breaking, skipped } = change;
    const words = fragmentsOf(change, release.fragments).map(({ text }) => text.trim());
    return {
      change: id,
      category,
      breaking,
      skipped,
      by: words.length > 0 ? "fragment" : "rules",
      effect: words.join("\n") || title,
      migration: advice[id] || null,
      quotes: [],
    };
  });
}
