// A stable release has its prereleases' changes, and their sections have the words that people chose for those.

import { isStable, parseVersion } from "../../history/version.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Written } from "../types.ts";
import { describedIn } from "./described.ts";
import type { Reading } from "./reading.ts";
import { compare, contentOf, isReleased } from "./sections.ts";
import { inPlainText, passagesIn } from "./written.ts";

/** Only entries about changes that are listed and not `worded` already: the rest may have held for the prerelease alone. */
export async function wordsOfPrereleases(
  dir: string,
  { outline, sections }: Reading,
  release: PackageRelease,
  worded: Set<string>,
): Promise<Written[]> {
  const { version, previous, changes } = release;
  const passages = sections
    .filter(isReleased)
    .filter((section) => isPrerelease(section.version) && compare(section.version, version) < 0)
    .filter((section) => !previous?.version || compare(section.version, previous.version) > 0)
    .flatMap((section) => passagesIn(contentOf(outline, section)))
    .filter(({ aside, kind }) => !aside && kind !== "intro");
  const texts = passages.map(({ text }) => text);
  const { subjects } = await describedIn(texts, dir, outline.path, release);
  const wanting = changes.filter(({ id, skipped }) => !skipped && !worded.has(id)).map(({ id }) => id);
  const written = passages.flatMap(({ text, kind }, at) => {
    const own = wanting.filter((id) => subjects[at]?.includes(id));
    return own.length > 0 ? { text, kind, changes: own } : [];
  });
  // As if there had been no prereleases: the oldest change first.
  const placeOf = ({ changes: [first = ""] }: Written): number => wanting.indexOf(first);
  return inPlainText(written.sort((a, b) => placeOf(a) - placeOf(b)));
}

function isPrerelease(text: string): boolean {
  const version = parseVersion(text);
  return version !== null && !isStable(version);
}
