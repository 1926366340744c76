import { ReleaseError } from "../../base/errors.ts";
import { shortenMarkdown } from "../../base/markdown.ts";
import { shortSha } from "../../base/text.ts";
import { persist } from "../../engine/persist.ts";
import type { GitHubRelease } from "../../github/releases.ts";
import type { Job } from "./job.ts";
import { githubOf, record } from "./job.ts";
import { openOrigin } from "./remote.ts";

const LONGEST_BODY = 125_000;

/** Drafts the release, or adopts one that CI made, and publishes it unless `finish` stops short of that. */
export async function makeRelease(job: Job): Promise<void> {
  const { run, proposal, settings } = job;
  const { tag, prerelease, backport, tagged } = proposal.release;
  const body = shortenMarkdown(proposal.notes.markdown, LONGEST_BODY, `The rest is in ${proposal.changelog.path}.`);
  const isOurs = (release: GitHubRelease): boolean => release.body.trim() === body.trim();
  const makeLatest = prerelease || backport ? "false" : "true";

  /** The one release to go on with. A second draft of ours is a write that landed twice, or lost a race with CI. */
  const look = async (): Promise<GitHubRelease | undefined> => {
    const { releases } = githubOf(job);
    const [first, ...others] = await releases.of(tag);
    const kept = first?.draft ? (others.find((draft) => isOurs(first) && !isOurs(draft)) ?? first) : first;
    for (const twin of [first, ...others])
      if (twin && twin !== kept && twin.draft && isOurs(twin)) await releases.remove(twin.id);
    return kept;
  };
  const withNotes = async (release: GitHubRelease): Promise<GitHubRelease> => {
    const marks = makeLatest === "false" && !release.draft ? ({ prerelease, make_latest: makeLatest } as const) : {};
    return isOurs(release) ? release : githubOf(job).releases.update(release.id, tag, { body, ...marks });
  };

  if (tagged) await persist(run, "check-tag", null, () => requireTag(job));
  const drafted = await persist(run, "draft", `draft the release ${tag}`, async () => {
    let release = await look();
    if (!release) {
      if (!["draft", "release"].includes(settings.finish)) throw leftToCi(tag, settings.finish);
      const made = await githubOf(job).releases.createDraft(tag, { body, prerelease });
      release = (await look()) ?? made;
    }
    // What CI had written stays in the log.
    const replaced = isOurs(release) ? null : release.body;
    const { url, draft } = await withNotes(release);
    return { url, draft, replaced };
  });
  const adopted = drafted.replaced !== null || !drafted.draft;
  const stage = drafted.draft ? "drafted" : "published";
  const phrase = adopted ? `gave the notes to the ${stage} GitHub release` : "drafted the GitHub release";
  await record(job, "drafted", { done: [phrase], url: drafted.url, release: stage });
  if (settings.finish !== "release" || !drafted.draft) return;

  const url = await persist(run, "publish", `publish the release ${tag}`, async () => {
    const release = await look();
    if (!release) throw draftGone(tag);
    if (!release.draft) return (await withNotes(release)).url;
    const fields = { body, draft: false, prerelease, make_latest: makeLatest } as const;
    return (await githubOf(job).releases.update(release.id, tag, fields)).url;
  });
  await record(job, "released", { done: ["published the GitHub release"], url, release: "published" });
}

// Given a tag that it lacks, GitHub would make it on the default branch.
async function requireTag(job: Job): Promise<void> {
  const { tag, commit } = job.proposal.release;
  const [found] = await (await openOrigin(job)).look(`refs/tags/${tag}`);
  if (found === commit) return;
  throw new ReleaseError("tag_differs", {
    problem: `The remote has no tag ${tag} at ${shortSha(commit)}, the commit that was approved.`,
    fix: found ? "Refresh the proposal." : "Push the tag, then retry.",
  });
}

const leftToCi = (tag: string, finish: string): ReleaseError =>
  new ReleaseError("no_release_yet", {
    problem: `\`finish: ${finish}\` leaves the release to CI, and there is none yet for ${tag}.`,
    fix: "Retry once CI has made it, and it gets these notes.",
  });

const draftGone = (tag: string): ReleaseError =>
  new ReleaseError("draft_gone", { problem: `The draft of ${tag} was deleted.`, fix: "Retry to draft it again." });
