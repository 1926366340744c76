import { readSoon } from "../../base/batch.ts";
import { say } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { newsSettingsOf } from "../fragments.ts";
import { type Lapse, lapseOf, newestFirst, releasesUpTo } from "./abandoned.ts";
import { configuredPath } from "./find.ts";
import { findHomes, type Home, homeKey } from "./home.ts";
import { type Outline, readOutline } from "./outline.ts";
import { leftAlone, type Reading, readFor } from "./reading.ts";
import { compare } from "./sections.ts";
import { withoutSpent } from "./spent.ts";
import { isWriting } from "./unreleased.ts";

interface Memory {
  key: string;
  homes: Promise<Map<string, Home>>;
  readings: Map<string, Promise<Reading>>;
}

// The survey and the plan of every package read the same commit, and a large file is slow to parse.
const memories = new WeakMap<object, Memory>();

/** A package's changelog, and what the release may do to it. */
export function openChangelog(dir: string, release: PackageRelease, settings: RepoSettings): Promise<Reading> {
  const scope = release.lockstep ? release : (release.siblings ?? release);
  const key = JSON.stringify([dir, release.commit, settings.changelog]);
  let memory = memories.get(scope);
  if (memory?.key !== key) {
    memory = { key, homes: findHomes(dir, release, settings), readings: new Map() };
    memories.set(scope, memory);
  }
  const which = JSON.stringify([homeKey(release), release.version, release.tagged]);
  const reading =
    memory.readings.get(which) ??
    memory.homes.then((homes) => read(dir, release, settings, homes.get(homeKey(release)) as Home));
  memory.readings.set(which, reading);
  return reading;
}

async function read(dir: string, release: PackageRelease, settings: RepoSettings, home: Home): Promise<Reading> {
  const { bytes, outline, sections, takenBy, unwanted } = home;
  const { marker } = (await newsSettingsOf(dir, release)) ?? {};
  const reading = await readFor(release, bytes, outline, () => atPreviousTag(dir, release, home), sections, marker);
  if (release.tagged) return reading;
  if (unwanted) return { ...reading, leaveAlone: true, warnings: [] };
  if (takenBy) {
    const why = say("untouched.taken", { by: takenBy.name ?? (takenBy.path || "."), tag: release.tag });
    return leftAlone({ ...reading, written: [], own: null }, why);
  }
  const isSettled = reading.leaveAlone || configuredPath(release.path, settings) !== undefined;
  const lapse = isSettled ? null : await lapseIn(dir, release, reading);
  return lapse ? leftAlone(reading, say("untouched.abandoned", lapse)) : withoutSpent(dir, release, reading);
}

async function atPreviousTag(dir: string, { previous }: PackageRelease, home: Home): Promise<Outline | null> {
  const { path } = home.outline;
  const bytes = previous?.commit ? await readSoon(dir, previous.commit, path) : null;
  if (!bytes) return null;
  return home.bytes?.equals(bytes) ? home.outline : readOutline(path, bytes);
}

/** Null also when someone has taken the file up again. */
async function lapseIn(dir: string, release: PackageRelease, { sections, written }: Reading): Promise<Lapse | null> {
  const { previous, beforePrevious, commit, fragments } = release;
  const listed = newestFirst(sections);
  const isBehind = beforePrevious && listed[0] && compare(listed[0], beforePrevious.version) < 0;
  if (!isBehind || written.some(isWriting) || fragments.length > 0 || release.byChangesets) return null;
  return lapseOf(listed, await releasesUpTo(dir, commit, previous?.tag ?? beforePrevious.tag));
}
