// The files that the `version.files` setting names.
import picomatch from "picomatch";
import { findInJson } from "../../packages/parsers.ts";
import type { Found } from "../../packages/types.ts";
import { isChangelogName } from "../changelog/find.ts";

const LABEL = /version\w*(?!\w)\W*?(:[^=]*)?[:=>( ][^\w:=>( ]*v?$/i;
const LONGEST_LABEL = 100;

export function matchGlobs(paths: string[], globs: string[]): { named: string[]; unmatched: string[] } {
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const matches = globs
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => {
      const isMatch = picomatch(glob, { dot: true, ignore });
      return { glob, files: paths.filter((path) => isMatch(path)) };
    });
  return {
    // A changelog's mentions of a version are history.
    named: matches.flatMap(({ files }) => files).filter((path) => !isChangelogName(path)),
    unmatched: matches.filter(({ files }) => files.length === 0).map(({ glob }) => glob),
  };
}

/** Tells the files that the setting names or excludes. It decides for those, and nothing is learned about them. */
export function settledBy(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const plain = globs.map((glob) => glob.replace(/^!/, ""));
  const isMatch = picomatch(plain, { dot: true });
  return (path) => isMatch(path);
}

/** A version wherever it stands whole. In code, only where it is called a version, if it is anywhere. */
export async function mentionsOf(version: string, path: string, text: string): Promise<Found[]> {
  const own = path.endsWith(".json") ? await findInJson(text, "version") : null;
  if (own?.value === version) return [own];
  const whole = new RegExp(
    `(?<!\\d\\.?)${version.replace(/[.+]/g, "\\$&")}(?!\\w|\\.\\d|-(alpha|beta|rc|dev|pre))`,
    "g",
  );
  const all = Array.from(text.matchAll(whole), ({ index }) => ({ at: index, value: version }));
  const labelled = all.filter(({ at }) => {
    const before = text.slice(Math.max(0, at - LONGEST_LABEL), at);
    return LABEL.test(before.slice(before.lastIndexOf("\n") + 1));
  });
  return labelled.length > 0 && !/\.(md|rst|txt|adoc)$/i.test(path) ? labelled : all;
}
