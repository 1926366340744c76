import { posix } from "node:path";
import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import type { ShownCheck } from "../../record/proposal.ts";
import type { WorkflowStep } from "../ci/workflow.ts";
import type { Check } from "../types.ts";
import type { Scope } from "./bodies.ts";
import type { Deed } from "./commands.ts";
import { extend, fill, type Reporter } from "./jobs.ts";
import { suggestedBy, wordsOf } from "./names.ts";
import { deedsOfAction, deedsOfSteps } from "./steps.ts";

export interface Guess {
  role: ShownCheck["role"];
  why: Said;
}

export interface Sources {
  read: Scope["read"];
  skippedSteps(jobId: number): Promise<string[]>;
}

export const ignored = (why: Said): Guess => ({ role: "ignored", why });

/** For a check whose job cannot be read. What is not known to be a test is taken for none. */
export function guessByName({ name, app, run }: Check): Guess {
  const byApp = suggestedBy(app ?? "") === "chore" ? "chore" : null;
  const hint = byApp ?? suggestedBy(name) ?? suggestedBy(run?.name ?? "");
  if (hint === "chore") return ignored(say("role.chore"));
  return { role: hint === "test" ? "test" : "other", why: say("role.name") };
}

function deedsOf({ workflow, job, values }: Reporter, read: Scope["read"]): Promise<Deed[]> {
  const folder = (job.defaults ?? workflow.defaults)?.run["working-directory"] ?? "";
  const scope = { read, folder, followed: new Set<string>() };
  return job.uses
    ? deedsOfAction(job.uses, job.with, values, scope)
    : deedsOfSteps(job.steps, extend(values, "env", { ...workflow.env, ...job.env }), scope);
}

/** A job passes too when a filter of paths, or the like, made it skip its tests. Only GitHub knows whether one did. */
async function skippedItsTests({ state, jobId }: Check, reporter: Reporter, sources: Sources): Promise<boolean> {
  const { job, values } = reporter;
  if (state !== "passed" || jobId === null) return false;
  const runTests = async (steps: WorkflowStep[]): Promise<boolean> =>
    (await deedsOf({ ...reporter, job: { ...job, steps } }, sources.read)).some(({ kind }) => kind === "test");
  if (await runTests(job.steps.filter((step) => !step.if?.includes(".outputs.")))) return false;
  const skipped = await sources.skippedSteps(jobId);
  const titleOf = ({ name, run, uses }: WorkflowStep): string =>
    fill(name ?? `Run ${uses ?? run?.trim().split("\n", 1)[0]}`, values);
  return !(await runTests(job.steps.filter((step) => !skipped.includes(titleOf(step)))));
}

/** By what the job runs. Names count only where its commands cannot be followed, or run no tests. */
export async function guessByJob(check: Check, reporter: Reporter, sources: Sources): Promise<Guess> {
  const { workflow, job } = reporter;
  const deeds = await deedsOf(reporter, sources.read);
  const does = (kind: Deed["kind"]): Deed | undefined => deeds.find((deed) => deed.kind === kind);
  if (does("slipway")) return ignored(say("role.own"));
  const tolerance = job["continue-on-error"] ?? "false";
  if (check.state === "failed" && (tolerance === "true" || (tolerance !== "false" && check.run?.state === "success")))
    return ignored(say("role.tolerated"));

  // In "test / publish", the called job says more than its caller.
  const byName = suggestedBy(check.name.split(" / ").at(-1) ?? "") ?? suggestedBy(check.name);
  const byWorkflow = suggestedBy(workflow.name ?? posix.basename(workflow.path));
  const isChore = byName === "chore" || (byWorkflow === "chore" && byName !== "test" && byName !== "static");
  const delivers = does("deliver") !== undefined || job.environment !== undefined;
  const test = wordsOf(job.name ?? job.id)[0]?.startsWith("bench") ? undefined : does("test");
  // A release job that runs the tests first may fail, or wait, for reasons of its own.
  if (delivers && (isChore || !(test || byName === "test"))) return ignored(say("role.deploys"));
  if (test && (await skippedItsTests(check, reporter, sources))) return ignored(say("role.tests_skipped"));
  if (test) return { role: "test", why: say("role.runs", { command: test.command }) };
  if (isChore) return ignored(say("role.chore"));
  // The cells of a matrix are often named for nothing but their platform.
  const hint = byName ?? (job.uses ? suggestedBy(posix.basename(job.uses)) : null) ?? (job.strategy && byWorkflow);
  if (does("opaque") && hint === "test") return { role: "test", why: say("role.name") };
  // A job that neither fetches the code, runs a command nor sums up other jobs has nothing to say of the commit.
  const looks =
    job.uses || job.needs.length > 0 || job.steps.some(({ run, uses }) => run || uses?.includes("checkout"));
  return looks || byName ? { role: "other", why: say("role.no_tests") } : ignored(say("role.chore"));
}
