import { posix } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { listFiles } from "../base/tree.ts";
import { readConfig } from "../history/changesets/config.ts";
import { type NewsSettings, readNewsSettings } from "../history/news/settings.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { Release } from "../record/release.ts";
import { formatted } from "./fragments/first.ts";

export const hasNews = ({ fragments }: Pick<Release, "fragments">): boolean =>
  fragments.some(({ tool }) => tool === "news");

/** Null unless the release has fragments, and a tool is set up for them. */
export const newsSettingsOf = async (dir: string, release: PackageRelease): Promise<NewsSettings | null> =>
  hasNews(release) ? readNewsSettings(dir, release.commit, release.path) : null;

/** The changelog that the settings of a package's fragments name, whether or not it exists yet. */
export async function changelogOfFragments(dir: string, release: PackageRelease): Promise<string | undefined> {
  const { changelog, usualChangelog, title, tool } = (await newsSettingsOf(dir, release)) ?? {};
  if (!changelog)
    return usualChangelog && (await listFiles(dir, release.commit)).paths.find((path) => path === usualChangelog);
  const path = posix.normalize(formatted(changelog, { name: title?.name ?? "", version: release.version }));
  if (/^(\/|\.\.(\/|$))|(^|\/)\.git(\/|$)/i.test(path)) {
    throw new ReleaseError("bad_news_settings", {
      problem: `The settings of ${tool} name ${path} as the changelog, which is not among the repository's files.`,
      fix: "Name a path inside the repository, and commit that.",
    });
  }
  return path.includes("{") ? undefined : path;
}

/** A project may use changesets for its versions alone. */
export const wantsNoChangelog = async (dir: string, { fragments, commit }: Release): Promise<boolean> =>
  fragments.some(({ tool }) => tool === "changesets") && (await readConfig(dir, commit)).changelog === false;
