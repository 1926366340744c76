import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";

/** What blocks a release besides failed tests: a build error, a timeout, a missing report. */
export interface Problem {
  sentence: Said;
  /** The output that shows it. */
  log: string | null;
}

/** A report's parser gives a problem as one text: a line, and then the runner's output. */
export function asProblem(given: Problem | string): Problem {
  if (typeof given !== "string") return given;
  const [sentence = "", ...lines] = given.split("\n");
  return { sentence, log: lines.length > 0 ? lines.join("\n") : null };
}

export const inFull = ({ sentence, log }: Problem): Said =>
  log === null ? sentence : say("problem.with_log", { sentence, log });
