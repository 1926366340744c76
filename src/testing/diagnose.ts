import { failureOf } from "../base/errors.ts";
import { git } from "../base/git.ts";
import type { Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { FailedTest } from "../record/proposal.ts";
import { type Bisected, bisect } from "./bisect.ts";
import type { Suspect } from "./execute.ts";
import { createProbe, type Outcome, type Probe } from "./probe.ts";
import type { Sites } from "./site.ts";
import type { TestJob } from "./types.ts";

export type Diagnosis = Pick<FailedTest, "kind" | "culprit" | "finding">;

const MAX_DIAGNOSED = 50;

export const unknown = (finding: Said): Diagnosis => ({ kind: "unknown", culprit: null, finding });

/** Reruns failed tests, runs those that fail again at the previous release, and bisects those that did not fail there. */
export async function diagnose(job: TestJob, sites: Sites, failures: Suspect[]): Promise<Diagnosis[]> {
  const found = new Map<Suspect, Diagnosis>();
  let rest = say("finding.too_many", { most: MAX_DIAGNOSED });
  try {
    await investigate(job, createProbe(job, sites), failures.slice(0, MAX_DIAGNOSED), found);
  } catch (error) {
    // The tests have failed, whatever becomes of their diagnosis.
    rest = say("finding.failed", { problem: failureOf(error).problem });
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
  const notRerun = unknown(say("finding.no_rerun"));
  const steady = settle(await probe("rerun", commit, tests), {
    passed: { kind: "flaky", culprit: null, finding: say("finding.flaky") },
    failed: start ? undefined : unknown(say("finding.no_previous")),
    absent: notRerun,
    broken: notRerun,
    late: unknown(say("finding.late_rerun")),
  });

  if (start && steady.size > 0) {
    const previous = start.tag ?? shortSha(start.commit);
    await job.step.note(say("progress.comparing", { tests: steady.size, at: previous }));
    const newlyFailing = settle(await probe("previous", start.commit, [...steady.keys()]), {
      failed: { kind: "pre-existing", culprit: null, finding: say("finding.pre_existing", { previous }) },
      broken: unknown(say("finding.broken_previous", { previous })),
      late: unknown(say("finding.late_previous")),
    });
    for (const [test, result] of await bisect(job, probe, start.commit, newlyFailing)) {
      found.set(
        test,
        conclude(result, await nameOf(job, result.commit), previous, newlyFailing.get(test) === "passed"),
      );
    }
  }
}

function conclude({ ending, commit, left }: Bisected, name: Said, previous: string, passedBefore: boolean): Diagnosis {
  const [before, sha] = [{ previous, passedBefore }, shortSha(commit)];
  if (ending === "proved")
    return { kind: "regression", culprit: commit, finding: say("bisected.proved", { ...before, commit: name }) };
  if (ending === "unsteady") return unknown(say("bisected.unsteady", { ...before, sha }));
  const finding =
    ending === "added"
      ? say("bisected.added", { ...before, commit: name })
      : say("bisected.unproved", { ...before, sha, left, late: ending === "late" });
  return { kind: passedBefore ? "regression" : "unknown", culprit: null, finding };
}

/** A commit as people know it: its pull request, its title and its author. */
async function nameOf({ step, dir, release }: TestJob, commit: string): Promise<Said> {
  const described = await step(`describe-${commit}`, async () =>
    git(await dir(), ["log", "-1", "--format=%aN%n%s", commit]),
  );
  const [author = "", subject = ""] = described.split("\n");
  const change = release.changes.find(({ commits }) => commits.includes(commit));
  return say("bisected.commit", {
    sha: shortSha(commit),
    pr: change?.pr ?? null,
    title: change?.title ?? subject,
    author,
  });
}
