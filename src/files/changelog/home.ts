// Which file is a package's changelog.
import { posix } from "node:path";
import { readSoon } from "../../base/batch.ts";
import { listFiles } from "../../base/tree.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Bumped } from "../../record/release.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { changelogOfFragments, newsSettingsOf } from "../fragments.ts";
import { newestFirst } from "./abandoned.ts";
import { configuredPath, findCandidates } from "./find.ts";
import { type Outline, readOutline } from "./outline.ts";
import { type Section, sectionOf, sectionsOf } from "./sections.ts";

export interface ChangelogFile {
  /** Null when there is no file yet. */
  bytes: Buffer | null;
  outline: Outline;
  sections: Section[];
}

export interface Home extends ChangelogFile {
  /** The package that writes to the file, when that is another one. */
  takenBy: Package | null;
  /** There is no file, and the release's other packages do without one too. */
  unwanted: boolean;
}

type Package = Pick<Bumped, "name" | "path" | "version" | "previous" | "beforePrevious">;

export const homeKey = ({ name, path }: Package): string => `${path} ${name}`;

/** The home of each package that does not merely keep step, by its key. No two get to write the same file. */
export async function findHomes(
  dir: string,
  release: PackageRelease,
  settings: RepoSettings,
): Promise<Map<string, Home>> {
  const siblings = release.siblings?.filter(({ lockstep }, at) => at === 0 || !lockstep) ?? [];
  const packages: Package[] = siblings.map(homeKey).includes(homeKey(release)) ? siblings : [...siblings, release];
  const named = packages.length === 1 ? await changelogOfFragments(dir, release) : undefined;
  const usual = (await newsSettingsOf(dir, release))?.usualChangelog;
  const lookIn = (folder: string, version?: string): Promise<ChangelogFile[]> =>
    changelogsIn(dir, release.commit, folder, configuredPath(folder, settings) ?? named, version);
  let atRoot: Promise<ChangelogFile[]> | undefined;
  const found = await Promise.all(
    packages.map(async (each) => {
      const own = await lookIn(each.path, each.version);
      if (own.length > 0) return { each, file: mostCurrent(own, each), borrowed: false };
      if (named) return { each, file: undefined, borrowed: false };
      if (!each.path) {
        const file = settings.changelog ? undefined : await keptBelow(dir, release.commit, each);
        return { each, file, borrowed: true };
      }
      atRoot ??= lookIn("");
      return { each, file: (await atRoot).find((file) => tellsOf(file, each, !settings.changelog)), borrowed: true };
    }),
  );
  const areKept =
    packages.length === 1 ||
    release.byChangesets ||
    found.some(({ each, file, borrowed }) => each.path && file && !borrowed);

  const homes = new Map<string, Home>();
  const writers = new Map<string, Package>();
  for (const { each, file } of found.toSorted((a, b) => Number(a.borrowed) - Number(b.borrowed))) {
    const configured = configuredPath(each.path, settings);
    const ofTool = packages.length === 1 ? (named ?? usual) : undefined;
    const path = file?.outline.path ?? configured ?? ofTool ?? posix.join(each.path, "CHANGELOG.md");
    const takenBy = writers.get(path) ?? null;
    writers.set(path, takenBy ?? each);
    const unwanted = !file && !configured && !areKept;
    homes.set(homeKey(each), { ...(file ?? (await parse(path, null))), takenBy, unwanted });
  }
  return homes;
}

async function parse(path: string, bytes: Buffer | null): Promise<ChangelogFile> {
  const outline = await readOutline(path, bytes ?? Buffer.alloc(0));
  return { bytes, outline, sections: sectionsOf(outline) };
}

/** The files of a folder that list releases, the likeliest first, or else one that only has a changelog's name. */
export async function changelogsIn(
  dir: string,
  commit: string,
  folder: string,
  configured?: string,
  version?: string,
): Promise<ChangelogFile[]> {
  const candidates = await findCandidates(dir, commit, folder, configured, version);
  const files = await Promise.all(candidates.map(({ path, bytes }) => parse(path, bytes)));
  const listing = files.filter(({ sections }) => sections.length > 0);
  return listing.length > 0 ? listing : files.filter((_, at) => candidates[at]?.certain).slice(0, 1);
}

/** A project that has moved on to another file may have kept the old one. */
const mostCurrent = (files: ChangelogFile[], { previous }: Package): ChangelogFile | undefined =>
  files.find(({ sections }) => sectionOf(sections, previous?.version ?? null)) ?? files[0];

/** The one changelog in a package's folder that tells of the whole repository's releases. */
async function keptBelow(dir: string, commit: string, whole: Package): Promise<ChangelogFile | undefined> {
  const version = whole.previous?.version;
  if (!version) return undefined;
  const { paths } = await listFiles(dir, commit);
  const named = paths.filter((path) => /^([^/]+\/){1,2}change(log|s)\.md$/i.test(path));
  const contents = await Promise.all(named.map((path) => readSoon(dir, commit, path)));
  const likely = named.flatMap((path, at) => (contents[at]?.includes(version) ? [{ path, bytes: contents[at] }] : []));
  const files = await Promise.all(likely.map(({ path, bytes }) => parse(path, bytes)));
  const [file, ...others] = files.filter(({ sections }) => endsWithReleasesOf(sections, whole));
  return others.length === 0 ? file : undefined;
}

function endsWithReleasesOf(sections: Section[], { previous, beforePrevious }: Package): boolean {
  const [last, before] = [previous, beforePrevious].map((each) => sectionOf(sections, each?.version ?? null));
  return last !== undefined && before !== undefined && last.version === newestFirst(sections)[0];
}

/** Whether the package's last release is in the root's file. Another package may have had the same number. */
function tellsOf({ outline, sections }: ChangelogFile, each: Package, byNumbers: boolean): boolean {
  const { name, previous } = each;
  const section = sectionOf(sections, previous?.version ?? null);
  if (!section || !previous?.version || !previous.tag) return false;
  const isPlain = /^v?\d/.test(previous.tag);
  if (!isPlain && outline.text.replaceAll("%40", "@").includes(previous.tag)) return true;
  if (name && section.heading.title.split(/[\s[\]`*]+/).includes(name)) return true;
  return byNumbers && endsWithReleasesOf(sections, each);
}
