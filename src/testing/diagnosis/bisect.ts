import { git } from "../../base/git.ts";
import { say } from "../../messages/say.ts";
import type { Suspect } from "../execute.ts";
import type { TestJob } from "../types.ts";
import type { Outcome, Probe } from "./probe.ts";

/**
 * `proved`: it fails at `commit` and passes just before. `added`: it has failed since `commit` added it.
 * `unsteady`: it did not behave twice alike there. Otherwise it first fails at one of `left` commits, up to `commit`.
 */
export interface Bisected {
  ending: "proved" | "added" | "unsteady" | "broken" | "late";
  commit: string;
  left: number;
}

const MAX_SKIPPED = 16;

interface Search {
  /** Names its steps: each turn adds a letter. */
  key: string;
  tests: Suspect[];
  bad: string;
  good: string[];
  skipped: string[];
}

/** Finds where each test began to fail. Tests share their runs until their results part. */
export async function bisect(
  job: TestJob,
  probe: Probe,
  start: string,
  atStart: Map<Suspect, Outcome>,
): Promise<Map<Suspect, Bisected>> {
  const results = new Map<Suspect, Bisected>();
  const known = new Map([...atStart].map(([test, outcome]) => [test, new Map([[start, outcome]])]));
  async function tryAt(key: string, commit: string, tests: Suspect[]): Promise<Map<Suspect, Outcome>> {
    const outcomes = await probe(`bisect/${key}`, commit, tests, true);
    for (const [test, outcome] of outcomes) known.get(test)?.set(commit, outcome);
    return outcomes;
  }

  async function search(state: Search): Promise<void> {
    const { key, tests, bad, good, skipped } = state;
    if (tests.length === 0) return;
    const { next, left, parents } = await job.step(`bisect/${key}/choose`, async () => choose(await job.dir(), state));
    if (left === 1) return confirm(state, parents);
    if (next) await job.step.note(say("progress.bisecting", { commits: left }));
    const outcomes = next ? await tryAt(`${key}/run`, next, tests) : null;
    const those = (...wanted: Outcome[]): Suspect[] =>
      tests.filter((test) => wanted.includes(outcomes?.get(test) ?? "late"));
    for (const test of those("late")) results.set(test, { ending: next ? "late" : "broken", commit: bad, left });
    if (!next) return;
    await search({ ...state, key: `${key}f`, tests: those("failed"), bad: next });
    await search({ ...state, key: `${key}p`, tests: those("passed", "absent"), good: [...good, next] });
    await search({ ...state, key: `${key}s`, tests: those("broken"), skipped: [...skipped, next] });
  }

  // Bisection alone blames a commit for a test that fails by chance, or only in the user's checkout.
  async function confirm({ key, tests, bad }: Search, parents: string[]): Promise<void> {
    const again = await tryAt(`${key}/confirm`, bad, tests);
    for (const parent of parents) {
      const untried = tests.filter((test) => !known.get(test)?.has(parent));
      if (untried.length > 0) await tryAt(`${key}/before-${parent}`, parent, untried);
    }
    for (const test of tests) {
      const before = parents.map((parent) => known.get(test)?.get(parent));
      results.set(test, { ending: endingOf(again.get(test), before), commit: bad, left: 1 });
    }
  }

  await search({ key: "r", tests: [...atStart.keys()], bad: job.release.commit, good: [start], skipped: [] });
  return results;
}

function endingOf(again: Outcome | undefined, before: (Outcome | undefined)[]): Bisected["ending"] {
  if (again === "late" || before.includes("late")) return "late";
  if (again === "broken" || before.includes("broken")) return "broken";
  if (again !== "failed" || before.includes("failed")) return "unsteady";
  return before.includes("passed") ? "proved" : "added";
}

/** The commit that best halves what is left, merges included. Git reads only the source for this. */
async function choose(
  dir: string,
  { bad, good, skipped }: Search,
): Promise<{ next: string | null; left: number; parents: string[] }> {
  const [ranked, parents] = await Promise.all([
    git(dir, ["rev-list", "--bisect-all", bad, "--not", ...good]),
    git(dir, ["rev-parse", `${bad}^@`]),
  ]);
  const commits = ranked.match(/^\w+/gm) ?? [];
  const usable = commits.filter((commit) => commit !== bad && !skipped.includes(commit));
  // Broken commits come in stretches, so each one met sends the next try somewhere far from the middle.
  const leap = ((commits.length - usable.length - 1) * 0.382) % 1;
  const next = (skipped.length < MAX_SKIPPED && usable[Math.floor(leap * usable.length)]) || null;
  return { next, left: commits.length, parents: parents.split("\n").filter(Boolean) };
}
