// Decides which lines of a file moved with the version, and did not merely hold the same number.
import type { Tag } from "../../../history/tags.ts";
import { compareVersions, isStable, parseVersion, type Version } from "../../../history/version.ts";
import { isDevelopment } from "../numbers.ts";
import type { FileHistory } from "./files.ts";
import { BRANCH, type Line, LONGEST_LINE, linesIn, type Sighting, type Trail, trailOf } from "./follow.ts";
import { kindOf, type Pupil } from "./lessons.ts";
import { declaresVersion, mayBeOurs, namesPackage, tellsOfThePast } from "./owner.ts";
import { holds, partsIn, type Slot, slotsIn } from "./slots.ts";

const FAMILY_ROWS = 20;
const RANGE = /([\^~]|[~>]=|~>) ?v?$/;
const SPAN = /\d\.\d+ +(-|–|to) +v?$/;
export const PROSE = /\.(md|mdx|markdown|rst|adoc|html)$/i;

/** A line with a slot for the version. */
export interface Rule {
  line: string;
  row: number;
  slot: Slot;
  /** What makes the version a tag's name, if the line has that. */
  prefix: string;
  trail: Trail;
  /** The line calls its value a version. */
  declares: boolean;
  /** What the slot held just before the tagged commit, and at the other tags that have the line. */
  parent: Sighting | undefined;
  atTags: Map<Tag, Sighting | undefined>;
  /** It is worth a warning, but no edit. */
  isDoubtful?: boolean;
}

export function rulesOf(file: FileHistory): Rule[] {
  const { lesson, path } = file;
  const suspects = suspectsIn(file);
  if (suspects.size === 0) return [];
  const [lines, parent] = [linesIn(file.text), linesIn(file.parent)];
  const atTags = [...file.atTags].map(([tag, text]) => [tag, linesIn(text)] as const);
  const ruleAt = (row: number, slot: Slot): Rule => {
    const line = lines[row]?.text ?? "";
    const prefix = slot.form === "whole" && line.endsWith(lesson.tag.prefix, slot.at) ? lesson.tag.prefix : "";
    const trail = trailOf(lines, row, slot, prefix);
    const declares = isDeclared(path, line, slot);
    const seen = new Map(atTags.map(([tag, others]) => [tag, trail.find(others)]));
    return { line, row, slot, prefix, trail, declares, parent: trail.find(parent), atTags: seen };
  };
  const moved = lines
    .flatMap(({ text }, row) => suspects.get(text)?.map((slot) => ruleAt(row, slot)) ?? [])
    .flatMap((rule) => {
      if (movedInTaggedCommit(file, rule) || keptStep(file, rule)) return rule;
      return mayKeepStep(file, rule) ? { ...rule, isDoubtful: true } : [];
    })
    .filter((rule) => suitsRelease(file, rule));
  const parts = familiesOf(moved, lines, lesson.tag).map(({ row, slot }) => ruleAt(row, slot));
  return [...moved.filter(({ slot }) => slot.form !== "part"), ...parts];
}

type Spot = Pick<Rule, "row" | "slot">;

const isDeclared = (path: string, line: string, slot: Slot): boolean =>
  slot.form === "part" || declaresVersion(path, line.slice(0, slot.at));

/** The lines that came with the version, and where on each it stands and may be the package's. */
function suspectsIn({ lesson, path, text, parent, atTags }: FileHistory): Map<string, Slot[]> {
  const last = (lesson.older[0] && atTags.get(lesson.older[0])) || parent;
  const longest = LONGEST_LINE[PROSE.test(path) ? "prose" : "code"];
  const suspects = new Map<string, Slot[]>();
  for (const line of [parent, last].flatMap((before) => numberedLinesGained(before, text))) {
    const slots = (line.length > longest ? [] : slotsIn(path, line, lesson.tag.version))
      .filter((slot) => !tellsOfThePast(line.slice(0, slot.at)))
      .filter((slot) => mayBeOurs(lesson, path, line, isDeclared(path, line, slot)));
    if (slots.length > 0) suspects.set(line, slots);
  }
  return suspects;
}

/** A patch release moves one constant, but shows what the others are. Together they must spell the version. */
function familiesOf(moved: Spot[], lines: Line[], { version }: Tag): Spot[] {
  const parts = moved.filter(({ slot }) => slot.form === "part");
  const all = parts.length === 0 ? [] : lines.flatMap(({ text }, row) => partsIn(text).map((slot) => ({ row, slot })));
  const members = parts.flatMap((part) => {
    const near = all.filter(
      ({ row, slot }) => slot.family === part.slot.family && Math.abs(row - part.row) <= FAMILY_ROWS,
    );
    const plain = near.filter(({ slot }) => !slot.isVague);
    const family = plain.length > 2 ? plain : near;
    return family.length > 1 && family.every(({ slot }) => holds(slot, slot.value, version)) ? family : [];
  });
  return [...new Set(members)];
}

/** The lines with a digit that `after` has more of than `before`. */
function numberedLinesGained(before: string, after: string): string[] {
  if (before === after) return [];
  const surplus = new Map<string, number>();
  const count = (text: string, step: number): void => {
    for (const line of text.match(/^[^\d\r\n]*\d.*/gm) ?? [])
      surplus.set(line.trim(), (surplus.get(line.trim()) ?? 0) + step);
  };
  count(after, 1);
  count(before, -1);
  return [...surplus.keys()].filter((line) => (surplus.get(line) ?? 0) > 0);
}

