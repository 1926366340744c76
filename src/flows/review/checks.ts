// A pull request's failing checks. Call these inside a step.

import { failureOf, ReleaseError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { asData } from "../../model/conversation.ts";
import type { Check } from "../../testing/types.ts";
import type { Repository } from "../run.ts";

const MOST_LOGS = 4;
const LAST_LINES = 60;

/** When a source is refused, finding no check at all does not show that none failed. */
export async function readFailing({ github }: Repository, commit: string): Promise<Check[]> {
  const refusals: unknown[] = [];
  const checks = (await github?.checks(commit, null, (_, refusal) => refusals.push(refusal))) ?? [];
  if (checks.length === 0 && refusals.length > 0) throw refusals[0];
  return checks.filter(({ state }) => state === "failed");
}

/** An Actions job's log, or what another app's check has marked in the code. */
export async function logOf({ github }: Repository, check: Check | undefined): Promise<string> {
  if (github && check?.jobId) return asData(await github.jobLog(check.jobId)).replace(/^\d{4}-[\d-]+T[\d:.]+Z ?/gm, "");
  const marked = github && check?.annotatedId ? await github.annotations(check.annotatedId) : [];
  if (marked.length > 0) return marked.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n");
  throw new ReleaseError("no_log", { problem: "No failing check of that name has a log.", fix: "Go on without it." });
}

/** The lines that lead up to each check's error, by its name. */
export async function readLogEnds(repository: Repository, failing: Check[]): Promise<Record<string, string>> {
  const endOf = (check: Check): Promise<string> =>
    logOf(repository, check).then(
      lastLines,
      (error: unknown) => `Its log could not be read: ${failureOf(error).problem}`,
    );
  const first = failing.toSorted((a, b) => Number(!a.jobId) - Number(!b.jobId)).slice(0, MOST_LOGS);
  return Object.fromEntries(await Promise.all(first.map(async (check) => [check.name, await endOf(check)])));
}

function lastLines(log: string): string {
  const lines = log.trimEnd().split("\n");
  // What follows the last error is the runner cleaning up.
  const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  const start = Math.max(0, end - LAST_LINES);
  const shown = lines.slice(start, end).map((line) => clip(line, 300));
  return [`[lines ${start + 1} to ${end} of ${lines.length}]`, ...shown].join("\n");
}
