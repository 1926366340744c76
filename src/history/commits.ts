import { ReleaseError } from "../base/errors.ts";
import { git, tryGit } from "../base/git.ts";
import { type Message, readMessage } from "./message.ts";

export interface Commit extends Message {
  sha: string;
  tree: string;
  parents: string[];
  name: string;
  email: string;
  /** The author's date, which a cherry-pick keeps. */
  written: string;
  committerEmail: string;
  /** Empty for a merge. */
  paths: string[];
}

interface Sides {
  ours: Commit[];
  theirs: Commit[];
}

const COMMIT_LIMIT = 250_000;
/** The end of one commit, and the start of one of ours. */
const NEXT_COMMIT = "\0\0>\0";

/** Options under which a diff reads the same whatever the user has configured. */
export const PLAIN_DIFF = [
  "--root",
  "--no-renames",
  "--no-relative",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=none",
  "-O/dev/null",
];

/** In one pass, the commits that only `end` has and those that only `start` has, each newest first. */
export const readCommits = (dir: string, start: string | null, end: string): Promise<Sides> =>
  readLog(dir, start ? ["--left-right", `${start}...${end}`] : [end]);

type Start = { commit: string };

const started = new WeakMap<Start, Promise<Sides>>();

/** As `readCommits`, but once for each `start`, so that it can be begun before the release's packages are known. */
export function readSince(dir: string, start: Start, end: string): Promise<Sides> {
  const reading = started.get(start) ?? readCommits(dir, start.commit, end);
  started.set(start, reading);
  reading.catch(() => {});
  return reading;
}

/** All that any of `tips` has and not all of them have, or with `whole` all that they have. No commit precedes a child. */
export async function readBetween(dir: string, tips: string[], whole: boolean): Promise<Commit[]> {
  const base = whole ? "" : (await tryGit(dir, ["merge-base", "--octopus", ...tips])).stdout.toString().trim();
  return (await readLog(dir, ["--topo-order", ...tips, ...(base ? [`^${base}`] : [])])).ours;
}

/** The latest commits that `tip` has. */
export const readLatest = async (dir: string, tip: string, count: number): Promise<Commit[]> =>
  (await readLog(dir, [`--max-count=${count}`, tip])).ours;

export const readOnly = async (dir: string, shas: string[]): Promise<Commit[]> =>
  shas.length > 0 ? (await readLog(dir, ["--no-walk=unsorted", "--stdin"], `${shas.join("\n")}\n`)).ours : [];

async function readLog(dir: string, range: string[], input?: string): Promise<Sides> {
  // No message or path can hold a NUL, and no path is empty: an empty field therefore starts a commit.
  const format = "--format=%x00%m%x00%H %T %P%x00%an%x00%ae%x00%at%x00%ce%x00%B";
  const options = ["-z", format, "--name-only", "--no-notes", `--max-count=${COMMIT_LIMIT + 1}`];
  const sides: Sides = { ours: [], theirs: [] };
  // Commits are read while git is still finding the next ones.
  let waiting: Buffer[] = [];
  const onOutput = (chunk: Buffer): void => {
    const cut = chunk.lastIndexOf(NEXT_COMMIT) + 1;
    if (cut > 0) addCommits(sides, Buffer.concat([...waiting, chunk.subarray(0, cut)]).toString());
    if (cut > 0) waiting = [];
    waiting.push(chunk.subarray(cut));
  };
  await git(dir, ["log", ...options, ...PLAIN_DIFF, ...range, "--"], { input, onOutput });
  addCommits(sides, Buffer.concat(waiting).toString());
  if (sides.ours.length + sides.theirs.length > COMMIT_LIMIT) {
    throw new ReleaseError("too_many_commits", {
      problem: `This release has more than ${COMMIT_LIMIT.toLocaleString("en")} commits.`,
      fix: "Start it later with --from.",
    });
  }
  return sides;
}

function addCommits(sides: Sides, log: string): void {
  const fields = log.split("\0");
  let at = 1;
  const next = (): string => fields[at++] ?? "";
  while (at < fields.length - 1) {
    const side = next() === "<" ? sides.theirs : sides.ours;
    const ids = next().trim().split(" ");
    const [name, email, written, committerEmail] = [next(), next(), next(), next()];
    const message = readMessage(next());
    const paths: string[] = [];
    for (let path = next().slice(1); path; path = next()) paths.push(path);
    const [sha = "", tree = ""] = ids;
    side.push(
      Object.assign(message, { sha, tree, parents: ids.slice(2), name, email, written, committerEmail, paths }),
    );
  }
}

/** What was released from a side branch that has since been merged back, and so is no longer `start`'s alone. */
export async function readMergedBack(
  dir: string,
  start: string,
  end: string,
  { ours, theirs }: Sides,
): Promise<Commit[]> {
  const firstParents = new Map<string, string | undefined>();
  for (const { sha, parents } of ours) firstParents.set(sha, parents[0]);
  let fork: string | undefined = end;
  while (fork && firstParents.has(fork)) fork = firstParents.get(fork);
  if (!fork || fork === start || fork === end || theirs.some(({ parents }) => parents.includes(fork))) return theirs;
  return (await readCommits(dir, fork, start)).ours;
}
