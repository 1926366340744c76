// Compares many commits and reads many files, with a fixed number of git processes.
import { posix } from "node:path";
import { git, gitFailed } from "../../../base/git.ts";
import { type Answer, describeObjects, readObjects } from "../../../base/objects.ts";
import { decodeLosslessly, isBinary } from "../../encoding.ts";

const LARGEST_FILE = 1 << 20;
// Screenshots can outnumber all other files that change.
const MEDIA = ["png", "jpg", "gif", "webp"].map((ending) => `:(top,exclude)*.${ending}`);
const HEADER_OR_ENTRY = /(\w+ \w+)\n|:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g;

export interface Blob {
  path: string;
  id: string;
}

/** The files of one tree that another does not have as they are, by path. `other` is what it has in their place. */
export type Difference = Map<string, Blob & { other: Blob | null }>;

export interface Comparison {
  commit: string;
  other: string;
  /** Empty for the whole tree. */
  folder: string;
}

const treesOf = ({ commit, other, folder }: Comparison): string[] => [`${commit}:${folder}`, `${other}:${folder}`];

/** Comparisons that are the same share one result. One with a commit or folder that does not exist has none. */
export async function compareTrees(
  dir: string,
  comparisons: Comparison[],
): Promise<(comparison: Comparison) => Difference | undefined> {
  const trees = whole(await readObjects(dir, comparisons.flatMap(treesOf)));
  const pairOf = (comparison: Comparison): string[] => treesOf(comparison).flatMap((name) => trees.get(name)?.id ?? []);
  const pairs = new Set(comparisons.map(pairOf).flatMap((pair) => (pair.length === 2 ? `${pair.join(" ")}\n` : [])));
  const output = await git(dir, ["diff-tree", "--stdin", "-r", "-z", "--no-renames", "--", ":/", ...MEDIA], {
    input: [...pairs].join(""),
  });
  const entries = new Map<string, RegExpMatchArray[]>();
  let current: RegExpMatchArray[] = [];
  for (const match of `${output}\n`.matchAll(HEADER_OR_ENTRY)) {
    if (match[1]) current = [];
    if (match[1]) entries.set(match[1], current);
    else current.push(match);
  }
  const differences = new Map<string, Difference | undefined>();
  return (comparison) => {
    const key = treesOf(comparison).join(" ");
    const found = differences.has(key) ? undefined : entries.get(pairOf(comparison).join(" "));
    if (found) differences.set(key, differenceOf(found, comparison.folder));
    return differences.get(key);
  };
}

function differenceOf(entries: RegExpMatchArray[], folder: string): Difference {
  const difference: Difference = new Map();
  const added = new Map<string, Blob | null>();
  for (const [, , mode = "", otherMode = "", id = "", otherId = "", relative = ""] of entries) {
    const path = folder ? `${folder}/${relative}` : relative;
    const other = otherMode.startsWith("100") ? { path, id: otherId } : null;
    if (mode.startsWith("100")) difference.set(path, { path, id, other });
    else added.set(posix.basename(path), added.has(posix.basename(path)) ? null : other);
  }
  // A file has moved when it is the only one of its name to go, and only one came. Git's own search reads them all.
  const gone = [...difference.values()].filter(({ other }) => !other);
  const names = new Set<string>();
  for (const { path } of gone) {
    if (names.has(posix.basename(path))) added.delete(posix.basename(path));
    names.add(posix.basename(path));
  }
  for (const file of gone) file.other = added.get(posix.basename(file.path)) ?? null;
  return difference;
}

/** The text of each blob, by id. One that is large, binary or missing from the clone is left out. */
export async function readTexts(dir: string, ids: string[]): Promise<Map<string, string>> {
  const sizes = whole(await describeObjects(dir, ids));
  const small = ids.filter((id) => (sizes.get(id)?.size ?? Infinity) <= LARGEST_FILE);
  const texts = new Map<string, string>();
  for (const [id, { bytes }] of whole(await readObjects(dir, small)))
    if (!isBinary(bytes)) texts.set(id, decodeLosslessly(bytes).text);
  return texts;
}

function whole({ objects, failure }: Answer): Answer["objects"] {
  if (failure) throw gitFailed("cat-file", failure);
  return objects;
}
