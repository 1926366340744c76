import { remembering } from "../base/remember.ts";
import { clip } from "../base/text.ts";
import { type Kind, kindOfEmoji, kindOfPrefix } from "./kinds.ts";
import { asksForNoEntry } from "./labels.ts";

export interface Title {
  text: string;
  /** The word of its prefix as it was written, such as `feat`. */
  type: string | null;
  kind: Kind | null;
  scope: string | null;
  breaking: boolean;
}

const EMOJI = /^(?::([a-z0-9_+-]+):|(\p{Extended_Pictographic})(?:\ufe0f|\u200d\p{Extended_Pictographic})*)\s*/u;
/** `feat(ui)!:`, and its slips: a `!` anywhere in it, `feat (ui) :`, `feat[ui]:`, `feat(ui);`, and the full-width forms. */
const PREFIX =
  /^!?(?<type>[a-z0-9]+)(?:(?<=breaking)[ -]changes?)?[!！]? ?(?:[(（[](?<scope>[^()（）[\]]*?)!?[)）\]])?[!！]? ?(?::(?!:)|：|(?<=\));)(?:!(?= ))?\s*/i;
const BANG = /^!|[!！] ?(?:$|[:：(（[])|\([^\s(]+!\)/;
const BRACKETED = /^[[【](?<type>[a-z]+)(?:(?<=breaking)[ -]changes?)?[\]】][:：]?\s*/i;
/** A ticket's key, or any tag in brackets. It counts as one only before a prefix, since `UTF-8 names` looks the same. */
const TICKET =
  /^(?:\[([^[\]]{1,40})\]|\(([\w#-]{1,40})\)|([A-Z]{2,10}-\d\w+|[\w/]{2,30}-\d+|[A-Z]{0,4}#\d+))[\s:|,/-]*/;
/** GitLab's mark, which a merge request's commit may keep. */
const DRAFT = /^(?:draft:|wip:|\[(?:draft|wip)\]) */i;
const MARKER = /(?<!\s)\s*(?<![`"'])(?:[[(]([a-z -]{5,30})[\])]|(?<!\w)#([a-z]+-[a-z-]+))/gi;
const MAY_BE_MARKED = /(?:log|notes?|news|ci)\b/i;
const FOR_CI = /^(ci[ -]skip|(skip|no)[ -]ci)$/i;
/** It opens with two words, and so with none of the above. */
const PLAIN = /^[a-z]+ (?!changes?\b)[a-z`]/i;
/** A footer that ran into the title, or a note at its end. */
const SHOUTS_A_BREAK = / BREAKING[ -]CHANGE: (?!none|n\/a)|[[(]BREAKING(?: CHANGE)?[\])]$/;
const MOST_OPENINGS = 6;
const TITLES_KEPT = 5000;

const LONGEST_TITLE = 2000;
const KEPT_END = 100;

/** A title that is cheap to read and fit to show. One of many pages loses its middle, since its number is at the end. */
export function boundedTitle(written: string): string {
  const title = written.length > LONGEST_TITLE ? written.replace(/\s+/g, " ") : written;
  if (title.length <= LONGEST_TITLE) return title;
  return clip(title, LONGEST_TITLE - KEPT_END) + title.slice(-KEPT_END).replace(/^[\udc00-\udfff]/, "");
}

/** Without the pull request numbers that end it. */
export function withoutNumbers(title: string): string {
  if (!title.endsWith(")") && !title.endsWith(").")) return title;
  // Looking back from the end tries one place, where a search would try each.
  const [, numbers = ""] = /$(?<=((?: ?\((?:#|!|GH-)\d+\)\.?)*))/i.exec(title) ?? [];
  return title.slice(0, title.length - numbers.length);
}

/** A marker such as `[skip changelog]` or `#no-changelog`, as it was written. */
export function skipMarkerIn(text: string): string | undefined {
  if (!/log|note|news/i.test(text)) return undefined;
  return [...text.matchAll(MARKER)].find(([, inside, tag]) => asksForNoEntry(inside ?? tag ?? ""))?.[0].trim();
}

const withoutMarkers = (title: string): string =>
  !MAY_BE_MARKED.test(title)
    ? title
    : title.replace(MARKER, (whole, inside, tag) =>
        FOR_CI.test(inside) || asksForNoEntry(inside ?? tag) ? "" : whole,
      );

export const withoutTicket = (title: string): string => title.replace(TICKET, "");

/** One of the things that a title may open with. */
interface Opening extends Partial<Omit<Title, "text">> {
  length: number;
  ticket?: string;
  /** It is the title's own unless a prefix or a known emoji follows. */
  isTentative?: true;
}

function openingOf(text: string, hasPrefix: boolean): Opening | null {
  // A pattern with a class of Unicode is slow to compile.
  const emoji = /^[ -9;-~]/.test(text) ? null : EMOJI.exec(text);
  if (emoji) {
    const kind = kindOfEmoji(emoji[1] ?? emoji[2] ?? "");
    // After a prefix, other emoji are the title's own.
    if (hasPrefix && kind !== "breaking") return null;
    return { length: emoji[0].length, kind, ...(!kind && !emoji[2] && { isTentative: true }) };
  }
  const prefix = PREFIX.exec(text) ?? BRACKETED.exec(text);
  const { type = "", scope } = prefix?.groups ?? {};
  const [kind, breaking] = [kindOfPrefix(type), BANG.test(prefix?.[0] ?? "") || /^breaking$/i.test(scope ?? "")];
  if (prefix && (kind === "breaking" || (!hasPrefix && (kind || breaking))))
    return { length: prefix[0].length, type: kind === "breaking" ? null : type, kind, scope: scope?.trim(), breaking };
  const ticket = hasPrefix ? null : (DRAFT.exec(text) ?? TICKET.exec(text));
  return ticket && { length: ticket[0].length, ticket: ticket[1] ?? ticket[2] ?? ticket[3], isTentative: true };
}

/** Takes gitmoji, a Conventional Commits prefix and pull request numbers off a title. Other prefixes are its words. */
export const parseTitle = remembering(readTitle, TITLES_KEPT);

function readTitle(written: string): Title {
  const bare = withoutNumbers(withoutMarkers(boundedTitle(written))).trim();
  if (PLAIN.test(bare)) return { text: bare, type: null, kind: null, scope: null, breaking: SHOUTS_A_BREAK.test(bare) };
  const openings: Opening[] = [];
  for (let rest = bare; openings.length < MOST_OPENINGS; ) {
    const hasPrefix = openings.some(({ type }) => type);
    const opening = openingOf(rest, hasPrefix);
    if (!opening) break;
    openings.push(opening);
    rest = rest.slice(opening.length);
  }
  while (openings.at(-1)?.isTentative) openings.pop();
  const prefix = openings.find(({ type }) => type);
  const text = bare.slice(openings.reduce((sum, { length }) => sum + length, 0));
  const tickets = openings
    .map(({ ticket }) => ticket)
    .filter(Boolean)
    .join(", ");
  return {
    text: text ? text + (tickets && ` (${tickets})`) : bare || "(no message)",
    type: prefix?.type ?? null,
    kind: prefix?.kind ?? openings.find(({ kind }) => kind && kind !== "breaking")?.kind ?? null,
    scope: openings.find(({ scope }) => scope)?.scope ?? null,
    breaking: openings.some(({ kind, breaking }) => breaking || kind === "breaking") || SHOUTS_A_BREAK.test(text),
  };
}
