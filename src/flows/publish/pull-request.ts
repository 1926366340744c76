import { ReleaseError } from "../../base/errors.ts";
import { persist } from "../../engine/persist.ts";
import type { Pull, Pulls } from "../../github/pulls.ts";
import { say } from "../../messages/say.ts";
import { releaseBranch } from "../../record/marks.ts";
import { baseOf, folderOf, isPicked, isPromotion, leadOf } from "../../record/packages.ts";
import type { Release } from "../../record/release.ts";
import { reply, under } from "../run.ts";
import { mergeableHead } from "./bring-back.ts";
import { releaseCommit, restoreCommit } from "./commits.ts";
import type { Job } from "./job.ts";
import { githubOf, record, revisionOf } from "./job.ts";
import { subjectOf } from "./objects.ts";
import { descriptionFor, runIn } from "./pull-text.ts";
import { branchOf, openOrigin } from "./remote.ts";
import { editedSections, withTheirCommits } from "./their-commits.ts";

export const readPull = (job: Job, number: number): Promise<Pull> =>
  persist(job.run, "read-pull", null, async () => {
    const pull = await githubOf(job).pulls.get(number);
    if (pull.merge || job.run.input.kind !== "merged") return pull;
    throw new ReleaseError("github_unavailable", {
      problem: `GitHub announced the merge of #${number}, but does not show it yet.`,
      fix: "Retry in a moment.",
    });
  });

/** A second one from the same branch is a write that landed twice. */
export async function openOnce(pulls: Pulls, fields: Parameters<Pulls["create"]>[0]): Promise<Pull> {
  let [pull, ...twins] = await pulls.openFrom(fields.head);
  if (!pull) {
    const made = await pulls.create(fields);
    [pull = made, ...twins] = await pulls.openFrom(fields.head);
  }
  for (const twin of twins) await pulls.update(twin.number, { state: "closed" });
  return pull;
}

const headOf = (base: string, release: Release): string =>
  releaseBranch(base, folderOf(release), isPromotion(release) ? "promotion" : "");

/** A squash may keep nothing but the title, and the trunk's next release must find there which changes have shipped. */
function withBackports(title: string, { cut }: Release): string {
  if (cut?.kind !== "hotfix") return title;
  return `${title.replace(/ \(backport [^)]*\)/, "")} (${cut.changes.map((id) => `backport ${id}`).join(", ")})`;
}

/** Opens the release pull request, or brings it up to this revision. It gives its number. */
export async function offerPull(job: Job): Promise<number> {
  const { run, proposal } = job;
  const { revision, release } = proposal;
  const { version } = leadOf(release);
  const base = await branchOf(job);
  const head = headOf(base, release);
  const commit = await releaseCommit(job);
  const title = withBackports(subjectOf(commit), release);

  const { sections, inherited, overruled } = await persist(run, "push-pull", `push ${head}`, async () => {
    const [last] = await githubOf(job).pulls.closedFrom(head);
    const origin = await openOrigin(job);
    const [tip, baseTip] = await origin.look(`refs/heads/${head}`, `refs/heads/${base}`);
    await restoreCommit(origin.dir, job, commit);
    const merged = last?.merge ? last.head : undefined;
    const isThere = tip && (await origin.contains(tip, commit.sha));
    const hasMovedOn = isPromotion(release) && baseTip !== release.commit;
    const { sha: to, overruled } = hasMovedOn
      ? { sha: await mergeableHead(job, origin, base, commit.sha, tip), overruled: [] }
      : tip && !isThere
        ? await withTheirCommits(job, origin.dir, { tip, commit: commit.sha, merged })
        : { sha: tip ?? commit.sha, overruled: [] };
    const updates = [
      ...(to === tip ? [] : [{ ref: `refs/heads/${head}`, to, lease: tip ?? "" }]),
      ...(!baseTip && isPicked(release) ? [{ ref: `refs/heads/${base}`, to: baseOf(release), lease: "" }] : []),
    ];
    if (updates.length > 0) await origin.push(updates);
    return {
      overruled,
      sections: to === commit.sha || hasMovedOn ? {} : await editedSections(origin.dir, proposal, to),
      // What people wrote in a pull request that was closed with this run goes on in the next one.
      inherited: last && !last.merge && runIn(last.body) === run.id ? last.body : null,
    };
  });

  const { number, url } = await persist(run, "open-pull", `open a pull request from ${head}`, async () => {
    const { pulls } = githubOf(job);
    const pull = await openOnce(pulls, { head, base, title, body: descriptionFor(run, proposal, inherited) });
    const body = descriptionFor(run, proposal, pull.body);
    const earlier = revisionOf(run, job.publication.revision)?.release;
    // People may have retitled it, so the title changes only as far as the version must.
    const kept = earlier ? pull.title.replace(leadOf(earlier).version, version) : pull.title;
    if (body !== pull.body)
      await pulls.update(pull.number, { body, title: kept.includes(version) ? withBackports(kept, release) : title });
    return { number: pull.number, url: pull.url };
  });
  await record(job, "offered", {
    done: [say("done.pull_opened", { pr: number })],
    pr: number,
    url,
    revision,
    sections,
  });
  if (overruled.length > 0)
    await reply(under(run, "overruled"), say("reply.overruled", { pr: number, paths: overruled, version }));
  return number;
}

/** Notes what people have made of the changelogs in the open pull request, for the card. */
export async function readTheirSections(job: Job): Promise<void> {
  const head = headOf(await branchOf(job), job.proposal.release);
  const sections = await persist(job.run, "read-sections", null, async () => {
    const origin = await openOrigin(job);
    const [tip] = await origin.look(`refs/heads/${head}`);
    return tip ? editedSections(origin.dir, job.proposal, tip) : {};
  });
  await record(job, "edited", { sections });
}

/** Closes it, unless it is merged or another run has taken it over. Its branch stays: people may have worked on it. */
export const closePull = (job: Job, number: number): Promise<"closed" | "merged" | "left"> =>
  persist(job.run, "close-pull", `close pull request #${number}`, async () => {
    const { pulls } = githubOf(job);
    const { open, merge, body } = await pulls.get(number);
    if (merge) return "merged";
    if ((runIn(body) ?? job.run.id) !== job.run.id) return "left";
    if (open) await pulls.update(number, { state: "closed" });
    return "closed";
  });
