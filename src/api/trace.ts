// Which change broke a name, found by bisecting the API along first parents.
import { inTurn } from "../base/batch.ts";
import { git, tryGit } from "../base/git.ts";
import { remembering } from "../base/remember.ts";
import { PLAIN_DIFF } from "../history/commits.ts";
import { wordsOf } from "./difference.ts";

export interface Break {
  /** Null where the API cannot be seen. */
  isAt(commit: string): Promise<boolean | null>;
  /** A commit that undid it would have added a line with one of these. */
  words: string[];
}

export interface Span {
  dir: string;
  folder: string;
  from: string;
  to: string;
  /** Whether a file can change the API. */
  matters(path: string): boolean;
  /** The id of each commit's change. */
  changes: Map<string, string>;
}

interface Step {
  commit: string;
  parents: string[];
}

// For each break, so that a name as common as `get` does not have every commit read.
const MOST_SUSPECTS = 12;

/** Gives a function that finds a break's change. All breaks are halved at the same commits, and so share the work. */
export function tracer(span: Span): (broken: Break) => Promise<string | null> {
  const lineOf = remembering((range) => readLine(span, range));
  const addedIn = remembering((range) => readAddedWords(span, range));

  /** The last commit of a range at which a name went from whole to broken. */
  async function lastToBreak(broken: Break, range: string): Promise<Step | undefined> {
    const line = await lineOf(range);
    const base = line[0]?.parents[0];
    const found = base && (await broken.isAt(base)) === false ? await bisect(broken, line) : undefined;
    // It may have come back since, or have come only with the merge of the earlier release's branch.
    const later = line.slice(found ? line.indexOf(found) + 1 : 0, -1);
    const added = later.length > 0 ? await addedIn(range) : undefined;
    const suspects = later.filter(({ commit }) => broken.words.some((word) => added?.get(commit)?.has(word)));
    for (const step of suspects.slice(-MOST_SUSPECTS).reverse()) {
      if ((await broken.isAt(step.commit)) === false) return bisect(broken, line.slice(line.indexOf(step) + 1));
    }
    return found;
  }

  async function changeIn(broken: Break, range: string): Promise<string | null> {
    const step = await lastToBreak(broken, range);
    if (!step) return null;
    const own = span.changes.get(step.commit) ?? null;
    const [trunk, ...branches] = step.parents;
    for (const tip of branches) {
      const branch = `${tip} ^${trunk}`;
      const isSeveral = (await lineOf(branch)).some(({ commit }) => span.changes.get(commit) !== own);
      const inner = isSeveral && (await broken.isAt(tip)) && (await changeIn(broken, branch));
      if (inner) return inner;
    }
    return own;
  }
  return (broken) => changeIn(broken, span.to);
}

/** The first broken one of steps that start whole and end broken. Those that cannot be seen are passed over. */
async function bisect(broken: Break, steps: Step[]): Promise<Step | undefined> {
  if (steps.length <= 1) return steps[0];
  const middle = (steps.length - 1) >> 1;
  const state = await broken.isAt(steps[middle]?.commit ?? "");
  if (state === null) return bisect(broken, steps.toSpliced(middle, 1));
  return bisect(broken, state ? steps.slice(0, middle + 1) : steps.slice(middle + 1));
}

const logOf = ({ from, folder }: Span, range: string, options: string[]): string[] => [
  ...["log", "--first-parent", "--no-notes", "--no-follow", ...PLAIN_DIFF, ...options, ...range.split(" "), `^${from}`],
  ...["--", ...(folder ? [`:(top,literal)${folder}`] : [])],
];

/** The commits of a range's first parents that could change the API, oldest first. */
async function readLine(span: Span, range: string): Promise<Step[]> {
  const output = await inTurn(() => git(span.dir, logOf(span, range, ["--name-only", "--format=%x00%H %P"])));
  return output
    .split("\0")
    .reverse()
    .flatMap((entry) => {
      const [head = "", ...paths] = entry.split("\n");
      const [commit = "", ...parents] = head.trim().split(" ");
      return paths.some(span.matters) ? { commit, parents } : [];
    });
}

/** The words in the lines that each commit adds. In a partial clone they may be of only some. */
async function readAddedWords(span: Span, range: string): Promise<Map<string, Set<string>>> {
  const options = ["--patch", "--unified=0", "--no-prefix", "--format=%x00%H"];
  const { stdout } = await inTurn(() => tryGit(span.dir, logOf(span, range, options)));
  const wordsIn = (entry: string): string[] =>
    entry
      .split("\n+++ ")
      .filter((file) => span.matters(file.slice(0, file.indexOf("\n")).trimEnd()))
      .flatMap((file) => file.match(/^\+.*/gm) ?? [])
      .flatMap(wordsOf);
  const entries = stdout.toString().split("\0");
  return new Map(entries.map((entry) => [entry.slice(0, entry.indexOf("\n")), new Set(wordsIn(entry))]));
}
