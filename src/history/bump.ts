import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Change } from "../record/release.ts";
import { nextByCalendar } from "./calendar.ts";
import { inFormOf, isDecimal, successor } from "./form.ts";
import type { Scheme } from "./tags.ts";
import {
  type Bump,
  compareNumbers,
  compareVersions,
  isCalendar,
  isStable,
  padded,
  parseVersion,
  type Version,
} from "./version.ts";

const BUMPS: Bump[] = ["major", "minor", "patch"];
const MAINTENANCE_BRANCH = /(?<!\d)(\d+)[.-](\d+)([.-]x|-stable|-maint\w*)?$/;

export type Inferred = { version: Version; why: Said };
type Meaning = Pick<Change, "category" | "breaking" | "skipped">;

/** The bump that a change calls for; null when users need not read about it. Before 1.0, breaking is a minor bump. */
export function bumpFor({ category, breaking, skipped }: Meaning, previousVersion: string | null = null): Bump | null {
  if (skipped) return null;
  if (breaking) return previousVersion?.startsWith("0.") ? "minor" : "major";
  return category === "added" || category === "deprecated" || category === "removed" ? "minor" : "patch";
}

/** The stable version that `bump` leads to. A prerelease that is already that large a step is simply finished. */
export function bumped(previous: Version | undefined, bump: Bump, scheme: Scheme): Version {
  if (previous && goesByCalendar(previous, scheme) && isStable(previous)) return nextByCalendar(previous, scheme);
  const place = Math.min(BUMPS.indexOf(bump), isDecimal(scheme) ? 1 : 2);
  const numbers = padded(previous?.numbers ?? [0, 0, 0], place + 1).slice(0, 3);
  const finishes = previous && !isStable(previous) && numbers.slice(place + 1).every((number) => number === 0);
  const next = finishes
    ? numbers
    : numbers.map((number, index) => (index < place ? number : index === place ? number + 1 : 0));
  return inFormOf(scheme, next, previous);
}

const goesByCalendar = (version: Version, { hasShortYears }: Scheme): boolean => hasShortYears || isCalendar(version);

/** The version that the manifest already states, or else 0.1.0. */
export function firstVersion(stated: string | null, scheme: Scheme): Inferred {
  const version = parseVersion(stated ?? "");
  if (version?.numbers.some((number) => number > 0) && !/dev|snapshot/i.test(version.text)) {
    return {
      version: untaken(version, scheme),
      why: say("version.first_stated"),
    };
  }
  return { version: untaken(bumped(undefined, "minor", scheme), scheme), why: say("version.first") };
}

/** What a version is inferred from. */
export interface Contents {
  changes: Change[];
  /** The public names that are gone, or take other parameters. Not all deserve a major, but none is a patch. */
  lost: string[];
}

export function inferVersion(previous: Version, contents: Contents, scheme: Scheme, branch: string | null): Inferred {
  const { changes, lost } = contents;
  if (!isStable(previous)) {
    return {
      version: untaken(successor(previous), scheme),
      why: say("version.prerelease", { previous: previous.text }),
    };
  }
  const causesOf = (bump: Bump): Change[] => changes.filter((change) => bumpFor(change, previous.text) === bump);
  const called = BUMPS.find((bump) => causesOf(bump).length > 0 || (bump === "minor" && lost.length > 0)) ?? "patch";
  const line = MAINTENANCE_BRANCH.exec(branch ?? "");
  const maintains = line !== null && previous.text.startsWith(`${line[1]}.${line[2]}.`);
  // A line of versions that another branch has begun is not this branch's to take.
  const isOpen = (bump: Bump, place: number): boolean => {
    const next = bumped(previous, bump, scheme);
    return (
      !maintains &&
      !scheme.tags.some(({ version }) => isStable(version) && compareNumbers(version, next, place + 1) === 0)
    );
  };
  const bump = BUMPS.find((each, place) => place >= BUMPS.indexOf(called) && isOpen(each, place)) ?? "patch";
  const version = untaken(bumped(previous, bump, scheme), scheme);
  if (goesByCalendar(previous, scheme)) return { version, why: say("version.calendar") };
  if (bump !== called) return { version, why: say("version.maintained", { bump, previous: previous.text }) };
  const isForApi = bump === "minor" && lost.length > 0 && !causesOf(bump).some(({ breaking }) => breaking);
  const cause = isForApi ? say("cause.api", { names: lost.slice(0, 4) }) : explain(causesOf(bump), bump);
  return { version, why: say("version.bumped", { bump, previous: previous.text, cause }) };
}

function explain(causes: Change[], bump: Bump): Said {
  const breaking = causes.filter((change) => change.breaking);
  const [first, ...rest] = breaking.length > 0 ? breaking : causes;
  if (!first) return say("cause.none");
  if (bump === "patch") return say("cause.patch");
  const named = { change: first.id, others: rest.length };
  return first.breaking
    ? say("cause.breaking", { ...named, early: bump === "minor" })
    : say("cause.category", { ...named, category: first.category });
}

function untaken(version: Version, scheme: Scheme): Version {
  const taken = scheme.tags.some((tag) => compareVersions(tag.version, version) === 0);
  return taken ? untaken(successor(version), scheme) : version;
}
