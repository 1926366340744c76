import { posix } from "node:path";
import { type CommittedFile, listFiles, readFiles } from "../../base/tree.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { RepoSettings } from "../../settings/types.ts";

const FOLDERS = ["", "docs", "doc", "docs/source", "doc/source", ".github"];
const NAMES = [
  /^change[-_ ]?log$/,
  /^changes$/,
  /^history$/,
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

/** The path that the settings give, unless it is the whole repository's and one package is being released. */
export const configuredPath = ({ path }: PackageRelease, { changelog }: RepoSettings): string | undefined =>
  changelog && (!path || changelog.startsWith(`${path}/`)) ? changelog : undefined;

/** The files that may be the changelog, the likeliest first. A link is followed to the file that it names. */
export async function findCandidates(
  dir: string,
  release: PackageRelease,
  configured: string | undefined,
): Promise<Candidate[]> {
  const folders = configured ? [posix.dirname(configured)] : FOLDERS.map((folder) => posix.join(release.path, folder));
  const { paths, links } = await listFiles(dir, release.commit);
  const inFolders = paths.filter((path) => folders.includes(posix.dirname(path)));
  const ranked = inFolders.flatMap((path) => {
    const file = { path, link: links.has(path) };
    const { dir: folder, name, ext } = posix.parse(file.path);
    const named = NAMES.findIndex((form) => form.test(name.toLowerCase()));
    const place = folders.indexOf(folder || ".");
    const ranks = configured
      ? [file.path.toLowerCase() === configured.toLowerCase() ? Number(file.path !== configured) : -1]
      : [place, named, EXTENSIONS.indexOf(ext.toLowerCase())];
    const certain = configured !== undefined || named < (place === 0 ? 5 : 2);
    return ranks.includes(-1) ? [] : [{ ...file, certain, rank: ranks.join() }];
  });
  ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const files = await readFiles(
    dir,
    release.commit,
    ranked.map(({ path }) => path),
  );
  return Promise.all(
    files.map(async (file) => {
      const { link, certain = false } = ranked.find(({ path }) => path === file.path) ?? {};
      if (!link) return { ...file, certain };
      const path = posix.join(posix.dirname(file.path), file.bytes.toString());
      const [target] = /^(\/|\.\.\/)/.test(path) ? [] : await readFiles(dir, release.commit, [path]);
      // A link that leads nowhere reads as a stub, so that nothing is written through it.
      return { ...(target ?? { path: file.path, bytes: Buffer.from(`Moved to ${file.bytes}`) }), certain };
    }),
  );
}
