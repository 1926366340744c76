// What a line's own words say about whose version it holds.
import { posix } from "node:path";
import type { Lesson } from "./lessons.ts";

const VERSION_IN_NAME = /[-_@]?v?(?<!\d)\d+\.\d[\w.-]*/g;
const LABEL = /(version|release|vsn|stable tag)\w*\W*(&?\w+ *=\W*)?v?$/i;
/** Each line of these names the package whose version it holds. */
const REQUIREMENTS = /(^|\/)(go\.mod|[\w-]*requirements[\w-]*\.(txt|in))$/;
const PAST =
  /(since|deprecated|version(added|changed|removed)|as of|(added|changed|new|removed|introduced|fixed) in)\b/i;

/** `@scope/name` is one word, and a version that is joined to a name is not part of it. */
export const wordsOf = (line: string): string[] =>
  line.replace(VERSION_IN_NAME, " ").match(/@[\w.-]+\/[\w.-]+|[\w-]+(\.[\w-]+)*/g) ?? [];

export const namesPackage = ({ pupil }: Lesson, line: string): boolean =>
  wordsOf(line).some((word) => pupil.names.includes(word));

/** Whether the value after `head`, the start of its line, is stated to be a version. */
export const declaresVersion = (path: string, head: string): boolean =>
  LABEL.test(head.slice(-100)) || /^_*version/i.test(posix.basename(path));

/** "Added in 1.2.0" stays true, whatever is released next. */
export const tellsOfThePast = (head: string): boolean => PAST.test(head.slice(-30));

/** Packages that are tagged apart often share a number, and a release commit too. */
export function mayBeOurs(lesson: Lesson, path: string, line: string, declares: boolean): boolean {
  if (namesPackage(lesson, line)) return true;
  if (REQUIREMENTS.test(path)) return false;
  const { folder, names, bumped } = lesson.pupil;
  const isInside = path.startsWith(`${bumped.path}/`);
  if (folder !== null && !(declares && isInside)) return false;
  const folders = posix.dirname(isInside ? path.slice(bumped.path.length) : path).split("/");
  return ![...folders, ...wordsOf(line)].some((word) => lesson.namesakes.has(word) && !names.includes(word));
}
