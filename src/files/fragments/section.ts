import type { PackageRelease } from "../../record/packages.ts";
import type { Reading } from "../changelog/reading.ts";
import { hasNews, newsSettingsOf } from "../fragments.ts";
import type { ChangelogEntry } from "../types.ts";
import { changesetGroups } from "./changesets.ts";
import { firstSection } from "./first.ts";
import { readGenerator } from "./generator.ts";
import { layOut } from "./layout.ts";
import { newsGroups } from "./news.ts";
import { precedentOf } from "./precedent.ts";

/** What a release's fragments put in place of the usual parts of its section, as lines. */
export interface FragmentSection {
  body: string[];
  heading?: string[];
  /** For a file that is new. */
  preamble?: string[];
}

/** `added` are entries for changes that have none. */
export async function fragmentSection(
  dir: string,
  reading: Reading,
  release: PackageRelease,
  added: ChangelogEntry[],
  date: string,
): Promise<FragmentSection> {
  const settings = await newsSettingsOf(dir, release);
  const shown = precedentOf(reading, release);
  const first = settings?.title && shown.sections.length === 0 ? firstSection(shown, settings.title, date) : null;
  const precedent = first?.precedent ?? shown;
  const generator = release.byChangesets ? await readGenerator(dir, release) : null;
  const groups = generator ? changesetGroups(precedent, generator, release, added) : [];
  if (hasNews(release)) groups.push(...newsGroups(precedent, settings, release, generator ? [] : added));
  const body = layOut(precedent, groups, generator?.spaced);
  if (first) return { body, heading: first.heading, preamble: [] };
  if (!generator || precedent.sections.length > 0) return { body };
  const isNew = !reading.outline.text.trim();
  return { body, heading: [`## ${release.version}`], preamble: isNew ? [`# ${release.name ?? "Changelog"}`, ""] : [] };
}
