import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { listFiles, readAt } from "../../base/tree.ts";
import { say, says } from "../../messages/say.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { pushStarts } from "../ci/triggers.ts";
import { type ParsedWorkflow, workflowsAt } from "../ci/workflow.ts";
import type { Check } from "../types.ts";
import { type Guess, guessByJob, guessByName, ignored, type Sources } from "./guess.ts";
import { isOff, type Reporter, reportersOf, type Values } from "./jobs.ts";
import { fits } from "./names.ts";

/** What a commit says of its own CI. */
export interface Ci extends Sources {
  workflows: ParsedWorkflow[];
  settings: NonNullable<RepoSettings["checks"]>;
  branch: string | null;
}

/** Any other event, such as a schedule or a comment, reports on whichever commit is the newest. */
const ABOUT_THE_COMMIT = ["push", "pull_request", "merge_group", "workflow_dispatch"];
const OF_PULLS = ["pull_request", "pull_request_target", "merge_group"];
const ROLES = ["test", "other", "ignored"];

export async function readCi(dir: string, commit: string, given: Omit<Ci, "workflows" | "read">): Promise<Ci> {
  const paths = new Set((await listFiles(dir, commit)).paths);
  const texts = new Map<string, Promise<string | null>>();
  const read = async (typed: string): Promise<string | null> => {
    const path = posix.normalize(typed);
    if (paths.has(path) && !texts.has(path))
      texts.set(
        path,
        readAt(dir, commit, path).then((bytes) => bytes && decodeText(bytes.subarray(0, 200_000))),
      );
    return texts.get(path) ?? null;
  };
  return { ...given, workflows: await workflowsAt(dir, commit), read };
}

/** A pattern may name a check, all cells of its matrix, its workflow, or "workflow / check" as GitHub shows it. */
function isNamedBy(pattern: string, { name, run }: Check): boolean {
  const own = [name, name.split(" (", 1)[0] ?? name];
  const names = run ? [...own, run.name, ...own.map((each) => `${run.name} / ${each}`)] : own;
  return names.some((each) => fits(pattern.toLowerCase().split("*"), each.toLowerCase()));
}

const valuesOf = ({ run }: Check): Values => (run ? { "github.event_name": run.event } : {});

function reporters({ workflows }: Ci, check: Check): Reporter[] {
  const { run, app, jobId, state, name } = check;
  if (app || (jobId === null && state !== "missing" && !run)) return [];
  const own = workflows.filter(({ path, name }) => (run?.path ? path === run.path : name && name === run?.name));
  const started = workflows.filter(({ on }) => Object.keys(on).some((event) => event !== "workflow_call"));
  return reportersOf(workflows, own.length > 0 || run?.path ? own : started, name, valuesOf(check));
}

/** The event that shows a check to be about something other than the commit. */
function strayEvent(ci: Ci, check: Check): string | undefined {
  const events = check.run
    ? [check.run.event]
    : reporters(ci, check).flatMap(({ workflow }) => Object.keys(workflow.on));
  const counts = (event: string): boolean =>
    ABOUT_THE_COMMIT.includes(event) || (event === "pull_request_target" && (!!check.pull || !check.run));
  return events.some(counts) ? undefined : events[0];
}

async function guess(ci: Ci, check: Check): Promise<Guess> {
  const found = reporters(ci, check);
  const guesses = await Promise.all(found.map((reporter) => guessByJob(check, reporter, ci)));
  const [first = guessByName(check)] = guesses;
  const isOwn = check.name === process.env.GITHUB_JOB || found.some(({ job }) => job.id === process.env.GITHUB_JOB);
  // Of the jobs that run beside Slipway's, only a test is surely not Slipway's itself.
  if (check.besideSlipway && (isOwn || first.role !== "test")) return ignored(say("role.own"));
  if (check.awaitsPerson && first.role === "other") return ignored(say("role.awaits"));
  // Of several jobs with one name, a test cannot vouch for the others.
  if (guesses.some(({ role }) => role !== first.role)) return { role: "other", why: say("role.name") };
  const byHand = check.run?.event === "workflow_dispatch" && first.role === "other";
  return byHand ? ignored(say("role.event", { event: "workflow_dispatch" })) : first;
}

async function roleOf(ci: Ci, check: Check, all: Check[]): Promise<Guess & Pick<Check, "named">> {
  const { tests, ignore } = ci.settings;
  if (ignore?.some((pattern) => isNamedBy(pattern, check))) return ignored(say("role.setting", { key: "ignore" }));
  if (check.state === "skipped") return ignored(say("role.skipped"));
  const guessed = await guess(ci, check);
  if (says(guessed.why, "role.own", "role.tests_skipped")) return guessed;
  const event = strayEvent(ci, check);
  const named = tests?.some((pattern) => isNamedBy(pattern, check));
  // Naming `test` does not bring in the nightly run of the same job.
  const hasTwin = (): boolean => all.some((other) => other.name === check.name && !strayEvent(ci, other));
  if (named && !(event && hasTwin())) return { role: "test", why: say("role.setting", { key: "tests" }), named };
  if (event) return ignored(say("role.event", { event }));
  if (guessed.role === "test" && tests?.length) return { role: "other", why: say("role.unlisted") };
  if (guessed.role === "ignored" && check.required && check.state !== "missing")
    return { role: "other", why: say("role.required", { guess: guessed.why }) };
  return guessed;
}

