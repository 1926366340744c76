import { ReleaseError } from "../base/errors.ts";

export interface Problem {
  line: number;
  text: string;
}

/** A fault in the environment or in `.env`. */
export interface VariableProblem {
  text: string;
  /** Those that it is about. For a mistyped name, also the one that was probably meant. */
  variables: string[];
}

export const atLine = (file: string, { line, text }: Problem): string => `${file}, line ${line}: ${text}`;

/** From top to bottom. */
const listProblems = (file: string, problems: Problem[]): string[] => [
  ...new Set(problems.toSorted((a, b) => a.line - b.line).map((problem) => atLine(file, problem))),
];

/** One error for all that is wrong in a settings file. */
export const badSettings = (file: string, problems: Problem[]): ReleaseError =>
  new ReleaseError("bad_settings", {
    problem: listProblems(file, problems).join("\n"),
    fix: `Correct ${file}; docs/settings.md lists every key.`,
  });
