import { readSoon } from "../../base/batch.ts";
import { addTo } from "../../base/groups.ts";
import { type CommittedFile, listFiles } from "../../base/tree.ts";
import type { Found } from "../../packages/types.ts";
import { type Decoded, decodeLosslessly } from "../encoding.ts";

export interface Tree<File = { path: string; text: string }> {
  /** Every file of the commit, but no link. */
  paths: string[];
  read(paths: string[]): Promise<File[]>;
  /** Reports a file whose bad syntax may hide a version. */
  unreadable(path: string, problem: string): void;
}

export interface Place extends Found {
  path: string;
}

export const placesIn = (path: string, found: Found[]): Place[] => found.map((one) => ({ ...one, path }));

export type TextFile = CommittedFile & Decoded;

export interface OpenTree extends Tree<TextFile> {
  /** The files at any depth in a folder. */
  under(folder: string): string[];
  /** What is wrong with each file that could not be parsed. */
  problems: Map<string, string>;
}

/** A commit's files. Each is read once, and those that are asked for side by side are sent together. */
export async function openTree(dir: string, commit: string): Promise<OpenTree> {
  const listing = await listFiles(dir, commit);
  const paths = listing.paths.filter((path) => !listing.links.has(path));
  const isPresent = (path: string): boolean => listing.ids.has(path) && !listing.links.has(path);
  const opened = new Map<string, Promise<TextFile | null>>();
  const open = (path: string): Promise<TextFile | null> => {
    const file =
      opened.get(path) ??
      readSoon(dir, commit, path).then((bytes) => bytes && { path, bytes, ...decodeLosslessly(bytes) });
    opened.set(path, file);
    return file;
  };
  const read = async (some: string[]): Promise<TextFile[]> =>
    (await Promise.all(some.filter(isPresent).map(open))).filter((file) => file !== null);
  let folders: Map<string, string[]> | undefined;
  const under = (folder: string): string[] => {
    if (!folder) return paths;
    folders ??= byFolder(paths);
    return folders.get(folder) ?? [];
  };
  const problems = new Map<string, string>();
  return { paths, read, under, problems, unreadable: (path, problem) => problems.set(path, problem) };
}

/** The folders above a file, the nearest first, without the root. */
export const foldersOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)).reverse();

function byFolder(paths: string[]): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const path of paths) for (const folder of foldersOf(path)) addTo(folders, folder, path);
  return folders;
}
