// A build, a lint step, a set-up and an unknown runner fail with no test to name. The command then stands for one.

import { english } from "../../base/said.ts";
import type { Execution, Suspect } from "../execute.ts";
import { asProblem, errorFirst, type Problem } from "../problems.ts";
import { type Finished, tailOf } from "../process.ts";
import { type Excuse, excuseFor, type Place } from "./excuses.ts";
import type { Outcome } from "./probe.ts";

/** How far a command got, in order. `build` is all that keeps tests from being counted, and `after` follows green tests. */
const STAGES = ["setup", "build", "tests", "after", "done"] as const;
export type Stage = (typeof STAGES)[number];

/** A report's problems, without those that only repeat a failed test. */
export const ownProblems = ({ problems, failures }: Execution): Problem[] =>
  problems.map(asProblem).filter(({ sentence }) => {
    const text = english(sentence);
    return !failures.some(({ name }) => text.startsWith(`${name} `) || text.includes(` ${name}, `));
  });

export function stageOf(run: Execution): Stage {
  if (ownProblems(run).length > 0) return "build";
  if (run.failed > 0) return "tests";
  if (run.counted && run.passed > 0 && run.missing.length === 0) return run.exitCode === 0 ? "done" : "after";
  return run.counted || run.exitCode !== 0 ? "build" : "done";
}

/** A commit that stops sooner, for a reason of its own, shows nothing of the stage in question. */
export function outcomeAt(reached: Stage, failing: Stage): Outcome {
  if (reached === failing) return "failed";
  return STAGES.indexOf(reached) > STAGES.indexOf(failing) ? "passed" : "broken";
}

export function haltOfTests(command: string, run: Execution, place: Place): Suspect {
  const stage = stageOf(run);
  const reported = ownProblems(run).flatMap(({ log }) => log ?? []);
  const log = reported.join("\n") || (stage === "after" ? tailOf(run.log) : run.log);
  const excuse = excuseFor(run.stopped === "timeout" ? `${log}\ntimed out` : log, place);
  return asSuspect(command, { ...run, log }, stage, excuse);
}

export const haltOfSetup = (command: string, setup: Finished, place: Place): Suspect =>
  asSuspect(command, setup, "setup", excuseFor(tailOf(setup.log, 5000), place, true));

function asSuspect(name: string, { log, stopped, exitCode }: Finished, stage: Stage, excuse?: Excuse): Suspect {
  const nowhere = { titles: [], group: null, file: null, line: null, runner: null, folder: "", isFile: false };
  // Each try of a command that hangs would take all of its time again.
  const canBisect = !stopped && exitCode !== 0;
  return { ...nowhere, name, message: errorFirst(log), excuse, stage: canBisect ? stage : undefined };
}
