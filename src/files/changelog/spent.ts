// Unreleased entries that a hotfix has released from another branch.

import { git } from "../../base/git.ts";
import { PLAIN_DIFF } from "../../history/commits.ts";
import { isShipped } from "../../history/insight.ts";
import { say } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { type Block, BULLET } from "./outline.ts";
import type { Reading } from "./reading.ts";
import { isEntry } from "./sections.ts";

/** Only an entry that is still as a shipped change wrote it goes: any other may say something new. */
export async function withoutSpent(dir: string, { changes }: PackageRelease, reading: Reading): Promise<Reading> {
  const { pending, outline, warnings } = reading;
  const shipped = changes.filter(isShipped);
  if (!pending?.move.some(isEntry) || shipped.length === 0) return reading;
  const commits = shipped.flatMap((change) => change.commits);
  const added = await linesAdded(dir, commits, outline.path);
  const writerOf = (block: Block): string | undefined => {
    const lines = outline.lines.slice(block.start, block.end).filter((line) => line.trim());
    return shipped.find((change) => lines.every((line) => change.commits.some((sha) => added.get(sha)?.has(line))))?.id;
  };
  const spent = new Map(pending.move.filter(isEntry).map((block) => [block, writerOf(block)]));
  const ids = [...new Set(spent.values())].filter((id) => id !== undefined);
  if (ids.length === 0) return reading;

  const move = withoutBareHeadings(pending.move.filter((block) => !spent.get(block)));
  const gone = pending.move.filter((block) => !move.includes(block) && !pending.stay.includes(block));
  return {
    ...reading,
    pending: { ...pending, move, dropped: [...pending.dropped, ...gone] },
    written: move,
    warnings: [...warnings, say("hotfix.spent", { changes: ids })],
  };
}

function withoutBareHeadings(blocks: Block[]): Block[] {
  const kept: Block[] = [];
  for (const block of blocks.toReversed()) {
    const next = kept.findLast(({ kind }) => kind !== "definition");
    const isBare = block.kind === "heading" && (!next || (next.kind === "heading" && next.level <= block.level));
    if (!isBare) kept.push(block);
  }
  return kept.reverse();
}

/** By commit. Merges show no diff here, and to reword an entry is not to write one. */
async function linesAdded(dir: string, commits: string[], path: string): Promise<Map<string, Set<string>>> {
  const options = ["--stdin", "-p", "-U0", "--format=%x00%H", ...PLAIN_DIFF];
  const log = await git(dir, ["diff-tree", ...options, "--", `:(top,literal)${path}`], {
    input: `${commits.join("\n")}\n`,
  });
  return new Map(
    log.split("\0").map((patch) => {
      const hunks = patch.split(/^@@.*/m).slice(1);
      const fresh = hunks.filter((hunk) => !hunk.match(/(?<=^-).*/gm)?.some((line) => BULLET.test(line)));
      return [patch.slice(0, patch.indexOf("\n")), new Set(fresh.join("\n").match(/(?<=^\+).*/gm))];
    }),
  );
}
