import { posix } from "node:path";
import { decodeText } from "../base/decode.ts";
import { ReleaseError } from "../base/errors.ts";
import { listFiles, readFiles } from "../base/tree.ts";
import { type NewsSettings, readNewsSettings } from "../history/news/settings.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { FileEdit } from "../record/proposal.ts";
import type { Release } from "../record/release.ts";
import type { Reading } from "./changelog/reading.ts";
import { editFromContents } from "./edit.ts";
import { changesetGroups } from "./fragments/changesets.ts";
import { firstSection, formatted } from "./fragments/first.ts";
import { readGenerator } from "./fragments/generator.ts";
import { layOut } from "./fragments/layout.ts";
import { newsGroups } from "./fragments/news.ts";
import { precedentOf } from "./fragments/precedent.ts";
import { removeFragments } from "./fragments/removal.ts";
import type { ChangelogEntry } from "./types.ts";

/** What a release's fragments put in place of the usual parts of its section, as lines. */
export interface FragmentSection {
  body: string[];
  heading?: string[];
  /** For a file that is new. */
  preamble?: string[];
}

const hasNews = ({ fragments }: Pick<Release, "fragments">): boolean => fragments.some(({ tool }) => tool === "news");

/** Null unless the release has fragments, and a tool is set up for them. */
export const newsSettingsOf = async (dir: string, release: PackageRelease): Promise<NewsSettings | null> =>
  hasNews(release) ? readNewsSettings(dir, release.commit, release.path) : null;

/** Null for a release that is not made of fragments. `added` are entries for changes that have none. */
export async function fragmentSection(
  dir: string,
  reading: Reading,
  release: PackageRelease,
  added: ChangelogEntry[],
  date: string,
): Promise<FragmentSection | null> {
  if (!release.byChangesets && !hasNews(release)) return null;
  const settings = await newsSettingsOf(dir, release);
  const shown = precedentOf(reading, release);
  const first = settings?.title && shown.sections.length === 0 ? firstSection(shown, settings.title, date) : null;
  const precedent = first?.precedent ?? shown;
  const generator = release.byChangesets ? await readGenerator(dir, release) : null;
  const groups = generator ? changesetGroups(precedent, generator, release, added) : [];
  if (hasNews(release)) groups.push(...newsGroups(precedent, settings, release, generator ? [] : added));
  const body = layOut(precedent, groups, generator?.spaced);
  if (first) return { body, heading: first.heading, preamble: [] };
  if (!generator || precedent.sections.length > 0) return { body };
  const isNew = !reading.outline.text.trim();
  return { body, heading: [`## ${release.version}`], preamble: isNew ? [`# ${release.name ?? "Changelog"}`, ""] : [] };
}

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

/** What the release commit does to the fragments themselves. `section` is the first package's, from its changelog. */
export async function fragmentEdits(dir: string, release: Release, section?: string): Promise<FileEdit[]> {
  if (release.packages[0].tagged) return [];
  return [...(await removeFragments(dir, release)), ...(section ? await archive(dir, release, section) : [])];
}

/** Changie makes the changelog anew from a file for each version, and would drop a section that has none. */
async function archive(dir: string, release: Release, section: string): Promise<FileEdit[]> {
  const [{ path, version, tag, previous }] = release.packages;
  const settings = hasNews(release) ? await readNewsSettings(dir, release.commit, path) : null;
  if (!settings?.archive) return [];
  const { folder, extension } = settings.archive;
  const fileOf = (name: string): string => posix.join(folder, `${name}.${extension}`);
  const [last] = await readFiles(dir, release.commit, [`v${previous?.version}`, `${previous?.version}`].map(fileOf));
  const isPrefixed = (last ? posix.basename(last.path) : tag).startsWith("v");
  const file = fileOf(isPrefixed ? `v${version}` : version);
  if ((await listFiles(dir, release.commit)).paths.includes(file)) return [];
  const ending = last ? /(?<!\n)\n*$/.exec(decodeText(last.bytes))?.[0] : "\n";
  return [editFromContents(file, null, Buffer.from(section + ending))];
}
