import { posix } from "node:path";
import { git, gitBytes, tryGit } from "./git.ts";

export interface CommittedFile {
  path: string;
  bytes: Buffer;
}

const BATCH = ["cat-file", "--batch=%(objecttype) %(objectsize)"];

const MOST_BYTES_KEPT = 2 << 20;

/** Those of `paths` that are files in `commit`, in the same order, from at most one git process. */
export async function readFiles(dir: string, commit: string, paths: string[]): Promise<CommittedFile[]> {
  const kept = latest?.key === `${dir} ${commit}` ? latest : undefined;
  const wanted = paths.filter((path) => !path.includes("\n") && !kept?.contents.has(path));
  const input = wanted.map((path) => `${commit}:${posix.normalize(path)}\n`).join("");
  const output = input ? await gitBytes(dir, BATCH, { input }) : Buffer.alloc(0);
  const fresh = new Map(splitBatch(output, wanted).map(({ path, bytes }) => [path, bytes]));
  if (kept && kept.size + output.length <= MOST_BYTES_KEPT) {
    kept.size += output.length;
    for (const path of wanted) kept.contents.set(path, fresh.get(path));
  }
  return paths.flatMap((path) => {
    const bytes = fresh.get(path) ?? kept?.contents.get(path);
    return bytes ? { path, bytes } : [];
  });
}

/** By their ids. A partial clone may lack some, and git gives up at the first that it cannot fetch. */
export async function readBlobs(dir: string, ids: string[]): Promise<Map<string, Buffer>> {
  const { stdout } = await tryGit(dir, BATCH, { input: `${ids.join("\n")}\n` });
  return new Map(splitBatch(stdout, ids).map(({ path, bytes }) => [path, bytes]));
}

function splitBatch(output: Buffer, wanted: string[]): CommittedFile[] {
  let at = 0;
  return wanted.flatMap((path) => {
    if (at >= output.length) return [];
    const start = output.indexOf("\n", at) + 1;
    const [, type, size] = /^(\w+) (\d+)\n$/.exec(output.toString("utf8", at, start)) ?? [];
    at = size ? start + Number(size) + 1 : start;
    return type === "blob" && at <= output.length ? [{ path, bytes: output.subarray(start, at - 1) }] : [];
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
  /** The blob of each of `paths`. */
  ids: string[];
}

// Settings, the changelog, version files and tests all start from the files of the same commit.
let latest:
  | { key: string; listing: Promise<Listing>; contents: Map<string, Buffer | undefined>; size: number }
  | undefined;

export function listFiles(dir: string, commit: string): Promise<Listing> {
  const key = `${dir} ${commit}`;
  if (latest?.key === key) return latest.listing;
  const listing = git(dir, ["ls-tree", "-rz", "--full-tree", "--end-of-options", commit]).then((output) => {
    const found: Listing = { paths: [], links: new Set(), ids: [] };
    for (const row of output.split("\0")) {
      // As in "100644 blob ID\tPATH".
      if (!row.startsWith("blob", 7)) continue;
      const tab = row.indexOf("\t");
      const path = row.slice(tab + 1);
      found.paths.push(path);
      found.ids.push(row.slice(12, tab));
      if (row.startsWith("120000")) found.links.add(path);
    }
    return found;
  });
  // A name such as HEAD can move, and a commit that is missing now may be fetched later.
  if (/^[0-9a-f]{40,}$/.test(commit)) latest = { key, listing, contents: new Map(), size: 0 };
  listing.catch(() => (latest = undefined));
  return listing;
}

const MOST_PATHSPECS = 100;

/** The id of each file in `folders`, and perhaps of others, by path. Symbolic links are left out. */
export async function listBlobs(dir: string, commit: string, folders: string[]): Promise<Map<string, string>> {
  if (latest?.key === `${dir} ${commit}`) {
    const { paths, ids, links } = await latest.listing;
    const blobs = new Map(paths.map((path, place) => [path, ids[place] ?? ""]));
    for (const link of links) blobs.delete(link);
    return blobs;
  }
  const only = folders.includes("") || folders.length > MOST_PATHSPECS ? [] : folders;
  const output = await git(dir, ["--literal-pathspecs", "ls-tree", "-rz", "--full-tree", commit, "--", ...only]);
  const rows = output.matchAll(/(?:^|\0)100\d+ blob (\w+)\t([^\0]+)/g);
  return new Map(Array.from(rows, ([, id = "", path = ""]) => [path, id]));
}
