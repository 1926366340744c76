import { isUtf8 } from "node:buffer";
import { ReleaseError } from "../base/errors.ts";
import type { FileEdit, Splice } from "../record/proposal.ts";
import { diffLines, formatHunks } from "./line-diff.ts";

const NOTHING = Buffer.alloc(0);

/** The file after the edit; null when it is deleted. `original` is the file in the commit that the edit was made for. */
export function applyEdit(original: Buffer | null, edit: FileEdit): Buffer | null {
  if ((original === null) !== (edit.action === "create")) throw misfit(edit.path);
  return edit.action === "delete" ? null : applySplices(edit.path, original ?? NOTHING, edit.splices);
}

/** The edit that turns one file into another, once it is proved to do so and to be undoable. Null is no file. */
export function editFromContents(path: string, before: Buffer | null, after: Buffer | null): FileEdit {
  const runs = diffLines(before, after);
  const [from, to] = [before ? `a/${path}` : "/dev/null", after ? `b/${path}` : "/dev/null"];
  const binary = before?.includes(0) || after?.includes(0);
  const diff = binary ? `Binary files ${from} and ${to} differ\n` : `--- ${from}\n+++ ${to}\n${formatHunks(runs)}`;
  if (!after) return { path, action: "delete", splices: [], diff };

  const splices = splicesOf(runs.map(({ kept, removed, added }) => [kept, removed, added]));
  const undo = splicesOf(runs.map(({ kept, removed, added }) => [kept, added, removed]));
  const result = applySplices(path, before ?? NOTHING, splices);
  if (!result.equals(after) || !applySplices(path, result, undo).equals(before ?? NOTHING)) throw misfit(path);
  return { path, action: before ? "change" : "create", splices, diff };
}

function splicesOf(runs: [kept: string[], removed: string[], added: string[]][]): Splice[] {
  const size = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length, 0);
  let end = 0;
  return runs.flatMap(([kept, removed, added]): Splice[] => {
    const [at, remove, bytes] = [end + size(kept), size(removed), Buffer.from(added.join(""), "latin1")];
    end = at + remove;
    if (remove + bytes.length === 0) return [];
    // PostgreSQL cannot keep a NUL in JSON text.
    if (isUtf8(bytes) && !bytes.includes(0)) return [{ at, remove, insert: bytes.toString() }];
    return [{ at, remove, insert: bytes.toString("base64"), encoding: "base64" }];
  });
}

function applySplices(path: string, original: Buffer, splices: Splice[]): Buffer {
  const parts: Buffer[] = [];
  let done = 0;
  for (const { at, remove, insert, encoding } of splices) {
    if (at < done || at + remove > original.length) throw misfit(path);
    parts.push(original.subarray(done, at), Buffer.from(insert, encoding));
    done = at + remove;
  }
  return Buffer.concat([...parts, original.subarray(done)]);
}

export const misfit = (path: string): ReleaseError =>
  new ReleaseError("edit_misfit", {
    problem: `The planned edit does not fit ${path}, so it was not made.`,
    fix: "Prepare the release again, and report it if it happens twice.",
  });
