import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { messageOf, ReleaseError } from "../base/errors.ts";
import { git } from "../base/git.ts";
import { readFiles } from "../base/tree.ts";
import type { FileEdit } from "../record/proposal.ts";
import { applyEdit } from "./edit.ts";
import { mergeLines } from "./line-merge.ts";

type Content = Buffer | null;

/** Makes edits that were planned for `commit` in the working tree, all or none. Returns the paths that it changed. */
export async function writeEdits(dir: string, commit: string, edits: FileEdit[]): Promise<string[]> {
  const paths = edits.map((edit) => edit.path);
  const [root, originals] = await Promise.all([
    git(dir, ["rev-parse", "--show-toplevel"]),
    readFiles(dir, commit, paths),
  ]);
  const writes: { path: string; file: string; current: Content; next: Content }[] = [];
  const links: string[] = [];
  const top = realpathSync(root);
  for (const edit of edits) {
    const base = originals.find(({ path }) => path === edit.path)?.bytes ?? null;
    if (edit.action === "delete" && isLinkTo(resolve(top, edit.path), base)) {
      links.push(edit.path);
      continue;
    }
    const file = inside(top, edit.path);
    const current = existsSync(file) ? readFileSync(file) : null;
    const next = merge(edit.path, base, applyEdit(base, edit), current);
    if (!same(next, current)) writes.push({ path: edit.path, file, current, next });
  }
  for (const [i, { path, file, next }] of writes.entries()) {
    try {
      save(file, next);
    } catch (error) {
      for (const { file, current } of writes.slice(0, i + 1)) {
        if (!same(existsSync(file) ? readFileSync(file) : null, current)) save(file, current);
      }
      throw refusal(`${path} could not be written (${messageOf(error)})`, "Make it writable, then try again.");
    }
  }
  for (const link of links) unlinkSync(resolve(top, link));
  return [...writes.map(({ path }) => path), ...links];
}

function save(file: string, content: Content): void {
  if (content) mkdirSync(dirname(file), { recursive: true });
  if (content) writeFileSync(file, content);
  else rmSync(file);
}

/** Where `path` really is, with every link followed. */
function inside(root: string, path: string): string {
  const file = resolve(root, path);
  let known = file;
  while (!existsSync(known)) known = dirname(known);
  const rest = relative(known, file);
  const real = join(realpathSync(known), rest);
  const steps = relative(root, real).toLowerCase().split(sep);
  const dangling = rest !== "" && lstatSync(known).isDirectory() && isLink(join(known, rest.split(sep)[0] ?? ""));
  if (real.startsWith(root + sep) && !steps.includes(".git") && !dangling) return real;
  throw refusal(`${path} leads outside the repository's files`, "Replace the link with a file, then try again.");
}

const isLink = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Deleting a committed link removes the link, and not what it names. */
const isLinkTo = (file: string, target: Content): boolean =>
  isLink(file) && realpathSync(dirname(file)) === dirname(file) && readlinkSync(file) === target?.toString();

/** What the working file becomes when it takes the change from `base` to `edited`. */
function merge(path: string, base: Content, edited: Content, current: Content): Content {
  if (same(current, base)) return edited;
  if (same(current, edited)) return current;
  if (current) {
    // A checkout's line endings may differ from the commit's, and then every line would conflict.
    const crlf = current.includes("\r\n");
    const asCheckedOut = (bytes: Buffer): Buffer =>
      crlf === (base ?? edited)?.includes("\r\n")
        ? bytes
        : Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, crlf ? "\r\n" : "\n"), "latin1");
    const before = asCheckedOut(base ?? Buffer.alloc(0));
    if (!edited && before.equals(current)) return null;
    const merged = edited && mergeLines(before, asCheckedOut(edited), current);
    if (merged) return merged;
  }
  throw refusal(
    `${path} has changes in the working tree that conflict with the release's edit`,
    "Commit or discard those changes, and check out the commit being released, then try again.",
  );
}

const same = (a: Content, b: Content): boolean => (a && b ? a.equals(b) : a === b);

const refusal = (problem: string, fix: string): ReleaseError =>
  new ReleaseError("cannot_write", { problem: `${problem}, so no file was changed.`, fix });
