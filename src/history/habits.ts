// What a project lists, and how, as its earlier releases show.
import { addTo, commonest } from "../base/groups.ts";
import type { Change } from "../record/release.ts";
import { TOPICS } from "../settings/types.ts";
import { asWanted } from "./classify.ts";
import { openingsAfter } from "./habits/opening.ts";
import type { Precedent, Precedents, Sample } from "./habits/precedents.ts";
import type { PastEntry } from "./habits/sections.ts";
import { kindOfHeading, type Noise } from "./kinds.ts";

/** The share of a kind's changes that must have been listed. */
const USUALLY = 0.6;
/** A project that lists this many kinds, and leaves out fewer, lists the ones that it has not had yet too. */
const MANY_KINDS = 3;

interface Occasion {
  /** A version was asked for. */
  isAsked: boolean;
  /** No other package is being read. */
  isAlone: boolean;
}

export type Habits = (samples: Sample<Change>[], occasion: Occasion) => Change[];

export function habitsOf(precedents: Precedents): Habits {
  const chores = precedents.changes.filter(({ isOpen, noise }) => isOpen && isTopic(noise));
  const byNoise = new Map<Noise | null, Precedent[]>();
  for (const chore of chores) addTo(byNoise, chore.noise, chore);
  const reworded = (noise: Noise | null): PastEntry[] =>
    precedents.unclaimed.filter((entry) => noiseUnder(entry) === noise);
  const listed = new Set([...byNoise].flatMap(([noise, all]) => (isUsual(all, reworded(noise)) ? [noise] : [])));
  const listsAll = listed.size >= MANY_KINDS && 2 * listed.size > byNoise.size;

  function lists(sample: Sample): boolean {
    const all = byNoise.get(sample.noise);
    if (!sample.isOpen || !isTopic(sample.noise)) return false;
    if (!all) return listsAll;
    const alike = all.filter(({ variety }) => variety() === sample.variety());
    return alike.length >= 2 ? isUsual(alike, reworded(sample.noise)) : listed.has(sample.noise);
  }

  function headingFor({ noise, type, meaning }: Sample): string | undefined {
    // `perf` is the one prefix of news that has no category of its own.
    const isAlike = (other: Precedent): boolean => (noise ? other.noise === noise : other.type === "perf");
    if (meaning.breaking || meaning.category === "security" || (!noise && type !== "perf")) return undefined;
    const alike = precedents.changes.filter((other) => other.entry && isAlike(other));
    const likeliest = [alike.filter((other) => other.type === type), alike, meaning.wanted ? chores : []];
    const choices = likeliest.map((some) => some.flatMap(({ entry }) => entry ?? []));
    if (noise) choices.splice(2, 0, reworded(noise));
    return choices.map((entries) => commonest(entries.flatMap(({ headings }) => headings[0] ?? []))).find(Boolean);
  }

  const openingFor = openingsAfter(precedents.changes);
  const squashes = precedents.changes.filter(({ entry, meaning }) => entry && meaning.parts);
  const listsParts = squashes.length < 2 || squashes.some(({ hasPartListed }) => hasPartListed);

  return (samples, { isAsked, isAlone }) => {
    // To list tests in a release is not to make a release for them. An update does reach users.
    const isReleased =
      isAsked ||
      samples.some((each) => !each.meaning.skipped || (isAlone && each.noise === "dependencies" && lists(each)));
    return samples.map((sample) => {
      const change = isReleased && lists(sample) ? asWanted(sample.meaning) : sample.meaning;
      if (change.skipped) return change;
      const { parts, ...whole } = change;
      const heading = headingFor({ ...sample, meaning: change });
      const listedAs = { ...(heading && { heading }), ...openingFor(sample) };
      const kept = listsParts || sample.noise || parts?.some(({ breaking }) => breaking) ? change : whole;
      return Object.keys(listedAs).length > 0 ? { ...kept, listedAs } : kept;
    });
  };
}

const isTopic = (noise: Noise | null): boolean => TOPICS.some((topic) => topic === noise);

/** An entry that was reworded cannot be paired with its commit, but its heading still says what it is. */
function noiseUnder({ headings }: PastEntry): string | null {
  const heading = headings.join(" ");
  return /\bdep(s|endenc\w+)\b/i.test(heading) ? "dependencies" : kindOfHeading(heading);
}

/** One entry alone may be an exception, unless it has a heading for its kind. */
function isUsual(changes: Precedent[], reworded: PastEntry[]): boolean {
  const entries = [...changes.flatMap(({ entry }) => entry ?? []), ...reworded];
  const isMeant = entries.length > 1 || entries.some((entry) => noiseUnder(entry) === changes[0]?.noise);
  return entries.length >= USUALLY * changes.length && (isMeant || changes.length === 1);
}
