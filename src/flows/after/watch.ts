// What CI makes of a release.

import { posix } from "node:path";
import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { persist } from "../../engine/persist.ts";
import { causeIn } from "../../github/job-log.ts";
import type { WorkflowRun } from "../../github/runs.ts";
import { errorFor, say } from "../../messages/say.ts";
import { leadOf, tagsOf } from "../../record/packages.ts";
import type { After } from "../../record/proposal.ts";
import type { Follow } from "../../record/publishing.ts";
import { hasAudience } from "../../record/view.ts";
import { subjectOf } from "../../views/proposal.ts";
import { naming, remaining, stageOf } from "../publish/actions.ts";
import { reaching, releaseOnGitHub } from "../publish/github-release.ts";
import { githubOf, type Job, record } from "../publish/job.ts";
import { remoteTags } from "../publish/tags.ts";
import { notify, reply } from "../run.ts";

const PASSES = ["success", "neutral", "skipped"];
const NO_RIGHT = ["github_denied", "github_not_found", "not_on_github"];

const namesOf = (paths: string[]): string[] => paths.map((path) => posix.basename(path));

const isAmong = (attempts: Follow["failed"], run: WorkflowRun): boolean =>
  attempts.some(({ id, attempt }) => id === run.id && attempt >= run.attempt);

export function watchFrom(
  now: number,
  { minutes, workflows, leftToCi }: After,
): Pick<Follow, "stage" | "until" | "said"> {
  const end = now + Math.round(minutes * 60_000);
  const until = new Date(end).toISOString().slice(11, 16);
  const awaiting = leftToCi ? say("watch.awaiting", { until }) : null;
  return {
    stage: "watching",
    until: end,
    said: workflows.length > 0 ? say("watch.running", { names: namesOf(workflows), until }) : awaiting,
  };
}

interface Seen {
  runs: WorkflowRun[];
  /** What was left to CI is there. */
  isMade: boolean;
}

async function see(job: Job, { workflows, leftToCi }: After): Promise<Seen> {
  const { release, announced } = job.proposal;
  const tags = tagsOf(release);
  const all = workflows.length > 0 ? await githubOf(job).runs.at(job.publication.landed ?? release.commit) : [];
  // The commit's own runs on its branch test it, and deliver nothing unless CI is to tag it.
  const isOurs = ({ ref, event }: WorkflowRun): boolean =>
    tags.includes(ref ?? "") ||
    event === "release" ||
    (leftToCi === "commit" && event === "push" && ref === (release.branch ?? ref));
  const own = all.filter((run) => workflows.includes(run.path) && isOurs(run));
  const runs = own.filter(
    (run) => run === own.find(({ path, event, ref }) => path === run.path && event === run.event && ref === run.ref),
  );

  // A workflow that passed on the tag has delivered it, whether or not it makes a GitHub release.
  if (!leftToCi || (leftToCi === "tag" && workflows.length > 0)) return { runs, isMade: true };
  if (leftToCi === "commit")
    return { runs, isMade: (await remoteTags(job)).some(({ name }) => name === leadOf(release).tag) };
  return { runs, isMade: (await githubOf(job).releases.among(announced)).length === announced.length };
}

