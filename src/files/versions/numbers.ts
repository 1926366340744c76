import {
  compareNumbers,
  compareVersions,
  isStable,
  padded,
  parseVersion,
  type Version,
} from "../../history/version.ts";
import type { Bumped } from "../../record/release.ts";

/** Tools that take the version from the tag leave one of these in the manifest. */
export const isPlaceholder = (value: string): boolean => /^v?0\.0\.0\b/.test(value);

export const isDevelopment = (value: string): boolean => /^\d[\d.]*[-_]?((build-)?snapshot|dev)/i.test(value);

/** The same step as from `released` to `development`. A new major version was a decision, and is no habit. */
export function numbersAfter(version: Version, released: Version, development: Version): number[] {
  const numbers = padded(version.numbers, development.numbers.length);
  if (!isStable(version)) return numbers;
  const raised = development.numbers.findIndex((number, index) => number !== (released.numbers[index] ?? 0));
  const place = raised < 0 ? numbers.length - 1 : Math.max(raised, 1);
  const next = numbers.map((number, index) => (index < place ? number : index === place ? number + 1 : 0));
  return next.slice(0, Math.max(development.numbers.length, place + 1));
}

/** `1.4.0.dev3` with other numbers is `1.5.0.dev0`. */
export const renumbered = (development: string, numbers: number[]): string =>
  numbers.join(".") + development.replace(/^\d+(\.\d+)*/, "").replace(/(?<!\d)\d+$/, "0");

/**
 * The previous version, this one, or one set on the way, such as 1.3.0-SNAPSHOT. The `main` manifest is the one that
 * is surely the package's own, so it is also believed on less evidence.
 */
export function belongsTo(
  release: Pick<Bumped, "version" | "previous" | "replaces">,
  value: string,
  main: boolean,
): boolean {
  const [found, previous, next] = [value, release.previous?.version ?? "", release.version].map(parseVersion);
  if (!found || !next || (isPlaceholder(value) && release.previous?.version !== value)) return false;
  if (compareNumbers(found, next) === 0 || release.replaces?.includes(found.text)) return true;
  if (!previous) return main;
  if (compareNumbers(found, previous) === 0) return true;
  // A patch may have been published without a tag.
  // Or the previous release was a hotfix on a side branch, whose bump never came here.
  if (main && compareVersions(found, next) < 0 && compareNumbers(found, previous, 2) === 0) return true;
  const raised = previous.numbers.findIndex((number, i) => number !== found.numbers[i]);
  const isOneStepOn =
    found.numbers[raised] === (previous.numbers[raised] ?? 0) + 1 &&
    found.numbers.slice(raised + 1).every((n) => n === 0);
  return isOneStepOn && (!isStable(found) || (main && compareVersions(found, next) < 0));
}

const PYTHON = /(pyproject\.toml|uv\.lock|setup\.cfg|\.py)$/;
const PYTHON_WORDS: Record<string, string> = { alpha: "a", a: "a", beta: "b", b: "b", rc: "rc", dev: ".dev" };
const SEMVER_ONLY = /(package(-lock)?\.json|npm-shrinkwrap\.json|Cargo\.\w+|Chart\.yaml)$/;

/** Python writes 2.0.0-rc.1 as 2.0.0rc1, while npm, Cargo and Helm refuse both that and 2.0. */
export function spelledFor(path: string, version: string): string {
  const { numbers = [], prerelease = [] } = parseVersion(version) ?? {};
  const [word = "", number = 0, ...more] = prerelease;
  if (PYTHON.test(path) && PYTHON_WORDS[word] && more.length === 0)
    return numbers.join(".") + PYTHON_WORDS[word] + number;
  if (!SEMVER_ONLY.test(path) || /^\d+\.\d+\.\d+([-+]|$)/.test(version) || numbers.length > 3) return version;
  return [...numbers, 0].slice(0, 3).join(".") + (word === "" ? "" : `-${prerelease.join(".")}`);
}
