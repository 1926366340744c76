// A change's added and removed lines: what to show of them in little room, and what is left of them in the release.

import { clip } from "../../src/base/text.ts";
import { readFiles } from "../../src/base/tree.ts";
import { backstageOf, isChangelog } from "../../src/history/paths.ts";

export type File = [path: string, ...lines: string[]];

// Characters.
const ROOM = { line: 200, leastForFile: 200 };
// Of a larger change, the first files say enough.
const MOST_FILES = 30;

const isProduct = ([path]: File): boolean => !backstageOf([path]);
const rankOf = (file: File): number => (isProduct(file) ? 0 : isChangelog(file[0]) ? 1 : 2);
const squeezed = (text: string): string => text.replace(/\s+/g, " ");

/** The product's files first, and then the changelog. */
export function filesIn(changedLines: string): File[] {
  const files: File[] = [];
  for (const line of changedLines.split("\n")) {
    if (/^[^-+]/.test(line)) files.push([line]);
    else if (/[\p{L}\d]/u.test(line)) files.at(-1)?.push(squeezed(line));
  }
  return files.sort((a, b) => rankOf(a) - rankOf(b));
}

export function diffIn(files: File[], room: number): string[] {
  const shown: string[] = [];
  let left = room;
  for (const [at, file] of files.entries()) {
    const [path, ...lines] = file;
    if (left < ROOM.leastForFile / 2) break;
    if (lines.length === 0) continue;
    const sharing = Math.max(files.slice(at, at + 4).filter(isProduct).length, 1);
    const text = [`${path}:`, ...lines.map((line) => clip(line, ROOM.line))].join("\n");
    const part = clip(text, Math.max(Math.floor(left / sharing), ROOM.leastForFile));
    shown.push(part);
    left -= part.length;
  }
  return shown;
}

/** The lines that a change added to the product, and those of them that later changes rewrote or took back. */
export interface Fate {
  added: number;
  gone: string[];
}

/** By the keys of `diffs`, which holds each change's lines. */
export async function fatesAt(dir: string, commit: string, diffs: Map<string, string>): Promise<Map<string, Fate>> {
  const changes = [...diffs].map(([id, lines]) => ({ id, own: filesIn(lines).filter(isProduct).slice(0, MOST_FILES) }));
  const files = await readFiles(dir, commit, [...new Set(changes.flatMap(({ own }) => own.map(([path]) => path)))]);
  const linesIn = (bytes: Buffer): string[] => bytes.toString().split("\n");
  const now = new Map(
    files.map(({ path, bytes }) => [path, new Set(linesIn(bytes).map((line) => squeezed(line).trim()))]),
  );
  const fateOf = (own: File[]): Fate => {
    const added = own.flatMap(([path, ...lines]) =>
      lines.filter((line) => line.startsWith("+")).map((line) => ({ path, line: line.slice(1).trim() })),
    );
    return { added: added.length, gone: added.flatMap(({ path, line }) => (now.get(path)?.has(line) ? [] : line)) };
  };
  return new Map(changes.map(({ id, own }) => [id, fateOf(own)]));
}
