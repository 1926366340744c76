// The actions of an approved withdrawal. None deletes anything.

import type { Said } from "../../base/said.ts";
import { readAt } from "../../base/tree.ts";
import { persist } from "../../engine/persist.ts";
import { withMark } from "../../files/changelog/released.ts";
import { isYanked } from "../../github/releases.ts";
import { say } from "../../messages/say.ts";
import { withdrawnRelease, YANKED } from "../../record/marks.ts";
import { leadOf } from "../../record/packages.ts";
import type { Withdrawal } from "../../record/proposal.ts";
import type { Result } from "../../record/publishing.ts";
import { subjectOf } from "../../views/proposal.ts";
import { announceIn } from "../run.ts";
import { amendBranch } from "./amend.ts";
import { mayPublish } from "./gate.ts";
import { did, githubOf, type Job, record } from "./job.ts";
import { channelsTold, successorOf } from "./standing.ts";

const LONGEST_BODY = 125_000;

const ACTIONS = { yank, recall, "yank-changelog": yankSections };

export async function withdraw(job: Job, kind: keyof typeof ACTIONS): Promise<Result> {
  const { withdrawal } = job.proposal;
  const { withdrawn = [] } = job.publication;
  if (!withdrawal || withdrawn.includes(kind)) return { status: "done", said: [] };
  return did(job, kind, await ACTIONS[kind](job, withdrawal), { withdrawn: [...withdrawn, kind] });
}

async function yank(job: Job, { onGitHub, latest }: Withdrawal): Promise<Said[]> {
  const { run, proposal } = job;
  const { tag } = leadOf(proposal.release);
  const marked = await persist(run, "yank", `withdraw ${tag}`, async () => {
    await mayPublish(job);
    // This also stops the run that released it from announcing it.
    await run.world.store?.markOwn(withdrawnRelease(proposal.repo, tag));
    if (!onGitHub) return null;
    const { releases } = githubOf(job);
    const release = (await releases.of(tag)).find(({ draft }) => !draft);
    if (!release) return null;
    const successor = await successorOf(releases, tag);
    if (successor) await releases.update(successor.id, successor.tag, { make_latest: "true" });
    const body = `${proposal.documents[0].notes.markdown}\n${release.body}`.slice(0, LONGEST_BODY);
    if (!isYanked(release))
      await releases.update(release.id, tag, { name: `${release.name} ${YANKED}`, body, make_latest: "false" });
    return { url: release.url, latest: successor || latest ? await releases.latest() : null };
  });
  if (!marked) return [];
  await record(job, "yanked", { url: marked.url });
  return [
    say("done.yanked", { tag }),
    ...(marked.latest && marked.latest !== tag ? [say("done.latest", { tag: marked.latest })] : []),
  ];
}

async function recall({ run, proposal }: Job, { reason, latest, channels: known }: Withdrawal): Promise<Said[]> {
  // It may have been announced since this was proposed.
  const told = await run.step("told", () => channelsTold(run.world.store, proposal.repo, leadOf(proposal.release).tag));
  const channels = [...new Set([...known, ...told])];
  await announceIn(
    run,
    channels,
    say("announcement.withdrawn", { name: subjectOf(proposal), reason, instead: latest }),
  );
  return channels.length > 0 ? [say("done.announced", { channels })] : [];
}

async function yankSections(job: Job, { changelogs }: Withdrawal): Promise<Said[]> {
  const { tag, version } = leadOf(job.proposal.release);
  const said: Said[] = [];
  for (const { branch, path } of changelogs) {
    const pr = await amendBranch(job, {
      branch,
      name: `yank-${tag}`,
      subject: `Mark ${tag} as yanked in the changelog`,
      body: job.proposal.documents[0].notes.markdown,
      async changes(dir, tip) {
        const old = await readAt(dir, tip, path);
        const bytes = old && (await withMark(path, old, version, YANKED));
        return bytes && !bytes.equals(old) ? [{ path, bytes }] : [];
      },
    });
    said.push(say("done.yanked_section", { branch, pr }));
  }
  return said;
}
