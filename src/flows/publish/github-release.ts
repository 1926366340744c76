import { ReleaseError } from "../../base/errors.ts";
import { shortenMarkdown } from "../../base/markdown.ts";
import { shortSha } from "../../base/text.ts";
import { persist } from "../../engine/persist.ts";
import { type GitHubRelease, isYanked } from "../../github/releases.ts";
import { say } from "../../messages/say.ts";
import { leadOf, taggedIn } from "../../record/packages.ts";
import type { Publication, Result, Stage } from "../../record/publishing.ts";
import type { Tagged } from "../../record/release.ts";
import { naming, stageOf } from "./actions.ts";
import { mayPublish } from "./gate.ts";
import type { Job } from "./job.ts";
import { did, githubOf } from "./job.ts";
import { openOrigin } from "./remote.ts";
import { isHighestStable, remoteTags } from "./tags.ts";

const LONGEST_BODY = 125_000;

/** Drafts the release of a tag, or gives the notes to one that CI made. */
export async function draftRelease(job: Job, tag: string): Promise<Result> {
  const { run, settings } = job;
  const { body, prerelease, tagged, isOurs, look, withNotes } = releaseOnGitHub(job, tag);
  const makes = settings.finish === "draft" || settings.finish === "release";
  if (!makes && !tagged) return stopsShort(job);

  if (tagged) await persist(run, `check-${tag}`, null, () => requireTag(job, tag));
  const { id, url, draft, replaced } = await persist(run, `draft-${tag}`, `draft the release ${tag}`, async () => {
    let release = await look();
    // Tags that this input has pushed have just passed, and half a release is worse than a whole one.
    const isFirstWrite = tag === job.proposal.announced.at(-1) && (tagged || run.before.publication?.tagPushed);
    if (isFirstWrite && !(release && isOurs(release) && !release.draft)) await mayPublish(job);
    if (!release) {
      if (!makes) throw leftToCi(tag, settings.finish);
      const made = await githubOf(job).releases.createDraft(tag, { body, prerelease });
      release = (await look(made.id)) ?? made;
    }
    // What CI had written stays in the log.
    const replaced = isOurs(release) ? null : release.body;
    const { id, url, draft } = await withNotes(release);
    return { id, url, draft, replaced };
  });
  // A release with these very notes is this run's own, if the run had drafted one.
  const own = replaced === null && (draft || stageOf(job, tag) !== undefined);
  const said = own ? say("done.draft", naming(job, tag)) : say("done.adopted", { ...naming(job, tag), draft });
  const published = own && !draft ? [say("done.release", naming(job, tag))] : [];
  return did(job, `drafted-${tag}`, [said, ...published], {
    ...reaching(job, tag, draft ? "drafted" : "published", url),
    releaseIds: { ...job.publication.releaseIds, [tag]: id },
  });
}

export async function publishRelease(job: Job, tag: string): Promise<Result> {
  if (job.settings.finish !== "release") return stopsShort(job);
  if (stageOf(job, tag) === "published") return { status: "done", said: [] };
  const { body, prerelease, makeLatest, look, withNotes } = releaseOnGitHub(job, tag);
  const url = await persist(job.run, `publish-${tag}`, `publish the release ${tag}`, async () => {
    const release = await look();
    if (!release) throw draftGone(tag);
    if (!release.draft) return (await withNotes(release)).url;
    const fields = { body, draft: false, prerelease, make_latest: await makeLatest() };
    const { url, draft } = await githubOf(job).releases.update(release.id, tag, fields);
    if (draft) throw stillDraft(tag);
    // A second draft of ours may have been listed only now.
    await look();
    return url;
  });
  return did(job, `released-${tag}`, [say("done.release", naming(job, tag))], reaching(job, tag, "published", url));
}

export const reaching = (
  { proposal, publication }: Job,
  tag: string,
  stage: Stage,
  url: string,
): Partial<Publication> =>
  tag === proposal.announced[0]
    ? { url, release: stage }
    : { otherReleases: { ...publication.otherReleases, [tag]: stage } };

export const stopsShort = ({ settings: { finish } }: Job): Result => ({
  status: "skipped",
  why: say("skipped.finish", { finish }),
});

interface ReleaseOnGitHub extends Pick<Tagged, "prerelease" | "tagged"> {
  body: string;
  /** By the remote's tags, since a higher version may have gone out after the proposal. */
  makeLatest(): Promise<"true" | "false">;
  isOurs(release: GitHubRelease): boolean;
  /** The one release to go on with. A second draft of ours is a write that landed twice, or lost a race with CI. */
  look(id?: number): Promise<GitHubRelease | undefined>;
  withNotes(release: GitHubRelease): Promise<GitHubRelease>;
}

export function releaseOnGitHub(job: Job, tag: string): ReleaseOnGitHub {
  const { release, documents, announced } = job.proposal;
  const { notes, changelog } = documents.find((each) => each.tag === tag) ?? documents[0];
  const { prerelease, tagged } = taggedIn(release).find((each) => each.tag === tag) ?? leadOf(release);
  const body = shortenMarkdown(notes.markdown, LONGEST_BODY, `The rest is in ${changelog?.path ?? "the commits"}.`);
  const isOurs = (found: GitHubRelease): boolean => found.body.trim() === body.trim();
  const makeLatest = async (): Promise<"true" | "false"> =>
    !prerelease && tag === announced[0] && (await isHighestStanding(job, tag)) ? "true" : "false";
  return {
    ...{ body, prerelease, tagged, makeLatest, isOurs },
    async look(id = job.publication.releaseIds?.[tag]) {
      const { releases } = githubOf(job);
      const [first, ...others] = await releases.of(tag, id);
      const kept = first?.draft ? (others.find((draft) => isOurs(first) && !isOurs(draft)) ?? first) : first;
      for (const twin of [first, ...others])
        if (twin && twin !== kept && twin.draft && isOurs(twin)) await releases.remove(twin.id);
      return kept;
    },
    async withNotes(found) {
      if (isOurs(found)) return found;
      const marks = !found.draft && (await makeLatest()) === "false" && ({ prerelease, make_latest: "false" } as const);
      return githubOf(job).releases.update(found.id, tag, { body, ...marks });
    },
  };
}

/** A higher release that was withdrawn does not count. */
async function isHighestStanding(job: Job, tag: string): Promise<boolean> {
  const tags = await remoteTags(job);
  if (isHighestStable(tags, tag)) return true;
  const yanked = (await githubOf(job).releases.recent()).filter(isYanked).map((release) => release.tag);
  return isHighestStable(
    tags.filter(({ name }) => !yanked.includes(name)),
    tag,
  );
}

// Given a tag that it lacks, GitHub would make it on the default branch.
async function requireTag(job: Job, tag: string): Promise<void> {
  const { commit } = job.proposal.release;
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

const stillDraft = (tag: string): ReleaseError =>
  new ReleaseError("github_unavailable", {
    problem: `GitHub took the request to publish ${tag}, but still shows a draft.`,
    fix: "Retry.",
  });

const draftGone = (tag: string): ReleaseError =>
  new ReleaseError("draft_gone", { problem: `The draft of ${tag} was deleted.`, fix: "Retry to draft it again." });
