import { stripVTControlCharacters } from "node:util";
import { clip } from "./text.ts";

// Only what could be read as markup where it stands, so that the source stays readable too.
const MARKUP = new RegExp(
  [
    // GitHub links a bare address, and a backslash would become part of it.
    /(?<address>(?<![^\s(])https?:\/\/[a-z\d][\w.~:/?#@%&=+,-]*[a-z\d/](?=[.,:;!?)]*(?:\s|$)))/,
    /(?<mention>(?<![a-z\d])@[a-z\d](?:[\w./@-]*[a-z\d])?)/,
    /(?<harmless>(?<=[\p{L}\d])_+(?=[\p{L}\d])|(?<= )[*_~$]+(?= )|\[\](?![([:]))/u,
    /[`*_~$|[\]]|<(?![ =] ?\d| )|&(?=#?\w+;)|\\(?![\p{L}\d ])/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "giu",
);
/** Most prose has none of this, and `MARKUP` is slow to compile. */
const MAY_BE_MARKUP = /[`*_~$|[\]<&\\@]|:\/\/|www\./i;
const BLOCK_START = /^(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-= ]+$)|(?<=^\d{1,9})(?=[.)](?: |$))/;
const LINKED_WORD = /(?:(?:https?|ftp):\/\/|www\.)\S*/gi;

/** Splits a line at its code spans: prose at the even places, and whole spans at the odd ones. */
export function splitAtCode(line: string): string[] {
  if (!line.includes("`")) return [line];
  if (!/``|[\r\n]/.test(line)) return line.split(/(`[^`]*`)/);
  // A span ends at the next run of as many backticks. Searching from each run would take too long where none follows.
  const ends = new Map<number, number>();
  const waiting = new Map<string, number>();
  for (const { 0: run, index } of line.matchAll(/`+|[\r\n]/g)) {
    const start = waiting.get(run);
    if (start !== undefined) ends.set(start, index + run.length);
    if (run.startsWith("`")) waiting.set(run, index);
    else waiting.clear();
  }
  const parts: string[] = [];
  let done = 0;
  for (const [start, end] of [...ends].sort(([a], [b]) => a - b)) {
    if (start < done) continue;
    parts.push(line.slice(done, start), line.slice(start, end));
    done = end;
  }
  return [...parts, line.slice(done)];
}

/** Without its `<!-- comments -->`. One that is never closed is left as text. */
export function withoutHtmlComments(text: string): string {
  const closed = text.lastIndexOf("-->") + "-->".length;
  return (
    text.slice(0, closed).replace(/<!--[\s\S]*?(?:-->|$)/g, (found) => (found.endsWith("-->") ? "" : found)) +
    text.slice(closed)
  );
}

/** GitHub's link would swallow an escape or a backtick that touches it, and so set free what that holds back. */
const unlinked = (prose: string, beforeCode: boolean): string =>
  prose.replace(LINKED_WORD, (word: string, at: number) =>
    /[\\`]/.test(word) || (beforeCode && at + word.length === prose.length)
      ? word.replace(/:(?=\/\/)|(?<=www)\./gi, "\\$&")
      : word,
  );

/** Outside text as one line of Markdown that GitHub shows as it was typed. Its code spans stay code. */
export function escapeMarkdown(text: string): string {
  const isOdd = /[^ -~]/.test(text);
  const spaced = (gap: string): string => (/^ +$/.test(gap) ? gap : " ");
  const line = (isOdd ? stripVTControlCharacters(text).replace(/[\s\p{Cc}]+/gu, spaced) : text).trim();
  const parts = splitAtCode(line);
  const escapeProse = (prose: string, place: number): string =>
    prose.replace(MARKUP, (found: string, address, mention, harmless, at: number) => {
      if (address || harmless) return found;
      if (!mention)
        return "~$".includes(found) && line.indexOf(found) === line.lastIndexOf(found) ? found : `\\${found}`;
      // GitHub finds mentions after it has read escapes, so only code or an invisible space stops one.
      const after = at + found.length;
      const touchesCode = (at === 0 && place > 0) || (after === prose.length && place < parts.length - 1);
      return touchesCode ? found.replaceAll("@", "@&#8203;").replaceAll("_", "\\_") : `\`${found}\``;
    });
  const escaped = parts
    .map((part, place) =>
      place % 2 || !MAY_BE_MARKUP.test(part) ? part : unlinked(escapeProse(part, place), place < parts.length - 1),
    )
    .join("");
  return escaped.replace(BLOCK_START, "\\");
}

/** Keeps the entries that fit, and ends with `pointer`, which says where the whole is. */
export function shortenMarkdown(markdown: string, limit: number, pointer: string): string {
  if (markdown.length <= limit) return markdown;
  const room = limit - pointer.length - 2;
  if (room < 2) return clip(pointer, limit);
  let cut = 0;
  let fenced = false;
  // A heading is never left without its first entry.
  let underHeading = true;
  let previous = "";
  for (const { 0: line, index } of markdown.matchAll(/[^\n]*\n?/g)) {
    if (index > room) break;
    const begins = /^([-*+]|\d+[.)]|#+) /.test(line) || (previous.trim() === "" && /^\S/.test(line));
    if (begins && !fenced && !underHeading) cut = index;
    if (/^\s*(```[^`]*$|~~~)/.test(line)) fenced = !fenced;
    if (line.trim()) underHeading = !fenced && /^#+ /.test(line);
    previous = line;
  }
  return `${cut > 0 ? markdown.slice(0, cut).trimEnd() : clip(markdown, room)}\n\n${pointer}`;
}

/** A code block that nothing in `text` can close. */
export function fence(text: string, language = ""): string {
  if (!text.trim()) return "";
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = "`".repeat(longest + 1);
  return `${mark}${language}\n${text.trimEnd()}\n${mark}`;
}

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");
