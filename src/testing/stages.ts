// A build, a lint step, a set-up and an unknown runner fail with no test to name. The command then stands for one.

import { english } from "../base/said.ts";
import type { Execution, Suspect } from "./execute.ts";
import type { Outcome } from "./probe.ts";
import { asProblem, errorFirst, type Problem } from "./problems.ts";

/** How far a command got, in order. `build` is all that keeps tests from being counted, and `after` follows green tests. */
const STAGES = ["setup", "build", "tests", "after", "done"] as const;
export type Stage = (typeof STAGES)[number];

/** A report's problems, without those that only repeat a failed test. */
export const ownProblems = ({ problems, failures }: Pick<Execution, "problems" | "failures">): Problem[] =>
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

export function commandAsSuspect(command: string, log: string, stage?: Stage): Suspect {
  const nowhere = { titles: [], group: null, file: null, line: null, runner: null, folder: "", isFile: false };
  return { ...nowhere, name: command, message: errorFirst(log), stage };
}
