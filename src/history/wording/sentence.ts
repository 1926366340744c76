// A title as plain words, so that the rules about wording are lists of words.
import { addTo } from "../../base/groups.ts";
import { remembering } from "../../base/remember.ts";

/** These stand for any version, and for any name of code or of a file. */
export const [VERSION, NAME] = ["VERSION", "NAME"];

const LONGEST = 300;
const WORDS_KEPT = 20_000;
/** `parser: ` or `[cli] `. */
const AREA = /^(\[[^\]]*\]:? *|[^\s:]+( [^\s:]+)?: +|[A-Z]{2,15}-\d+ +(?=[A-Z]))+(?=.)/;
const TOKEN = /`[^`]*`|[,;]|[^\s,;()[\]"]+/g;
const IS_VERSION = /^(?:[\w@/-]*[@/-])?[v^~=<>]*\d+\.\d|^v\d+$/i;
const IS_NAME = /[_/#`]|::|\w\.\w|[a-z][A-Z][a-z]+[A-Z]|^[a-z]+[A-Z]|^--/;

const wordOf = remembering(readWord, WORDS_KEPT);

function readWord(token: string): string {
  if (/^[A-Z]?[a-z]+$/.test(token)) return token.toLowerCase();
  const bare = token.replace(/(\.(md|rst|txt))?[.:!?]?$/i, "").replace("’", "'");
  if (/^`?clippy::/.test(bare)) return "clippy";
  if (IS_VERSION.test(bare.replaceAll("`", ""))) return VERSION;
  return IS_NAME.test(bare) ? NAME : bare.toLowerCase();
}

/** The words of a title from its verb on, in lower case. */
export const sentenceOf = (title: string): string[] =>
  (title.slice(0, LONGEST).replace(AREA, "").match(TOKEN) ?? []).map(wordOf).filter(Boolean);

/** A word with its endings, right or wrong: `move` gives `moves`, `moved` and `moving`. */
function formsOf(word: string): string[] {
  const [stem, last] = [word.slice(0, -1), word.slice(-1)];
  if (last === "e") return [word, `${word}s`, `${word}d`, `${stem}ing`];
  const endings = last === "y" ? [`${stem}ies`, `${stem}ied`] : [`${word}es`, `${word}${last}ed`, `${word}${last}ing`];
  return [word, `${word}s`, `${word}ed`, `${word}ing`, ...endings];
}

/** Phrases with commas between them. The first word of each is also found as `adds`, `added` or `adding`. */
export class Phrases {
  private readonly rests = new Map<string, string[][]>();

  constructor(list: string) {
    for (const phrase of list.split(",")) {
      const [first = "", ...rest] = phrase.trim().split(/\s+/);
      for (const form of formsOf(first)) addTo(this.rests, form, rest);
    }
  }

  /** Whether one of them begins at that word. */
  at(words: string[], place = 0): boolean {
    const rests = this.rests.get(words[place] ?? "");
    return rests?.some((rest) => rest.every((word, offset) => words[place + 1 + offset] === word)) ?? false;
  }

  in(words: string[]): boolean {
    for (let place = 0; place < words.length; place++)
      if (this.rests.has(words[place] ?? "") && this.at(words, place)) return true;
    return false;
  }
}
