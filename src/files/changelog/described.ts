// Which changes the maintainers' entries speak of.

import { inTurn } from "../../base/batch.ts";
import { git } from "../../base/git.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Change } from "../../record/release.ts";
import { BULLET } from "./outline.ts";

const NUMBERED =
  /(?:(?<![\w&])[#!]|\b(?:gh|pr)[-# ]+|\/(?:pull|merge_requests)\/|:(?:pr|pull|issue|gh):`|\{(?:pr|issue)\}`)(\d+)\b/gi;
const LINKS_A_CHANGE = /\/(?:commits?\/[0-9a-f]{7}|(?:pull|merge_requests)\/\d)/;
// Enough of a line's words to know it again after someone has reworded it.
const ALIKE = 0.6;

interface Described {
  /** The changes that surely have an entry: one cites them or repeats their titles, or their own commits added it. */
  described: string[];
  /** For each entry, the changes that it most likely speaks of. */
  subjects: string[][];
}

export async function describedIn(
  entries: string[],
  dir: string,
  path: string,
  release: PackageRelease,
): Promise<Described> {
  if (entries.length === 0 || release.changes.length === 0) return { described: [], subjects: [] };
  const additions = await inTurn(entriesByCommit, dir, path, release);
  const changes = release.changes.map((change) => ({
    ...change,
    words: wordsOf(change.title),
    added: change.commits.flatMap((sha) => additions.get(sha) ?? []),
  }));
  const sure = new Set<string>();
  const subjects = entries.map((entry) => {
    const [words, lines] = [wordsOf(entry), bulletsIn(entry.split("\n"))];
    const numbers = numbersIn(entry, release.webUrl);
    const hashes = entry.match(/\b[0-9a-f]{7,40}\b/g) ?? [];
    const isCited = ({ pr, commits }: Change): boolean =>
      (pr !== null && numbers.includes(pr)) || commits.some((sha) => hashes.some((hash) => sha.startsWith(hash)));
    // An entry that cites something has said whose it is.
    const citesNothing = !entry.match(NUMBERED);
    const named = changes.filter((change) => isCited(change) || (citesNothing && repeats(words, change.words)));
    const writers = changes.filter(({ added }) => added.some((own) => lines.some((line) => isAlike(own, line))));
    for (const { id } of [...named, ...writers]) sure.add(id);
    // A number alone may be an issue's, but a link to a commit or a pull request says that the entry is another's.
    const mayBe = ({ skipped, pr }: Change): boolean => !skipped && (pr === null || !LINKS_A_CHANGE.test(entry));
    // A commit that only writes up the release is not what its entries are about.
    const guesses = [
      () => named,
      () =>
        likeliest(
          writers.filter(({ skipped }) => !skipped),
          lines,
        ),
      () => changes.filter(({ title }) => numbersIn(title, null).some((number) => numbers.includes(number))),
      () => changes.filter((change) => mayBe(change) && resembles(words, change.words)).slice(0, 1),
      () => writers.filter(({ added }) => added.length === 1),
    ];
    return (guesses.find((guess) => guess().length > 0)?.() ?? []).map(({ id }) => id);
  });
  return { described: changes.map(({ id }) => id).filter((id) => sure.has(id)), subjects };
}

/** Neighbouring entries may be worded much alike, so the commit that wrote this very line comes first. */
function likeliest<T extends { added: Set<string>[] }>(writers: T[], lines: Set<string>[]): T[] {
  const isSame = (a: Set<string>, b: Set<string>): boolean => a.size === b.size && [...a].every((word) => b.has(word));
  const exact = writers.filter(({ added }) => added.some((own) => lines.some((line) => isSame(own, line))));
  return exact.length > 0 ? exact : writers;
}

function numbersIn(text: string, webUrl: string | null): number[] {
  // A link into another repository cites that repository's numbers.
  const local = text.replace(/(\[[^[\]]*\]\()?https?:\/\/[^\s)]+/g, (link) =>
    !webUrl || link.toLowerCase().includes(`${webUrl.toLowerCase()}/`) ? link : "",
  );
  return Array.from(local.matchAll(NUMBERED), ([, number]) => Number(number));
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** Strict, because a change that is wrongly taken for described goes missing. A short title must be the whole entry. */
const repeats = (entry: string[], title: string[]): boolean =>
  entry.length <= (title.length < 3 ? title.length : 2 * title.length) &&
  entry.some((_, at) => title.every((word, offset) => entry[at + offset] === word));

/** Three in four of the title's words are in the entry, though perhaps in another tense. */
function resembles(entry: string[], title: string[]): boolean {
  const telling = title.filter((word) => word.length > 2);
  const shared = telling.filter((word) => entry.some((other) => other.startsWith(word.slice(0, 5))));
  return shared.length >= Math.max(3, 0.75 * telling.length);
}

const bulletsIn = (lines: string[]): Set<string>[] =>
  lines.filter((line) => BULLET.test(line)).map((line) => new Set(wordsOf(line.replace(/https?:[^\s)]+/g, ""))));

const isAlike = (words: Set<string>, other: Set<string>): boolean =>
  [...words].filter((word) => other.has(word)).length >= ALIKE * Math.max(words.size, other.size / 2, 1);

/** The words of the entries that each commit added. Not `git blame`: to mend or move an entry is not to write one. */
async function entriesByCommit(
  dir: string,
  path: string,
  { previous, commit }: PackageRelease,
): Promise<Map<string, Set<string>[]>> {
  const range = previous ? `${previous.commit}..${commit}` : commit;
  const options = ["--no-merges", "--full-history", "-p", "-U0", "--no-ext-diff", "--no-textconv", "--format=%x00%H"];
  const log = await git(dir, ["log", ...options, range, "--", `:(top,literal)${path}`]);
  return new Map(
    log.split("\0").map((patch) => {
      const [added = [], removed = []] = [/(?<=^\+).*/gm, /(?<=^-).*/gm].map((side) =>
        bulletsIn(patch.match(side) ?? []),
      );
      const fresh =
        added.length > removed.length ? added : added.filter((words) => !removed.some((old) => isAlike(words, old)));
      return [patch.slice(0, patch.indexOf("\n")), fresh];
    }),
  );
}
