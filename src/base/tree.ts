import { posix } from "node:path";
import { git, gitFailed } from "./git.ts";
import { readObjects } from "./objects.ts";

export interface CommittedFile {
  path: string;
  bytes: Buffer;
}

/** Those of `paths` that are files in `commit`, in the same order. */
export async function readFiles(dir: string, commit: string, paths: string[]): Promise<CommittedFile[]> {
  const ids = latest?.key === `${dir} ${commit}` ? (await latest.listing).ids : null;
  const names = paths.map((path) => (ids ? ids.get(posix.normalize(path)) : `${commit}:${posix.normalize(path)}`));
  const { objects, failure } = await readObjects(
    dir,
    names.filter((name) => name !== undefined),
  );
  if (failure) throw gitFailed("cat-file", failure);
  return paths.flatMap((path, place) => {
    const object = objects.get(names[place] ?? "");
    return object?.type === "blob" ? { path, bytes: object.bytes } : [];
  });
}

/** A file as it is in a commit, or null when the commit has no such file. */
export const readAt = async (dir: string, commit: string, path: string): Promise<Buffer | null> =>
  (await readFiles(dir, commit, [path]))[0]?.bytes ?? null;

export interface Listing {
  /** Every file, from the root. */
  paths: string[];
  /** Those that are symbolic links. */
  links: Set<string>;
  /** The blob of each path. */
  ids: Map<string, string>;
}

// Settings, the changelog, version files and tests all start from the files of the same commit.
let latest: { key: string; listing: Promise<Listing> } | undefined;

export function listFiles(dir: string, commit: string): Promise<Listing> {
  const key = `${dir} ${commit}`;
  if (latest?.key === key) return latest.listing;
  const listing = git(dir, ["ls-tree", "-rz", "--full-tree", "--end-of-options", commit]).then((output) => {
    const found: Listing = { paths: [], links: new Set(), ids: new Map() };
    for (const row of output.split("\0")) {
      // As in "100644 blob ID\tPATH".
      if (!row.startsWith("blob", 7)) continue;
      const tab = row.indexOf("\t");
      const path = row.slice(tab + 1);
      found.paths.push(path);
      found.ids.set(path, row.slice(12, tab));
      if (row.startsWith("120000")) found.links.add(path);
    }
    return found;
  });
  // A name such as HEAD can move, and a commit that is missing now may be fetched later.
  if (/^[0-9a-f]{40,}$/.test(commit)) latest = { key, listing };
  listing.catch(() => (latest = undefined));
  return listing;
}

const MOST_PATHSPECS = 100;

/** The id of each file in `folders`, and perhaps of others, by path. Symbolic links are left out. */
export async function listBlobs(dir: string, commit: string, folders: string[]): Promise<Map<string, string>> {
  if (latest?.key === `${dir} ${commit}`) {
    const { ids, links } = await latest.listing;
    const blobs = new Map(ids);
    for (const link of links) blobs.delete(link);
    return blobs;
  }
  const only = folders.includes("") || folders.length > MOST_PATHSPECS ? [] : folders;
  const output = await git(dir, ["--literal-pathspecs", "ls-tree", "-rz", "--full-tree", commit, "--", ...only]);
  const rows = output.matchAll(/(?:^|\0)100\d+ blob (\w+)\t([^\0]+)/g);
  return new Map(Array.from(rows, ([, id = "", path = ""]) => [path, id]));
}
