// A package's files at any commit, read and parsed once for each version of a file.
import { setImmediate } from "node:timers/promises";
import { inTurn, readSoon } from "../base/batch.ts";
import { decodeText } from "../base/decode.ts";
import { ReleaseError } from "../base/errors.ts";
import { type Answer, readObjects } from "../base/objects.ts";
import type { Tree } from "./types.ts";

/** The id of each file's content, by path. */
export type Blobs = Map<string, string>;
export type ReadBlob = (id: string) => Promise<Buffer | undefined>;

export interface Snapshot extends Tree {
  /** Those that were asked for, and left out for their size. */
  tooLarge: Set<string>;
}

const MOST_BYTES = 1_500_000;
const TOO_LARGE = Symbol();

/** Reads that are asked for at about the same time are sent together, whatever their commit or package. */
export function blobReader(dir: string): ReadBlob {
  let batch: { ids: Set<string>; answer: Promise<Answer> } | undefined;
  const send = (): Promise<Answer> => {
    const ids = [...(batch?.ids ?? [])];
    batch = undefined;
    return readObjects(dir, ids);
  };
  return async (id) => {
    batch ??= { ids: new Set(), answer: setImmediate().then(() => inTurn(send)) };
    batch.ids.add(id);
    return (await batch.answer).objects.get(id)?.bytes;
  };
}

/** Gives snapshots of one package, which share what has been made of its files. */
export function snapshotsOf(
  dir: string,
  folder: string,
  readBlob: ReadBlob,
): (commit: string, blobs: Blobs) => Snapshot {
  const caches = new WeakMap<object, Map<string, Promise<unknown>>>();
  const asText = (text: string): string => text;

  return (commit, blobs) => {
    const tooLarge = new Set<string>();
    const load = async (path: string): Promise<Buffer | null> => {
      const id = blobs.get(path);
      // Such as the manifest of its workspace.
      if (!id) return folder && !path.startsWith(`${folder}/`) ? readSoon(dir, commit, path) : null;
      const bytes = await readBlob(id);
      if (!bytes) throw missing(path);
      return bytes;
    };

    async function digest<T>(
      paths: string[],
      make: (text: string, path: string) => T,
    ): Promise<Map<string, Awaited<T>>> {
      const cache = caches.get(make) ?? new Map<string, Promise<unknown>>();
      caches.set(make, cache);
      const made = new Map<string, Awaited<T>>();
      const results = await Promise.all(
        paths.map((path) => {
          const key = `${blobs.get(path) ?? commit} ${path}`;
          const result =
            cache.get(key) ??
            load(path).then((bytes) => {
              if (!bytes) return undefined;
              return bytes.length > MOST_BYTES ? TOO_LARGE : make(decodeText(bytes), path);
            });
          cache.set(key, result);
          return result;
        }),
      );
      for (const [at, path] of paths.entries()) {
        if (results[at] === TOO_LARGE) tooLarge.add(path);
        else if (results[at] !== undefined) made.set(path, results[at] as Awaited<T>);
      }
      return made;
    }
    return { paths: [...blobs.keys()], tooLarge, digest, read: (paths) => digest(paths, asText) };
  };
}

const missing = (path: string): ReleaseError =>
  new ReleaseError("missing_blob", {
    problem: `${path} is missing from this clone.`,
    fix: "Clone the repository without a filter.",
  });
