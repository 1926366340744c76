import { splitAtCode } from "../../src/base/markdown.ts";
import { literal } from "../../src/base/text.ts";

const LINK = /\b(?:https?:\/\/|www\.)[^\s<>`"]*[^\s<>`"'.,:;!?)\]。，）]/gi;
const FLAG = /(?<![\w-])--[a-z](?:[\w-]*\w)?(?:-(?=[*<{]))?/gi;
const NUMBER = /#?\d+(?:\.\d+|,\d{3}(?!\d))*(?:(?<=\.\d+)-?(?:alpha|beta|rc|pre|next|canary|dev|a|b)(?:\.?\d+|\b))?/gi;
const IDENTIFIER = /(?<![\p{L}\d])\p{L}[\p{L}\d]*(?:_+[\p{L}\d]+)*/gu;
// Outside a code span, these shapes are still names: snake_case, and camelCase that is not "iOS" or "macOS".
const BARE_NAME = /\b(?:[a-z][a-z\d]*(?:_[a-z\d]+)+|[a-z]{2,}(?:[A-Z][a-z\d]+)+)\b/g;

/** The links, flags, numbers and identifiers that `text` asserts and none of the evidence holds. */
export function unsupported(text: string, evidence: string[]): string[] {
  const missing = new Set<string>();
  /** Checks each claim of one kind, and takes it out so that its parts are not read as other claims. */
  const take = (rest: string, kind: RegExp, occurs: (claim: string, source: string) => boolean): string =>
    rest.replace(kind, (claim) => {
      if (!evidence.some((source) => occurs(claim, source))) missing.add(claim);
      return " ";
    });
  for (const [place, part] of splitAtCode(text).entries()) {
    const rest = take(take(part, LINK, hasLink), FLAG, hasFlag);
    take(rest, place % 2 ? IDENTIFIER : BARE_NAME, hasIdentifier);
    take(rest, NUMBER, hasNumber);
  }
  return [...missing];
}

const hasLink = (link: string, source: string): boolean =>
  new RegExp(`${literal(link.replace(/\/$/, ""))}/?(?![.,:;!?]*[\\w/#%&=~+@-])`).test(source);

// `--tw-*` names a family of flags, so any member will do.
const hasFlag = (flag: string, source: string): boolean =>
  new RegExp(`(?:^[-+]|(?<![\\w-]))${flag}${flag.endsWith("-") ? "" : "(?!-?\\w)"}`, "m").test(source);

/** 2.3 is not in 12.3 or 2.3.1, and 12 is not in #12. */
function hasNumber(number: string, source: string): boolean {
  const digits = literal(number).replaceAll(",", "[,_]?");
  // "5.0" is how people write what a commit calls v5.
  const major = /^(\d+)(?:\.0)+$/.exec(number)?.[1];
  const forms = major ? `(?:${digits}|(?<=v)${major}|${major}(?=\\.x))` : digits;
  return new RegExp(`(?<![\\d#]|\\d\\.)${forms}(?!\\.?\\d)`, "i").test(source);
}

/** In any case, but not as a fragment: `parse` is in `tryParse` and `parsed`, and `pars` is in neither. */
function hasIdentifier(name: string, source: string): boolean {
  for (const { 0: found, index } of source.matchAll(new RegExp(name, "giu"))) {
    const before = source.slice(Math.max(index - 2, 0), index + 1);
    const after = source.slice(index + found.length, index + found.length + 3);
    // The n of an escaped newline belongs to no word.
    const whole = !/(?<!\\)[a-zA-Z][a-z]$/.test(before) && /^(?:e?[sd])?(?![a-z])/.test(after);
    // A letter or two is usually an example, as in `m-0`.
    if (whole || name.length <= 2) return true;
  }
  return false;
}
