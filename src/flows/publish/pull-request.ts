import { isUtf8 } from "node:buffer";
import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { ReleaseError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { readAt } from "../../base/tree.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { findPinned, persist } from "../../engine/persist.ts";
import type { Pull, Pulls } from "../../github/pulls.ts";
import { say } from "../../messages/say.ts";
import { closedBy, RELEASE_BRANCHES } from "../../record/marks.ts";
import { folderOf, leadOf } from "../../record/packages.ts";
import { eventsOf } from "../../record/view.ts";
import { releaseCommit, restoreCommit } from "./commits.ts";
import type { Job } from "./job.ts";
import { githubOf, record, revisionOf } from "./job.ts";
import type { FileChange } from "./objects.ts";
import { changedPaths, makeCommit, modeOf, releaseTree, subjectOf, treeWith } from "./objects.ts";
import { descriptionFor, runIn } from "./pull-text.ts";
import { branchOf, openOrigin } from "./remote.ts";

// The name outlasts the run, so that a terminal, which remembers nothing, finds the pull request that it opened before.
const headOf = (base: string, { proposal }: Job): string =>
  RELEASE_BRANCHES +
  [base, folderOf(proposal.release)]
    .filter(Boolean)
    .join("--")
    .replace(/[^\w-]+/g, "-");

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

/** Opens the release pull request, or brings it up to this revision. It gives its number. */
export async function offerPull(job: Job): Promise<number> {
  const { run, proposal } = job;
  const { revision } = proposal;
  const { version } = leadOf(proposal.release);
  const base = await branchOf(job);
  const head = headOf(base, job);
  const commit = await releaseCommit(job);
  const title = subjectOf(commit);

  await persist(run, "push-pull", `push ${head}`, async () => {
    const [open] = await githubOf(job).pulls.openFrom(head);
    const origin = await openOrigin(job);
    const [tip] = await origin.look(`refs/heads/${head}`);
    await restoreCommit(origin.dir, job, commit);
    if (tip && (await origin.contains(tip, commit.sha))) return;
    const to = tip && open ? await withTheirCommits(job, origin.dir, tip, commit.sha) : commit.sha;
    await origin.push([{ ref: `refs/heads/${head}`, to, lease: tip ?? "" }]);
  });

  const { number, url } = await persist(run, "open-pull", `open a pull request from ${head}`, async () => {
    const { pulls } = githubOf(job);
    const pull = await openOnce(pulls, { head, base, title, body: descriptionFor(run, proposal, null) });
    const body = descriptionFor(run, proposal, pull.body);
    const earlier = revisionOf(run, job.publication.revision)?.release;
    // People may have retitled it, so the title changes only as far as the version must.
    const kept = earlier ? pull.title.replace(leadOf(earlier).version, version) : pull.title;
    if (body !== pull.body) await pulls.update(pull.number, { body, title: kept.includes(version) ? kept : title });
    return { number: pull.number, url: pull.url };
  });
  await record(job, "offered", { done: [say("done.pull_opened", { pr: number })], pr: number, url, revision });
  return number;
}

/** The new release commit, and on top of it whatever people committed to the pull request. */
async function withTheirCommits(job: Job, dir: string, tip: string, commit: string): Promise<string> {
  const { run, proposal } = job;
  const own = (await git(dir, ["rev-list", "--first-parent", tip, `^${commit}`, "--"])).split("\n");
  const earlier = eventsOf(eventsSoFar(run), "proposal").flatMap(({ data }) => {
    const made = data.revision < proposal.revision && findPinned(run, { kind: "commit", revision: data.revision });
    return made ? { proposal: data, sha: made.sha } : [];
  });
  // When Slipway's commit is gone, someone amended it. When this run made none, another run began the branch.
  const amended = earlier.find((made) => made.proposal.revision === job.publication.revision)?.proposal;
  const written =
    earlier.findLast(({ sha }) => own.includes(sha))?.sha ??
    (amended ? await releaseTree(dir, amended) : own.at(-1) || tip);
  // "Update branch" brings in files that are nobody's edit.
  const offBase = await changedPaths(dir, await git(dir, ["merge-base", tip, commit]), tip);
  const ours = proposal.edits.map(({ path }) => path);

  const changes: FileChange[] = [];
  for (const path of await changedPaths(dir, written, tip)) {
    if (!offBase.includes(path) && !ours.includes(path)) continue;
    const [before, theirs, now] = await Promise.all([written, tip, commit].map((tree) => readAt(dir, tree, path)));
    const both =
      before && theirs && now && !before.equals(now) && [before, theirs, now].every((bytes) => isUtf8(bytes));
    const bytes = both ? Buffer.from(keepFileEdits(`${before}`, `${theirs}`, `${now}`)) : (theirs ?? null);
    changes.push({ path, bytes, mode: await modeOf(dir, tip, path) });
  }
  if (changes.length === 0) return commit;
  const tree = await treeWith(dir, commit, changes);
  return (await makeCommit(dir, run.world.committer, tree, [commit], "Keep the edits made in the pull request")).sha;
}

/** `keepEdits` tidies what it is given, so it gets only the lines around those that differ. */
function keepFileEdits(before: string, theirs: string, now: string): string {
  const [a = [], b = [], c = []] = [before, theirs, now].map((text) => text.split(/(?<=\n)/));
  const shortest = Math.min(a.length, b.length, c.length);
  const shared = (at: (n: number) => number, limit: number): number => {
    let n = 0;
    while (n < limit && a.at(at(n)) === b.at(at(n)) && a.at(at(n)) === c.at(at(n))) n++;
    // One shared line that is not blank stays in, to hold the blank ones beside it.
    do n--;
    while (n > 0 && !a.at(at(n))?.trim());
    return Math.max(n, 0);
  };
  const head = shared((n) => n, shortest);
  const tail = shared((n) => -1 - n, shortest - head - 1);
  const middle = (lines: string[]): string => lines.slice(head, lines.length - tail).join("");
  const kept = keepEdits(middle(a), middle(b), middle(c)).replace(/\r?\n/g, middle(c).includes("\r\n") ? "\r\n" : "\n");
  return [...c.slice(0, head), kept, ...c.slice(c.length - tail)].join("");
}

/** Closes it, unless it is merged or another run has taken it over. Its branch stays: people may have worked on it. */
export const closePull = (job: Job, number: number): Promise<"closed" | "merged" | "left"> =>
  persist(job.run, "close-pull", `close pull request #${number}`, async () => {
    const { pulls } = githubOf(job);
    const { open, merge, body } = await pulls.get(number);
    if (merge) return "merged";
    if ((runIn(body) ?? job.run.id) !== job.run.id) return "left";
    // Marked first, because the webhook would otherwise cancel the run.
    await job.run.world.store?.markOwn(closedBy(job.run.id, number));
    if (open) await pulls.update(number, { state: "closed" });
    return "closed";
  });
