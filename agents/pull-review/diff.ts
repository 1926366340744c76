// The diff as the model reads it: every line has the number by which it is cited.

import { clip } from "../../src/base/text.ts";
import { backstageOf } from "../../src/history/paths.ts";
import type { FileDiff } from "../../src/history/pull-diff.ts";

const LONGEST_LINE = 400;
const MOST_CHARACTERS = 80_000;
const MOST_LISTED = 200;

const headingOf = ({ paths, status }: FileDiff): string =>
  `=== ${paths.head} (${status === "renamed" ? `renamed from ${paths.base}` : status})`;

export function showFile(file: FileDiff): string {
  const hunks = file.hunks.map((lines) =>
    lines.map(({ mark, number, text }) => `${mark}${number}| ${clip(text, LONGEST_LINE)}`).join("\n"),
  );
  return `${headingOf(file)}\n${hunks.join("\n…\n") || "No lines to show: it is binary, huge, or has the same ones."}`;
}

const roleOf = ({ paths }: FileDiff): string | null => backstageOf([paths.head]);

/** The product's files first, for as long as they fit. The others are named, as lock files always are. */
export function showDiff(files: FileDiff[]): { text: string; unshown: number } {
  const shown: string[] = [];
  const left: FileDiff[] = [];
  let room = MOST_CHARACTERS;
  for (const file of files.toSorted((a, b) => Number(!!roleOf(a)) - Number(!!roleOf(b)))) {
    const text = roleOf(file) === "dependencies" ? null : showFile(file);
    if (text === null || text.length > room) left.push(file);
    else {
      shown.push(text);
      room -= text.length;
    }
  }
  const named = left.slice(0, MOST_LISTED).map(headingOf).join("\n");
  const rest = left.length > 0 ? [`[… ${left.length} more changed files, which read_diff gives …]\n${named}`] : [];
  return {
    text: [...shown, ...rest].join("\n\n"),
    unshown: left.filter((file) => roleOf(file) !== "dependencies").length,
  };
}