/** Looks once, and tells the thread what is new. */
export async function watch(job: Job, after: After, before: Follow, now: number): Promise<Follow> {
  const { run, proposal } = job;
  const name = subjectOf(proposal);
  const giveUp = async (why: Said): Promise<Follow> => {
    const text = say("notice.unwatched", { name, why, holds: hasAudience(proposal) });
    await notify(run, { about: `unwatched-${before.until}`, text, offers: ["rerun", "announce"] });
    return { ...before, stage: "late", said: why };
  };
  const seen = await run.step("see", () => see(job, after)).catch(failureOf);
  if ("code" in seen) {
    const isLasting = NO_RIGHT.includes(seen.code) || (now >= before.until && before.stage === "watching");
    return isLasting ? giveUp(say("watch.blind", { why: `${seen.problem} ${seen.fix}` })) : before;
  }

  const isRunning = (each: WorkflowRun): boolean => each.ending === null || isAmong(before.rerun, each);
  const failed = seen.runs.filter((each) => !isRunning(each) && !PASSES.includes(each.ending ?? ""));
  if (failed.length > 0) {
    let { said } = before;
    for (const each of failed.filter((one) => !isAmong(before.failed, one))) said = await tellOfFailure(job, each);
    return { ...before, stage: "failed", said, failed: failed.map(({ id, attempt }) => ({ id, attempt })) };
  }
  const running = namesOf(seen.runs.filter(isRunning).map(({ path }) => path));
  const absent = namesOf(after.workflows.filter((path) => !seen.runs.some((each) => each.path === path)));
  if (running.length + absent.length === 0 && seen.isMade) {
    const passed = seen.runs.length > 0 ? say("watch.passed", { names: namesOf(after.workflows) }) : null;
    if (passed) await notify(run, { about: "passed", text: say("notice.passed", { name, passed }) });
    return { ...before, stage: "out", said: passed, failed: [] };
  }
  // Someone has rerun it on GitHub.
  if (before.stage === "failed") return { ...before, ...watchFrom(now, after), failed: [] };
  return now < before.until ? before : giveUp(say("watch.late", { running, absent, minutes: after.minutes }));
}

async function tellOfFailure(job: Job, { id, attempt, path, url, ending }: WorkflowRun): Promise<Said> {
  const { run, proposal } = job;
  const found = await run.step(`why-${id}`, async () => {
    const github = githubOf(job);
    // The failure is news even without its cause.
    const failedJob = await github.runs.failedJob(id).catch((error: unknown) => void failureOf(error));
    const log = failedJob && (await github.jobLog(failedJob.id).catch((error: unknown) => void failureOf(error)));
    return { job: failedJob?.name ?? null, step: failedJob?.step ?? null, cause: causeIn(log ?? "") };
  });
  const failed = say("watch.failed", {
    name: posix.basename(path),
    job: found.job,
    step: found.step,
    ending: ending ?? "",
  });
  const text = say("notice.workflow_failed", {
    name: subjectOf(proposal),
    failed,
    url,
    cause: found.cause,
    holds: hasAudience(proposal),
  });
  await notify(run, { about: `failed-${id}-${attempt}`, text, calls: true, offers: ["rerun", "announce"] });
  return failed;
}

/** Starts the failed runs again, and watches for the whole time anew. */
export async function rerun(job: Job, after: After, before: Follow): Promise<Follow> {
  const { run } = job;
  for (const { id, attempt } of before.failed)
    await persist(run, `rerun-${id}`, `rerun workflow run ${id}`, async () => {
      const { runs } = githubOf(job);
      const current = await runs.get(id);
      if (current.attempt > attempt || current.ending === null) return;
      await runs.rerun(id).catch((error: unknown) => {
        const { code, problem } = failureOf(error);
        throw NO_RIGHT.includes(code) ? errorFor("error.rerun_denied", { problem }) : error;
      });
    });
  const now = await run.step("now", Date.now);
  const watching = watchFrom(now, after);
  await reply(run, say("reply.watching", { watching: watching.said ?? "", rerun: before.failed.length > 0 }));
  return { ...before, ...watching, next: now, failed: [], rerun: [...before.rerun, ...before.failed] };
}

/** Gives the approved notes to the releases that CI has made. True once all have them. */
export async function giveNotes(job: Job): Promise<boolean> {
  const { run, proposal } = job;
  for (const tag of proposal.announced.filter((each) => stageOf(job, each) !== "published")) {
    const { look, withNotes, isOurs } = releaseOnGitHub(job, tag);
    const given = await persist(run, `notes-${tag}`, `give the notes to the release ${tag}`, async () => {
      const made = await look();
      // What CI had written stays in the log.
      return made ? { ...(await withNotes(made)), body: isOurs(made) ? null : made.body } : null;
    }).catch((error: unknown) => void failureOf(error));
    if (!given) continue;
    const done = [say("done.adopted", { ...naming(job, tag), draft: given.draft })];
    await record(job, `notes-${tag}`, {
      ...reaching(job, tag, given.draft ? "drafted" : "published", given.url),
      done,
    });
    await record(job, `rest-${tag}`, { notDone: remaining(job) });
  }
  return proposal.announced.every((tag) => stageOf(job, tag) === "published");
}
