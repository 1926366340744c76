import { failureOf } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import type { Said } from "../../base/said.ts";
import { shortSha } from "../../base/text.ts";
import { say, says } from "../../messages/say.ts";
import type { FailedTest } from "../../record/proposal.ts";
import type { Suspect } from "../execute.ts";
import type { Sites } from "../setup/site.ts";
import type { TestJob } from "../types.ts";
import { type Bisected, bisect } from "./bisect.ts";
import { isTelling } from "./excuses.ts";
import { createProbe, type Outcome, type Probe } from "./probe.ts";

export type Diagnosis = Pick<FailedTest, "kind" | "culprit" | "finding">;

const MAX_DIAGNOSED = 50;
const FLAKY: Diagnosis = { kind: "flaky", culprit: null, finding: say("finding.flaky") };

export const unknown = (finding: Said): Diagnosis => ({ kind: "unknown", culprit: null, finding });

/** Reruns failed tests, runs those that fail again at the previous release, and bisects those that did not fail there. */
export async function diagnose(
  job: TestJob,
  sites: Sites,
  failures: Suspect[],
  chances: number,
): Promise<Map<Suspect, Diagnosis>> {
  const found = new Map<Suspect, Diagnosis>();
  if (failures.length === 0) return found;
  let rest = say("finding.too_many", { most: MAX_DIAGNOSED });
  try {
    const probe = createProbe(job, sites);
    await investigate(job, probe, failures.slice(0, MAX_DIAGNOSED), found);
    await giveChances(job, probe, chances, found);
  } catch (error) {
    // The tests have failed, whatever becomes of their diagnosis.
    rest = say("finding.failed", { problem: failureOf(error).problem });
  }
  return new Map(failures.map((test) => [test, found.get(test) ?? unknown(rest)]));
}

/** Three failures in a row are common for a flaky test. These runs come last, so that they take no time from bisection. */
async function giveChances(job: TestJob, probe: Probe, chances: number, found: Map<Suspect, Diagnosis>): Promise<void> {
  let tests = [...found]
    .filter(([, { finding }]) => says(finding, "finding.pre_existing", "finding.no_previous", "bisected.added"))
    .map(([test]) => test);
  for (let chance = 1; chance <= chances; chance++) {
    // A whole command costs a new copy each time, and a failure that the place explains is no matter of chance.
    tests = tests.filter(({ stage, excuse }) => (!stage || chance <= 2) && !isTelling(excuse));
    if (tests.length === 0) return;
    const outcomes = await probe(`chance-${chance}`, job.release.commit, tests);
    for (const test of tests) if (outcomes.get(test) === "passed") found.set(test, FLAKY);
    tests = tests.filter((test) => outcomes.get(test) === "failed");
  }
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
    passed: FLAKY,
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
