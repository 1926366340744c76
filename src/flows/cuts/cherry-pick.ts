// Cherry-picks with no work tree and no ref. They are logged, so any worker can put them back.

import { git } from "../../base/git.ts";
import { readAt } from "../../base/tree.ts";
import { isChangelogName } from "../../files/changelog/find.ts";
import { withEntriesAdded } from "../../files/changelog/picked.ts";
import type { Commit } from "../../history/commits.ts";
import { type Group, isMerge } from "../../history/group.ts";
import { commitOf } from "../../history/repository.ts";
import type { GitObject, Pin } from "../../record/publishing.ts";
import { eventsOf } from "../../record/view.ts";
import { changedPaths, makeCommit, mergeTrees, restore, treeWith } from "../publish/objects.ts";
import type { Run, World } from "../run.ts";

const NOBODY = { name: "Slipway", email: "slipway@noreply.invalid", signingKey: null };

const isChangelog = (path: string): boolean => isChangelogName(path) && /(?:\.(?:md|rst|txt|adoc)|^[^.]*)$/i.test(path);

/** The tree of `parent` with what `source` changed. A changelog that conflicts gets only the entries that it added. */
export async function pickTree(
  dir: string,
  parent: string,
  source: string,
): Promise<{ tree: string; conflicts: string[] }> {
  // Before git 2.40 a merge takes no base, so `parent`'s files are put on top of the one that is wanted.
  const ours = await makeCommit(dir, NOBODY, `${parent}^{tree}`, [`${source}^`], "The files to pick onto");
  const { tree, conflicts } = await mergeTrees(dir, ours.sha, source);
  const touched = conflicts.length > 0 ? await changedPaths(dir, `${source}^`, source) : [];
  const mended = await Promise.all(
    conflicts.filter(isChangelog).map(async (path) => {
      const [before, after, target = null] = await Promise.all(
        [`${source}^`, source, parent].map((at) => readAt(dir, at, path)),
      );
      return { path, bytes: before && after && target ? await withEntriesAdded(path, before, after, target) : target };
    }),
  );
  return {
    tree: mended.length > 0 ? await treeWith(dir, tree, mended) : tree,
    // A change to changelogs alone has nothing else to give.
    conflicts: conflicts.filter((path) => !isChangelog(path) || touched.every(isChangelog)),
  };
}

/** It keeps the author and names its source, as `git cherry-pick -x` does. A merge gets its pull request's title. */
export async function commitPick(
  dir: string,
  by: World["committer"],
  { tree, parent }: { tree: string; parent: string },
  source: Commit,
  { id, pr, title, commits }: Group,
): Promise<GitObject> {
  const own = await git(dir, ["log", "-1", "--no-notes", "--format=%B", source.sha, "--"]);
  const message = isMerge(source) ? `${title}${pr === null || title.includes(id) ? "" : ` (${id})`}` : own.trimEnd();
  const author = isMerge(source) ? (commits.find((commit) => !isMerge(commit)) ?? source) : source;
  return makeCommit(dir, by, tree, [parent], `${message}\n\n(cherry picked from commit ${source.sha})`, author);
}

async function restorePicks(dir: string, { base, value }: Pin & { kind: "picks" }): Promise<void> {
  if (await commitOf(dir, value.at(-1)?.object.sha ?? base)) return;
  let parent = base;
  for (const { source, object } of value) {
    // The trunk may have been rewritten since. A later revision then has other picks.
    if (!(await commitOf(dir, source)) || !(await commitOf(dir, parent))) return;
    await pickTree(dir, parent, source);
    parent = await restore(dir, object);
  }
}

/** The run, in a world whose git directory has its picks, though the mirror be new or another worker's. */
export function withPicks(run: Run): Run {
  const restored = new Map<string, Promise<void>>();
  const repository: World["repository"] = (name) => {
    const own = run.world.repository(name);
    async function dir(): Promise<string> {
      const path = await own.dir();
      for (const { key, data } of eventsOf(run.log.events, "pinned")) {
        if (data.kind !== "picks") continue;
        restored.set(key, restored.get(key) ?? restorePicks(path, data));
        await restored.get(key);
      }
      return path;
    }
    const picks = eventsOf(run.log.events, "pinned").flatMap(({ data }) =>
      data.kind === "picks" ? data.value.map(({ object }) => object.sha) : [],
    );
    return { ...own, dir, sandbox: own.sandbox && { ...own.sandbox, picks } };
  };
  return { ...run, world: { ...run.world, repository } };
}
