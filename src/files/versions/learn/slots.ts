// The ways in which a line can hold a version.
import {
  compareNumbers,
  compareVersions,
  isStable,
  padded,
  parseVersion,
  type Version,
} from "../../../history/version.ts";
import type { Found } from "../../../packages/types.ts";
import { isDevelopment, numbersAfter, renumbered, spelledFor } from "../numbers.ts";

const STAGE =
  "alpha|beta|rc|cr(?=\\d)|preview|pre|dev(?:elop(?:ment)?)?|(?:build-)?snapshot|next|canary|post|[abm](?=\\d)";
/** Only known words make a suffix, so that `app-1.2.0-linux.zip` keeps its name. */
export const DOTTED = new RegExp(
  `(?<!\\d\\.?)\\d+(?:\\.\\d+){1,3}(?:[-._]?(?:${STAGE})(?![a-z])(?:[.-]?\\d+)*|\\.final|\\.release)*`,
  "i",
);
export const BUILD_NAME = /version_?code|build_?number|CFBundleVersion|CURRENT_(PROJECT_)?VERSION/i;
export const LIBTOOL_NAME = /version.?info/i;
const LIST = /(?<!\d|\d, ?)\d+(, ?|_)\d+\1\d+/;
const PACKED = /\b(?:0x[\da-fA-F]{6,9}|\d{5,9})\b/;
const PART = /(major|minor|patch|micro|tiny|teeny|bugfix|subminor|revision|release)/i;
// In `TINYLIB_MINOR` the later word counts.
const LAST_PART = `${PART.source}(?!\\w{0,80}(?:major|minor|patch|micro))`;
// `MAJOR << 16` and `MINOR * 100` are sums, and set nothing.
const CONSTANT = new RegExp(
  `\\b(\\w{0,80}?)${LAST_PART}(\\w{0,80})[^\\w<*+|&]{1,40}?(?:\\w{1,80} *= *\\W?)?(\\d+)(?![.\\d])`,
  "i",
);

export interface Slot extends Found {
  /** `whole` is the version itself, `series` its first two numbers, a `part` one of them, and `next` what follows it. */
  form: "whole" | "series" | "part" | "numbers" | "next";
  /** Matches whatever else may stand there. */
  pattern: RegExp;
  write(version: Version): string;
  /** The name that a part shares with the others, such as `LIB_VERSION_*`. */
  family?: string;
  /** Its name means the third number only where no other part does. */
  isVague?: boolean;
}

export function allIn(text: string, pattern: RegExp): RegExpExecArray[] {
  // Most lines have no match, and `matchAll` would copy the pattern for each.
  if (text.search(pattern) < 0) return [];
  return [...text.matchAll(new RegExp(pattern.source, `${pattern.flags}g`))];
}

const first = ({ numbers }: Version, count: number): number[] => padded(numbers, count).slice(0, count);

const packed = (version: Version, width: number, radix = 10): string =>
  first(version, 3)
    .map((number) => number.toString(radix).padStart(width, "0"))
    .join("");

/** 1.12.3 as 0x010c03, 11203, 0x011203, 1012003, 0x001012003 or 101203. Below ten, the first and third look alike. */
const PACKINGS: ((version: Version) => string)[] = [
  (version) => `0x${packed(version, 2, 16)}`,
  (version) => `0x${packed(version, 2, 16).toUpperCase()}`,
  ...[2, 3].flatMap((width) => [
    (version: Version) => String(Number(packed(version, width))),
    (version: Version) => `0x${packed(version, width)}`,
  ]),
  (version) => String(first(version, 3).reduce((sum, number, place) => sum * (place === 1 ? 1000 : 100) + number)),
];

const NAMES_A_NUMBER = new RegExp(`minor|${BUILD_NAME.source}|${LIBTOOL_NAME.source}`, "i");

/** A quick test, which spares most files a closer look. */
export const mayHold = (text: string, version: Version): boolean =>
  [".", ",", ", ", "_"].some((joint) => text.includes(first(version, 2).join(joint))) ||
  PACKINGS.map((pack) => pack(version)).some((number) => PACKED.test(number) && text.includes(number)) ||
  NAMES_A_NUMBER.test(text);

export function holds({ form, write }: Slot, value: string, version: Version): boolean {
  const found = form === "whole" ? parseVersion(value) : null;
  return value === write(version) || (found !== null && compareVersions(found, version) === 0);
}

/** A project may have changed how it packs its numbers since the slot was learned. */
export function writerFor(slot: Slot, value: string, known: Version[]): Slot["write"] {
  const forms = slot.pattern === PACKED ? [slot.write, ...PACKINGS] : [];
  return forms.find((write) => known.some((version) => write(version) === value)) ?? slot.write;
}

/** The places where `line` holds `version`. */
export const slotsIn = (path: string, line: string, version: Version): Slot[] =>
  [...dottedIn(path, line, version), ...numbersIn(line), ...partsIn(line)].filter((slot) =>
    holds(slot, slot.value, version),
  );

function dottedIn(path: string, line: string, version: Version): Slot[] {
  return allIn(line, DOTTED).map(({ index: at, 0: value }): Slot => {
    const found = parseVersion(value);
    const length = found?.numbers.length ?? 0;
    if (found && isDevelopment(value) && compareNumbers(found, version) > 0) {
      const write = (next: Version): string => renumbered(value, numbersAfter(next, version, found));
      return { at, value, form: "next", pattern: DOTTED, write };
    }
    if (length === 2 && version.numbers.length > 2)
      return { at, value, form: "series", pattern: DOTTED, write: (next) => first(next, 2).join(".") };
    // Windows wants four numbers and nothing else.
    const write = (next: Version): string =>
      length > version.numbers.length && (length === 4 || isStable(next))
        ? padded(next.numbers, length).join(".")
        : spelledFor(path, next.text);
    return { at, value, form: "whole", pattern: DOTTED, write };
  });
}

const numbersIn = (line: string): Slot[] => [
  ...allIn(line, LIST).map(({ index: at, 0: value, 1: joint }): Slot => {
    const write = (next: Version): string => first(next, 3).join(joint);
    return { at, value, form: "numbers", pattern: new RegExp(`\\d+${joint}\\d+${joint}\\d+`), write };
  }),
  ...allIn(line, PACKED).flatMap(({ index: at, 0: value }) =>
    PACKINGS.map((write): Slot => ({ at, value, form: "numbers", pattern: PACKED, write })),
  ),
];

/** The major, minor and patch constants on a line, whatever they hold. */
export function partsIn(line: string): Slot[] {
  if (!PART.test(line)) return [];
  return allIn(line, CONSTANT).map(({ index, 0: whole, 1: before, 2: part = "", 3: after, 4: value = "" }) => {
    const place = { major: 0, minor: 1 }[part.toLowerCase()] ?? 2;
    const write = ({ numbers }: Version): string => String(numbers[place] ?? 0);
    const at = index + whole.length - value.length;
    return { at, value, form: "part", pattern: /\d+/, write, family: `${before}*${after}`, isVague: /^re/i.test(part) };
  });
}
