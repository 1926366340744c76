import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { suspects, tryGit } from "../base/git.ts";

// A loose object, a pack or its index. Git's unfinished files are named otherwise.
const OBJECT_FILE = /^([0-9a-f]{2}.[0-9a-f]+|pack.pack-\w+\.(pack|idx))$/;

/** Whether a mirror has lost part of what it stored. Reading all of it is slow, so that needs a sign of damage. */
export async function isDamaged(dir: string, signal: AbortSignal): Promise<boolean> {
  if (await hasEmptyObjects(join(dir, "objects"))) return true;
  if (!suspects.has(dir) || !existsSync(dir)) return false;
  const { exitCode } = await tryGit(dir, ["--git-dir=.", "fsck", "--no-dangling", "--no-progress"], { signal });
  suspects.delete(dir);
  return exitCode !== 0;
}

/** A power cut leaves these, and a fetch may pass them by. */
async function hasEmptyObjects(objects: string): Promise<boolean> {
  const names = await readdir(objects, { recursive: true }).catch(() => []);
  const files = names.filter((name) => OBJECT_FILE.test(name));
  const found = await Promise.all(files.map((name) => stat(join(objects, name)).catch(() => null)));
  return found.some((file) => file?.size === 0);
}

/** It is moved away first, because a half-deleted mirror would pass for a sound one. */
export async function discard(dir: string): Promise<void> {
  const away = `${dir}.${randomUUID()}`;
  await rename(dir, away);
  await rm(away, { recursive: true, force: true, maxRetries: 3 });
}
