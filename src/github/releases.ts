import { z } from "zod";
import { YANKED } from "../record/marks.ts";
import { type Api, nullIf, parseReply } from "./request.ts";

export interface GitHubRelease {
  id: number;
  tag: string;
  name: string;
  url: string;
  body: string;
  draft: boolean;
  prerelease: boolean;
}

export const isYanked = ({ name }: GitHubRelease): boolean => name.includes(YANKED);

interface Fields {
  name?: string;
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
  /** The published ones among the newest hundred. */
  recent(): Promise<GitHubRelease[]>;
  /** The tag of the one that is marked Latest. */
  latest(): Promise<string | null>;
  createDraft(tag: string, fields: Fields): Promise<GitHubRelease>;
  update(id: number, tag: string, fields: Fields): Promise<GitHubRelease>;
  remove(id: number): Promise<void>;
}

const PAGE = 100;

const shape = z.object({
  id: z.number(),
  tag_name: z.string(),
  name: z.string().nullish(),
  prerelease: z.boolean().default(false),
  html_url: z.string(),
  body: z.string().nullish(),
  draft: z.boolean(),
});

function releaseOf(reply: unknown): GitHubRelease {
  const { id, tag_name: tag, name, html_url: url, body, draft, prerelease } = parseReply(shape, reply, "a release");
  return { id, tag, name: name || tag, url, body: body ?? "", draft, prerelease };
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
  async recent() {
    const { data: newest } = await octokit.repos.listReleases({ ...where, per_page: PAGE });
    return newest.map(releaseOf).filter(({ draft }) => !draft);
  },
  async latest() {
    const found = await octokit.repos.getLatestRelease(where).catch(nullIf("github_not_found"));
    return found && releaseOf(found.data).tag;
  },
  createDraft: async (tag, fields) =>
    releaseOf((await octokit.repos.createRelease({ ...where, ...fields, tag_name: tag, name: tag, draft: true })).data),
  // A draft that is updated without its tag's name loses it.
  update: async (id, tag, fields) =>
    releaseOf((await octokit.repos.updateRelease({ ...where, ...fields, release_id: id, tag_name: tag })).data),
  remove: async (id) =>
    void (await octokit.repos.deleteRelease({ ...where, release_id: id }).catch(nullIf("github_not_found"))),
});
