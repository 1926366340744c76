import { z } from "zod";
import { type Api, nullIf, parseReply } from "./request.ts";

export interface GitHubRelease {
  id: number;
  url: string;
  body: string;
  draft: boolean;
}

interface Fields {
  body?: string;
  draft?: boolean;
  prerelease?: boolean;
  make_latest?: "true" | "false";
}

export interface Releases {
  /** A tag's published release first, then its drafts, oldest first. The list lags, so give an id that is known. */
  of(tag: string, known?: number): Promise<GitHubRelease[]>;
  /** Those of these tags that have a published release. */
  among(tags: string[]): Promise<string[]>;
  createDraft(tag: string, fields: Fields): Promise<GitHubRelease>;
  update(id: number, tag: string, fields: Fields): Promise<GitHubRelease>;
  remove(id: number): Promise<void>;
}

const PAGE = 100;

const shape = z.object({ id: z.number(), html_url: z.string(), body: z.string().nullish(), draft: z.boolean() });

function releaseOf(reply: unknown): GitHubRelease {
  const { id, html_url: url, body, draft } = parseReply(shape, reply, "a release");
  return { id, url, body: body ?? "", draft };
}

export const releasesOf = ({ octokit, where }: Api): Releases => ({
  async of(tag, known) {
    // Only the list shows drafts, and only the lookup by tag reaches an old release.
    const { data: newest } = await octokit.repos.listReleases({ ...where, per_page: PAGE });
    const own = known
      ? await octokit.repos.getRelease({ ...where, release_id: known }).catch(nullIf("github_not_found"))
      : null;
    const all = own ? [...newest.filter(({ id }) => id !== known), own.data] : newest;
    const found = all.filter((release) => release.tag_name === tag);
    if (newest.length === PAGE && found.every(({ draft }) => draft)) {
      const old = await octokit.repos.getReleaseByTag({ ...where, tag }).catch(nullIf("github_not_found"));
      if (old) found.push(old.data);
    }
    return found.map(releaseOf).sort((a, b) => Number(a.draft) - Number(b.draft) || a.id - b.id);
  },
  async among(tags) {
    const { data: newest } = await octokit.repos.listReleases({ ...where, per_page: PAGE });
    const found = new Set(newest.filter(({ draft }) => !draft).map(({ tag_name }) => tag_name));
    for (const tag of newest.length === PAGE ? tags.filter((tag) => !found.has(tag)) : [])
      if (await octokit.repos.getReleaseByTag({ ...where, tag }).catch(nullIf("github_not_found"))) found.add(tag);
    return tags.filter((tag) => found.has(tag));
  },
  createDraft: async (tag, fields) =>
    releaseOf((await octokit.repos.createRelease({ ...where, ...fields, tag_name: tag, name: tag, draft: true })).data),
  // A draft that is updated without its tag's name loses it.
  update: async (id, tag, fields) =>
    releaseOf((await octokit.repos.updateRelease({ ...where, ...fields, release_id: id, tag_name: tag })).data),
  remove: async (id) =>
    void (await octokit.repos.deleteRelease({ ...where, release_id: id }).catch(nullIf("github_not_found"))),
});
