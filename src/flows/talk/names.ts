import { setOf } from "../../base/text.ts";

const NAME = /^(?:[\p{L}_$@(][\p{L}\d_$@#.:/*()<>-]{0,300}|#\d+|[\da-f]{7,40})$/u;
// A sentence gives itself away by one of these. A name that is one of them needs its backticks.
const ENGLISH = setOf(`a about all an any api are as because both break breaks but changes everything except finding
  findings first for from in is it its last no nobody not of on one ones removal removals since that the them these this
  those to warning warnings we`);

/** The names in `dismiss NAME…`; null when it is a sentence, which the main agent must read. */
export function namesToDismiss(text: string): string[] | null {
  const words = text
    .replace(/^.*?dismiss[`*]?/is, "")
    .split(/[\s,、]+/)
    .filter((word) => !/^(?:and|please|[.!]*)$/i.test(word));
  const names = words.map((word) => word.replace(/^[`*]+|(?:\(\))?[`*.!]{0,6}$/g, ""));
  const isSentence = names.some((name, at) => !NAME.test(name) || (ENGLISH.has(name) && !words[at]?.includes("`")));
  return names.length === 0 || isSentence ? null : [...new Set(names)];
}
