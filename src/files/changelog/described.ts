import { git } from "../../base/git.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Change } from "../../record/release.ts";
import { BULLET } from "./outline.ts";

const NUMBERED =
  /(?:(?<![\w&])[#!]|\b(?:gh|pr)[-# ]+|\/(?:pull|merge_requests)\/|:(?:pr|pull|issue|gh):`|\{(?:pr|issue)\}`)(\d+)\b/gi;
// Enough of a line's words to know it again after someone has reworded it.
const ALIKE = 0.6;

/** The ids of the changes that `written` covers: it cites them or repeats their titles, or their own commits added to it. */
export async function describedIn(
  written: string[],
  dir: string,
  path: string,
  release: PackageRelease,
): Promise<string[]> {
  if (written.length === 0) return [];
  const text = written.join("\n");
  // A link into another repository cites that repository's numbers.
  const local = text.replace(/(\[[^\]]*\]\()?https?:\/\/[^\s)]+/g, (link) =>
    !release.webUrl || link.toLowerCase().includes(`${release.webUrl.toLowerCase()}/`) ? link : "",
  );
  const numbers = new Set(Array.from(local.matchAll(NUMBERED), ([, number]) => Number(number)));
  const hashes = text.match(/\b[0-9a-f]{7,40}\b/g) ?? [];
  const authors = await commitsThatWrote(text, dir, path, release);
  // An entry that cites something has said whose it is.
  const uncited = written.filter((entry) => !entry.match(NUMBERED)).map(wordsOf);
  const isRepeated = (title: string[]): boolean => uncited.some((entry) => repeats(entry, title));
  const isDescribed = ({ pr, commits, title }: Change): boolean =>
    isRepeated(wordsOf(title)) ||
    (pr !== null && numbers.has(pr)) ||
    commits.some((sha) => authors.has(sha) || hashes.some((hash) => sha.startsWith(hash)));
  return release.changes.filter(isDescribed).map(({ id }) => id);
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** Strict, because a change that is wrongly taken for described goes missing. A short title must be the whole entry. */
const repeats = (entry: string[], title: string[]): boolean =>
  entry.length <= (title.length < 3 ? title.length : 2 * title.length) &&
  entry.some((_, at) => title.every((word, offset) => entry[at + offset] === word));

/** Not `git blame`: a commit that only mends or moves someone else's entry has not described itself. */
async function commitsThatWrote(
  text: string,
  dir: string,
  path: string,
  release: PackageRelease,
): Promise<Set<string>> {
  const range = release.previous ? `${release.previous.commit}..${release.commit}` : release.commit;
  const options = ["--no-merges", "--full-history", "-p", "-U0", "--no-ext-diff", "--no-textconv", "--format=%x00%H"];
  const log = await git(dir, ["log", ...options, range, "--", `:(top,literal)${path}`]);
  const entriesIn = (lines: string[]): Set<string>[] =>
    lines.filter((line) => BULLET.test(line)).map((line) => new Set(wordsOf(line)));
  const isAlike = (words: Set<string>, other: Set<string>): boolean =>
    [...words].filter((word) => other.has(word)).length >= ALIKE * Math.max(words.size, other.size / 2, 1);
  const present = entriesIn(text.split("\n"));
  const patches = log.split("\0").filter((patch) => {
    const [added = [], removed = []] = [/(?<=^\+).*/gm, /(?<=^-).*/gm].map((side) =>
      entriesIn(patch.match(side) ?? []),
    );
    const fresh =
      added.length > removed.length ? added : added.filter((words) => !removed.some((old) => isAlike(words, old)));
    return fresh.some((words) => present.some((entry) => isAlike(words, entry)));
  });
  return new Set(patches.map((patch) => patch.slice(0, patch.indexOf("\n"))));
}
