import { posix } from "node:path";
import { readSoon } from "../../base/batch.ts";
import { addTo } from "../../base/groups.ts";
import { type CommittedFile, type Listing, listFiles } from "../../base/tree.ts";
import type { RepoSettings } from "../../settings/types.ts";

const FOLDERS = ["", "docs", "doc", "docs/source", "doc/source", ".github"];
const NAMES = [
  /^change[-_ ]?log$/,
  /^changes$/,
  /^(version[-_ ]?)?history$/,
  /^news$/,
  /^release[-_ ]?notes$/,
  /^releases$/,
  /^whats[-_]?new$/,
];
const EXTENSIONS = [".md", ".markdown", ".rst", ".mdx", ".adoc", ".rdoc", ".txt", ""];

interface Candidate extends CommittedFile {
  /** Its name alone makes it the changelog. `docs/history.md` or `RELEASES.md` may be about something else. */
  certain: boolean;
}

export const isChangelogName = (path: string): boolean =>
  NAMES.some((form) => form.test(posix.parse(path).name.toLowerCase()));

/** The path that the settings give, unless it is the whole repository's and the package in `folder` is being released. */
export const configuredPath = (folder: string, { changelog }: RepoSettings): string | undefined =>
  changelog && (!folder || changelog.startsWith(`${folder}/`)) ? changelog : undefined;

/** The files that may be the changelog of `home`, the likeliest first. A link is followed to the file that it names. */
export async function findCandidates(
  dir: string,
  commit: string,
  home: string,
  configured?: string,
  version = "",
): Promise<Candidate[]> {
  const folders = configured ? [posix.dirname(configured)] : FOLDERS.map((folder) => posix.join(home, folder));
  const listing = await listFiles(dir, commit);
  const ranked = folders.flatMap((folder, place) =>
    (byFolder(listing).get(`${folder}/`) ?? []).flatMap((path) => {
      const { name, ext } = posix.parse(path);
      const named = NAMES.findIndex((form) => form.test(withoutSeries(name, version).toLowerCase()));
      const ranks = configured
        ? [path.toLowerCase() === configured.toLowerCase() ? Number(path !== configured) : -1]
        : [place, named, EXTENSIONS.indexOf(ext.toLowerCase())];
      const certain = configured !== undefined || named < (place === 0 ? 5 : 2);
      return ranks.includes(-1) ? [] : [{ path, certain, rank: ranks.join() }];
    }),
  );
  ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const files = ranked.map(async ({ path, certain }): Promise<Candidate[]> => {
    const bytes = await readSoon(dir, commit, path);
    if (!bytes) return [];
    return [{ ...(listing.links.has(path) ? await follow(dir, commit, { path, bytes }) : { path, bytes }), certain }];
  });
  return (await Promise.all(files)).flat();
}

/** `ChangeLog-14.2` is the changelog of 14.2.3. */
function withoutSeries(name: string, version: string): string {
  const [suffix = "", series] = /[-_]v?(\d+(?:\.\d+)?)(?:\.x)?$/i.exec(name) ?? [];
  return series && version.startsWith(`${series}.`) ? name.slice(0, -suffix.length) : name;
}

async function follow(dir: string, commit: string, link: CommittedFile): Promise<CommittedFile> {
  const path = posix.join(posix.dirname(link.path), link.bytes.toString());
  const bytes = /^(\/|\.\.\/)/.test(path) ? null : await readSoon(dir, commit, path);
  // A link that leads nowhere reads as a stub, so that nothing is written through it.
  return bytes ? { path, bytes } : { path: link.path, bytes: Buffer.from(`Moved to ${link.bytes}`) };
}

// Each of a thousand packages looks into a few folders of the same commit.
const indexes = new WeakMap<Listing, Map<string, string[]>>();

function byFolder(listing: Listing): Map<string, string[]> {
  const known = indexes.get(listing);
  if (known) return known;
  const index = new Map<string, string[]>();
  for (const path of listing.paths) addTo(index, path.slice(0, path.lastIndexOf("/") + 1) || "./", path);
  indexes.set(listing, index);
  return index;
}
