import { failureOf } from "../../base/errors.ts";
import { execute, type Options, type Suspect } from "../execute.ts";
import { tailOf } from "../process.ts";
import { filesAt } from "../project.ts";
import type { Site, Sites } from "../setup/site.ts";
import { DEFAULT_TIMEOUT_MS } from "../suite.ts";
import type { TestJob } from "../types.ts";
import { excuseFor, isDiskFull } from "./excuses.ts";
import { outcomeAt, type Stage, stageOf } from "./halt.ts";

/** `absent`: the commit has no such test, or skips it. `broken`: it could not be built or run. `late`: time ran out. */
export type Outcome = "passed" | "failed" | "absent" | "broken" | "late";

/** Runs some tests at a commit as the step `key`, and gives each one's outcome. `copy` asks for a new copy. */
export type Probe = (key: string, commit: string, tests: Suspect[], copy?: boolean) => Promise<Map<Suspect, Outcome>>;

const DEFAULT_DIAGNOSIS_MS = 10 * 60_000;

export function createProbe(job: TestJob, sites: Sites): Probe {
  // Logged time, not the clock, so that a replay stops where the run did.
  let msLeft = job.settings.diagnosisMs ?? DEFAULT_DIAGNOSIS_MS;
  return async (key, commit, tests, copy = false) => {
    if (msLeft <= 0) return new Map(tests.map((test) => [test, "late"]));
    const { outcomes, ms } = await job.step(key, () =>
      job.slot(async () => {
        const began = Date.now();
        const outcomes = await runAt(job, sites, { commit, tests, copy, deadline: began + msLeft }).catch((error) => {
          job.signal.throwIfAborted();
          failureOf(error);
          return tests.map((): Outcome => "broken");
        });
        return { commit, outcomes, ms: Date.now() - began };
      }),
    );
    msLeft -= ms;
    return new Map(tests.map((test, index) => [test, outcomes[index] ?? "broken"]));
  };
}

interface Attempt {
  commit: string;
  tests: Suspect[];
  copy: boolean;
  deadline: number;
}

async function runAt(job: TestJob, sites: Sites, { commit, tests, copy, deadline }: Attempt): Promise<Outcome[]> {
  const timeLeft = (): number => Math.min(deadline - Date.now(), job.settings.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const dir = await job.dir();
  const [now, then] = await Promise.all([filesAt(dir, job.release.commit), filesAt(dir, commit)]);
  // Some runners name only a frame of the stack, which need not be in the test's own file.
  const present = tests.filter(
    ({ file }) => !file || !/test|spec/i.test(file) || !now.includes(file) || then.includes(file),
  );
  const command = present.find(({ stage }) => stage);
  const only = present.filter((test) => test !== command);
  // What a command built the first time can make it pass the second.
  const site = present.length > 0 ? await sites.open(commit, { timeoutMs: timeLeft(), copy: copy || !!command }) : null;
  const options = (): Options => ({ globs: job.settings.reports ?? [], timeoutMs: timeLeft() });
  const seen = new Map<Suspect, Outcome | null>();
  if (site && command?.stage) seen.set(command, await runCommand(site, command.stage, options()));
  if (site && !site.failedSetup && only.length > 0)
    for (const [test, outcome] of await runTests(site, only, options())) seen.set(test, outcome);
  const unsettled = Date.now() >= deadline - 50 ? "late" : "broken";
  return tests.map((test) => (present.includes(test) ? (seen.get(test) ?? unsettled) : "absent"));
}

async function runTests(site: Site, only: Suspect[], options: Options): Promise<Map<Suspect, Outcome>> {
  const seen = new Map<Suspect, Outcome>();
  const onResult = (test: Suspect, status: string): void => {
    if (status === "failed" || (status === "passed" && !seen.has(test))) seen.set(test, status);
  };
  const run = await execute(site, { ...options, only, onResult });
  if (run.stopped || !run.counted || run.missing.length > 0) return seen;
  for (const test of only.filter((test) => !seen.has(test))) {
    // A file that loads is no case of the report.
    if (test.isFile) seen.set(test, "passed");
    else if (run.problems.length === 0) seen.set(test, "absent");
  }
  return seen;
}

/** Whether the whole command gets past a stage. Null when it was stopped, or failed through the place's fault. */
async function runCommand(site: Site, failing: Stage, options: Options): Promise<Outcome | null> {
  const setup = site.failedSetup;
  if (!setup && failing === "setup") return "passed";
  const run = setup
    ? { ...setup, stage: "setup" as const }
    : await execute(site, options).then((run) => ({ ...run, stage: stageOf(run) }));
  if (run.stopped) return null;
  const outcome = outcomeAt(run.stage, failing);
  const place = { lacks: [], diskFull: await isDiskFull(site) };
  return outcome === "failed" && excuseFor(tailOf(run.log), place, !!setup)?.covers === "any" ? null : outcome;
}
