import { posix } from "node:path";
import { clip } from "../base/text.ts";
import { readAt } from "../base/tree.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { RepoSettings } from "../settings/types.ts";
import { describedIn } from "./changelog/described.ts";
import { configuredPath, findCandidates } from "./changelog/find.ts";
import { type Outline, readOutline } from "./changelog/outline.ts";
import { type Reading, readFor } from "./changelog/reading.ts";
import { compare, contentOf, nearestTo } from "./changelog/sections.ts";
import { spliceRelease, topUp } from "./changelog/splice.ts";
import { isWriting, squeezed } from "./changelog/unreleased.ts";
import { fragmentSection } from "./fragments.ts";
import type { ChangelogEntry, ChangelogPlan, ChangelogSurvey } from "./types.ts";

const EXAMPLES = 12;

export async function surveyChangelog(
  dir: string,
  release: PackageRelease,
  settings: RepoSettings,
): Promise<ChangelogSurvey> {
  const { outline, sections, pending } = await readOnce(dir, release, settings);
  const older = nearestTo(sections, release.version).filter(({ version }) => compare(version, release.version) < 0);
  const blocks = older.slice(0, EXAMPLES).flatMap((section) => contentOf(outline, section));
  const entries = blocks.filter((block) => block.kind === "entry").slice(0, EXAMPLES);
  const written = pending?.move.filter(isWriting).map(({ text }) => text) ?? [];
  return {
    path: outline.path,
    recentEntries: entries.map((entry) => clip(squeezed(entry), 400)),
    described: await describedIn(written, dir, outline.path, release),
    byHand: false,
  };
}

/** `date` is `YYYY-MM-DD`. If the release has its section already, only the `late` entries are added to it. */
export async function planChangelog(
  dir: string,
  release: PackageRelease,
  settings: RepoSettings,
  entries: ChangelogEntry[],
  date: string,
  late: ChangelogEntry[] = [],
): Promise<ChangelogPlan> {
  const reading = await readOnce(dir, release, settings);
  const toppedUp = topUp(reading, release, late);
  if (toppedUp) return toppedUp;
  const fragments = await fragmentSection(dir, reading, release, entries);
  const preamble = fragments?.preamble ?? (await preambleOf(reading.outline));
  return spliceRelease(reading, release, entries, date, preamble, fragments);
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

// The survey and the plan read the same commit, and a large file is slow to parse.
let latest: { key: string; reading: Reading } | undefined;

async function readOnce(dir: string, release: PackageRelease, settings: RepoSettings): Promise<Reading> {
  const configured = configuredPath(release, settings);
  const key = JSON.stringify([dir, configured, { ...release, changes: [], descriptions: {} }]);
  const reading = latest?.key === key ? latest.reading : await read(dir, release, configured);
  latest = { key, reading };
  return reading;
}

async function read(dir: string, release: PackageRelease, configured: string | undefined): Promise<Reading> {
  const readFile = async (path: string, bytes: Buffer | null): Promise<Reading> =>
    readFor(release, bytes, await readOutline(path, bytes ?? Buffer.alloc(0)), async () => {
      const earlier = release.previous && (await readAt(dir, release.previous.commit, path));
      return earlier ? readOutline(path, earlier) : null;
    });
  let stub: Reading | undefined;
  for (const { path, bytes, certain } of await findCandidates(dir, release, configured)) {
    const reading = await readFile(path, bytes);
    if (reading.sections.length > 0) return reading;
    if (certain) stub ??= reading;
  }
  return stub ?? readFile(configured ?? posix.join(release.path, "CHANGELOG.md"), null);
}
