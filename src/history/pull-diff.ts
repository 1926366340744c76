// What a pull request changes in all, whatever its commits did on the way.

import { parsePatch } from "diff";
import { ReleaseError } from "../base/errors.ts";
import { git, tryGit } from "../base/git.ts";
import { PLAIN_DIFF } from "./commits.ts";

/** `base` is where the head left the base branch. */
export type Ends = Record<"base" | "head", string>;

export interface DiffLine {
  mark: string;
  /** Counted in the base for a removed line, and otherwise in the head. */
  number: number;
  text: string;
}

export interface FileDiff {
  /** They are the same unless the file is renamed. */
  paths: Ends;
  status: "added" | "deleted" | "renamed" | "changed";
  /** None for a file that is binary or huge, or whose lines stay the same. */
  hunks: DiffLine[][];
}

// Git treats a file above the threshold as binary, which keeps generated files out of memory.
const DIFF = ["-c", "core.bigFileThreshold=1m", "diff-tree", "-r", ...PLAIN_DIFF];

export async function findEnds(dir: string, baseTip: string, head: string): Promise<Ends> {
  const base = (await tryGit(dir, ["merge-base", baseTip, head])).stdout.toString().trim();
  if (base) return { base, head };
  throw new ReleaseError("unrelated_pull", {
    problem: "The pull request shares no history with its base branch.",
    fix: "Rebase it on that branch.",
  });
}

/** `filter` is git's, such as `d` for all but deletions. */
export const changedPaths = async (dir: string, { base, head }: Ends, filter = "ADMT"): Promise<string[]> =>
  (await git(dir, [...DIFF, "-z", "--name-only", `--diff-filter=${filter}`, base, head])).split("\0").filter(Boolean);

/** As a unified diff, of all files or of one file or folder. */
export const diffBetween = (dir: string, { base, head }: Ends, path = ""): Promise<string> =>
  git(dir, [...DIFF, "-M", "-p", base, head, "--", `:(top,literal)${path}`]);

export async function readFileDiffs(dir: string, ends: Ends): Promise<FileDiff[]> {
  const diff = await diffBetween(dir, ends);
  return (diff ? parsePatch(`${diff}\n`) : []).map(({ oldFileName, newFileName, hunks, ...is }) => {
    const [before, after] = [oldFileName, newFileName].map((name) => /^[ab]\/(.*)/s.exec(name ?? "")?.[1]);
    return {
      paths: { base: before ?? after ?? "", head: after ?? before ?? "" },
      status: is.isCreate ? "added" : is.isDelete ? "deleted" : is.isRename ? "renamed" : "changed",
      hunks: hunks.map(({ oldStart, newStart, lines }) => numbered(lines, oldStart, newStart)),
    };
  });
}

function numbered(lines: string[], inBase: number, inHead: number): DiffLine[] {
  return lines.flatMap((line) => {
    const mark = line.charAt(0);
    // "\ No newline at end of file" is no line of it.
    if (mark === "\\") return [];
    const number = mark === "-" ? inBase : inHead;
    if (mark !== "+") inBase++;
    if (mark !== "-") inHead++;
    return { mark, number, text: line.slice(1).replace(/^\uFEFF|\r$/g, "") };
  });
}
