// A new version is written as the project writes its versions.
import type { Scheme } from "./tags.ts";
import { isStable, padded, parseVersion, type Version } from "./version.ts";

const RECENT = 5;
/** Ways to say that a version is no prerelease. */
const QUALIFIER = /[.-](release|final|ga|stable)(?=\+|$)/i;
const BUILD_NUMBER = /^(\+(?:build[.-]?|b)?)(\d{1,6})$/i;
const OF_ONE_BUILD = /(?<![a-z\d])g?(?=[a-f]*\d)[0-9a-f]{7,}(?![a-z\d])/i;

const digitsOf = ({ text }: Version): string[] => /^\d+(\.\d+)*/.exec(text)?.[0].split(".") ?? [];

/** The build metadata that the version after `text` has: a counter goes up, a hash or a date goes, and the rest stays. */
export function metadataAfter(text: string): string {
  const metadata = /\+.*/.exec(text)?.[0] ?? "";
  const [, label, count] = BUILD_NUMBER.exec(metadata) ?? [];
  if (label && count) return label + String(Number(count) + 1).padStart(count.length, "0");
  return OF_ONE_BUILD.test(metadata) ? "" : metadata;
}

/** A stable version with the zeros, the fourth number, the qualifier and the metadata that `previous` shows it to need. */
export function inFormOf({ tags }: Scheme, numbers: number[], previous?: Version): Version {
  const stable = tags.map(({ version }) => version).filter(isStable);
  const recent = stable.slice(0, RECENT).map(digitsOf);
  // Some projects use a fourth number only for a hotfix, and so never end it with 0.
  const hasFour = recent[0]?.length === 4 && (recent[0][3] === "0" || recent.every(({ length }) => length === 4));
  const all = padded(numbers, hasFour ? 4 : 0);
  const digits = all.map((number, place) => String(number).padStart(widthOf(stable, place), "0"));
  const qualifier = QUALIFIER.exec(stable[0]?.text ?? "")?.[0] ?? "";
  return { text: digits.join(".") + qualifier + metadataAfter(previous?.text ?? ""), numbers: all, prerelease: [] };
}

/** The latest number that shows it: `10` may be padded or not, but `07` and `7` tell. */
export function widthOf(versions: Version[], place: number): number {
  const telling = versions.map((version) => digitsOf(version)[place] ?? "").find((text) => /^(0\d+|\d)$/.test(text));
  return telling?.length ?? 1;
}

/** As Perl's `0.009` is: even a fix goes on to `0.010`. */
export function isDecimal({ tags }: Scheme): boolean {
  const versions = tags.map(({ version }) => version);
  return versions.every(({ numbers }) => numbers.length === 2) && widthOf(versions, 1) > 1;
}

/** The same version with its last number one higher: `beta.9` gives `beta.10`, and `beta` gives `beta.1`. */
export function successor(version: Version): Version {
  const qualifier = QUALIFIER.exec(version.text)?.[0] ?? "";
  const bare = version.text.replace(/\+.*/, "").replace(QUALIFIER, "");
  const [last] = /(?<!\d)\d+$/.exec(bare) ?? [];
  const raised = last ? bare.slice(0, -last.length) + String(Number(last) + 1).padStart(last.length, "0") : `${bare}.1`;
  const [major = 0, minor = 0, patch = 0] = version.numbers;
  const numbers = [major, minor, patch + 1];
  return (
    parseVersion(raised + qualifier + metadataAfter(version.text)) ?? {
      text: numbers.join("."),
      numbers,
      prerelease: [],
    }
  );
}
