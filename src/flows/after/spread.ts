// Who hears of a release once it is out: Slack's channels, and the pull requests and issues that it shipped.

import { setTimeout as sleep } from "node:timers/promises";
import { failureOf } from "../../base/errors.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { persist } from "../../engine/persist.ts";
import { pageOfTag } from "../../history/hosts.ts";
import { say } from "../../messages/say.ts";
import { leadOf } from "../../record/packages.ts";
import type { After } from "../../record/proposal.ts";
import type { Follow } from "../../record/publishing.ts";
import { highlightsOf } from "../../views/notes.ts";
import { releaseName, subjectOf } from "../../views/proposal.ts";
import { githubOf, type Job, record } from "../publish/job.ts";
import { announceIn, notify } from "../run.ts";

// GitHub allows 80 new comments a minute and 500 an hour, and asks for a second between writes.
const COMMENTS_IN_A_LOOK = 30;
const BETWEEN_COMMENTS_MS = 1000;
const GIVE_UP_AFTER_MS = 86_400_000;
const PASSING = ["github_unavailable", "github_rate_limited"];

function pageOf({ proposal: { release }, publication }: Job): string | null {
  if (publication.release === "published") return publication.url;
  return release.webUrl && pageOfTag(release.webUrl, leadOf(release).tag);
}

export async function announce(job: Job, { announce: channels }: After): Promise<void> {
  if (channels.length === 0) return;
  const { run, proposal } = job;
  const highlights = highlightsOf(proposal.documents);
  await announceIn(
    run,
    channels,
    say("announcement.released", { name: subjectOf(proposal), url: pageOf(job), highlights }),
  );
  await record(job, "announced", { done: [say("done.announced", { channels })] });
}

/** Comments on as many as one look may. What fails in passing is left for the next. */
export async function tellShipped(job: Job, { pulls }: After, before: Follow, now: number): Promise<Follow> {
  const { run, proposal } = job;
  if (pulls.length === 0 || before.untold?.length === 0) return { ...before, untold: [] };
  let { untold, told } = before;
  const mayWait = (code: string): boolean => PASSING.includes(code) && now < before.until + GIVE_UP_AFTER_MS;
  const refused = { numbers: [] as number[], problem: "" };
  if (!untold) {
    const found = await run.step("shipped", () => audienceOf(job, pulls)).catch(failureOf);
    if ("code" in found && mayWait(found.code)) return before;
    if ("code" in found) Object.assign(refused, { numbers: pulls, problem: `${found.problem} ${found.fix}` });
    untold = "code" in found ? [] : found;
  }
  for (const [index, next] of untold.slice(0, COMMENTS_IN_A_LOOK).entries()) {
    if (index > 0)
      await run.step(`pause-${next.issue}`, () => sleep(BETWEEN_COMMENTS_MS, null, { signal: run.signal }));
    const failure = await comment(job, next).then(() => null, failureOf);
    if (failure && mayWait(failure.code)) break;
    if (failure)
      Object.assign(refused, {
        numbers: [...refused.numbers, next.issue],
        problem: `${failure.problem} ${failure.fix}`,
      });
    else told++;
    untold = untold.slice(1);
  }

  const numbers = refused.numbers.map((number) => `#${number}`);
  if (numbers.length > 0) {
    const text = say("notice.uncommented", { name: subjectOf(proposal), numbers, problem: refused.problem });
    await notify(run, { about: `uncommented-${numbers[0]}`, text });
  }
  if (untold.length === 0 && told > 0) await record(job, "commented", { done: [say("done.commented", { told })] });
  return { ...before, untold, told };
}

type Listener = NonNullable<Follow["untold"]>[number];

async function audienceOf(job: Job, pulls: number[]): Promise<Listener[]> {
  const closed = await githubOf(job).closedIssues(pulls);
  const listeners = [...closed].flatMap(([pr, issues]) => [pr, ...issues].map((issue) => ({ issue, pr })));
  return [...new Map(listeners.map((each) => [each.issue, each])).values()];
}

function comment(job: Job, { issue, pr }: Listener): Promise<number> {
  const { release } = job.proposal;
  const [name, url] = [escapeMarkdown(releaseName(release)), pageOf(job)];
  const text = `${issue === pr ? "This" : `#${pr}, which closed this,`} is released in ${url ? `[${name}](${url})` : name}.`;
  return persist(job.run, `tell-${issue}`, `comment on #${issue}`, () =>
    githubOf(job).comments.keep(issue, `shipped ${leadOf(release).tag}`, text),
  );
}
