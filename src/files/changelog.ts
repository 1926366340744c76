import { clip } from "../base/text.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { RepoSettings } from "../settings/types.ts";
import { describedIn } from "./changelog/described.ts";
import { isDatedAnywhere } from "./changelog/heading.ts";
import { openChangelog } from "./changelog/open.ts";
import type { Outline } from "./changelog/outline.ts";
import { wordsOfPrereleases } from "./changelog/prereleases.ts";
import type { Reading } from "./changelog/reading.ts";
import { compare, contentOf, isEntry, nearestTo } from "./changelog/sections.ts";
import { spliceRelease, topUp } from "./changelog/splice.ts";
import { stopgapsFor } from "./changelog/stopgaps.ts";
import { isWriting, squeezed } from "./changelog/unreleased.ts";
import { inPlainText, passagesIn } from "./changelog/written.ts";
import { hasNews } from "./fragments.ts";
import type { ChangelogEntry, ChangelogPlan, ChangelogSurvey } from "./types.ts";

const EXAMPLES = 12;
const RECENT = 3;

export async function surveyChangelog(
  dir: string,
  release: PackageRelease,
  settings: RepoSettings,
): Promise<ChangelogSurvey> {
  const reading = await openChangelog(dir, release, settings);
  const { path } = reading.outline;
  const passages = passagesIn(reading.written);
  const isOpen = !release.tagged;
  const finished = isOpen && isFinished(reading);
  const texts = passages.map(({ text }) => text);
  const { described, subjects } = await describedIn(texts, dir, path, release);
  const inFile = passages.flatMap(({ aside, ...passage }, at) =>
    aside ? [] : [{ ...passage, changes: passage.kind === "intro" ? [] : (subjects[at] ?? []) }],
  );
  const { fragments } = release;
  const worded = [...subjects.flat(), ...fragments.flatMap(({ change }) => change ?? [])];
  return {
    path,
    recentEntries: recentEntries(reading, release.version),
    described: [...new Set([...(isOpen ? described : []), ...fragments.flatMap(({ change }) => change ?? [])])],
    written: await inPlainText(inFile),
    prereleased: await wordsOfPrereleases(dir, reading, release, new Set(worded)),
    // An empty section is of no use to anyone, so it is filled unless it has its date.
    byHand: finished || (isOpen && passages.length > 0) || fragments.length > 0,
    finished,
  };
}

const isFinished = ({ outline, own }: Reading): boolean => own !== null && isDatedAnywhere(outline, own);

/** A recent release has a heading and nothing below it. */
const toleratesEmpty = ({ outline, sections }: Reading, version: string): boolean =>
  nearestTo(sections, version)
    .slice(0, RECENT)
    .some((section) => !contentOf(outline, section).some(isWriting));

function recentEntries({ outline, sections }: Reading, version: string): string[] {
  const older = nearestTo(sections, version).filter((section) => compare(section.version, version) < 0);
  const blocks = older.slice(0, EXAMPLES).flatMap((section) => contentOf(outline, section));
  const entries = blocks.filter(isEntry).slice(0, EXAMPLES);
  return entries.map((entry) => clip(squeezed(entry), 400));
}

/** `date` is `YYYY-MM-DD`. */
export async function planChangelog(
  dir: string,
  release: PackageRelease,
  settings: RepoSettings,
  entries: ChangelogEntry[],
  date: string,
): Promise<ChangelogPlan> {
  const reading = await openChangelog(dir, release, settings);
  if (reading.own && !release.tagged) return topUp(reading, reading.own, release, entries);
  const fragments =
    release.byChangesets || hasNews(release)
      ? await (await import("./fragments/section.ts")).fragmentSection(dir, reading, release, entries, date)
      : null;
  const preamble = fragments?.preamble ?? (await preambleOf(reading.outline));
  const isEmpty = entries.length === 0 && !reading.written.some(isWriting) && !toleratesEmpty(reading, release.version);
  const plan = spliceRelease(reading, release, isEmpty ? stopgapsFor(release) : entries, date, preamble, fragments);
  return fragments && plan.edit ? { ...plan, hasFragments: true } : plan;
}

/** The lines that open a new or empty file. */
async function preambleOf({ syntax, text }: Outline): Promise<string[]> {
  if (text.trim()) return [];
  if (syntax === "rst") return ["Changelog", "=========", ""];
  const { default: Changelog } = await import("keep-a-changelog/src/Changelog.ts");
  const changelog = new Changelog("Changelog");
  changelog.format = "markdownlint";
  return [...changelog.toString().split("\n"), "## [Unreleased]", ""];
}
