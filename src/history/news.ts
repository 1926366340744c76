import { posix } from "node:path";
import picomatch from "picomatch";
import type { Said } from "../base/said.ts";
import { type CommittedFile, type Listing, listFiles, readFiles } from "../base/tree.ts";
import { say } from "../messages/say.ts";
import type { Change, Fragment } from "../record/release.ts";
import { isUsualPlace, provenFragments, suspectsIn } from "./news/folders.ts";
import { describedBy } from "./news/meaning.ts";
import { withOrigins } from "./news/origins.ts";
import { readFragment } from "./news/read.ts";
import { type NewsSettings, readNewsSettings } from "./news/settings.ts";
import type { Range } from "./range.ts";

// Older evidence is of a habit that may be gone, and a long history is slow to search.
const RELEASES_READ = 6;

/** The fragments that wait for a package's release, and its changes as those describe them. */
export async function readNews(
  dir: string,
  { to, path: base, start, existing, previous, scheme }: Range,
  changes: Change[],
): Promise<{ fragments: Fragment[]; changes: Change[]; warnings: Said[] }> {
  const listing = await listFiles(dir, to.commit);
  const suspects = suspectsIn(listing);
  const folders = [...suspects.keys()].filter((folder) => base === "" || folder.startsWith(`${base}/`));
  // What a tagged commit still holds was not released with it.
  if (existing || folders.length === 0) return { fragments: [], changes, warnings: [] };

  const settings = await readNewsSettings(dir, to.commit, base);
  const unnamed = settings ? [] : folders.filter((folder) => isUsualPlace(folder, base));
  const horizon = scheme.tags[scheme.tags.findIndex(({ name }) => name === previous?.name) + RELEASES_READ];
  const lately = horizon ? `${horizon.commit}..${to.commit}` : to.commit;
  const proven = await Promise.all(unnamed.map((folder) => provenFragments(dir, lately, suspects.get(folder) ?? [])));
  const files = await readFiles(dir, to.commit, settings ? namedBy(settings, suspects) : proven.flat());
  const read = await Promise.all(followLinks(files, listing).map((file) => readFragment(file, settings)));
  const written = read.flatMap((each) => (each ? [{ ...each, tool: "news" as const, bumps: {} }] : []));
  const fragments = await withOrigins(dir, to.commit, written, changes, start?.commit);

  const types = settings?.types ?? [];
  const passedOver = files.map(({ path }) => path).filter((path) => !written.some((each) => each.path === path));
  const mistyped = settings?.tool === "towncrier" ? passedOver.filter((path) => /\/[\d+][^/]*$/.test(path)) : [];
  const warnings = mistyped.map((path) => say("news.unknown_type", { path, types: types.map(({ key }) => key) }));
  return { fragments, changes: await describedBy(dir, fragments, types, changes), warnings };
}

/** The files in the folders that the settings name, but for those that they ignore. */
function namedBy({ sections, ignored = [], changelog }: NewsSettings, suspects: Map<string, string[]>): string[] {
  const folders = new Set(sections.map(({ folder }) => folder));
  const paths = [...folders].flatMap((folder) => suspects.get(folder) ?? []).filter((path) => path !== changelog);
  const patterns = ignored.filter(Boolean);
  if (patterns.length === 0 || paths.length === 0) return paths;
  const isIgnored = picomatch(patterns, { nocase: true });
  return paths.filter((path) => !isIgnored(posix.basename(path)));
}

/** A link to another fragment gives the same words a second issue. Any other link is left alone. */
const followLinks = (files: CommittedFile[], { links }: Listing): CommittedFile[] =>
  files.flatMap((file) => {
    if (!links.has(file.path)) return file;
    const target = files.find(({ path }) => path === posix.join(file.path, "..", file.bytes.toString()));
    return target && !links.has(target.path) ? { path: file.path, bytes: target.bytes } : [];
  });
