import { readAt } from "../../base/tree.ts";
import { entriesAdded } from "../../files/changelog/picked.ts";
import { withSectionFrom } from "../../files/changelog/released.ts";
import { applyEdit } from "../../files/edit.ts";
import { mergeLines } from "../../files/line-merge.ts";
import { commitOf } from "../../history/repository.ts";
import { errorFor, say } from "../../messages/say.ts";
import { leadOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { amendBranch } from "../publish/amend.ts";
import { type Job, record } from "../publish/job.ts";
import type { FileChange } from "../publish/objects.ts";
import { changelogsOf } from "../publish/their-commits.ts";
import { reply } from "../run.ts";

/** Gives the trunk a hotfix's changelog section, and takes away the fragments and unreleased entries that it has used. */
export async function carry(job: Job): Promise<void> {
  const { run, proposal, publication } = job;
  const { release, edits, after } = proposal;
  const branch = after?.carry ?? "";
  const { tag } = leadOf(release);
  const ids = release.changes.map(({ id }) => id);

  async function changes(dir: string, tip: string): Promise<FileChange[]> {
    // As its branch has it now, where it may have been corrected or marked as yanked.
    const from = (await commitOf(dir, `refs/heads/${release.branch}`)) ?? publication.landed ?? release.commit;
    const lacking: FileChange[] = [];
    for (const [path, version] of changelogsOf(proposal)) {
      const edit = edits.find((each) => each.path === path);
      if (!edit) continue;
      const [source, target] = [await readAt(dir, from, path), await readAt(dir, tip, path)];
      const entries = await writtenByPicks(dir, release, path);
      const isNew = !target && edit.action === "create";
      const bytes = isNew
        ? source
        : source && target && (await withSectionFrom(source, target, { path, version, changes: ids, entries }));
      if (!bytes) throw errorFor("error.no_section", { branch, path });
      if (!target?.equals(bytes)) lacking.push({ path, bytes });
    }
    return [...lacking, ...(await usedUp(dir, tip, proposal))];
  }

  const body = `${tag} was released from ${release.branch}. Merging this gives ${branch} its changelog section.`;
  const pr = await amendBranch(job, {
    branch,
    name: `changelog-${tag}`,
    subject: `Add ${tag} to the changelog`,
    body,
    changes,
  });
  await record(job, "carried", { done: [say("done.carried", { branch, pr })] });
  await reply(run, say("reply.carried", { branch, pr }));
}

/** The fragments that the hotfix has used. Changesets count from a manifest's version, so with them that follows too. */
async function usedUp(dir: string, tip: string, proposal: Proposal): Promise<FileChange[]> {
  const { release, edits } = proposal;
  const bumps = release.fragments.some(({ tool }) => tool === "changesets");
  const changes: FileChange[] = [];
  for (const edit of edits.filter(({ path }) => !changelogsOf(proposal).has(path))) {
    const { path, action } = edit;
    const [before, now] = [await readAt(dir, release.commit, path), await readAt(dir, tip, path)];
    if (action === "delete" && now) changes.push({ path, bytes: null });
    const after = bumps && action === "change" && applyEdit(before, edit);
    const bytes = before && after && now && mergeLines(before, after, now);
    if (bytes && !bytes.equals(now)) changes.push({ path, bytes });
  }
  return changes;
}

async function writtenByPicks(dir: string, { cut }: Release, path: string): Promise<string[]> {
  const entries: string[] = [];
  for (const { source } of cut?.kind === "hotfix" ? cut.picks : []) {
    const [before, after] = [await readAt(dir, `${source}^`, path), await readAt(dir, source, path)];
    if (before && after && !before.equals(after)) entries.push(...(await entriesAdded(path, before, after)));
  }
  return entries;
}
