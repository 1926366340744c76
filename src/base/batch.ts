import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import { readFiles } from "./tree.ts";

/** Packages are surveyed side by side, and a thousand of them must not start git at the same time. */
export const inTurn = pLimit(8);

const waiting = new Map<string, { paths: Set<string>; files: Promise<Map<string, Buffer>> }>();

/** A file of a commit, or null. Reads that are asked for at about the same time are sent together. */
export async function readSoon(dir: string, commit: string, path: string): Promise<Buffer | null> {
  const key = `${dir} ${commit}`;
  let batch = waiting.get(key);
  if (!batch) {
    const paths = new Set<string>();
    const read = async (): Promise<Map<string, Buffer>> => {
      waiting.delete(key);
      return new Map((await readFiles(dir, commit, [...paths])).map((file) => [file.path, file.bytes]));
    };
    batch = { paths, files: setImmediate().then(() => inTurn(read)) };
    waiting.set(key, batch);
  }
  batch.paths.add(path);
  return (await batch.files).get(path) ?? null;
}
