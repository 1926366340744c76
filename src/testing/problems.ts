import type { Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import { tailOf } from "./process.ts";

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

const ERROR = /error\b|\bfail|:\d+:\d+: /i;
// A script that npm echoes, a test that passed, a count.
const NO_ERROR = /^(>|\s{0,80}(✔|✓|ℹ|ok |#))/;

/** The end of some output, after its first error, since a card shows only a message's first line. */
export function errorFirst(log: string): string {
  const lines = log.trim().split("\n");
  const first = (lines.find((line) => ERROR.test(line) && !NO_ERROR.test(line)) ?? lines.at(-1) ?? "").trim();
  const tail = tailOf(log);
  return tail.startsWith(first) ? tail : `${clip(first, 300)}\n\n${tail}`;
}