/** A list of releases gains a line and keeps the old one. That is no bump. */
const replaced = ({ slot, trail }: Rule, old: Sighting | undefined): old is Sighting =>
  old !== undefined &&
  old.value !== slot.value &&
  old.copies > (trail.alike.find(({ value }) => value === old.value)?.copies ?? 0);

const inStepAt = ({ slot, atTags }: Rule, tag: Tag | undefined): boolean =>
  tag !== undefined && holds(slot, atTags.get(tag)?.value ?? "", tag.version);

export const isUnreleased = (value: string): boolean =>
  isDevelopment(value) || (!/\d/.test(value) && BRANCH.test(value));

function movedInTaggedCommit({ lesson, now }: FileHistory, rule: Rule): boolean {
  const { slot, parent, declares } = rule;
  if (!replaced(rule, parent)) return false;
  if (slot.form === "next") return isDevelopment(parent.value) && parent.value.startsWith(lesson.tag.version.text);
  // A placeholder that was filled in once, and never came back, now says when something was added.
  if (isUnreleased(parent.value))
    return declares || inStepAt(rule, lesson.older[0]) || isUnreleased(rule.trail.find(linesIn(now.text))?.value ?? "");
  const wasOurs = (value: string): boolean => lesson.pupil.past.some(({ version }) => holds(slot, value, version));
  const [old, named] = [parseVersion(parent.value), namesPackage(lesson, rule.line)];
  if (old && compareVersions(old, lesson.tag.version) > 0) return false;
  const isNewLine = lesson.older.every((tag) => !rule.atTags.get(tag));
  if (named || (declares && isNewLine)) return true;
  // A dependency's update may be in the tagged commit too. Its earlier versions give it away.
  const earlier = lesson.older.slice(0, 2).flatMap((tag) => rule.atTags.get(tag)?.value ?? []);
  return [parent.value, ...earlier].every(wasOurs) || (declares && inStepAt(rule, lesson.older[0]));
}

/** Between two tags anything may change, so one step in time with the version proves little. */
function keptStep({ lesson }: FileHistory, rule: Rule): boolean {
  const [last, before] = lesson.older;
  if (!last || !replaced(rule, rule.atTags.get(last))) return false;
  const isLabelled = rule.declares || namesPackage(lesson, rule.line);
  if (!before || !rule.atTags.get(before)) return isLabelled && inStepAt(rule, last);
  if (inStepAt(rule, last) && inStepAt(rule, before)) return isLabelled || rule.slot.form !== "series";
  // People forget a version constant now and then.
  return rule.declares && rule.slot.form === "whole" && lesson.older.filter((tag) => inStepAt(rule, tag)).length > 1;
}

/** It went from the first release's version to the second's, and nothing says whether that was chance. */
function mayKeepStep({ lesson }: FileHistory, rule: Rule): boolean {
  const [first, earlier] = lesson.older;
  if (!first || earlier) return false;
  return rule.slot.form === "whole" && inStepAt(rule, first) && replaced(rule, rule.atTags.get(first));
}

const isMajor = ({ numbers }: Version): boolean => !numbers.slice(1).some(Boolean);

/** A line is gone, or was given a value that no release would have written: it had only been swept along. */
function isGivenUp({ past }: Pupil, { slot, atTags }: Rule, latest: Tag): boolean {
  const value = atTags.get(latest)?.value;
  if (value === undefined) return true;
  const found = slot.form === "whole" && value !== slot.value ? parseVersion(value) : null;
  if (!found || !isStable(found) || holds(slot, value, latest.version)) return false;
  return !past.some(({ version }) => slot.write(version) === value);
}

/** A version constant always follows. Other lines may be left out of patches or prereleases, or have been given up. */
function suitsRelease({ lesson, path }: FileHistory, rule: Rule): boolean {
  const { pupil, tag, newer } = lesson;
  const [latest] = newer;
  if (latest && isGivenUp(pupil, rule, latest)) return false;
  const isAlike = ({ version }: Tag): boolean => kindOf(version) === kindOf(pupil.version);
  const skipped = newer.filter(
    (other) => !inStepAt(rule, other) && (isAlike(other) || kindOf(other.version) === "feature"),
  );
  if (skipped.length > 1) return false;
  if (rule.declares && !PROSE.test(path)) return true;
  const seen = [...rule.atTags.keys()].filter((other) => rule.atTags.get(other));
  const inStep = [tag, ...seen.filter((other) => inStepAt(rule, other))];
  // A range that was left behind still admits the release, so it may have been left on purpose.
  const isRange = RANGE.test(rule.line.slice(0, rule.slot.at));
  if (skipped.length > 0 && (inStep.length < 2 || isRange)) return false;
  const isOnlyForMajors = isRange && rule.slot.form === "whole" && latest && inStep.length < 2 && isMajor(tag.version);
  if (isOnlyForMajors) return isMajor(pupil.version);
  if (inStep.some(isAlike)) return true;
  // Patches lengthen `1.2.0 - 1.2.3` in a table of what works together, but the next series may get a row of its own.
  if (SPAN.test(rule.line.slice(0, rule.slot.at))) return false;
  return !seen.some(isAlike) && !(kindOf(pupil.version) === "prerelease" && PROSE.test(path));
}
