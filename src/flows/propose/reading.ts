// What the changes mean, beyond their messages: the public API, and one reading of each. The version follows from it.

import { isDeepStrictEqual } from "node:util";
import { readChanges, readingWarnings } from "../../../agents/reading/index.ts";
import type { Doubt } from "../../../agents/reviewing/doubts.ts";
import { cited } from "../../../agents/writing/changes.ts";
import type { Said } from "../../base/said.ts";
import { bumpFor } from "../../history/bump.ts";
import { breaksOf, type Insight, withInsight } from "../../history/insight.ts";
import { isPatchOf } from "../../history/version.ts";
import { say } from "../../messages/say.ts";
import type { Api } from "../../record/api.ts";
import { breaksIn, findingsIn, withDismissed } from "../../record/breaks.ts";
import { partOf, partsIn, wholeOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Reading } from "../../record/reading.ts";
import type { Release } from "../../record/release.ts";
import type { Run } from "../run.ts";
import { type Facts, readAgain } from "./facts.ts";
import type { Plan } from "./propose.ts";
import { allowance } from "./writers.ts";

export interface ReadFacts extends Facts {
  readings: Reading[];
  /** The facts as rules gave them; null when the last revision's reading is to stand. */
  unread: Facts | null;
}

const SHARE_OF_READER = 0.4;

/** `plan` is null while the main agent is making it. What the last revision found is not looked for again. */
export async function readDeeply(
  run: Run,
  given: Facts,
  previous: Proposal | null,
  plan: Plan | null,
): Promise<ReadFacts> {
  const earlier = (previous?.readings ?? []).filter(({ fallback }) => !(fallback && plan?.rewrite));
  if (plan?.keepReadings || plan?.keepCommit)
    return withReadings(given, null, await read({ ...run, model: null }, given, earlier));
  const api = await run.step.under("reading", "reader")("api", () => findApi(given, previous?.release));
  const facts = { ...given, release: { ...given.release, api } };
  return replanned(run, facts, await read(run, facts, earlier));
}

/** Has the doubted changes read again. With no model, a doubted skip is simply given up. */
export async function readDoubted(run: Run, facts: ReadFacts, doubts: Doubt[]): Promise<ReadFacts> {
  const { unread, readings } = facts;
  if (!unread) return facts;
  const doubted = cited(doubts.map(({ item }) => item).filter(({ section }) => section !== "intro"));
  const standing = readings.filter(({ change }) => !doubted.has(change));
  const anew = new Map((await read(run, unread, standing, doubts)).map((reading) => [reading.change, reading]));
  const settled = readings.map((old) => {
    const reading = anew.get(old.change);
    return reading?.by === "model" ? reading : doubted.has(old.change) ? { ...old, skipped: null } : old;
  });
  return replanned(run, unread, settled);
}

const read = (run: Run, { dir, release }: Facts, earlier: Reading[], doubts: Doubt[] = []): Promise<Reading[]> =>
  readChanges({
    ...{ dir, earlier, doubts },
    step: run.step.under("reading", "reader"),
    model: run.model,
    release: wholeOf(release),
    allowance: () => allowance(run, SHARE_OF_READER),
  });

async function replanned(run: Run, unread: Facts, readings: Reading[]): Promise<ReadFacts> {
  const { api } = unread.release;
  const release = { ...(await withMeaning(run, unread, insightFrom({ api, readings }, unread.request.dismiss))), api };
  return withReadings({ ...unread, release, lead: partOf(release) }, unread, readings);
}

function withReadings(facts: Facts, unread: Facts | null, readings: Reading[]): ReadFacts {
  const { request, release } = facts;
  const warnings = [
    ...facts.warnings,
    ...tooSmall(release, insightFrom({ api: release.api, readings }, request.dismiss)),
    ...unknownAmong(request.dismiss, release),
    ...readingWarnings(readings),
  ];
  return { ...facts, readings, unread, warnings };
}

/** To dismiss a change is to say that it breaks nobody, whatever the model read in it. */
export function insightFrom(found: { api: Api | null; readings?: Reading[] }, dismissed: string[] = []): Insight {
  const readings = (found.readings ?? [])
    .filter(({ by }) => by === "model")
    .map((reading) => (dismissed.includes(reading.change) ? { ...reading, breaking: false } : reading));
  return { readings: new Map(readings.map((reading) => [reading.change, reading])), breaks: breaksIn(found.api) };
}

async function findApi({ request, settings, release, dir }: Facts, earlier?: Release): Promise<Api | null> {
  if (request.noApi || settings.api === false || release.changes.length === 0) return null;
  const endsOf = ({ commit, packages }: Release): unknown => [
    commit,
    packages.map(({ path, previous }) => [path, previous?.commit]),
  ];
  const api =
    earlier?.api && isDeepStrictEqual(endsOf(earlier), endsOf(release))
      ? earlier.api
      : await (await import("../../api/compare.ts")).compareApi(await dir(), release);
  return api && withDismissed(api, request.dismiss ?? []);
}

/** The release, planned again if it turns out to mean more or less than its messages say. */
export async function withMeaning(
  run: Run,
  { request, release }: Pick<Facts, "request" | "release">,
  insight: Insight,
): Promise<Release> {
  // A replay keeps its versions: the release may have come from pull requests that cannot be asked for again.
  const recorded = run.world.recorded?.(run.number)?.release;
  if (!recorded && insight.readings.size === 0 && insight.breaks.length === 0) return release;
  const folders = release.packages.map(({ path }) => path);
  const changes = withInsight(release.changes, release.fragments, folders, insight);
  if (recorded) return { ...recorded, changes };
  if (insight.breaks.length === 0 && isDeepStrictEqual(changes, release.changes)) return release;
  return run.step("release-as-read", () => readAgain(run, request, release, insight));
}

/** A patch that a person or a fragment asked for stands, though more has been found in it. */
function tooSmall(release: Release, insight: Insight): Said[] {
  const partFor = partsIn(release);
  return release.packages.flatMap((bumped) => {
    const { version, previous, path } = bumped;
    if (bumped.lockstep || !isPatchOf(previous?.version, version)) return [];
    const names = breaksOf([path], insight).map(({ name }) => name);
    const changes = partFor(bumped)
      .changes.filter((change) => insight.readings.has(change.id) && bumpFor(change) === "minor")
      .map(({ id }) => id);
    if (names.length > 0) return say("reading.patch_breaks", { version, names });
    return changes.length > 0 ? say("reading.patch_adds", { version, changes }) : [];
  });
}

function unknownAmong(dismissed: string[] = [], { api, changes }: Release): Said[] {
  const known = new Set([...findingsIn(api).map(({ name }) => name), ...changes.map(({ id }) => id)]);
  const names = dismissed.filter((name) => !known.has(name));
  return names.length > 0 ? [say("reading.not_found", { names })] : [];
}
