import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import type { Step } from "../../base/step.ts";
import { pause } from "../../engine/wait.ts";
import type { CheckSource } from "../../github/checks.ts";
import { say, says } from "../../messages/say.ts";
import type { FailedTest } from "../../record/proposal.ts";
import { decisive, isAwaited } from "../../testing/checks/weigh.ts";
import type { Check, TestEvidence } from "../../testing/types.ts";
import { move, type Run } from "../run.ts";
import { readEvidence } from "./evidence.ts";
import type { Facts } from "./facts.ts";

// A webhook for finished checks ends the pause sooner.
const POLL_CHECKS_MS = 30_000;

interface Poll {
  checks: Check[];
  at: number;
  /** Why none could be read. */
  unread?: string;
  /** The sources that the credentials may not read. */
  unseen?: CheckSource[];
}

async function poll({ world }: Run, { request, release, settings }: Facts, first?: Poll): Promise<Poll> {
  try {
    const { checks, refusals } = await readEvidence(world.repository(request.repo), release, settings);
    // A source that could be read at first may hold the very checks that are awaited.
    for (const [source, refusal] of first ? refusals : []) if (!first?.unseen?.includes(source)) throw refusal;
    return { checks, at: Date.now(), unseen: [...refusals.keys()].sort() };
  } catch (error) {
    return { checks: [], at: Date.now(), unread: failureOf(error).problem };
  }
}

/** Waits for the checks that count, until the time is up. */
export async function awaitChecks(run: Run, facts: Facts): Promise<Poll> {
  const step: Step = run.step.under("checks");
  const deadline = await step("deadline", () => Date.now() + run.world.limits.checksWaitMs);
  let first: Poll | undefined;
  for (let number = 1; ; number++) {
    const polled = await step(`poll-${number}`, () => poll(run, facts, first));
    first ??= polled;
    const awaited = polled.checks.filter(isAwaited);
    // GitHub may fail for a moment in a long wait, and then nothing is known of the checks that were pending.
    const waits = awaited.length > 0 || (polled.unread !== undefined && number > 1);
    if (!waits || polled.at >= deadline) {
      if (number > 1) await move(run, "preparing");
      return polled;
    }
    if (awaited.length > 0) await run.step.note(say("progress.checks", { checks: awaited.length }));
    await move(run, "waiting_for_checks");
    await pause(step, `pause-${number}`, Math.min(POLL_CHECKS_MS, deadline - polled.at));
  }
}

/** Warnings of what could not be read. */
export function gapsIn({ checks, unread, unseen = [] }: Poll): Said[] {
  const names = checks
    .filter(({ required, state, role }) => required && state === "missing" && role === "ignored")
    .filter(({ why }) => !says(why, "role.setting", "role.own"))
    .map(({ name }) => name);
  return [
    ...(unread ? [say("checks.unread", { problem: unread })] : []),
    ...unseen.map((source) => say("checks.unseen", { source })),
    ...(names.length > 0 ? [say("checks.no_pull", { names })] : []),
  ];
}

/** The tests that failed in a check that blocks the release, and not here. */
export async function failedOnlyInCi(run: Run, facts: Facts, here: TestEvidence): Promise<FailedTest[]> {
  const red = decisive(here.checks, !!facts.settings.tests.command)
    .filter(({ state, role }) => state === "failed" && role)
    .sort((a, b) => Number(b.role === "test") - Number(a.role === "test"));
  if (red.length === 0) return [];
  const { onlyInCi, readCiFailures } = await import("../../testing/checks/failures.ts");
  const inCi = await run.step("failed-in-ci", () => {
    const { github } = run.world.repository(facts.request.repo);
    return github ? readCiFailures(red, github) : [];
  });
  return onlyInCi(inCi, here.failures, here.passed > 0 && here.failed + here.problems.length === 0);
}
