import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { failureOf } from "../../base/errors.ts";
import { redact } from "../../base/secrets.ts";
import { clip } from "../../base/text.ts";
import { say } from "../../messages/say.ts";
import type { FailedTest } from "../../record/proposal.ts";
import { readReport } from "../reports/read.ts";
import type { Check, CheckOutput } from "../types.ts";
import { filesIn } from "./zip.ts";

type Named = Pick<FailedTest, "name" | "file" | "line" | "message">;
export type CiFailure = Named & { checks: string[] };

const MOST_CHECKS = 5;
const MOST_TESTS = 20;

/** How runners name a failed test in the output that they write for people. */
const FAILURE_LINES = [
  /^FAILED (?<name>(?<file>[^\s:]+)::\S+)(?: - (?<message>.*))?/, // pytest
  /^(?:FAIL|ERROR): (?<name>\w+ \([\w.]+\))/, // unittest
  /^--- FAIL: (?<name>\S+)/, // go test
  /^FAIL {1,2}(?<file>\S+) > (?<name>.+)/, // Vitest
  /^● (?!Console$)(?<name>.+)/, // Jest
  /^✖ (?<name>.+) \([\d.]+ms\)$/, // node --test
  /^rspec (?<file>[^\s:]+):\d+ # (?<name>.+)/,
];

async function inReport(content: string | Buffer): Promise<Named[]> {
  const folder = await mkdtemp(join(tmpdir(), "slipway-ci-"));
  try {
    await writeFile(join(folder, "report"), content);
    return (await readReport(join(folder, "report"), { exitCode: 1 })).failures;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const inLines = (log: string): Named[] =>
  log.split("\n").flatMap((text) => {
    const line = text.slice(0, 500).trim();
    const {
      name,
      file = null,
      message = "",
    } = FAILURE_LINES.map((form) => form.exec(line)).find(Boolean)?.groups ?? {};
    return name ? [{ name, file, line: null, message }] : [];
  });

/** Logs expire, and a token may not read annotations. The check has failed all the same. */
const orNone = <T>(reading: Promise<T[]>): Promise<T[]> =>
  reading.catch((error: unknown) => {
    failureOf(error);
    return [];
  });

/** From the first source that names any. A run's reports come last, since they may be another job's. */
async function failuresOf({ jobId, annotatedId, run }: Check, github: CheckOutput): Promise<Named[]> {
  const [stamped = ""] = jobId === null ? [] : await orNone(github.jobLog(jobId).then((text) => [text]));
  const log = stripVTControlCharacters(stamped).replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, "");
  const annotations = annotatedId === undefined ? [] : await orNone(github.annotations(annotatedId));
  // Actions itself notes a step's exit code, on no file.
  const marked = annotations
    .filter(({ file }) => file && file !== ".github")
    .map(({ title, ...place }) => ({ ...place, name: title ?? place.file }));
  const reported = await orNone(inReport(log));
  const placed = reported.map((test) => ({ ...test, ...marked.find(({ name }) => name === test.name) }));
  const titled = marked.filter(({ name, file }) => name !== file);
  const found = [placed, titled, inLines(log)].find((tests) => tests.length > 0);
  if (found) return found;
  const archives = run ? await orNone(github.reportArchives(run.id)) : [];
  const uploaded: Named[] = [];
  for (const file of archives.flatMap((zip) => filesIn(zip, /\.(xml|trx|tap|json)$/)))
    uploaded.push(...(await orNone(inReport(file))));
  return uploaded.length > 0 ? uploaded : marked;
}

/** The tests that failed in these checks, as far as their logs, annotations and reports name them. */
export async function readCiFailures(checks: Check[], github: CheckOutput): Promise<CiFailure[]> {
  const found = new Map<string, CiFailure>();
  for (const check of checks.slice(0, MOST_CHECKS)) {
    for (const { name, file, line, message } of await failuresOf(check, github)) {
      const checks = [...new Set([...(found.get(name)?.checks ?? []), check.name])];
      found.set(name, { name: clip(redact(name), 300), file, line, message: clip(redact(message), 2000), checks });
    }
  }
  return [...found.values()].slice(0, MOST_TESTS);
}

/** Those that did not fail here too. Runners differ in how much of a test's file and suites they put before its name. */
export function onlyInCi(inCi: CiFailure[], here: FailedTest[], passesHere: boolean): FailedTest[] {
  const ownTitle = (name: string): string | undefined => name.split(/::| [>›] /).at(-1);
  return inCi
    .filter(({ name }) => !here.some((test) => ownTitle(test.name) === ownTitle(name)))
    .map(({ checks, ...test }) => ({
      ...test,
      kind: "unknown",
      culprit: null,
      finding: say("finding.in_ci", { names: checks, passesHere }),
    }));
}
