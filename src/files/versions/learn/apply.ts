// Carries the rules of one file over to the commit that is being released.
import type { Said } from "../../../base/said.ts";
import { compareVersions, parseVersion } from "../../../history/version.ts";
import { say } from "../../../messages/say.ts";
import { canHoldVersion } from "../../../packages/manifest.ts";
import type { Found } from "../../../packages/types.ts";
import { DATE, formatDateLike } from "../../changelog/dates.ts";
import type { Replacement } from "../../types.ts";
import { belongsTo } from "../numbers.ts";
import type { FileHistory } from "./files.ts";
import { type Line, LONGEST_LINE, linesIn, type Sighting, trailOf } from "./follow.ts";
import { isUnreleased, type Rule } from "./rules.ts";
import { allIn, holds, type Slot, slotsIn, writerFor } from "./slots.ts";

// With no history, `parserVersion` or "since version" could be anybody's.
const OWN_VERSION = /^\W*((export|public|pub|static|final|const|let|var|val|string|define) +)*_*version_*\W*v?$/i;

/** An edit that the previous release made, and that cannot be made now. */
export interface Miss {
  path: string;
  /** Where the line's version stands, if the line is still there. */
  at?: number;
  warning: Said;
}

export interface Learned {
  /** The latest lesson first. */
  found: Replacement[];
  missed: Miss[];
}

export function applyRules(file: FileHistory, rules: Rule[], date: string): Learned {
  const { lesson, now } = file;
  const [{ path }, lines, tag] = [now, linesIn(now.text), lesson.tag.name];
  const edits: (Found & { text: string })[] = [];
  const missed: Miss[] = [];
  for (const rule of rules) {
    const place = rule.trail.find(lines);
    if (rule.isDoubtful) {
      if (place?.value === rule.slot.value)
        missed.push({ path, at: place.at, warning: say("learn.doubtful", { path, tag, line: rule.line }) });
    } else if (place && isOurs(file, rule, place.value)) {
      const write = writerFor(rule.slot, place.value, [lesson.pupil.version, lesson.tag.version]);
      const text = (/\d/.test(place.value) ? "" : rule.prefix) + write(lesson.pupil.version);
      edits.push({ ...place, text });
    } else if (place) {
      missed.push({ path, at: place.at, warning: say("learn.other_value", { path, tag, value: place.value }) });
    } else {
      const reworded = rewordings(file, rule, lines);
      if (reworded.length === 1) edits.push(...reworded);
      // A manifest that is gone took its package with it.
      else if (now.text || !canHoldVersion(path))
        missed.push({
          path,
          warning: say(now.text ? "learn.no_line" : "learn.no_file", { path, tag, line: rule.line }),
        });
    }
  }
  if (edits.length > 0) edits.push(...datesOf(file, rules, lines, date), ...switchesOf(file, lines));
  const why = say("learn.as_in", { tag });
  return {
    found: edits.map(({ at, value, text }) => ({ path, at, value, text, why })),
    // What an older release did and the previous one did not is no longer expected.
    missed: lesson.newer.length === 0 ? missed : [],
  };
}

/** An earlier release, a development version, or one that was set on the way to this release. */
function isOurs({ lesson: { pupil } }: FileHistory, { slot }: Rule, value: string): boolean {
  if ([pupil, ...pupil.past].some(({ version }) => holds(slot, value, version))) return true;
  if (slot.form === "part" || slot.form === "numbers") return true;
  if (isUnreleased(value) || belongsTo(pupil.bumped, value, true)) return true;
  const [found, previous] = [parseVersion(value), pupil.past[0]?.version];
  return !!found && !!previous && compareVersions(previous, found) < 0 && compareVersions(found, pupil.version) < 0;
}

/** The name that is joined to a version, as in `org.acme:app:1.2.0`, if it is long enough to be no one else's. */
const coordinateBefore = (head: string): string | undefined => /[\w@][\w.:/@-]{7,}$/.exec(head.slice(-200))?.[0];

/** A lost line may have been rewritten: as a new one that declares the tag's version, or joins it to the same name. */
function rewordings({ lesson, path, text }: FileHistory, rule: Rule, lines: Line[]): (Found & { text: string })[] {
  const coordinate = coordinateBefore(rule.line.slice(0, rule.slot.at));
  const isAlike = ({ form }: Slot, head: string): boolean =>
    (rule.declares && form === "whole" && OWN_VERSION.test(head)) ||
    (form === rule.slot.form && coordinate !== undefined && coordinate === coordinateBefore(head));
  const known = new Set(linesIn(text).map((line) => line.text));
  return lines.flatMap((line) =>
    (line.text.length > LONGEST_LINE.prose || known.has(line.text)
      ? []
      : slotsIn(path, line.text, lesson.tag.version)
    ).flatMap((slot) => {
      if (!isAlike(slot, line.text.slice(0, slot.at))) return [];
      return { at: line.at + slot.at, value: slot.value, text: slot.write(lesson.pupil.version) };
    }),
  );
}

/** The dates that changed with the version: on its line, or on one that is the release's date by name. */
function datesOf(file: FileHistory, rules: Rule[], now: Line[], date: string): (Sighting & { text: string })[] {
  const lines = linesIn(file.text);
  const others = [file.parent, ...file.atTags.values()].map(linesIn);
  return lines.flatMap(({ text }, row) => {
    if (text.length > LONGEST_LINE.prose) return [];
    const isDated =
      rules.some((rule) => rule.row === row) || /^\W*(?:\w[\w ]*)?(date\W?released|release\W?_?date)/i.test(text);
    return (isDated ? allIn(text, DATE) : []).flatMap(({ index: at, 0: value }) => {
      const trail = trailOf(lines, row, { at, value, pattern: DATE });
      const [place, samples] = [trail.find(now), others.flatMap((other) => trail.find(other)?.value ?? [])];
      return place && samples.some((old) => old !== value)
        ? { ...place, text: formatDateLike([place.value, ...samples], date) }
        : [];
    });
  });
}

/** A line such as `IS_RELEASE 0`, which the tagged commit changed to what the tag before it had, and which is back. */
function switchesOf({ lesson, text, parent, atTags }: FileHistory, now: Line[]): (Found & { text: string })[] {
  const [before, after] = [linesIn(parent), linesIn(text)];
  const last = lesson.older[0] && atTags.get(lesson.older[0]);
  if (!last || before.length !== after.length) return [];
  const released = new Set(linesIn(last).map((line) => line.text));
  return before.flatMap(({ text: off }, row) => {
    const on = after[row]?.text ?? off;
    if (on === off || !released.has(on) || released.has(off)) return [];
    const [place, ...others] = now.filter((line) => line.text === off || line.text === on);
    const isSwitch = /release|dev|snapshot|suffix/i.test(off) && place?.text === off && others.length === 0;
    return isSwitch ? { at: place.at, value: off, text: on } : [];
  });
}