/** An unfinished run counts as the weightiest of its jobs that have yet to start. Null if there is none to wait for. */
async function roleOfRun(ci: Ci, standIn: Check, judged: Check[]): Promise<Guess | null> {
  const { run } = standIn;
  const started = judged.filter((check) => check.run?.id === run?.id);
  const isBusy = started.some(({ state }) => state === "pending");
  // What comes after a person's approval is no part of testing the commit.
  if (run?.state === "waiting" && started.length > 0) return null;
  const workflow = ci.workflows.find(({ path }) => path === run?.path);
  if (!workflow) return isBusy ? null : roleOf(ci, { ...standIn, jobId: 0 }, judged);
  const jobsOf = (checks: Check[]): string[] =>
    checks.flatMap((check) => reporters(ci, check).map(({ caller }) => caller.id));
  const reported = jobsOf(started);
  const deploying = jobsOf(started.filter(({ why }) => says(why, "role.deploys", "role.own")));
  const coming = workflow.jobs
    .filter((job) => (job.uses ? !isBusy : !reported.includes(job.id)) && !isOff(job.if, valuesOf(standIn)))
    .filter(({ needs }) => !needs.some((id) => deploying.includes(id)))
    .flatMap(({ id, name = id, uses }) => {
      const called = ci.workflows.find(({ path }) => `./${path}` === uses)?.jobs;
      return called?.map((job) => `${name} / ${job.name ?? job.id}`) ?? name;
    });
  const roles = await Promise.all(coming.map((name) => roleOf(ci, { ...standIn, name }, judged)));
  return roles.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role))[0] ?? null;
}

/** Whether a push of the branch starts a job. `maybe` is for path filters, and for checks that no workflow has. */
function startedByPush(ci: Ci, check: Check): "yes" | "no" | "maybe" {
  const workflows = reporters(ci, check).map(({ workflow }) => workflow.on);
  const pushed = workflows.filter(({ push }) => (ci.branch ? pushStarts(push, "branches", ci.branch) : push));
  if (pushed.length > 0) return pushed.some(({ push }) => !push?.paths && !push?.["paths-ignore"]) ? "yes" : "maybe";
  return workflows.some((on) => OF_PULLS.some((event) => event in on)) ? "no" : "maybe";
}

/** Reads from the commit's pull request each required check that does not run on the commit itself. */
async function withPullChecks(ci: Ci, checks: Check[], ofPull: () => Promise<Check[]>): Promise<Check[]> {
  const wanted = checks.filter((check) => check.state === "missing" && startedByPush(ci, check) !== "yes");
  const there = wanted.length > 0 ? await ofPull() : [];
  return checks.flatMap((check): Check[] => {
    if (!wanted.includes(check)) return [check];
    const found = there.filter(({ name, standsIn }) => name === check.name && !standsIn);
    if (found.length > 0) return found.map((each) => ({ ...each, required: true }));
    return [startedByPush(ci, check) === "no" ? { ...check, ...ignored(say("role.pull_only")) } : check];
  });
}

/** Gives each check its role. `isPartial` says that some kind of check could not be read. */
export async function assignRoles(
  ci: Ci,
  reported: Check[],
  { ofPull, isPartial }: { ofPull(): Promise<Check[]>; isPartial: boolean },
): Promise<Check[]> {
  const checks = await withPullChecks(ci, reported, ofPull);
  const judged: Check[] = [];
  for (const check of checks.filter(({ standsIn }) => !standsIn)) {
    const unseen = isPartial && check.state === "missing" && reporters(ci, check).length === 0;
    judged.push(check.role ? check : { ...check, ...(await roleOf(ci, check, checks)), ...(unseen && { unseen }) });
  }
  const coming: Check[] = [];
  for (const standIn of checks.filter(({ standsIn }) => standsIn)) {
    const role = await roleOfRun(ci, standIn, judged);
    if (role && role.role !== "ignored") coming.push({ ...standIn, ...role });
  }
  const absent = (ci.settings.tests ?? [])
    .filter((pattern) => coming.length === 0 && !checks.some((check) => isNamedBy(pattern, check)))
    .map(
      (name): Check => ({ name, state: "missing", required: false, url: null, jobId: null, role: "test", named: true }),
    );
  return [...judged, ...coming, ...absent];
}
