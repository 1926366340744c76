// The proposal to take a release back. No agent is needed for it.

import { STANDARD_BRIEFS } from "../../../agents/plan.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { dayOf } from "../../base/text.ts";
import { readAt } from "../../base/tree.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { withMark } from "../../files/changelog/released.ts";
import { surveyChangelog } from "../../files/changelog.ts";
import { editFromContents } from "../../files/edit.ts";
import { isYanked } from "../../github/releases.ts";
import { branchWith } from "../../history/candidate.ts";
import { branchOfLine } from "../../history/maintenance.ts";
import type { Repository } from "../../history/repository.ts";
import { findTag, type Tag, versionTags } from "../../history/tags.ts";
import { isStable } from "../../history/version.ts";
import { errorFor, say } from "../../messages/say.ts";
import { usageIn } from "../../model/logged.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { withdrawnRelease, YANKED } from "../../record/marks.ts";
import { leadOf, partOf } from "../../record/packages.ts";
import type { Draft, FileEdit, Proposal, Withdrawal } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import { linkToRun } from "../../views/status.ts";
import { openTrunk } from "../cuts/trunk.ts";
import { channelsTold, successorOf } from "../publish/standing.ts";
import { move, type Run, reply, under } from "../run.ts";
import { holderOf } from "./claim.ts";
import { findRelease } from "./facts.ts";
import { present } from "./propose.ts";
import { notRun } from "./tests.ts";

type Asked = NonNullable<ReleaseRequest["withdraw"]>;
type Found = Pick<Proposal, "release" | "edits" | "date" | "warnings"> & { withdrawal: Withdrawal };

export async function proposeWithdrawal(run: Run, request: ReleaseRequest, asked: Asked): Promise<void> {
  const { id, log, step, world, before } = run;
  const { repo } = request;
  const found = await step("withdrawal", () => survey(run, repo, asked));
  const { tag, path } = leadOf(found.release);
  // Not the tag alone, by which the run that released it is found.
  const label = `withdrawal of ${tag}`;
  if (!before.proposal || before.state === "cancelled" || before.state === "failed")
    await move(under(run, "begin"), "preparing");
  const other = await step("claim", () => world.store && holderOf(world.store, `withdraw:${repo}:${tag}`, id));
  if (other) {
    await reply(run, say("reply.under_way", { tag: label, link: linkToRun(other) }));
    return move(run, "answered");
  }
  await move(under(run, "claimed"), "preparing", { labels: { repo, tag: label } });
  await log.append(`${step.path}/request`, "request", request, { repo });

  const markdown = `> [!CAUTION]\n> **This release is withdrawn:** ${escapeMarkdown(asked.reason)}\n`;
  const draft: Draft = { entries: [], skipped: [], draftedBy: "rules", warnings: [] };
  const proposal: Proposal = {
    ...found,
    revision: (before.proposal?.revision ?? 0) + 1,
    repo,
    verdict: "ready",
    summary: asked.reason,
    documents: [{ path, tag, notes: { markdown, generated: markdown, draftedBy: "rules", draft }, changelog: null }],
    tests: notRun(say("untested.needless")),
    ...{ leftOut: [], dropped: [], added: [], next: null, announced: [], workflows: [], revised: [] },
    briefs: STANDARD_BRIEFS,
    usage: usageIn(eventsSoFar(run)),
  };
  await log.append(`${step.path}/proposal`, "proposal", proposal);
  await present(run, proposal);
}

async function survey(run: Run, name: string, { tag: wanted, reason }: Asked): Promise<Found> {
  const { store } = run.world;
  const [repo, trunk] = await openTrunk(run, name);
  const tag = findTag(versionTags(repo), wanted);
  const whole = await findRelease(run, { repo: name, version: tag.name, to: `refs/tags/${tag.name}` });
  const lead = { ...leadOf(whole), changes: [], fragments: [] };
  const release: Release = { ...whole, packages: [lead], changes: [], fragments: [], descriptions: {}, warnings: [] };

  const releases = run.world.repository(name).github?.releases;
  const published = (await releases?.of(tag.name))?.find(({ draft }) => !draft);
  const sections = await sectionsToMark(repo, tag, release, trunk.branch);
  const channels = await channelsTold(store, name, tag.name);
  const isMarked = published ? isYanked(published) : await store?.isOwn(withdrawnRelease(name, tag.name));
  if (isMarked) throw errorFor("error.withdrawn_already", { tag: tag.name });
  if (!published && sections.length + channels.length === 0) throw errorFor("error.nothing_to_mark", { tag: tag.name });
  const withdrawal = {
    reason,
    onGitHub: !!published,
    latest: (releases && (await successorOf(releases, tag.name))?.tag) ?? null,
    changelogs: sections.map(({ branch, edit }) => ({ branch, path: edit.path })),
    channels,
  };
  const staysLatest = !withdrawal.latest && (await releases?.latest()) === tag.name;
  const warnings = [...(staysLatest ? [say("withdrawal.no_successor")] : []), say("withdrawal.untouched")];
  return { release, withdrawal, warnings, edits: sections.map(({ edit }) => edit), date: dayOf(Date.now()) };
}

/** On the trunk, and on the branch that the release came from, if that is another. */
async function sectionsToMark(
  repo: Repository,
  tag: Tag,
  release: Release,
  trunk: string,
): Promise<{ branch: string; edit: FileEdit }[]> {
  const { dir, refs } = repo;
  const own = isStable(tag.version) ? await branchOfLine(repo, tag, trunk) : await branchWith(repo, tag, trunk);
  const sections: { branch: string; edit: FileEdit }[] = [];
  for (const branch of new Set([trunk, own ?? trunk])) {
    const commit = refs.get(`refs/heads/${branch}`) ?? tag.commit;
    const { path } = await surveyChangelog(dir, { ...partOf(release), commit }, await readRepoSettings(dir, commit));
    const bytes = await readAt(dir, commit, path);
    const marked = bytes && (await withMark(path, bytes, tag.version.text, YANKED));
    if (marked && !marked.equals(bytes)) sections.push({ branch, edit: editFromContents(path, bytes, marked) });
  }
  return sections;
}
