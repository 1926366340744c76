import { failureOf } from "../../base/errors.ts";
import { newEvent } from "../../engine/log.ts";
import { persist } from "../../engine/persist.ts";
import { pause } from "../../engine/wait.ts";
import { findPackage } from "../../history/packages.ts";
import { openRepository } from "../../history/repository.ts";
import { ownerOf, parseTag } from "../../history/tags.ts";
import type { InputOf, Trigger } from "../../record/inputs.ts";
import { isPromotion } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import { eventsOf } from "../../record/view.ts";
import { follow } from "../after/follow.ts";
import { hasTurned, loadRelease } from "../propose/facts.ts";
import { prepare } from "../propose/prepare.ts";
import { refresh } from "../propose/revise.ts";
import { cancel } from "../publish/cancel.ts";
import { closedWith, takeUpAgain } from "../publish/handlers.ts";
import { openJob } from "../publish/job.ts";
import { offerPull, readTheirSections } from "../publish/pull-request.ts";
import { followPullRequest } from "../review/follow.ts";
import type { Run } from "../run.ts";
import { obeyOnGitHub } from "../talk/commands.ts";

const QUIET_MS = 3000;

export async function handleWebhook(run: Run, { repo, trigger }: InputOf<"webhook">): Promise<void> {
  if (trigger.kind === "push") return followPush(run, repo);
  if (trigger.kind === "tag") return draftForTag(run, repo, trigger.tag);
  if (trigger.kind === "comment") return obeyOnGitHub(run, repo, trigger);
  if (trigger.kind === "pull") return followPull(run, repo, trigger.pr);
  if (trigger.kind === "review") return followPullRequest(run, repo);
  if (run.before.follow) return run.before.follow.stage === "out" ? undefined : follow(run, "look");
  if (run.before.proposal) return followChecks(run, run.before.proposal);
  if (!(await overtaken(run, "overtaken", ["preview", "checks", "review"]))) await followPullRequest(run, repo);
}

/** A later webhook of one of these kinds is waiting, and will do the same work. */
const overtaken = ({ log, step, number }: Run, key: string, kinds: Trigger["kind"][]): Promise<boolean> =>
  step(key, async () => {
    await log.catchUp();
    const later = eventsOf(log.events, "input").slice(number);
    return later.some(({ data }) => data.kind === "webhook" && kinds.includes(data.trigger.kind));
  });

async function followPush(run: Run, repo: string): Promise<void> {
  const { state, publication, request, proposal } = run.before;
  if (!request || (state !== "proposed" && state !== "awaiting_merge")) return;
  if (publication?.landed || (await overtaken(run, "overtaken", ["push"]))) return;
  await pause(run.step, "quiet", QUIET_MS);
  if (await overtaken(run, "overtaken-meanwhile", ["push"])) return;

  // Merging the release pull request is a push too, and a refresh would make its approval lapse. The branch is
  // read first, in the step that `refresh` will find, so that no merge can slip in between the question and the reading.
  await loadRelease(run, request).catch(failureOf);
  const pr = publication?.pr;
  const pull = pr ? await askAfter(run, repo, pr) : null;
  if (pull?.merged) return;
  // A promotion stays what it is. Its pull request must only remain one that can be merged.
  if (!proposal || !isPromotion(proposal.release)) await refresh(run);
  else if (pull?.open) await offerPull(await openJob(run, proposal, publication));
}

/** A merge becomes an input of its own, in case that its webhook is lost. Handling both does no harm. */
const askAfter = (run: Run, repo: string, pr: number): Promise<{ open: boolean; merged: boolean }> =>
  persist(run, "ask-after-pull", null, async () => {
    const { github, config } = run.world.repository(repo);
    const { open = true, merge } = (await github?.pulls.get(pr)) ?? {};
    if (merge && config.triggers.merge) {
      const input = newEvent(`input/merged-${pr}`, "input", {
        by: { via: "github", id: merge.by },
        kind: "merged",
        pr,
      });
      await run.world.store?.receive(`merged:${run.id}:${pr}`, { id: run.id }, [input]);
    }
    return { open, merged: !!merge };
  });

/** Events come late, twice or not at all, so only the pull request's present state counts. */
async function followPull(run: Run, repo: string, pr: number): Promise<void> {
  const { state, proposal, publication } = run.before;
  const wasClosed = closedWith(run)?.pr === pr;
  if (!proposal || !publication || publication.landed || (publication.pr !== pr && !wasClosed)) return;
  const { open, merged } = await askAfter(run, repo, pr);
  if (merged) return;
  if (wasClosed) return open ? takeUpAgain(run, pr) : undefined;
  if (!open) return cancel(run);
  if (state === "awaiting_merge") await readTheirSections(await openJob(run, proposal, publication));
}

/** A card must not go on saying "ready" over a check that has failed since. */
async function followChecks(run: Run, proposal: Proposal): Promise<void> {
  const { state, publication } = run.before;
  if ((state !== "proposed" && state !== "awaiting_merge") || publication?.landed) return;
  if (await hasTurned(run, proposal)) await refresh(run);
}

async function draftForTag(run: Run, repo: string, tag: string): Promise<void> {
  if (run.before.request) return;
  const to = `refs/tags/${tag}`;
  const owner = ownerOf(parseTag(tag)?.prefix ?? "");
  const path = await run.step("package", async () => {
    try {
      return owner
        ? (await findPackage(await openRepository(await run.world.repository(repo).dir()), to, owner)).path
        : "";
    } catch (error) {
      // The prefix names no package, so the tag is the whole repository's.
      failureOf(error);
      return "";
    }
  });
  await prepare(run, { repo, version: tag, to, path: path || undefined });
}
