import { failureOf } from "../base/errors.ts";
import { git } from "../base/git.ts";
import { count, shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { FailedTest } from "../record/proposal.ts";
import { type Bisected, bisect } from "./bisect.ts";
import type { Suspect } from "./execute.ts";
import { createProbe, type Outcome, type Probe } from "./probe.ts";
import type { Sites } from "./site.ts";
import type { TestJob } from "./types.ts";

export type Diagnosis = Pick<FailedTest, "kind" | "culprit" | "finding">;

const MAX_DIAGNOSED = 50;
const OUT_OF_TIME = "the time for diagnosis (tests.diagnosis) ran out";

export const unknown = (finding: string): Diagnosis => ({ kind: "unknown", culprit: null, finding });

/** Reruns failed tests, runs those that fail again at the previous release, and bisects those that did not fail there. */
export async function diagnose(job: TestJob, sites: Sites, failures: Suspect[]): Promise<Diagnosis[]> {
  const found = new Map<Suspect, Diagnosis>();
  let rest = `Only the first ${MAX_DIAGNOSED} failures are diagnosed.`;
  try {
    await investigate(job, createProbe(job, sites), failures.slice(0, MAX_DIAGNOSED), found);
  } catch (error) {
    // The tests have failed, whatever becomes of their diagnosis.
    rest = `Its diagnosis failed: ${failureOf(error).problem}`;
  }
  return failures.map((test) => found.get(test) ?? unknown(rest));
}

async function investigate(
  job: TestJob,
  probe: Probe,
  tests: Suspect[],
  found: Map<Suspect, Diagnosis>,
): Promise<void> {
  const { commit, previous: start } = job.release;
  /** Records the outcomes that settle a test, and returns the others. */
  function settle(
    outcomes: Map<Suspect, Outcome>,
    meanings: Partial<Record<Outcome, Diagnosis>>,
  ): Map<Suspect, Outcome> {
    for (const [test, outcome] of outcomes) if (meanings[outcome]) found.set(test, meanings[outcome]);
    return new Map([...outcomes].filter(([test]) => !found.has(test)));
  }

  await job.step.note(say("progress.rerunning", { tests: tests.length }));
  const notRerun = unknown("It could not be run again by itself.");
  const steady = settle(await probe("rerun", commit, tests), {
    passed: { kind: "flaky", culprit: null, finding: "It passed on a rerun." },
    failed: start ? undefined : unknown("It failed again on a rerun. There is no earlier release to compare with."),
    absent: notRerun,
    broken: notRerun,
    late: unknown(`It was not run again: ${OUT_OF_TIME}.`),
  });

  if (start && steady.size > 0) {
    const previous = start.tag ?? shortSha(start.commit);
    await job.step.note(say("progress.comparing", { tests: steady.size, at: previous }));
    const newlyFailing = settle(await probe("previous", start.commit, [...steady.keys()]), {
      failed: { kind: "pre-existing", culprit: null, finding: `It fails at ${previous} too.` },
      broken: unknown(`It failed again on a rerun, and could not be built or run at ${previous}.`),
      late: unknown(`It failed again on a rerun, and then ${OUT_OF_TIME}.`),
    });
    for (const [test, result] of await bisect(job, probe, start.commit, newlyFailing)) {
      found.set(
        test,
        conclude(result, await nameOf(job, result.commit), previous, newlyFailing.get(test) === "passed"),
      );
    }
  }
}

function conclude(
  { ending, commit, left }: Bisected,
  name: string,
  previous: string,
  passedBefore: boolean,
): Diagnosis {
  const before = passedBefore ? `It passed at ${previous}` : `It did not run at ${previous}`;
  if (ending === "proved")
    return { kind: "regression", culprit: commit, finding: `${before}. Bisection shows that it broke in ${name}.` };
  if (ending === "unsteady")
    return unknown(`${before}, but its results around ${shortSha(commit)} do not repeat, so no commit is blamed.`);
  const why = ending === "late" ? OUT_OF_TIME : "it could not be built or run at the commits before that";
  const finding =
    ending === "added"
      ? `${before}, and has failed since it was added, renamed or enabled in ${name}.`
      : `${before} and fails at ${shortSha(commit)}. No culprit is proved, with ${count(left, "commit")} left: ${why}.`;
  return { kind: passedBefore ? "regression" : "unknown", culprit: null, finding };
}

/** A commit as people know it: its pull request, its title and its author. */
async function nameOf({ step, dir, release }: TestJob, commit: string): Promise<string> {
  const described = await step(`describe-${commit}`, async () =>
    git(await dir(), ["log", "-1", "--format=%aN%n%s", commit]),
  );
  const [author, subject] = described.split("\n");
  const change = release.changes.find(({ commits }) => commits.includes(commit));
  return `${shortSha(commit)} (${change?.pr ? `#${change.pr}, ` : ""}"${change?.title ?? subject}", by ${author})`;
}
