// A C library's `current:revision:age`. A patch raises the revision; for the rest one must know the interface.
import { say } from "../../../messages/say.ts";
import type { Learned } from "./apply.ts";
import type { FileHistory } from "./files.ts";
import { linesIn, trailOf } from "./follow.ts";
import { kindOf } from "./lessons.ts";
import { LIBTOOL_NAME } from "./slots.ts";

const TRIPLE = /\b\d+:\d+:\d+\b/;

/** Only where it moved with the previous release, and nobody has moved it since. */
export function libtoolVersions({ lesson, text, atTags, now }: FileHistory): Learned {
  const learned: Learned = { found: [], missed: [] };
  const before = lesson.older[0] && atTags.get(lesson.older[0]);
  if (!before || lesson.newer.length > 0 || lesson.pupil.folder !== null || !LIBTOOL_NAME.test(text)) return learned;
  const [lines, { path }, tag] = [linesIn(text), now, lesson.tag.name];
  for (const [row, line] of lines.entries()) {
    const triple = LIBTOOL_NAME.test(line.text) && TRIPLE.exec(line.text);
    if (!triple) continue;
    const value = triple[0];
    const trail = trailOf(lines, row, { at: triple.index, value, pattern: TRIPLE });
    const [old, place] = [trail.find(linesIn(before)), trail.find(linesIn(now.text))];
    if (!old || old.value === value || place?.value !== value) continue;
    const raised = value.replace(/(?<=:)\d+/, (revision) => String(Number(revision) + 1));
    if (kindOf(lesson.pupil.version) === "patch")
      learned.found.push({ path, at: place.at, value, text: raised, why: say("learn.as_in", { tag }) });
    else learned.missed.push({ path, at: place.at, warning: say("learn.build_number", { path, tag, value }) });
  }
  return learned;
}
