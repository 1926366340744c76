// What the end of a test command means, beyond what its report says.

import { tryGit } from "../base/git.ts";
import type { Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { Execution } from "./execute.ts";
import type { Problem } from "./problems.ts";
import { type Finished, tailOf } from "./process.ts";
import type { Site } from "./setup/site.ts";
import type { TestJob } from "./types.ts";

const NO_TOOLCHAIN =
  /^.*(No module named '?pytest|rustup could not choose|toolchain .{0,300} is not installed|toolchain not available|JAVA_HOME .{0,300}not|Could not (transfer artifact|resolve (all |dependencies))|could not be resolved|UnknownHostException|go: .{0,300}dial tcp|failed to (get|download) `).*$/m;

/** The line that says which program or download is missing, if that is why a command failed. */
export function lackOf({ exitCode, log, stopped }: Finished, nothingRan: boolean): string | null {
  if (exitCode === 0 || stopped) return null;
  const line =
    exitCode === 127 ? /^.*(not found|No such file).*$/m.exec(tailOf(log)) : nothingRan ? NO_TOOLCHAIN.exec(log) : null;
  return line && clip(line[0].replace(/^\S*sh: (line )?\d+: /, "").trim(), 200);
}

/** A Python that has pytest need not have the project's dependencies. A module that is not declared is a real fault. */
export function uninstalled({ plan, files }: Site, { log, passed, exitCode }: Execution): string | null {
  const [line, name] = /No module named '(\w+)'/.exec(log) ?? [];
  if (!line || passed > 0 || exitCode === 0 || files.some((file) => file.split(/[/.]/).includes(name ?? "")))
    return null;
  const declared = new RegExp(`(?<!name *= *)(^|")(py|python-)?${name?.replaceAll("_", "[-_]")}\\b`, "im");
  return declared.test(plan.requirements ?? "") ? line : null;
}

/** Node counts a file with no test in it as a pass, which is right only for a script that checks something. */
export async function areEmpty(job: TestJob, { passed, bareFiles }: Execution): Promise<boolean> {
  if (passed === 0 || bareFiles.length < passed) return false;
  const checking = [
    "grep",
    "-qE",
    "assert(.[)])?[.(]|[eE]qual|expect|should|throw|exit",
    job.release.commit,
    "--",
    ...bareFiles,
  ];
  return (await tryGit(await job.dir(), checking)).exitCode === 1;
}

export function endingOf({ stopped, exitCode }: Finished, timeoutMs: number): Said {
  if (stopped === "output") return say("ending.output");
  return stopped ? say("ending.timeout", { ms: timeoutMs }) : say("ending.exit", { code: exitCode });
}

/** The tests that were running when their runner stopped their file, or when it crashed. */
export const cutShort = ({ stopped, unfinished }: Execution): Problem[] =>
  !stopped && unfinished.length > 0 ? [{ sentence: say("problem.cut_short", { tests: unfinished }), log: null }] : [];

/** What blocks the release, besides failed tests and what the report itself says. */
export function problemsOf(command: string, run: Execution, timeoutMs: number): Problem[] {
  const ended = { command, ending: endingOf(run, timeoutMs) };
  const withLog = (sentence: Said): Problem[] => [{ sentence, log: tailOf(run.log) || null }];
  if (run.stopped && run.unfinished.length > 0)
    return withLog(say("problem.unfinished", { ...ended, tests: run.unfinished }));
  if (run.stopped) return withLog(say("problem.ended", { ...ended, noneFailed: false }));
  if (run.exitCode !== 0 && run.failed + run.problems.length > 0) return [];
  if (run.missing.length > 0)
    return withLog(say("problem.no_report", { ...ended, reports: [...new Set(run.missing)] }));
  if (run.counted && run.passed + run.failed === 0) return withLog(say("problem.no_test", { run: ended }));
  return run.exitCode === 0 ? [] : withLog(say("problem.ended", { ...ended, noneFailed: run.counted }));
}
