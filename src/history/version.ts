import { remembering } from "../base/remember.ts";

export interface Version {
  /** As written, without a leading `v`. */
  text: string;
  numbers: number[];
  /** The words and numbers of a prerelease suffix: `rc1` and `-rc.1` both give `["rc", 1]`. */
  prerelease: (string | number)[];
}

export type Bump = "major" | "minor" | "patch";

// Without a hyphen only known words make a suffix, so that `2.3.x` is no version.
const VERSION =
  /^v?((\d+(?:\.\d+){1,3})(?:-([0-9a-z][0-9a-z.-]*)|[._]?((?:a|b|c|m|rc|cr|alpha|beta|pre|preview|dev|(?:build-)?snapshot|post|final|release|ga)(?:[.-]?\d[0-9a-z.]*)?))?(?:\+[0-9a-z.-]+)?)$/i;
const SPELLINGS: Record<string, string> = { a: "alpha", b: "beta", c: "rc", cr: "rc", dev: "" };

const VERSIONS_KEPT = 5000;

/** Tags and a changelog's headings are compared with each other many times. */
export const parseVersion = remembering(readVersion, VERSIONS_KEPT);

function readVersion(text: string): Version | null {
  const [, bare, core, hyphenated, attached] = VERSION.exec(text.trim()) ?? [];
  if (!bare || !core) return null;
  const numbers = core.split(".").map(Number);
  const parts = (hyphenated ?? attached ?? "").toLowerCase().match(/\d+|[a-z]+/g) ?? [];
  // `8.1-stable` is a branch's name.
  if (parts[0] === "x" || (parts[0] === "stable" && numbers.length < 3) || /\.\.|\.$/.test(bare)) return null;
  if (["final", "release", "ga", "stable"].includes(parts[0] ?? "")) return { text: bare, numbers, prerelease: [] };
  if (parts[0] === "post")
    return { text: bare, numbers: [...padded(numbers, 3), Number(parts[1]) || 1], prerelease: [] };
  return { text: bare, numbers, prerelease: parts.map((part) => (/\d/.test(part) ? Number(part) : part)) };
}

/** Negative when `a` is older. `1.2` equals `1.2.0`. */
export function compareVersions(a: Version, b: Version): number {
  const order = compareNumbers(a, b);
  if (order !== 0) return order;
  if (isStable(a) || isStable(b)) return Number(isStable(a)) - Number(isStable(b));
  for (const [index, left] of a.prerelease.entries()) {
    const right = b.prerelease[index];
    if (right === undefined) return 1;
    if (typeof left !== typeof right) return typeof left === "number" ? -1 : 1;
    const [x, y] = [rank(left), rank(right)];
    if (x !== y) return x < y ? -1 : 1;
  }
  return a.prerelease.length - b.prerelease.length;
}

const rank = (part: string | number): string | number =>
  Object.hasOwn(SPELLINGS, part) ? (SPELLINGS[part] ?? part) : part;

/** Compares the first `places` numbers, and ignores any suffix. */
export function compareNumbers(a: Version, b: Version, places = 4): number {
  for (let index = 0; index < places; index++) {
    const difference = (a.numbers[index] ?? 0) - (b.numbers[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

export const isStable = (version: Version): boolean => version.prerelease.length === 0;

export const isCalendar = (version: Version): boolean => (version.numbers[0] ?? 0) >= 1990;

export const padded = (numbers: number[], length: number): number[] =>
  Array.from({ length: Math.max(length, numbers.length) }, (_, index) => numbers[index] ?? 0);

/** Would people who trust version numbers take this step for a compatible one? */
export function hidesBreakingChange(previousVersion: string | null | undefined, version: string): boolean {
  const [previous, next] = [parseVersion(previousVersion ?? ""), parseVersion(version)];
  if (!previous || !next || isCalendar(next)) return false;
  const places = next.numbers[0] === 0 ? 2 : 1;
  // The prereleases of a new major version may break each other.
  if (!isStable(previous) && previous.numbers.slice(places).every((number) => number === 0)) return false;
  return compareNumbers(previous, next, places) === 0;
}

/** Finds a version in a text, but not inside a longer one such as 12.2.0 or 2.2.0-rc.1. */
export const wholeVersion = (version: string): RegExp =>
  new RegExp(`(?<![\\d.])${version.replace(/\W/g, "\\$&")}(?![\\w-]|\\.\\d)`, "g");

/** Whether the step between two stable versions promises fixes alone. */
export function isPatchOf(previousVersion: string | null | undefined, version: string): boolean {
  const [previous, next] = [parseVersion(previousVersion ?? ""), parseVersion(version)];
  return !!previous && !!next && isStable(previous) && !isCalendar(next) && compareNumbers(previous, next, 2) === 0;
}
