// What people have committed to the release pull request's branch.

import { isUtf8 } from "node:buffer";
import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { git } from "../../base/git.ts";
import { readAt } from "../../base/tree.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { findPinned } from "../../engine/persist.ts";
import { renumber, sectionIn, versionsIn } from "../../files/changelog/merged.ts";
import { mergeLines } from "../../files/line-merge.ts";
import type { Proposal } from "../../record/proposal.ts";
import { eventsOf } from "../../record/view.ts";
import type { Job } from "./job.ts";
import type { FileChange } from "./objects.ts";
import { changedPaths, makeCommit, modeOf, releaseTree, treeWith } from "./objects.ts";

/** Each changelog's path, and the version that the proposal gives it a section for. */
export const changelogsOf = ({ documents, release }: Proposal): Map<string, string> =>
  new Map(
    documents.flatMap(({ path, changelog }): [string, string][] => {
      const version = release.packages.find((each) => each.path === path)?.version;
      return changelog && version ? [[changelog.path, version]] : [];
    }),
  );

/** By path, the sections in `commit` that are not the proposal's. */
export async function editedSections(dir: string, proposal: Proposal, commit: string): Promise<Record<string, string>> {
  const edited = await changedPaths(dir, await releaseTree(dir, proposal), commit);
  return sectionsAt(dir, commit, changelogsOf(proposal), edited);
}

/** By path, the release's section in each of the `changelogs` that is `edited`. */
export async function sectionsAt(
  dir: string,
  commit: string,
  changelogs: Map<string, string>,
  edited: string[],
): Promise<Record<string, string>> {
  const sections: Record<string, string> = {};
  for (const [path, version] of changelogs)
    if (edited.includes(path)) sections[path] = (await sectionIn(path, await readAt(dir, commit, path), version)) ?? "";
  return sections;
}

/** What Slipway had written when people began to commit on top. */
async function asWritten({ run, proposal, publication }: Job, dir: string, own: string[]): Promise<string | undefined> {
  const earlier = eventsOf(eventsSoFar(run), "proposal").flatMap(({ data }) => {
    const made = data.revision < proposal.revision && findPinned(run, { kind: "commit", revision: data.revision });
    return made ? { proposal: data, sha: made.sha } : [];
  });
  // When Slipway's commit is gone, someone amended it. When this run made none, another run began the branch.
  const amended = earlier.find((made) => made.proposal.revision === publication.revision)?.proposal;
  return earlier.findLast(({ sha }) => own.includes(sha))?.sha ?? (amended ? releaseTree(dir, amended) : own.at(-1));
}

/**
 * The new release commit, and on top of it whatever people committed up to `tip`. What was `merged` is in already.
 * `overruled` has the files in which a new version has replaced the one that they had set.
 */
export async function withTheirCommits(
  job: Job,
  dir: string,
  { tip, commit, merged }: { tip: string; commit: string; merged?: string },
): Promise<{ sha: string; overruled: string[] }> {
  const { run, proposal } = job;
  const overruled: string[] = [];
  const own = (await git(dir, ["rev-list", "--first-parent", tip, `^${commit}`, "--"])).split("\n").filter(Boolean);
  if (own.length === 0 || tip === merged) return { sha: commit, overruled };
  const isAfterMerge = merged && (await git(dir, ["rev-list", "--first-parent", "-100", tip, "--"])).includes(merged);
  const written = isAfterMerge ? merged : ((await asWritten(job, dir, own)) ?? tip);
  // "Update branch" brings in files that are nobody's edit.
  const offBase = await changedPaths(dir, await git(dir, ["merge-base", tip, commit]), tip);
  const ours = proposal.edits.map(({ path }) => path);
  const changelogs = changelogsOf(proposal);

  const changes: FileChange[] = [];
  for (const path of await changedPaths(dir, written, tip)) {
    if (!offBase.includes(path) && !ours.includes(path)) continue;
    const versions = await Promise.all([written, tip, commit].map((tree) => readAt(dir, tree, path)));
    const { bytes, clashed } = await mergeFile(path, versions, changelogs.get(path));
    if (clashed) overruled.push(path);
    changes.push({ path, bytes, mode: await modeOf(dir, tip, path) });
  }
  if (changes.length === 0) return { sha: commit, overruled };
  const [tree, message] = [await treeWith(dir, commit, changes), await messageFor(job, dir, own)];
  return { sha: (await makeCommit(dir, run.world.committer, tree, [commit], message)).sha, overruled };
}

/** Their commits become one, which still credits them. */
async function messageFor({ run }: Job, dir: string, commits: string[]): Promise<string> {
  const format = "--format=Co-authored-by: %an <%ae>%n%(trailers:key=Co-authored-by)";
  const lines = (await git(dir, ["log", "--no-walk", "--stdin", format], { input: commits.join("\n") })).split("\n");
  const people = new Set(lines.filter((line) => line && !line.includes(`<${run.world.committer.email}>`)));
  return ["Keep the edits made in the pull request", "", ...people].join("\n").trim();
}

/** In a changelog, which has a `version`, their words win. Everywhere, a version that has changed since is the release's. */
async function mergeFile(
  path: string,
  [before, theirs, now]: (Buffer | null)[],
  version?: string,
): Promise<{ bytes: Buffer | null; clashed: boolean }> {
  if (!before || !theirs || !now || before.equals(now) || ![before, theirs, now].every((bytes) => isUtf8(bytes)))
    return { bytes: theirs ?? null, clashed: false };
  if (!version) {
    const merged = mergeLines(before, now, theirs);
    return { bytes: merged ?? Buffer.from(keepFileEdits(`${before}`, `${now}`, `${theirs}`)), clashed: !merged };
  }
  const standing = await versionsIn(path, now);
  const [old, their] = await Promise.all(
    [before, theirs].map(async (bytes) => (await versionsIn(path, bytes)).find((each) => !standing.includes(each))),
  );
  const base = old ? await renumber(path, before, old, version) : before;
  const edited = old && their ? await renumber(path, theirs, their, version) : theirs;
  return {
    bytes: Buffer.from(keepFileEdits(`${base}`, `${edited}`, `${now}`)),
    clashed: !!old && !!their && their !== old,
  };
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
