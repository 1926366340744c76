// What a project lists, and how, as its earlier releases show.
import { addTo, commonest } from "../base/groups.ts";
import { CATEGORIES, type Category } from "../record/categories.ts";
import type { Change } from "../record/release.ts";
import { TOPICS } from "../settings/types.ts";
import { isAutomation } from "./bots.ts";
import { asWanted } from "./classify.ts";
import { hashesAfter } from "./habits/hashes.ts";
import { openingsAfter } from "./habits/opening.ts";
import type { Precedent, Precedents, Sample } from "./habits/precedents.ts";
import type { PastEntry } from "./habits/sections.ts";
import { kindOfHeading, type Noise } from "./kinds.ts";
import { backstageOf } from "./paths.ts";

/** The share of a kind's changes that must have been listed. */
const USUALLY = 0.6;
/** How far a heading and a category must have gone together. */
const FAITHFULLY = 0.7;
/** Habits change, so only this many of the latest changes of a kind count. */
const LATELY = 8;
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
  const byVariety = new Map<string, Precedent[]>();
  for (const chore of chores) {
    addTo(byNoise, chore.noise, chore);
    addTo(byVariety, varietyOf(chore), chore);
  }
  const unclaimed = new Map<string | null, PastEntry[]>();
  for (const entry of precedents.unclaimed) addTo(unclaimed, noiseUnder(entry), entry);
  const reworded = (noise: Noise | null): PastEntry[] => unclaimed.get(noise) ?? [];
  const listed = new Set([...byNoise].flatMap(([noise, all]) => (isUsual(all, reworded(noise)) ? [noise] : [])));
  const listsAll = listed.size >= MANY_KINDS && 2 * listed.size > byNoise.size;

  function lists(sample: Sample): boolean {
    if (!sample.isOpen || !isTopic(sample.noise)) return false;
    if (!byNoise.has(sample.noise)) return listsAll;
    const alike = byVariety.get(varietyOf(sample)) ?? [];
    return alike.length >= 2 ? isUsual(alike, reworded(sample.noise)) : listed.has(sample.noise);
  }

  const entriesOf = (changes: Precedent[], fits: (other: Precedent) => boolean): PastEntry[] =>
    changes.flatMap((other) => (other.entry && fits(other) ? other.entry : []));
  const forBreaks = headingOver(entriesOf(precedents.changes, ({ entry }) => isForBreaks(entry)));
  const mild = precedents.changes.filter(({ meaning, entry }) => !meaning.breaking && !isForBreaks(entry));
  const ownNames = namesOfCategories(mild.filter(({ noise }) => !noise));

  function headingFor({ noise, type, meaning: { breaking, category, wanted } }: Sample): string | undefined {
    if (breaking) return forBreaks;
    // `perf` is the one prefix of news that has no category of its own.
    if (category === "security" || (!noise && type !== "perf")) return ownNames.get(category);
    const same = headingOver(entriesOf(mild, (other) => other.noise === noise && other.type === type));
    if (!wanted) return same && kindOfHeading(same) === category && noise ? undefined : same;
    const kin = [entriesOf(mild, (other) => other.isOpen && other.noise === noise), reworded(noise)].flat();
    return same ?? headingOver(kin) ?? headingOver(entriesOf(mild, ({ isOpen }) => isOpen));
  }

  const openingFor = openingsAfter(precedents.changes);
  const hashFor = hashesAfter(precedents.changes);
  const squashes = precedents.changes.filter(({ entry, meaning }) => entry && meaning.parts);
  const listsParts = squashes.length < 2 || squashes.some(({ hasPartListed }) => hasPartListed);

  return (samples, { isAsked, isAlone }) => {
    if (precedents.changes.length === 0) return samples.map(({ meaning }) => meaning);
    // To list tests in a release is not to make a release for them. An update does reach users.
    const isReleased =
      isAsked ||
      samples.some((each) => !each.meaning.skipped || (isAlone && each.noise === "dependencies" && lists(each)));
    return samples.map((sample) => {
      const change = isReleased && lists(sample) ? asWanted(sample.meaning) : sample.meaning;
      if (change.skipped) return change;
      const { parts, ...whole } = change;
      const heading = headingFor({ ...sample, meaning: change });
      const hash = hashFor(change);
      const listedAs = { ...(heading && { heading }), ...(hash && { hash }), ...openingFor(sample) };
      const kept = listsParts || sample.noise || parts?.some(({ breaking }) => breaking) ? change : whole;
      return Object.keys(listedAs).length > 0 ? { ...kept, listedAs } : kept;
    });
  };
}

/** Headings such as "Behoben", where each has kept to one category. Those that name areas hold a mixture. */
function namesOfCategories(news: Precedent[]): Map<Category, string> {
  const placed = news.flatMap(({ entry, meaning: { category } }) =>
    entry ? { category, under: entry.headings[0] } : [],
  );
  const names = CATEGORIES.flatMap((category): [Category, string][] => {
    const heading = commonest(placed.flatMap((each) => (each.category === category && each.under) || []));
    const either = placed.filter((each) => each.category === category || each.under === heading);
    const both = either.filter((each) => each.category === category && each.under === heading);
    return heading && both.length > 1 && both.length >= FAITHFULLY * either.length ? [[category, heading]] : [];
  });
  return new Map(names.length > 1 && names.some(([, heading]) => !kindOfHeading(heading)) ? names : []);
}

/** Tells apart changes of one kind that projects treat differently, such as a bot's updates and people's. */
const varietyOf = ({ noise, paths, author }: Sample): string =>
  `${noise} ${backstageOf(paths)} ${isAutomation(author ?? "")}`;

const headingOver = (entries: PastEntry[]): string | undefined =>
  commonest(entries.flatMap(({ headings }) => headings[0] ?? []));

const isForBreaks = (entry?: PastEntry): boolean => /(?<!non-)breaking/i.test(entry?.headings[0] ?? "");

const isTopic = (noise: Noise | null): boolean => TOPICS.some((topic) => topic === noise);

/** An entry that was reworded cannot be paired with its commit, but its heading still says what it is. */
function noiseUnder({ headings }: PastEntry): string | null {
  const heading = headings.join(" ");
  return /\bdep(s|endenc\w+)\b/i.test(heading) ? "dependencies" : kindOfHeading(heading);
}

/** One entry alone may be an exception, unless it has a heading for its kind. */
function isUsual(all: Precedent[], reworded: PastEntry[]): boolean {
  const changes = all.slice(0, LATELY);
  const entries = [...changes.flatMap(({ entry }) => entry ?? []), ...reworded];
  const isMeant = entries.length > 1 || entries.some((entry) => noiseUnder(entry) === changes[0]?.noise);
  return entries.length >= USUALLY * changes.length && (isMeant || changes.length === 1);
}
